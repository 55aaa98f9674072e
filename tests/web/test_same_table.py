"""The same people are the same table: Home, familiar names, and merging."""

from urllib.parse import urlsplit

from scorekeeper.rules.game import Game
from scorekeeper.store import Role
from tests.web.copies import who_is_who
from tests.web.crawl import Page
from tests.web.forms import submit

SIX = ["Anna", "Béla", "Csaba", "Dana", "Eli", "נועה"]


def forms(page):
    return [ask for ask in Page(page.request.full_path, page.text).asks if ask.method == "POST"]


def new_game(client, names):
    (form,) = forms(client.get("/new?game=yaniv"))
    typed = dict(form.form) | {f"name{n}": name for n, name in enumerate(names)}
    return form._replace(form=tuple(typed.items()))


def test_home_leads_with_the_last_table_where_this_phone_may_start_a_game(
    store, kept, client, phone
):
    watcher = phone().join(kept.table_id, Role.WATCH)
    link = f"/new?game=buli&amp;table={kept.table_id}"
    assert [link in each.get("/").text for each in (client, watcher)] == [True, False]


def test_familiar_names_are_noticed_in_any_order_and_spelling(store, client):
    first = new_game(client, SIX)
    assert first.send(client).location == first.send(client).location  # a double tap
    asked = new_game(client, ["נועה", "bela", "Anna ", "Zoli"]).send(client)
    assert "The same table?" in asked.text
    same, _other = forms(asked)
    game = store.games.get(same.send(client).location.removeprefix("/g/"))
    assert [table.id for table in store.tables.all()] == [game.table_id]
    assert game.game.names == ("נועה", "Béla", "Anna", "Zoli")


def test_other_company_gets_its_own_table(store, client, phone):
    new_game(client, SIX).send(client)
    assert new_game(client, ["Anna", "Béla", "Tal", "Zoli"]).send(client).status_code == 303
    assert forms(new_game(client, SIX).send(client))[1].send(client).status_code == 303
    stranger = phone()
    assert new_game(stranger, SIX).send(stranger).status_code == 303
    assert len(store.tables.all()) == 4


def test_two_tables_are_merged_with_alike_names_paired(store, kept, client):
    game = Game.start("buli", ["anna", "Bela", "Noa"])
    other = store.games.create(None, game, device=client.device, key="k")
    choose = client.get(f"/t/{kept.table_id}/merge").text
    assert f"other={other.table_id}" in choose
    page = client.get(f"/t/{kept.table_id}/merge?other={other.table_id}")
    noa, people = who_is_who(page)["Noa"]

    def send(is_noa):
        return submit(client, page, other.table_id, keep="1", **{noa: people[is_noa]})

    assert "played in the same game" in send("Anna").text
    assert [send("נועה").location for _ in range(2)] == [f"/t/{kept.table_id}"] * 2
    assert {p.name: p.games for p in store.people.of_table(kept.table_id)} == dict.fromkeys(
        kept.people, 2
    )
    assert client.get(f"/t/{other.table_id}").location == f"/t/{kept.table_id}"


def test_merging_takes_the_scorekeeper_of_both_tables(store, kept, client):
    other = store.tables.create("Theirs", "someone else").id
    merge = f"/t/{kept.table_id}/merge?other={other}"
    assert client.post(merge).status_code == 404
    client.join(other, Role.PLAYER)
    assert "Theirs" not in client.get(urlsplit(merge).path).text
    assert client.post(merge).status_code == 403


def test_a_person_is_offered_only_those_whom_they_never_played_with(store, kept, client):
    game = Game.start("buli", ["Anna", "Bela"])
    typo = store.games.create(kept.table_id, game, device="", key="k").people["Bela"]
    merge = f"/t/{kept.table_id}/merge/people?person={typo}"
    assert [who in client.get(merge).text for who in kept.people.values()] == [False, True, True]
    assert client.post(merge, data={"heir": kept.people["Anna"]}).status_code == 422
    for _ in range(2):
        assert client.post(merge, data={"heir": kept.people["Béla"]}).status_code == 303
    assert [person.games for person in store.people.of_table(kept.table_id)] == [2, 2, 1]
