"""Each player sends their own figure, and every figure names its hand."""

import re

import pytest

from scorekeeper.store import Role
from tests.games import paper, totals, yaniv
from tests.web.forms import form_of, submit

NAMES = ("Anna", "Béla", "Csaba")
# Who called, and each player's figure.
HANDS = [(0, 5, 12, 23), (1, 10, 3, 8), (2, 9, 20, 6)]


class Table:
    def __init__(self, store, keeper, phone):
        self.store, self.keeper = store, keeper
        self.stored = store.games.create(None, yaniv(), device=keeper.device, key="k")
        self.url = f"/g/{self.stored.id}"
        self.phones = [phone().join(self.stored.table_id, Role.PLAYER) for _ in NAMES]
        for player, name in zip(self.phones, NAMES, strict=True):
            player.post(f"{self.url}/seat", data={"name": name})

    @property
    def game(self):
        return self.store.games.get(self.stored.id).game

    def send(self, player, figure, called=False, **named):
        fields = {"seen": self.game.version, f"t{player}": figure, "lead": player if called else ""}
        return self.phones[player].post(f"{self.url}/report", data=fields | named)

    def send_all(self, hand, **named):
        for player in range(3):
            assert (
                self.send(player, hand[player + 1], hand[0] == player, **named).status_code == 303
            )

    def save(self, hand, **more):
        fields = {"lead": hand[0], **{f"t{n}": figure for n, figure in enumerate(hand[1:])}}
        return submit(self.keeper, self.url, "/hand", **fields, **more)

    def form(self):
        fields = form_of(self.keeper.get(self.url), "/hand")[1]
        return [fields[f"t{player}"] for player in range(3)]

    def text(self):
        return " ".join(re.sub(r"<[^>]*>", "", self.keeper.get(self.url).text).split())


@pytest.fixture
def table(store, client, phone):
    return Table(store, client, phone)


def test_three_hands_from_three_phones_that_were_offline_are_all_recorded(table):
    for player in (2, 0, 1):
        for ahead, hand in enumerate(HANDS):
            table.send(player, hand[player + 1], hand[0] == player, seen=0, ahead=ahead)
    assert [entry["totals"] for entry in table.game.entries] == [
        dict(zip(NAMES, hand[1:], strict=True)) for hand in HANDS
    ]


def test_where_players_may_not_save_each_set_waits_for_the_scorekeeper_unmixed(table, store):
    store.tables.change(table.stored.table_id, players_may_save=False)
    table.send_all(HANDS[0])
    table.send_all(HANDS[1], ahead=1)
    for figures in (["5", "12", "23"], ["10", "3", "8"]):
        assert (table.form(), "All in: Save" in table.text()) == (figures, True)
        submit(table.keeper, table.url, "/hand", age=0)
    assert (totals(table.game), table.form()) == ([10, 12, 31], ["", "", ""])


def test_an_undone_set_is_not_recorded_again(table):
    table.send_all(HANDS[0])
    submit(table.keeper, table.url, "/undo")
    table.send(1, 21)
    assert (totals(table.game), table.form()) == ([0, 0, 0], ["", "21", ""])


def test_a_late_save_keeps_the_figures_for_the_next_hand_and_completes_its_set(table):
    table.send(0, 5, called=True)
    table.send_all(HANDS[1], ahead=1)
    table.save(HANDS[0])
    assert totals(table.game) == [10, 12, 31]


def test_a_false_call_ends_the_figures_sent_for_it(table):
    table.send_all((0, 9, 12, 23))
    assert "All in, but not saved. A call needs 7 or less" in table.text()
    submit(table.keeper, table.url, "/hand", penalty=30)
    assert (totals(table.game), table.form()) == ([30, 0, 0], ["", "", ""])
    assert "A false call ended that hand" in table.send(1, 12, seen=0).text


def test_a_figure_waits_through_an_undo_for_its_own_hand_and_then_for_a_tap(table):
    table.save(HANDS[0])
    table.send(1, 3, called=True)
    submit(table.keeper, table.url, "/undo")
    assert table.form() == ["", "", ""]
    table.save((0, 5, 21, 23))
    table.send(0, 10)
    table.send(2, 8)
    assert (table.game.state.hands, table.form()) == (1, ["10", "3", "8"])
    assert "All in: Save" in table.text()


def test_a_figure_sent_again_after_an_undo_does_not_also_fill_the_next_hand(table):
    table.save(HANDS[0])
    table.send(1, 3, called=True)
    submit(table.keeper, table.url, "/undo")
    table.send_all(HANDS[1])
    assert (totals(table.game), table.form()) == ([10, 0, 8], ["", "", ""])


def test_a_hand_inserted_further_back_moves_no_figure(table):
    table.save(HANDS[0])
    table.send(2, 8)
    submit(table.keeper, f"{table.url}/add/hand?before=1", lead=2, t0=9, t1=20, t2=6)
    assert table.form() == ["", "", "8"]


def test_a_late_figure_is_no_news_if_it_agrees_and_else_shows_both(table):
    table.save(HANDS[0])
    assert table.send(1, "10+2", seen=0).status_code == 303
    late = table.send(1, 21, seen=0)
    assert re.findall(r"<mark>.*?Béla</bdi> (\d+)", late.text) == ["12", "21"]
    assert table.form() == ["", "", ""]
    submit(table.phones[1], late, "/entry/1")
    assert totals(table.game) == [0, 21, 23]


def test_a_late_figure_goes_to_the_coming_hand_only_when_its_sender_says_so(table):
    refused = table.send(1, 99)
    table.save(HANDS[0])
    late = submit(table.phones[1], refused, "/report", t1=9)
    assert (late.status_code, table.form()) == (422, ["", "", ""])
    submit(table.phones[1], late, "/report")
    assert table.form() == ["", "9", ""]


def test_a_figure_that_the_saved_hand_overruled_is_shown_beside_it(table):
    table.send(1, 21)
    table.save(HANDS[0])
    assert "Béla sent 21, but 12 was saved." in table.text()


def test_two_claims_are_both_shown(table):
    table.send(0, 5, called=True)
    table.send(1, 4, called=True)
    table.send(2, 23)
    assert "Anna and Béla each say that they ended the hand." in table.text()
    assert table.game.version == 0


@pytest.mark.parametrize("reported", [HANDS[0], (0, "2 3", "10+2", "K Q 3")])
@pytest.mark.parametrize("total", [0, 190])  # at which this hand ends the game
def test_a_hand_typed_while_its_set_was_recorded_adds_nothing(table, store, reported, total):
    store.entries.append(table.stored.id, paper(0, total, total), seen=0, key="paper")
    table.send_all(reported)
    hand = {"lead": 0, "t0": 5, "t1": 12, "t2": 23, "seen": 1, "key": "a"}
    posts = [table.keeper.post(f"{table.url}/hand", data=hand) for _ in range(2)]
    assert [post.status_code for post in posts] == [303, 303]
    assert (table.game.version, table.game.state.over) == (2, bool(total))


@pytest.mark.parametrize("order", [(2, 0, 1), (0, 1, 2)])
def test_a_set_sent_before_someone_went_out_is_not_recorded_without_them(table, store, order):
    store.entries.append(table.stored.id, paper(0, 0, 190), seen=0, key="paper")
    for player in order:
        for ahead, hand in enumerate([HANDS[0], (1, 10, 3, 2)]):
            table.send(player, hand[player + 1], hand[0] == player, seen=1, ahead=ahead)
    assert totals(table.game) == [0, 12, 213]
    assert "All in: Save" in table.text()
    # A figure that arrives once its player is out is refused on their own phone.
    assert ("Csaba sent a figure for this hand, but is out." in table.text()) == (order[0] == 2)


@pytest.mark.parametrize("script_adds", [{"age": 0}, {}])
def test_the_same_hand_typed_after_a_recorded_set_is_another_hand(table, script_adds):
    table.send_all(HANDS[0])
    table.save(HANDS[0], **script_adds)
    assert table.game.version == 2


def test_a_hand_that_waited_offline_does_not_bury_a_set_that_waits_for_save(table, store):
    store.tables.change(table.stored.table_id, players_may_save=False)
    table.send_all(HANDS[0])
    submit(table.keeper, table.save(HANDS[1], age=60))
    assert (table.game.state.hands, totals(table.game)) == (2, [10, 12, 31])
