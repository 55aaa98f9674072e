import re
from html import unescape

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.store import Role
from scorekeeper.words import words_in

MAY_THROW = "May these be thrown together?"
THROWN_IN = {
    "type": "hand",
    "finisher": "Anna",
    "finish": "rummy",
    "totals": {"Béla": 40, "Dani": 100},
    "thrown_in": ["<i>Cili</i>"],
}


def start(store, client, game_type="yaniv", rules=None, entries=()):
    game = Game.start(game_type, ["Anna", "Béla", "<i>Cili</i>", "Dani"], rules or {}).extend(
        entries
    )
    return store.games.create(None, game, device=client.device, key="k")


def verdict(reply):
    return unescape(re.search(r'data-verdict="([^"]*)"', reply.text)[1])


@pytest.mark.parametrize("game_type", GAME_TYPES.values(), ids=GAME_TYPES)
def test_every_question_opens_empty_and_rules_on_its_example(client, game_type):
    for question in game_type.questions.values():
        url = f"/referee/{game_type.key}"
        empty = client.get(url, query_string={"q": question.key})
        assert not verdict(empty)
        assert 'class="error"' not in re.sub("(?s)<template.*?</template>", "", empty.text)
        ruled = client.get(url, query_string={"q": question.key, **question.example})
        assert verdict(ruled)
        assert 'class="rule-link"' in ruled.text
        assert "Pin to the log" not in ruled.text


def test_a_preset_is_applied(client):
    assert "? Yes: " in verdict(client.get("/referee/yaniv?q=call&cards=6"))
    assert "? No: " in verdict(client.get("/referee/yaniv?q=call&cards=6&preset=quick"))


@pytest.mark.parametrize("path", ["poker", "yaniv?q=melds", "yaniv?preset=nope"])
def test_what_does_not_exist(client, path):
    assert client.get(f"/referee/{path}").status_code == 404


def test_a_game_rules_by_its_own_house_rules_and_says_so(store, client, phone):
    url = (
        f"/g/{start(store, client, rules={'jokers_in_sets': True}).id}/referee?q=throw&cards=8d+jk"
    )
    reply = client.get(url)
    assert verdict(reply) == f"{MAY_THROW} Yes: a set."
    assert "House rule" in reply.text
    assert phone().get(url).status_code == 404


def test_a_mistake_is_named_beside_its_field_and_stays_text(client):
    reply = client.get("/referee/yaniv", query_string={"q": "throw", "cards": '7h "><b>', "ask": 1})
    assert 'aria-invalid="true"' in reply.text
    assert 'value="7h &#34;&gt;&lt;b&gt;"' in reply.text
    assert "“<bdi>&#34;&gt;&lt;b&gt;</bdi>” is not a card" in reply.text


def test_buy_back_is_filled_in_for_each_player_who_is_out(store, client):
    url = f"/g/{start(store, client, 'buli', entries=[THROWN_IN]).id}/referee?q=buy_back"
    first = client.get(url)
    assert verdict(first) == "May <i>Cili</i> buy back? Yes: they come back on 40."
    assert "<i>Cili" not in first.text
    assert (
        verdict(client.get(f"{url}&about=Dani")) == "May Dani buy back? Yes: they come back on 40."
    )
    # Other figures are no longer about that player.
    assert verdict(client.get(f"{url}&players_in=1")).startswith("May this player buy back? No")


def test_a_ruling_is_pinned_once(store, client):
    game_id = start(store, client, "buli").id
    form = {"q": "melds", "cards": "7h 8h 9h\r\n5s 5s 5d", "seen": 0, "key": "pin"}
    for _ in range(2):
        reply = client.post(f"/g/{game_id}/referee", data=form, follow_redirects=True)
        assert "pinned to the game’s log" in reply.text
        assert verdict(reply) == "Are these melds legal? No: 5♠ 5♠ 5♦ is no meld."
    game = store.games.get(game_id).game
    assert [entry["asked"] for entry in game.entries] == [{"cards": "7h 8h 9h\n5s 5s 5d"}]
    assert game.lines[-1].ruling.ok is False


def test_what_cannot_be_ruled_on_is_not_pinned(store, client):
    game_id = start(store, client).id
    form = {"q": "throw", "cards": "banana", "seen": 0, "key": "pin"}
    reply = client.post(f"/g/{game_id}/referee", data=form)
    assert reply.status_code == 422
    assert 'value="banana"' in reply.text
    assert client.post(f"/g/{game_id}/referee", data=form | {"q": "x"}).status_code == 400
    assert store.games.get(game_id).game.version == 0


def test_a_watcher_may_ask_but_not_pin(store, client, phone):
    stored = start(store, client)
    url, watcher = f"/g/{stored.id}/referee", phone().join(stored.table_id, Role.WATCH)
    assert "Pin to the log" in client.get(f"{url}?q=throw&cards=7h").text
    reply = watcher.get(f"{url}?q=throw&cards=7h")
    assert verdict(reply) == "May this card be thrown? Yes: a single card."
    assert "Pin to the log" not in reply.text
    form = {"q": "throw", "cards": "7h", "seen": 0, "key": "pin"}
    assert watcher.post(url, data=form).status_code == 403


def test_the_empty_box_offers_quarrels_that_each_get_their_answer(client):
    for key, game_type in GAME_TYPES.items():
        links = re.findall(
            r'class="chip" href="([^"]*faq=([\w-]+))"', client.get(f"/referee/{key}").text
        )
        assert [id for _, id in links] == list(game_type.rulebook.quarrels)
        for link, id in links:
            faq = game_type.rulebook.faqs(game_type.rules())[id]
            said = f"{faq.question} {words_in().say(faq.answer)}"
            assert verdict(client.get(unescape(link))) == said


def test_the_box_shows_the_cards_once_and_another_ruling_on_a_tap(client):
    page = client.get("/referee/yaniv?text=is+5h+6h+joker+ok")
    assert verdict(page) == f"{MAY_THROW} Yes: a run."
    assert page.text.count('aria-label="6 of hearts"') == 1
    other = re.search(r'href="([^"]*q=call)"', page.text)[1]
    assert verdict(client.get(unescape(other))).startswith(
        "May this hand call Yaniv? No: it is worth 11"
    )


def test_the_box_answers_for_each_player_who_is_out(store, client):
    game_id = start(store, client, "buli", entries=[THROWN_IN]).id
    page = client.get(f"/g/{game_id}/referee?text=can+I+buy+back").text
    assert "May <bdi>Dani</bdi> buy back?" in page
    assert "<i>Cili" not in page


def test_a_ruling_pinned_from_the_box_is_listed_with_its_cards(store, client):
    game_id = start(store, client).id
    page = client.get(f"/g/{game_id}/referee?text=is+5h+6h+joker+ok").text
    fields = hidden_fields(page)
    pinned = client.post(f"/g/{game_id}/referee", data=fields)
    back = client.get(pinned.location)
    assert verdict(back) == f"{MAY_THROW} Yes: a run."
    assert 'value="is 5h 6h joker ok"' in back.text
    assert store.games.get(game_id).game.entries[0]["asked"] == {"cards": "5H 6H JK"}
    for page in ("log", "sheet"):
        assert 'aria-label="6 of hearts"' in client.get(f"/g/{game_id}/{page}").text


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


@pytest.mark.parametrize(
    ("path", "marks"),
    [
        ("referee/yaniv?text=can+I+throw+5h+6h+7h", ["yes"]),
        ("referee/buli?text=5h+6h+7h/9s+9d+8c+ok", ["no"]),
        ("referee/yaniv?text=how+much+is+5h+6h+7h", []),
        ("referee/yaniv?text=which+can+I+take+from+5h+6h+7h", []),
        ("referee/yaniv?text=A+4/2+3/23", []),
        ("referee/yaniv?text=can+I+throw+5h+6h+7h+out+of+turn", []),
        ("referee/yaniv?text=can+the+ace+be+high", []),
        ("referee/buli?q=deadwood&cards=5h+6h+7h+kd", []),
        ("rules/buli", []),
    ],
)
def test_a_mark_stands_only_under_a_yes_or_no_question(client, path, marks):
    page = client.get(f"/{path}").text
    assert re.findall(r'class="icon mark (\w+)"', page) == marks
    assert not {"✓", "✗"} & set(page)


def test_a_count_that_may_be_a_card_is_asked_about(client):
    page = client.get("/referee/yaniv?text=1+king").text
    links = re.findall(r'class="button" href="([^"]*text=[^"]*)"', page)
    said = [verdict(client.get(unescape(link))) for link in links]
    assert [re.search(r"worth (\d+)", each)[1] for each in said] == ["10", "11"]
    assert "could be" in client.get("/referee/yaniv?q=call&cards=1+king&ask=1").text


def test_a_ruling_that_was_pinned_with_such_a_count_opens_and_no_new_one_is_pinned(store, client):
    pinned = {"type": "ruling", "question": "call", "asked": {"cards": "2 joker"}}
    game_id = start(store, client, entries=[pinned]).id
    assert "Yes: it is worth 2" in client.get(f"/g/{game_id}/entry/1").text
    form = {"q": "call", "cards": "2 joker", "seen": 1, "key": "pin"}
    assert client.post(f"/g/{game_id}/referee", data=form).status_code == 422


@pytest.mark.parametrize("text", ["Dani said Yaniv with 8 by mistake", "Dani called with 4h 4s"])
def test_a_false_call_gets_its_penalty_in_one_tap_and_once(store, client, phone, text):
    stored = start(store, client, rules={"penalty": 25})
    url = f"/g/{stored.id}/referee"
    page = client.get(url, query_string={"text": text}).text
    form = re.search(r'(?s)action="([^"]*/adjust)">(.*?)</form>', page)
    first = re.search(r'name="player" value="(\d)"', form[2])[1]
    for _ in range(2):
        client.post(form[1], data=hidden_fields(form[2]) | {"player": first})
    (entry,) = store.games.get(stored.id).game.entries
    assert (entry["player"], entry["points"], entry["reason"]) == ("Dani", 25, "false_call")
    watcher = phone().join(stored.table_id, Role.WATCH)
    assert "/adjust" not in watcher.get(url, query_string={"text": text}).text


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        ("is 5h 6h 7h a set", "Are these cards a set? <b>No: "),
        ("how much is 2 and a joker", "What are these cards worth? <b>2: "),
    ],
)
def test_the_log_gives_a_pinned_answer_under_its_own_question(store, client, text, logged):
    url = f"/g/{start(store, client).id}"
    page = client.get(f"{url}/referee", query_string={"text": text}).text
    client.post(f"{url}/referee", data=hidden_fields(page))
    log = client.get(f"{url}/log").text
    assert logged in log
    assert MAY_THROW not in log


def test_card_faces(client):
    faces = client.get("/cards", query_string={"text": "kőr 10 / ג'וקר"}).text
    assert 'data-text="10H / JK"' in faces
    assert re.findall(r'aria-label="([^"]+)"', faces) == ["10 of hearts", "joker"]
    assert "is not a card" in client.get("/cards?text=23").text
    assert 'data-text="23 / KH"' in client.get("/cards?text=23/kh&totals=1").text
    for text, kept in {
        "is 5h 6h ok": 'data-text="" data-before="is 5h 6h ok"',
        "I have ah and Dana has kőr 2": 'data-text="2H" data-before="I have ah and Dana has"',
    }.items():
        assert kept in client.get("/cards", query_string={"text": text, "sentence": 1}).text
    assert "too long" in client.get("/cards", query_string={"text": "7h " * 300}).text
    assert not client.get("/cards").text.strip()
