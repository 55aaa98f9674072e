import html
import re
from datetime import UTC, date, datetime, timedelta

from scorekeeper.ledger.results import past_result
from scorekeeper.store import Role
from tests.evenings import evening
from tests.games import buli, by_name, call, entry, finish, yaniv
from tests.store.playing import add_results

NOW = datetime.now(UTC)
ANNA_WINS = yaniv(call("Anna", 5, 9, 30), entry("end"))
BELA_WINS = yaniv(call("Anna", 6, 4, 30), entry("end"))


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def rows(client, table_id, query=""):
    """Rank, name, games, wins, win rate, points and money."""
    page = re.sub(r" (games?|wins?) ·|%", "", client.get(f"/t/{table_id}/standings?{query}").text)
    return [plain(row) for row in re.findall("<tr.*?</tr>", page, re.S)[1:]]


def table_with(store, client, *games, days_apart=0):
    """The last of the games has just started."""
    table, made = store.tables.create("Fridays", client.device), []
    for index, game in enumerate(games, 1 - len(games)):
        started = NOW + index * timedelta(days_apart, minutes=1)
        made.append(store.games.create(table.id, game, device="", key=str(index), started=started))
    return table.id, made


def test_finished_games_and_past_results_add_up_and_follow_a_rename(store, client):
    table_id, made = table_with(store, client, ANNA_WINS, BELA_WINS, yaniv(call("Anna", 1, 2, 3)))
    store.entries.append(made[2].id, entry("rename", "Anna", to="Ann"), seen=1, key="k")
    add_results(store, table_id, [past_result("yaniv", {"ann": 7, "Dana": 7})])
    assert rows(client, table_id) == [
        "1 Béla 2 1 50 3",
        "2 Ann 3 2 67 2.5",
        "3 Csaba 2 0 0 1",
        "4 Dana 1 1 100 0.5",
    ]
    assert rows(client, table_id, "by=average")[2:] == ["3 Dana 1 1 100 0.50", "3 Csaba 2 0 0 0.50"]
    assert "Ann" in client.get(f"/t/{table_id}/standings").text


def test_each_kind_has_its_own_and_only_money_games_show_money(store, client):
    played = finish("Anna", "rummy", None, 12, 23), entry("end")
    table_id, _ = table_with(store, client, ANNA_WINS, buli(*played), buli(*played, currency="EUR"))
    assert rows(client, table_id)[0] == "1 Anna 2 2 100 4 +€0.04 +4 Ft"
    assert rows(client, table_id, "game=yaniv")[0] == "1 Anna 1 1 100 2"


def test_tonight_this_season_and_all_time(store, client):
    table_id, _ = table_with(
        store, client, ANNA_WINS, ANNA_WINS, BELA_WINS, BELA_WINS, days_apart=7
    )
    form = {"name": "Spring", "day": (NOW - timedelta(9)).date(), "key": "k"}
    for _ in range(2):
        assert client.post(f"/t/{table_id}/seasons", data=form).status_code == 303
    first, spring = store.seasons.of_table(table_id)
    periods = "tonight", "season", "all", first.id, spring.id
    assert [rows(client, table_id, f"period={period}")[0] for period in periods] == [
        "1 Béla 1 1 100 2",
        "1 Béla 2 2 100 4",
        "1 Béla 4 2 50 6",
        "1 Anna 2 2 100 4",
        "1 Béla 2 2 100 4",
    ]
    page = plain(client.get(f"/t/{table_id}/seasons").text)
    assert "Leading in Yaniv Béla" in page and "Champion in Yaniv Anna" in page


def test_a_season_is_renamed_and_taken_back(store, client):
    table_id, _ = table_with(store, client, ANNA_WINS)
    seasons = f"/t/{table_id}/seasons"
    client.post(seasons, data={"name": "Spring", "key": "k"})
    assert rows(client, table_id) == []
    for bad in ({"name": "spring"}, {"name": " "}, {"name": "Later", "day": "2999-01-01"}):
        assert client.post(seasons, data=bad | {"key": "other"}).status_code == 422
    first, spring = store.seasons.of_table(table_id)
    client.post(f"{seasons}/{first.id}", data={"name": "Winter"})
    client.post(f"{seasons}/{spring.id}", data={"delete": ""})
    assert [season.name for season in store.seasons.of_table(table_id)] == ["Winter"]
    assert len(rows(client, table_id)) == 3


def test_a_players_page_has_no_zeros_and_says_who_assafed_whom(store, client):
    table_id, made = table_with(store, client, ANNA_WINS, BELA_WINS, BELA_WINS)
    page = plain(client.get(f"/t/{table_id}/standings/{made[0].people['Anna']}").text)
    assert "Average hand 5.7 Calls 3 Calls won 1 Assafs taken 2 Form" in page
    assert "Béla Ahead 1 · Behind 2 Assafs taken: 2 Csaba Ahead 1 · Behind 2" in page
    assert "Longest streak 2 wins in a row Béla" in plain(
        client.get(f"/t/{table_id}/standings").text
    )


def test_a_corrected_date_moves_a_game_out_of_tonight(store, client):
    table_id, made = table_with(store, client, ANNA_WINS, BELA_WINS)
    details = f"/g/{made[1].id}/details"
    client.post(details, data={"label": "Final <b>", "note": "At the\nlake", "day": "2020-02-29"})
    assert client.post(details, data={"day": "2021-02-29"}).status_code == 422
    assert store.games.get(made[1].id).started.date() == date(2020, 2, 29)
    assert rows(client, table_id, "period=tonight")[0] == "1 Anna 1 1 100 2"
    line = f"Yaniv · Final <b> Feb 29, 2020 · {NOW:%H:%M} Béla wins. 1 hand"
    for page in (f"/t/{table_id}", f"/g/{made[1].id}/delete"):
        assert f"{line} Anna , Béla and Csaba At the lake" in plain(client.get(page).text)


def test_a_running_game_is_listed_with_its_leader(client, kept):
    assert "In play Anna leads. 1 hand" in plain(client.get(f"/t/{kept.table_id}").text)


def test_settle_up_is_offered_only_where_someone_has_played_for_money(store, client):
    free, _ = table_with(store, client, ANNA_WINS, buli(unit=0))
    once, _ = table_with(store, client, buli(), *[yaniv()] * 15)
    assert ["Settle up" in client.get(f"/t/{id_}").text for id_ in (free, once)] == [False, True]


def test_a_new_table_has_no_standings_and_no_bill(store, client):
    table_id, _ = table_with(store, client)
    assert "The standings begin with" in client.get(f"/t/{table_id}/standings").text
    assert "Nothing has been played for money" in client.get(f"/t/{table_id}/money").text


def test_any_evening_can_be_shown(store, client, phone):
    table_id, made = table_with(store, client, *map(evening, range(12)))
    add_results(store, table_id, [past_result("buli", by_name(-5, 100))])
    watcher = phone().join(table_id, Role.WATCH)
    pages = [f"/t/{table_id}", f"/t/{table_id}/money", *(f"/g/{each.id}/money" for each in made)]
    for whose in ("", *(f"/{person.id}" for person in store.people.of_table(table_id))):
        pages += [f"/t/{table_id}/standings{whose}?game={key}" for key in ("yaniv", "buli")]
    for url in pages:
        page = watcher.get(url)
        assert page.status_code == 200 and "O'Neil <b>" not in page.text
