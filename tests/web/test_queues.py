"""A phone's queue is lined up with what was saved meanwhile, and corrections are merged."""

import html
import random
import re
from urllib.parse import urlencode

import pytest

from scorekeeper.play import queues
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.yaniv.hand import YanivHand
from scorekeeper.store import Role
from tests.games import buli, call, paper, totals, yaniv
from tests.web.forms import form_of, submit

H1, H2, H3, H4 = (0, 5, 12, 23), (1, 10, 3, 8), (2, 9, 20, 6), (0, 1, 30, 31)
FRAGMENT = {"HX-Request": "true"}


def fields(hand):
    if isinstance(hand, dict):
        return hand
    return {"lead": hand[0], **{f"t{n}": figure for n, figure in enumerate(hand[1:])}}


class Table:
    def __init__(self, store, client, game, key="k"):
        self.store, self.client = store, client
        self.stored = store.games.create(None, game, device=client.device, key=key)
        self.url = f"/g/{self.stored.id}"

    @property
    def game(self):
        return self.store.games.get(self.stored.id).game

    def save(self, *hands, age=0):
        for hand in hands:
            submit(self.client, self.url, "/hand", **fields(hand), age=age)

    def queue(self, *hands, ages=None, phone=None, **options):
        forms = [
            fields(hand) | {"key": f"q{place}", "age": ages[place] if ages else 0}
            for place, hand in enumerate(hands)
        ]
        behind = {f"then{place}": urlencode(form) for place, form in enumerate(forms) if place}
        data = forms[0] | behind | {"seen": self.stored.game.version}
        return (phone or self.client).post(f"{self.url}/hand", data=data, **options)

    def confirm(self, question, **choices):
        return submit(self.client, question, order=form_of(question)[1]["confirmed"], **choices)

    def played(self):
        moves = [line.move for line in self.game.lines if line.hand]
        return [(self.game.names.index(move.caller), *move.totals.values()) for move in moves]


@pytest.fixture
def table(store, client):
    return Table(store, client, yaniv())


@pytest.mark.parametrize(
    ("saved", "queued", "played"),
    [
        ([], [H1, H1, H2], [H1, H1, H2]),
        ([H1], [H1], [H1]),
        ([H1], [H1, H1], [H1, H1]),
        ([H1, H2], [H2, H3], [H1, H2, H3]),
        ([H1, H2, H3], [H1, H3], [H1, H2, H3]),
    ],
)
def test_identical_hands_are_one_and_what_follows_them_needs_no_question(
    table, saved, queued, played
):
    table.save(*saved)
    assert [table.queue(*queued).status_code for _ in range(2)] == [303, 303]
    assert table.played() == played


def test_three_queued_hands_go_round_the_one_that_was_saved(table):
    table.save(H3)
    question = table.queue(H1, H2, H3)
    assert (question.status_code, table.played()) == (409, [H3])
    assert [table.confirm(question).status_code for _ in range(2)] == [303, 303]
    assert (table.played(), table.game.version) == ([H1, H2, H3], 3)


def test_different_hands_are_proposed_by_time_and_can_be_moved_or_left_out(table):
    table.save(H2, age=200)
    question = table.queue(H1, H3, H4, ages=[300, 100, 50])
    assert form_of(question)[1]["confirmed"] == ":0 1: :1 :2"
    moved = submit(table.client, question, order=":0 :1 1: :2")
    assert table.played() == [H2]
    table.confirm(moved, choice2="saved")
    assert table.played() == [H1, H3, H2]


@pytest.mark.parametrize(
    ("choice", "played"),
    [("saved", [H1, H2]), ("mine", [(0, 5, 21, 23), H2]), ("both", [H1, (0, 5, 21, 23), H2])],
)
def test_a_hand_that_differs_in_one_figure_is_marked_and_must_be_decided(table, choice, played):
    table.save(H1, H2)
    question = table.queue((0, 5, 21, 23), H2)
    assert re.findall(r"<mark>.*?Béla</bdi> (\d+)", question.text) == ["12", "21"]
    assert table.confirm(question).status_code == 409
    table.confirm(question, choice0=choice)
    assert table.played() == played


def test_an_order_is_asked_again_if_another_hand_was_saved_since(table):
    table.save(H3)
    question = table.queue(H1, H2, H3)
    table.save(H4)
    again = table.confirm(question)
    assert (again.status_code, table.played()) == (409, [H3, H4])
    table.confirm(again)
    assert table.played() == [H1, H2, H3, H4]


def test_a_single_hand_may_have_come_first(table):
    table.save(H2)
    submit(table.client, table.queue(H1), before=1)
    assert table.played() == [H1, H2]


def test_a_queue_is_saved_up_to_the_hand_that_is_refused(table):
    answer = table.queue(H1, (0, 9, 1, 1), H2, headers=FRAGMENT)
    assert (answer.headers["X-Done"], answer.headers["X-Entry"], table.played()) == (
        "0",
        "1",
        [H1],
    )


def test_the_final_hand_from_two_phones_is_one(store, client):
    table = Table(store, client, yaniv(paper(0, 199, 199)))
    table.save(H1)
    assert (table.queue(H1).status_code, table.played()) == (303, [H1])


@pytest.mark.parametrize("seed", range(12))
def test_two_phones_that_each_have_part_of_a_game_make_the_whole(store, client, seed):
    chance = random.Random(seed)
    hands = [(0, n % 7, 8 + n, 9 + 2 * n) for n in range(7)]
    holders = [chance.choice(["saved", "queued", "saved queued"]) for _ in hands]
    holders[0], holders[-1] = "queued", "queued"
    table, ages = Table(store, client, yaniv()), range(700, 0, -100)
    for hand, held, age in zip(hands, holders, ages, strict=True):
        if "saved" in held:
            table.save(hand, age=age)
    queued = [
        (h, age) for h, held, age in zip(hands, holders, ages, strict=True) if "queued" in held
    ]
    answer = table.queue(*[hand for hand, _ in queued], ages=[age for _, age in queued])
    if answer.status_code == 409:
        table.confirm(answer)
    assert table.played() == hands


@pytest.mark.parametrize("loses", ["the right to save", "the link"])
def test_a_queue_is_handed_on_to_the_scorekeeper(table, store, phone, loses):
    player = phone().join(table.stored.table_id, Role.PLAYER)
    if loses == "the link":
        store.links.replace(table.stored.table_id, Role.PLAYER, table.client.device)
    else:
        store.tables.change(table.stored.table_id, players_may_save=False)
    denied = table.queue(H1, H2, phone=player, headers=FRAGMENT)
    link = html.unescape(re.search(r'value="http://[^/]+([^"]+)"', denied.text)[1])
    assert (denied.headers["X-Done"], table.played()) == ("0 1", [])
    assert player.get(link).status_code == denied.status_code
    assert [submit(table.client, link).status_code for _ in range(2)] == [303, 303]
    assert table.played() == [H1, H2]


def test_the_code_that_hands_a_queue_on_holds_the_public_address(make_app):
    app = make_app(public_url="https://scores.test")
    store, keeper = app.extensions["store"], app.test_client()
    table = Table(store, keeper, yaniv())
    watcher = app.test_client().join(table.stored.table_id, Role.WATCH)
    denied = table.queue(H1, phone=watcher, headers=FRAGMENT)
    assert f'value="https://scores.test{table.url}/handed-on?' in denied.text


def test_corrections_to_different_figures_merge_and_a_clash_marks_its_figure(store, client):
    table = Table(store, client, yaniv(call("Anna", 5, 12, 23)))
    page = client.get(f"{table.url}/entry/1")
    submit(client, page, t1="21")
    assert [submit(client, page, t2="32").status_code for _ in range(2)] == [303, 303]
    assert (totals(table.game), table.game.version) == ([0, 21, 32], 3)
    clash = submit(client, page, t0="4", t2="33")
    assert "33" in re.findall(r"<mark>.*?</bdi> (\d+)", clash.text)
    assert "Béla" not in "".join(re.findall(r"<mark>.*?</mark>", clash.text, re.DOTALL))
    submit(client, clash)
    assert table.played() == [(0, 4, 21, 33)]


def test_restoring_an_earlier_hand_is_no_rival_to_the_one_being_typed(table):
    table.save(H1, H2)
    submit(table.client, f"{table.url}/entry/1", "/void")
    board = table.client.get(table.url)
    submit(table.client, f"{table.url}/entry/1", "/undo")
    assert 'data-last-deal="2"' in table.client.get(table.url).text
    assert submit(table.client, board, "/hand", **fields(H3)).status_code == 303
    assert table.played() == [H1, H2, H3]


def test_a_hand_saved_in_the_same_moment_is_lined_up_too(table, store, monkeypatch):
    append = store.entries.append

    def beaten_to_it(game_id, entry, **sent):
        monkeypatch.undo()
        append(game_id, call("Anna", 5, 12, 23), seen=0, key="other")
        return append(game_id, entry, **sent)

    monkeypatch.setattr(store.entries, "append", beaten_to_it)
    assert (table.queue(H1, H2).status_code, table.played()) == (303, [H1, H2])


def rummy(bela, csaba, **more):
    return {"lead": 0, "way": "rummy", "t1": bela, "t2": csaba, **more}


BUY_BACK = {"type": "buy_back", "player": 1}
JOIN = {"type": "join", "player": "Dana"}
FALSE_CALL = fields((0, 9, 12, 23)) | {"penalty": 30}


def types(game):
    return [line.move.TYPE for line in game.lines[1:]]


@pytest.mark.parametrize("place", [1, 2, 3])
def test_a_buy_back_goes_before_the_first_hand_that_needs_it(store, client, place):
    table = Table(store, client, buli())
    queue = [rummy(100, 20), rummy(5, 6), rummy(7, 8)]
    queue.insert(place, BUY_BACK)
    # The second try is after a lost reply.
    assert [table.queue(*queue).status_code for _ in range(2)] == [303, 303]
    assert types(table.game) == ["hand", "buy_back", "hand", "hand"]
    assert totals(table.game) == [-30, 32, 34]


def test_a_buy_back_after_hands_that_its_player_sat_out_stays_after_them(store, client):
    table = Table(store, client, buli())
    table.queue(rummy(100, 20), rummy("", 6, s1="sat_out"), BUY_BACK, rummy(7, 8))
    assert totals(table.game) == [-30, 33, 34]


def test_two_buy_backs_of_one_player_are_told_apart_by_the_hands(store, client):
    table = Table(store, client, buli())
    table.queue(rummy(100, 20), BUY_BACK, rummy(90, 5))
    other = {"key": "other", "then1": urlencode(BUY_BACK | {"key": "second"}), "seen": 0}
    assert client.post(f"{table.url}/hand", data=rummy(90, 5) | other).status_code == 303
    assert types(table.game) == ["hand", "buy_back", "hand", "buy_back"]


def test_a_stopped_queue_is_told_what_would_free_it(store, client):
    table = Table(store, client, buli())
    table.queue(rummy(100, 20))
    stopped = client.post(
        f"{table.url}/hand", data=rummy(5, 6) | {"seen": 1, "key": "k"}, headers=FRAGMENT
    )
    assert "is out." in stopped.text and f'href="{table.url}/entry/1?player=1"' in stopped.text
    assert form_of(stopped, "/buy_back")[1]["player"] == "1"


def test_a_newcomer_plays_by_name_before_the_phone_knows_their_number(table):
    submit(table.client, f"{table.url}/add/join", player="Ede")
    table.stored = table.store.games.get(table.stored.id)
    hand = {"lead": ":dana", "t:dana": 3, "t0": 10, "t1": 11, "t2": 12, "t3": 13}
    table.queue(JOIN, hand)
    assert table.game.state.totals == {"Anna": 10, "Béla": 11, "Csaba": 12, "Ede": 13, "Dana": 0}


@pytest.mark.parametrize("age", [0, 300])
def test_a_hand_played_before_a_join_goes_before_it(store, client, age):
    table = Table(store, client, yaniv(call("Anna", 5, 12, 24)))
    submit(client, f"{table.url}/add/join", player="Dana")
    question = table.queue((0, 5, 10, 41), ages=[age])
    assert form_of(question)[1]["confirmed"] == ":0 2:"
    table.confirm(question)
    assert table.game.state.totals["Dana"] == 65


def test_a_hand_with_someone_who_has_just_come_in_needs_no_question(table):
    submit(table.client, f"{table.url}/add/join", player="Dana")
    assert table.queue((0, 5, 12, 23, 8), ages=[60]).status_code == 303
    assert totals(table.game) == [0, 12, 23, 8]


@pytest.mark.parametrize("queued", [True, False])
@pytest.mark.parametrize("move", [BUY_BACK, JOIN])
def test_the_same_arrival_from_two_phones_is_one(store, client, move, queued):
    table = Table(store, client, buli())
    table.queue(rummy(100, 20))
    url = f"{table.url}/hand" if queued else f"{table.url}/add/{move['type']}"
    posts = [client.post(url, data=move | {"seen": 1, "key": key}) for key in "ab"]
    assert [post.status_code for post in posts] == [303, 303]
    assert types(table.game) == ["hand", move["type"]]


def test_the_same_false_call_from_two_phones_is_one_and_from_one_phone_two(table):
    table.queue(FALSE_CALL)
    again = table.client.post(f"{table.url}/hand", data=FALSE_CALL | {"seen": 0, "key": "other"})
    assert (again.status_code, totals(table.game)) == (303, [30, 0, 0])
    table.queue(FALSE_CALL, FALSE_CALL)
    assert totals(table.game) == [60, 0, 0]


def test_one_hand_on_an_unchanged_game_is_read_once_and_not_lined_up(table, monkeypatch):
    calls = []

    def counted(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or real(*given))

    for owner, name in ((TypedHand, "entry"), (YanivHand, "read"), (queues, "line_up")):
        counted(owner, name)
    assert table.queue(H1).status_code == 303
    assert calls == ["entry", "read"]


@pytest.mark.parametrize(("csaba", "total"), [({"t2": 23}, 23), ({"s2": "sat_out"}, 0)])
def test_a_hand_goes_before_the_leaving_of_someone_who_played_it(table, csaba, total):
    submit(table.client, f"{table.url}/add/leave", player=2)
    answer = table.queue({"lead": 0, "t0": 5, "t1": 12} | csaba, ages=[60])
    assert answer.status_code == (409 if total else 303)
    if total:
        table.confirm(answer)
    assert totals(table.game) == [0, 12, total]


def test_a_false_call_that_waited_as_a_hand_is_the_one_that_was_penalised(table):
    table.save(FALSE_CALL, H2, age=100)
    assert table.queue((0, 9, 12, 23), H2, H3).status_code == 303
    assert types(table.game) == ["adjust", "hand", "hand"]


def test_a_hand_goes_before_an_ending_that_its_phone_had_not_seen(table):
    submit(table.client, f"{table.url}/add/end")
    table.confirm(table.queue(H1))
    assert (types(table.game), totals(table.game)) == (["hand", "end"], [0, 12, 23])


def test_a_hand_changed_after_it_arrived_unheard_is_corrected(table):
    table.queue((0, 5, 23, 12), H2)
    changed = fields(H1) | {"changed": 1}
    assert [table.queue(changed, H2, H3).status_code for _ in range(2)] == [303, 303]
    assert (table.played(), table.game.version) == ([H1, H2, H3], 4)


def test_a_hand_that_arrived_unheard_and_was_undone_does_not_come_back(table):
    table.queue(H4)
    submit(table.client, table.url, "/undo")
    answer = table.queue(H4, H2, headers=FRAGMENT)
    assert (answer.headers["X-Done"], table.played()) == ("0", [])


@pytest.mark.parametrize(("key", "played"), [("q0", [H2]), ("never sent", [H1, H2])])
def test_a_hand_removed_on_its_phone_is_struck_out_if_it_had_arrived(table, key, played):
    table.queue(H1, H2)
    for _ in range(2):
        table.client.post(f"{table.url}/withdraw", data={"key": key, "seen": 0})
    assert (table.played(), table.game.version) == (played, 2 + (key == "q0"))


def test_what_was_left_out_is_still_ticked_when_the_order_is_asked_again(table):
    table.save(H3)
    question = table.queue(H1, H2, H3)
    table.save(H4)
    assert form_of(table.confirm(question, choice1="saved"))[1]["choice1"] == "saved"
