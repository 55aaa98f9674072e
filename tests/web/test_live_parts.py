"""A table's phones share one drawing of the board's news, and each still gets its own."""

import re
from datetime import date
from html.parser import HTMLParser

import pytest
from flask import template_rendered

from scorekeeper.rules.game import Game
from scorekeeper.store import Role
from tests.web.forms import form_of

VOID = {"input", "br"}


class LiveParts(HTMLParser):
    """What `live.js` takes from an answer: the board's data, and each `data-live` part."""

    def __init__(self, response):
        super().__init__()
        self.parts, self.open, self.depth = {}, None, 0
        self.feed(re.sub(r'(name="(key|csrf_token)" value=")[^"]*', r"\1", response.text))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if given.get("id") == "board":
            given.pop("data-parts", None)
            self.data = {key: value for key, value in given.items() if key.startswith("data-")}
        if "data-live" in given:
            self.open = self.parts[given["id"]] = []
        if self.open is not None:
            self.open.append((tag, given))
            self.depth += 1
            if tag in VOID:
                self.handle_endtag(tag)

    def handle_data(self, text):
        if self.open is not None:
            self.open += text.split()

    def handle_endtag(self, _tag):
        if self.open is not None:
            self.depth -= 1
            self.open = self.open if self.depth else None


@pytest.fixture
def phones(store, kept, client, phone):
    roles = {"Béla": Role.PLAYER, "נועה": Role.PLAYER, None: Role.WATCH}
    joined = {name: phone().join(kept.table_id, role) for name, role in roles.items()}
    for name in ("Béla", "נועה"):
        store.people.take_seat(joined[name].device, kept.table_id, name)
    hebrew = phone().join(kept.table_id, Role.PLAYER)
    hebrew.get("/language/he")
    return [client, *joined.values(), hebrew]


def news_of(phone, game):
    whole = LiveParts(phone.get(f"/g/{game.id}/poll"))
    return whole, phone.get(f"/g/{game.id}/poll?shape={whole.data['data-shape']}")


@pytest.mark.parametrize("since", ["nothing", "a report", "a later game", "a player left"])
def test_each_phone_gets_what_its_own_board_would_show(store, kept, phones, since):
    if since == "a report":
        phones[1].post(f"/g/{kept.id}/report", data={"t1": "12", "seen": "1"})
    elif since == "a later game":
        store.games.create(kept.table_id, Game.start("buli", ["Béla", "Dov"]), device="d", key="k")
    elif since == "a player left":
        store.entries.append(kept.id, {"type": "leave", "player": "Béla"}, seen=1, key="k")
    for phone in phones:
        whole, news = news_of(phone, kept)
        shared = LiveParts(news)
        assert shared.data == whole.data
        assert {key: shared.parts[key] for key in whole.parts} == whole.parts


def test_two_players_share_a_drawing_that_holds_no_token(app, kept, phones):
    drawn = []
    with template_rendered.connected_to(lambda _app, template, **_: drawn.append(template.name)):
        answers = [news_of(phone, kept)[1] for phone in phones[1:3]]
    assert drawn.count("game/live_parts.html") == 1
    assert [form_of(news, "/undo")[1]["csrf_token"] for news in answers] == ["", ""]


def test_a_save_draws_the_news_for_the_whole_table(kept, phones):
    shapes = [LiveParts(phone.get(f"/g/{kept.id}/poll")).data["data-shape"] for phone in phones]
    hand = {"seen": "1", "key": "k", "lead": "0", "t0": "3", "t1": "12", "t2": "20"}
    drawn = []
    with template_rendered.connected_to(lambda _app, template, **_: drawn.append(template.name)):
        headers = {"HX-Request": "true", "X-Shape": shapes[1]}
        answers = [phones[1].post(f"/g/{kept.id}/hand", data=hand, headers=headers)]
        answers += [phones[n].get(f"/g/{kept.id}/poll?shape={shapes[n]}") for n in (0, 2)]
    assert drawn == ["game/live_parts.html"]
    assert [LiveParts(answer).data["data-version"] for answer in answers] == ["2"] * 3


def test_a_page_whose_fields_are_out_of_date_gets_the_whole_board(kept, client):
    assert 'id="hand"' in client.get(f"/g/{kept.id}/poll?shape=old").text


def save(phone, game, seen, figure="12"):
    shape = LiveParts(phone.get(f"/g/{game.id}/poll")).data["data-shape"]
    hand = {"seen": seen, "key": f"k{seen}", "lead": "0", "t0": "3", "t1": figure, "t2": "9"}
    headers = {"HX-Request": "true", "X-Shape": shape}
    return LiveParts(phone.post(f"/g/{game.id}/hand", data=hand, headers=headers))


def test_a_restored_game_gets_no_drawing_from_before_it_was_deleted(store, kept, client, tmp_path):
    store.back_up(tmp_path / "backup.db")
    before = [save(client, kept, seen).data["data-change-count"] for seen in range(1, 10)]
    store.games.delete(kept.id)
    store.restore(tmp_path / "backup.db", keep_in=None)

    news, whole = save(client, kept, 1, "30"), LiveParts(client.get(f"/g/{kept.id}/poll"))
    assert news.data["data-change-count"] in before
    assert news.data == whole.data
    assert {key: news.parts[key] for key in whole.parts} == whole.parts


def test_a_setting_changed_during_a_save_is_in_its_answer(store, kept, phones, monkeypatch):
    append = store.entries.append

    def append_once_players_may_not_save(*args, **named):
        store.tables.change(kept.table_id, players_may_save=False)
        return append(*args, **named)

    monkeypatch.setattr(store.entries, "append", append_once_players_may_not_save)
    news = save(phones[1], kept, 1)
    assert news.data["data-version"] == "2"
    assert news.data == LiveParts(phones[1].get(f"/g/{kept.id}/poll")).data


def test_a_new_day_for_one_game_is_news_to_the_others(store, kept, client):
    game = Game.start("buli", ["Béla", "Dov"])
    later = store.games.create(kept.table_id, game, device="d", key="k")
    count = store.games.get(kept.id).change_count
    store.games.set_details(later.id, label="", note="", day=date(2020, 1, 1))
    assert client.get(f"/g/{kept.id}/poll?pulse={count}").status_code == 200
