"""With a club password, only a phone that has given it starts a table."""

import io
import json
import unicodedata

import pytest

from scorekeeper.store import Role
from scorekeeper.web.settings import Settings
from tests.sheets.long_games import SAMPLES
from tests.web.crawl import Ask, Page, crawl
from tests.web.forms import form_of, submit
from tests.web.test_junk import HOME_SHEET, HOST_KEY, Scene, sample

PASSWORD = "Kőr ász"
ASKED = 'id="club-password"'


@pytest.fixture
def app(make_app):
    return make_app(club_password=PASSWORD, wrong_links_per_hour=3)


def new_game(phone, first="Anna"):
    return submit(phone, "/new?game=buli", name0=first, name1=f"{first}’s friend")


def importing(content):
    def keep(phone):
        shown = phone.post("/import", data={"file": (io.BytesIO(content), "file")})
        return submit(phone, shown, "/import", keep="1")

    return keep


def game_link(phone):
    link = (SAMPLES / "link-format-1.txt").read_text(encoding="utf-8")
    return submit(phone, phone.post("/import", data={"link": link}), "/import", keep="1")


def past_result(phone):
    return submit(phone, "/past", name0="Anna", total0="40", name1="Bo", total1="9")


def club_night(phone):
    return submit(phone, "/new/club", names="Anna\nBo\nCili\nDana")


# Each way to a new table, and someone who then plays at it.
WAYS = {
    "new game": (new_game, "Anna"),
    "past result": (past_result, "Anna"),
    "club night": (club_night, "Anna"),
    "game file": (importing(json.dumps(sample("buli", True).to_json()).encode()), "Béla"),
    "home-made sheet": (importing(HOME_SHEET.encode()), "Al"),
    "game link": (game_link, "Béla"),
}


@pytest.mark.parametrize("way", WAYS)
def test_it_is_asked_for_and_nothing_typed_is_lost(client, store, way):
    begin, player = WAYS[way]
    asked = begin(client)
    assert asked.status_code == 403 and ASKED in asked.text
    assert "not the password" not in asked.text

    again = submit(client, asked, club_password="a guess")
    assert again.status_code == 403 and "not the password" in again.text
    assert "a guess" not in again.text
    assert store.tables.all() == []

    assert submit(client, again, club_password=PASSWORD).status_code == 303
    (table,) = store.tables.of_device(client.device)
    assert player in [person.name for person in store.people.of_table(table.id)]


def test_a_phone_is_asked_once_until_the_password_changes(client, phone, make_app):
    submit(client, new_game(client), club_password=PASSWORD)
    assert new_game(client, "Cili").status_code == 303
    assert new_game(phone()).status_code == 403

    for password, status in ((PASSWORD, 303), ("another", 403)):
        client.application = make_app(club_password=password)
        assert new_game(client, password).status_code == status


@pytest.mark.parametrize("typed", [" kőr  ÁSZ ", unicodedata.normalize("NFD", PASSWORD)])
def test_capitals_spaces_and_keyboards_do_not_matter(client, typed):
    assert submit(client, new_game(client), club_password=typed).status_code == 303


@pytest.mark.parametrize("typed", ["Anna's ג'וקר", "Anna’s ג’וקר", "\u200fAnna’s ג׳וקר"])
def test_any_keyboards_apostrophe_will_do(make_app, typed):
    client = make_app(club_password="Anna’s ג׳וקר").test_client()
    assert submit(client, new_game(client), club_password=typed).status_code == 303


@pytest.mark.parametrize("typed", ["", " ", "Kor asz", "Kőr", "\0", "🃏" * 5000])
def test_nothing_else_will_do(client, typed):
    assert submit(client, new_game(client), club_password=typed).status_code == 403


def test_guessing_is_limited_and_shuts_nobody_out_of_a_table(client, store, kept, phone):
    guesser = phone()
    asked = new_game(guesser)
    tries = ["one", "two", "three", "four", PASSWORD]
    statuses = [submit(guesser, asked, club_password=typed).status_code for typed in tries]
    assert statuses == [403, 403, 403, 429, 429]
    link = store.links.of_table(kept.table_id, Role.PLAYER)[Role.PLAYER]
    assert phone().get(f"/j/{link}").status_code == 303


def test_a_tables_link_is_enough_at_that_table_and_only_there(phone, store, kept):
    player = phone().join(kept.table_id, Role.PLAYER)
    assert submit(player, f"/new?game=buli&table={kept.table_id}").status_code == 303
    assert len(store.games.of_table(kept.table_id)) == 2
    assert new_game(player, "Zoli").status_code == 403


def test_the_question_stays_under_a_subpath(make_app):
    phone = make_app(club_password=PASSWORD, public_url="https://club.test/scores").test_client()
    asked = submit(phone, "/scores/new?game=buli", name0="Anna", name1="Bo")
    assert form_of(asked)[0] == "/scores/new?game=buli"


def test_the_password_is_not_shown_with_the_settings():
    assert PASSWORD not in repr(Settings("", club_password=PASSWORD))


def walk(app):
    """Follow every link and form. Return the routes that made a table, and those that asked."""
    scene, reached, made, asked = Scene(app, sample("yaniv", finished=False)), set(), set(), set()

    def send(found):
        ask = scene.up_to_date(found)
        if ask.path == "/new/club" and ask.method == "POST":
            ask = ask._replace(form=(*(dict(ask.form) | {"names": "Al\nBo\nCy\nDi"}).items(),))
        if ask.path == "/past" and ask.method == "POST":
            ask = ask._replace(form=(*(dict(ask.form) | {"total0": "3", "total1": "9"}).items(),))
        answer = ask.send(scene.phone, {"X-CSRFToken": scene.token})
        reached.add(route := scene.route(ask)[0])
        if {table.id for table in scene.store.tables.all()} - {scene.ids["table"]}:
            made.add(route)
        if answer.mimetype == "text/html" and ASKED in answer.text:
            asked.add(route)
        if scene.state() != scene.before:
            scene.set_up()
        if answer.location:
            return [Ask.of("GET", answer.location)]
        return Page(ask.path, answer.text).asks if answer.mimetype == "text/html" else []

    def sort_of(ask):
        sent = dict(ask.query + ask.form)
        return scene.sort_of(scene.up_to_date(ask)), bool(sent.get("table")), "new_table" in sent

    crawl(scene.starts(), send, sort_of)
    scene.store.tables.delete(scene.ids["table"])
    assert reached == set(app.view_functions)
    return made, asked


@pytest.mark.slow
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_every_route_that_makes_a_table_asks_and_no_other(make_app, tmp_path):
    (tmp_path / "index.html").write_text("<h1>Pocket</h1>")
    settings = {"host_key": HOST_KEY, "pocket": tmp_path}
    made, asked = walk(make_app(**settings))
    assert len(made) >= 4 and not asked, made
    assert walk(make_app(club_password=PASSWORD, **settings)) == (set(), made)
