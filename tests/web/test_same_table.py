"""The same people are the same table: Home, familiar names, and merging."""

import io
from urllib.parse import urlsplit

import pytest

from scorekeeper.ledger.results import past_result
from scorekeeper.rules.game import Game
from scorekeeper.store import Role
from tests.store.playing import add_results
from tests.web.copies import keep, questions, who_is_who
from tests.web.crawl import Page
from tests.web.forms import same_table, submit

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
    went = submit(client, same_table(client, asked), **{"same:bela": "yes"})
    game = store.games.get(went.location.removeprefix("/g/"))
    assert [table.id for table in store.tables.all()] == [game.table_id]
    assert game.game.names == ("נועה", "Béla", "Anna", "Zoli")


def test_other_company_gets_its_own_table(store, client, phone):
    new_game(client, SIX).send(client)
    assert new_game(client, ["Anna", "Béla", "Tal", "Zoli"]).send(client).status_code == 303
    assert same_table(client, new_game(client, SIX).send(client), yes=False).status_code == 303
    stranger = phone()
    assert new_game(stranger, SIX).send(stranger).status_code == 303
    assert len(store.tables.all()) == 4


def test_a_sheet_and_paper_results_from_home_make_one_table_however_often(store, client):
    sheet = "Date,Anna,Dóra,Eli\n2024-04-23,80,20,9\n2024-04-30,70,120,9".encode()
    for again in (False, True):
        page = client.post("/import", data={"file": (io.BytesIO(sheet), "old.csv")})
        assert ("The same table?" in page.text) == again
        keep(client, same_table(client, page))
        for total in ("5", "6"):
            typed = {"name0": "Anna", "total0": total, "name1": "Dora", "total1": "90"}
            assert "A new table" in client.get("/past").text
            page = submit(client, "/past", **typed)
            assert "Anna, Dóra, Eli" in page.text
            page = submit(client, same_table(client, page), **{"same:Dora": "yes"})
            if again:
                page = submit(client, page, **dict.fromkeys(questions(page), "once"))
            assert page.status_code == 303
    (table,) = store.tables.all()
    assert len(store.past_results.of_table(table.id)) == 4
    assert [person.name for person in store.people.of_table(table.id)] == ["Anna", "Dóra", "Eli"]


def test_names_that_a_sheet_shows_only_once_it_is_mended_are_asked_about_too(store, client, kept):
    sheet = ",Eilat,Haifa\nAnna,5,8\nBéla,9,3".encode()
    page = client.post("/import", data={"file": (io.BytesIO(sheet), "old.csv")})
    page = submit(client, page, "/import", keep="1", **{"s1.layout": "down"})
    assert "The same table?" in page.text
    keep(client, same_table(client, page))
    assert len(store.tables.all()) == 1 and store.past_results.of_table(kept.table_id)


def test_a_phone_that_may_not_add_to_the_table_is_told_of_it(store, phone, kept):
    watcher = phone().join(kept.table_id, Role.WATCH)
    asked = submit(watcher, "/past", name0="Anna", total0="5", name1="Béla", total1="9")
    assert "Ask its scorekeeper" in asked.text and "formaction" not in asked.text
    assert len(store.tables.all()) == 1


WAYS_IN = {
    "new game": ("/new?table={table}", {"name0": "Anna", "name1": "Dora", "name2": ""}),
    "past result": ("/past?table={table}", {"total0": "5", "name1": "Dora", "total1": "9"}),
    "join": ("/g/{game}/add/join", {"player": "Dora"}),
    "rename": ("/g/{game}/add/rename", {"player": "1", "to": "Dora"}),
    "draw": ("/t/{table}/draw", {"newcomers": "Dora\nZed\nYael", "people": []}),
    "club": ("/new/club?table={table}", {"names": "Dora\nZed"}),
}


@pytest.mark.parametrize("answer", ["yes", "no"])
@pytest.mark.parametrize("way", WAYS_IN)
def test_a_name_without_its_accents_is_asked_about_everywhere(store, client, kept, way, answer):
    add_results(store, kept.table_id, [past_result("yaniv", {"Anna": 1, "Dóra": 2})])
    address, typed = WAYS_IN[way]
    before = store.people.of_table(kept.table_id)
    asked = submit(client, address.format(table=kept.table_id, game=kept.id), **typed)
    assert "The same person?" in asked.text and store.people.of_table(kept.table_id) == before
    assert submit(client, asked, **{"same:Dora": answer}).status_code == 303
    names = [person.name for person in store.people.of_table(kept.table_id)]
    assert "Dóra" in names and ("Dora" in names) == (answer == "no")


def test_the_standings_point_out_two_spellings_that_never_met(store, client, kept):
    standings = f"/t/{kept.table_id}/standings"
    add_results(
        store, kept.table_id, [past_result("yaniv", {"Anna": 1, n: 2}) for n in ("Dóra", "Dora")]
    )
    assert "one person?" in client.get(standings).text
    add_results(store, kept.table_id, [past_result("yaniv", {"Dóra": 1, "Dora": 2})])
    assert "one person?" not in client.get(standings).text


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
    assert client.post(merge, data={"kept": kept.people["Anna"]}).status_code == 422
    for _ in range(2):
        assert client.post(merge, data={"kept": kept.people["Béla"]}).status_code == 303
    assert [person.games for person in store.people.of_table(kept.table_id)] == [2, 2, 1]
