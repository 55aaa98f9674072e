"""A club night: sixteen people, several games at once, one table."""

import random
import re
from datetime import UTC, datetime, timedelta

import pytest

from scorekeeper.play.rounds import NextRound, draw
from scorekeeper.play.running_games import running_games
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Illegal
from scorekeeper.store import Role, games
from tests.store.playing import as_keeper, play
from tests.web.copies import Side
from tests.web.forms import form_of, same_table, submit
from tests.web.money_pages import text

SIXTEEN = [f"{letter}{letter.lower()}a" for letter in "BCDFGHJKLMNPRSTV"]


@pytest.fixture
def table(store, client):
    """Drawn into three games."""
    table_id = store.tables.create("Club", client.device).id
    form = {"newcomers": "\r\n".join(SIXTEEN), "size": "6", "key": "draw"}
    for _ in range(2):
        assert client.post(f"/t/{table_id}/draw", data=form).location == f"/t/{table_id}/big"
    return table_id


def finish(store, game):
    """They are placed as they sit."""
    totals = {name: 3 * seat for seat, name in enumerate(game.players)}
    hand = {"type": "hand", "caller": game.players[0], "totals": totals}
    play(store, game.id, hand, {"type": "end"})


def link(store, table_id, role):
    return f"/j/{store.links.of_table(table_id, role)[role]}"


def test_a_draw_seats_everyone_once_in_even_games():
    rng = random.Random(16)
    for count in range(2, 17):
        for most in range(2, 7):
            drawn = draw(SIXTEEN[:count], most, rng)
            sizes = sorted(map(len, drawn))
            assert sorted(name for game in drawn for name in game) == SIXTEEN[:count]
            assert 2 <= sizes[0] >= sizes[-1] - 1 and sizes[-1] <= max(most, 2 + count % 2)
    assert draw(SIXTEEN, 4, rng) != draw(SIXTEEN, 4, rng)


def test_a_double_tap_draws_once(store, table):
    drawn = [(game.label, len(game.players)) for game in store.games.of_table(table)]
    assert drawn == [("Group 1", 6), ("Group 2", 5), ("Group 3", 5)]


@pytest.mark.parametrize("newcomers", ["", "Anna", "Anna\nBéla\nanna", "Anna\n" + "x" * 41])
def test_a_draw_that_cannot_be_starts_nothing(store, client, table, newcomers):
    page = client.post(f"/t/{table}/draw", data={"newcomers": newcomers, "size": 4, "key": "k"})
    assert page.status_code == 422 and not re.search('"people" [^>]* checked', page.text)
    assert len(store.games.of_table(table)) == 3


def test_everyone_finds_their_name_and_lands_in_their_own_game(store, phone, table):
    for game in store.games.of_table(table):
        guest, name = phone(), game.players[-1]
        page = guest.get(link(store, table, Role.PLAYER), follow_redirects=True)
        buttons = dict(re.findall(r'name="name" value="(\w+)"(?: formaction="(.*?)")?', page.text))
        assert sorted(buttons) == SIXTEEN
        seated = guest.post(buttons[name] or page.request.path, data={"name": name})
        assert (
            seated.location
            == guest.get(link(store, table, Role.PLAYER)).location
            == f"/g/{game.id}"
        )
        assert "new game" not in guest.get(seated.location).text.lower()


def test_one_view_shows_all_games_and_is_sent_again_only_after_a_change(store, phone, table):
    tv = phone()
    page = tv.get(link(store, table, Role.WATCH), follow_redirects=True).text
    assert all(name in page for name in SIXTEEN)
    poll = re.search('hx-get="(.*?)"', page)[1]
    assert tv.get(poll).status_code == 204
    finish(store, store.games.of_table(table)[0])
    page = tv.get(poll).text
    assert "Group 1" not in page and "Group 2" in page and "Tonight" in page


def test_the_final_is_of_tonights_best_and_each_phone_is_led_to_it(store, client, phone, table):
    groups = store.games.of_table(table)
    for game in groups:
        finish(store, game)
    assert "Rematch" in client.get(f"/g/{groups[2].id}").text
    ticked = re.findall(r'value="(\w+)" checked', client.get(f"/t/{table}/final").text)
    assert set(ticked) == {*groups[0].players[:2], groups[1].players[0], groups[2].players[0]}
    assert client.post(f"/t/{table}/final", data={"key": "k"}).status_code == 422
    started = client.post(f"/t/{table}/final", data={"people": ticked, "key": "k"})
    (final,) = running_games(store, table)
    assert (started.location, final.label, final.players) == (
        f"/g/{final.id}",
        "Final",
        tuple(ticked),
    )
    assert final.id in phone().join(table, Role.WATCH).get(f"/g/{groups[1].id}").text


def test_a_game_from_another_day_is_not_under_way_and_holds_nobody_back(store, client, monkeypatch):
    table_id = store.tables.create("Club", client.device).id
    with monkeypatch.context() as last_week:
        last_week.setattr(games, "now", lambda: datetime.now(UTC) - timedelta(7))
        game = Game.start("yaniv", SIXTEEN[:2])
        game = game.add({"type": "hand", "caller": "Bba", "totals": {"Bba": 1, "Cca": 9}})
        old = store.games.create(table_id, game, device="", key="k").id
    assert [game.id for game in running_games(store, table_id)] == [old]
    draw_again(client, table_id)
    assert [sorted(game.players) for game in running_games(store, table_id)] == [SIXTEEN[:2]]
    assert len(store.games.of_table(table_id)) == 2


def draw_again(client, table_id, **changes):
    """Open the draw, and send it as it is shown."""
    page = client.get(f"/t/{table_id}/draw")
    ticked = re.findall(r'name="people" value="(\w+)" checked', page.text)
    return submit(client, page, **{"people": ticked} | changes)


def a_hand(store, game):
    totals = dict.fromkeys(game.players, 9) | {game.players[0]: 1}
    play(store, game.id, {"type": "hand", "caller": game.players[0], "totals": totals})


def offered(page):
    return sorted(re.findall(r'name="name" value="(\w+)"', page.text))


def test_a_table_starts_from_a_list_whose_people_can_sit_before_any_game(store, client, phone):
    listed = "\n".join(f"{n}. {name}" for n, name in enumerate(SIXTEEN, 1))
    form = client.get("/new/club")
    first, second = (submit(client, form, names=listed, name="Club") for _ in range(2))
    (table,) = store.tables.all()
    assert first.location == second.location == f"/t/{table.id}/draw"
    assert table.name == "Club" and store.games.of_table(table.id) == []
    guest = phone()
    page = guest.get(link(store, table.id, Role.PLAYER), follow_redirects=True)
    assert offered(page) == SIXTEEN
    seated = guest.post(page.request.path, data={"name": "Vva"}, follow_redirects=True)
    assert seated.request.path == f"/t/{table.id}/big"
    draw_again(client, table.id, limit="100")
    drawn = [store.games.get(game.id).game for game in store.games.of_table(table.id)]
    assert [(len(game.names), game.state.limit) for game in drawn] == [(4, 100)] * 4
    assert "Your game" in guest.get(seated.request.path).text
    again = same_table(client, submit(client, "/new/club", names="Bba, Cca, Dda, New"))
    ticked = re.findall(r'name="people" value="(\w+)" checked', client.get(again.location).text)
    assert (ticked, len(store.tables.all())) == (["Bba", "Cca", "Dda", "New"], 1)


def test_the_list_outlives_a_draw_and_a_backup_and_a_name_can_be_taken_off(
    store, client, phone, table
):
    draw_again(client, table, people=SIXTEEN[:8])
    copy = Side(store, phone())
    copy.read(client.get(f"/t/{table}/table.json").data)
    assert sorted(copy.people) == offered(client.get(f"/t/{table}/seat")) == SIXTEEN
    assert [game.round_number for game in store.games.of_table(copy.id)] == [1, 1]
    for name in ("Bba", "Vva"):
        copy.phone.post(f"/t/{copy.id}/people/delete", data={"person": copy.people[name]})
    assert sorted(copy.people) == SIXTEEN[:-1]


def test_a_new_draw_replaces_the_games_with_no_hand(store, client, phone, table):
    old = store.games.of_table(table)[0]
    guest = phone().join(table, Role.PLAYER)
    guest.post(f"/g/{old.id}/seat", data={"name": old.players[0]})
    draw_again(client, table)
    new = store.games.of_table(table)
    assert [(game.label, game.round_number) for game in new] == [
        (f"Group {n}", 1) for n in (1, 2, 3, 4)
    ]
    assert client.get(f"/t/{table}/big").text.count('id="game-') == 4
    assert offered(guest.get(f"/g/{new[0].id}/seat")) == SIXTEEN
    own = next(f"/g/{game.id}" for game in new if old.players[0] in game.players)
    assert guest.get(link(store, table, Role.PLAYER)).location == own
    assert guest.get(f"/g/{old.id}", follow_redirects=True).request.path == own
    polled = guest.get(f"/g/{old.id}/poll?pulse=1", headers={"HX-Request": "true"})
    assert polled.headers["HX-Redirect"] == f"/t/{table}/now?replaced=1"
    assert (
        "A new draw replaced" in guest.post(f"/g/{old.id}/hand", data={"seen": 0, "key": "k"}).text
    )
    assert phone().get(f"/g/{old.id}").status_code == 404


@pytest.mark.parametrize(("fate", "running"), [("on", [4, 3, 3, 6]), ("end", [4, 4, 4, 4])])
def test_a_game_with_a_hand_plays_on_or_ends(store, client, table, fate, running):
    a_hand(store, begun := store.games.of_table(table)[0])
    draw_again(client, table, **{begun.id: fate})
    now = running_games(store, table)
    assert [len(game.players) for game in now] == running
    assert sorted(name for game in now for name in game.players) == SIXTEEN
    assert len({game.label for game in now}) == 4 and now[0].round_number == 2
    assert store.games.get(begun.id).game.state.over == (fate == "end")


def test_a_hand_that_is_saved_during_a_draw_is_never_lost(store, client, table):
    page, (first, second, _) = client.get(f"/t/{table}/draw"), store.games.of_table(table)
    coming = NextRound(store, as_keeper(store, table), {}, datetime.now(UTC))
    a_hand(store, second)
    with pytest.raises(Illegal):
        coming.start({"Late": Game.start("yaniv", SIXTEEN[:2])}, "k")
    assert len(store.games.of_table(table)) == 3
    assert form_of(page)[1][second.id] == "replace"
    submit(client, page, people=SIXTEEN)
    assert store.games.get(first.id) is None and not store.games.get(second.id).game.state.over


def test_a_page_from_before_the_last_draw_asks_again(store, client, table):
    stale = client.get(f"/t/{table}/draw")
    draw_again(client, table)
    drawn = store.games.of_table(table)
    asked = submit(client, stale, people=SIXTEEN)
    assert "changed meanwhile" in asked.text and store.games.of_table(table) == drawn
    assert submit(client, asked, people=SIXTEEN).status_code == 303


def test_a_game_that_ends_for_the_final_counts_before_the_finalists_are_picked(
    store, client, table
):
    *others, last = store.games.of_table(table)
    for game in others:
        finish(store, game)
    a_hand(store, last)
    went = submit(
        client, f"/t/{table}/final", people=list(others[0].players[:2]), **{last.id: "end"}
    )
    assert running_games(store, table) == []
    assert f'value="{last.players[0]}" checked' in client.get(went.location).text


def test_a_rematch_from_an_old_page_leads_to_the_new_round(store, client, table):
    for game in (groups := store.games.of_table(table)):
        finish(store, game)
    draw_again(client, table)
    assert client.post(f"/g/{groups[0].id}/rematch").location == f"/t/{table}/now"
    assert len(running_games(store, table)) == 4


def test_a_group_keeps_its_label_through_a_rematch(store, client, table):
    finish(store, second := store.games.of_table(table)[1])
    again = store.games.get(client.post(f"/g/{second.id}/rematch").location.removeprefix("/g/"))
    assert (again.label, again.round_number) == ("Group 2", 1)


def test_the_finals_winner_is_on_the_tv_and_in_that_evenings_picture(store, client, table):
    groups = store.games.of_table(table)
    for game in groups:
        finish(store, game)
    finalists = [groups[0].players[-1], groups[0].players[0]]
    client.post(f"/t/{table}/final", data={"people": finalists, "key": "k"})
    finish(store, final := running_games(store, table)[0])
    won = f"The final goes to {finalists[0]}"
    pictures = f"/t/{table}/picture?period=tonight", f"/g/{groups[1].id}/picture?of=tonight"

    def says(page):
        return won in re.sub("[\u2066-\u2069]", "", text(client.get(page).text))

    client.post(f"/g/{final.id}/rematch")
    finish(store, friendly := running_games(store, table)[0])
    assert friendly.label == "" and all(map(says, (f"/t/{table}/big", *pictures)))
    later = Game.start("yaniv", ["Al", "Bo"]).extend(
        [{"type": "hand", "caller": "Al", "totals": {"Al": 1, "Bo": 9}}, {"type": "end"}]
    )
    store.games.create(table, later, device="", key="k", started=datetime.now(UTC) + timedelta(7))
    assert list(map(says, pictures)) == [False, True]
    assert "Al" not in text(client.get(pictures[1]).text).split()
