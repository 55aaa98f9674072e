import re
from html import unescape

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.store import Role
from scorekeeper.words import words_in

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
    assert "may call" in verdict(client.get("/referee/yaniv?q=call&cards=6"))
    assert "may not call" in verdict(client.get("/referee/yaniv?q=call&cards=6&preset=quick"))


@pytest.mark.parametrize("path", ["poker", "yaniv?q=melds", "yaniv?preset=nope"])
def test_what_does_not_exist(client, path):
    assert client.get(f"/referee/{path}").status_code == 404


def test_a_game_rules_by_its_own_house_rules_and_says_so(store, client, phone):
    url = (
        f"/g/{start(store, client, rules={'jokers_in_sets': True}).id}/referee?q=throw&cards=8d+jk"
    )
    reply = client.get(url)
    assert verdict(reply) == "Legal: a set."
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
    assert verdict(first) == "<i>Cili</i> may buy back on 40."
    assert "<i>Cili" not in first.text
    assert verdict(client.get(f"{url}&about=Dani")) == "Dani may buy back on 40."
    # Other figures are no longer about that player.
    assert verdict(client.get(f"{url}&players_in=1")) == "The player may not buy back."


def test_a_ruling_is_pinned_once(store, client):
    game_id = start(store, client, "buli").id
    form = {"q": "melds", "cards": "7h 8h 9h\r\n5s 5s 5d", "seen": 0, "key": "pin"}
    for _ in range(2):
        reply = client.post(f"/g/{game_id}/referee", data=form, follow_redirects=True)
        assert "pinned to the game’s log" in reply.text
        assert verdict(reply) == "1 of these is not a meld."
    game = store.games.get(game_id).game
    assert [entry["asked"] for entry in game.entries] == [{"cards": "7h 8h 9h\n5s 5s 5d"}]
    assert [row.ok for row in game.lines[-1].ruling.rows] == [True, False]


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
    assert verdict(reply) == "Legal: a single card."
    assert "Pin to the log" not in reply.text
    form = {"q": "throw", "cards": "7h", "seen": 0, "key": "pin"}
    assert watcher.post(url, data=form).status_code == 403


def test_the_empty_box_offers_quarrels_that_each_get_their_answer(client):
    for key, game_type in GAME_TYPES.items():
        links = re.findall(
            r'class="chip" href="([^"]*rule=([\w-]+))"', client.get(f"/referee/{key}").text
        )
        assert [id for _, id in links] == list(game_type.rulebook.quarrels)
        for link, id in links:
            answer = game_type.rulebook.paragraph(id).answer(game_type.rules())
            assert verdict(client.get(unescape(link))) == words_in().say(answer)


def test_the_box_shows_the_cards_once_and_another_ruling_on_a_tap(client):
    page = client.get("/referee/yaniv?text=is+5h+6h+joker+ok")
    assert verdict(page) == "Legal: a run."
    assert page.text.count('aria-label="6 of hearts"') == 1
    other = re.search(r'href="([^"]*q=call)"', page.text)[1]
    assert verdict(client.get(unescape(other))) == "The hand is worth 11, and may not call."


def test_the_box_answers_for_each_player_who_is_out(store, client):
    game_id = start(store, client, "buli", entries=[THROWN_IN]).id
    page = client.get(f"/g/{game_id}/referee?text=can+I+buy+back").text
    assert "<bdi>Dani</bdi> may buy back on 40." in page
    assert "<i>Cili" not in page


def test_a_ruling_pinned_from_the_box_is_listed_with_its_cards(store, client):
    game_id = start(store, client).id
    page = client.get(f"/g/{game_id}/referee?text=is+5h+6h+joker+ok").text
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
    pinned = client.post(f"/g/{game_id}/referee", data=fields)
    back = client.get(pinned.location)
    assert verdict(back) == "Legal: a run."
    assert 'value="is 5h 6h joker ok"' in back.text
    assert store.games.get(game_id).game.entries[0]["asked"] == {"cards": "5H 6H JK"}
    for page in ("log", "sheet"):
        assert 'aria-label="6 of hearts"' in client.get(f"/g/{game_id}/{page}").text


def test_card_faces(client):
    faces = client.get("/cards", query_string={"text": "kőr 10 / ג'וקר"}).text
    assert 'data-text="10H / JK"' in faces
    assert re.findall(r'aria-label="([^"]+)"', faces) == ["10 of hearts", "joker"]
    assert "is not a card" in client.get("/cards?text=23").text
    assert 'data-text="23 / KH"' in client.get("/cards?text=23/kh&totals=1").text
    assert 'data-text="is ok 5H 6H"' in client.get("/cards?text=is+5h+6h+ok").text
    assert "too long" in client.get("/cards", query_string={"text": "7h " * 300}).text
    assert not client.get("/cards").text.strip()
