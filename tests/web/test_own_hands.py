"""Each player has one figure, for the open hand, and it names its hand and its player."""

import re

import pytest

from scorekeeper.store import Role
from tests.games import buli, paper, totals, yaniv
from tests.web.forms import form_of, submit

NAMES = ("Anna", "Béla", "Csaba")
# Who called, and each player's figure.
HANDS = [(0, 5, 12, 23), (1, 10, 3, 8), (2, 9, 20, 6)]


class Table:
    def __init__(self, store, keeper, phone, game):
        self.store, self.keeper = store, keeper
        self.stored = store.games.create(None, game, device=keeper.device, key="k")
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
        return [fields.get(f"t{player}") for player in range(3)]

    def text(self, player=None):
        page = (self.keeper if player is None else self.phones[player]).get(self.url)
        return " ".join(re.sub(r"<[^>]*>", "", page.text).split())

    def sit(self, player, name):
        self.phones[player].post(f"{self.url}/seat", data={"name": name})


@pytest.fixture
def table(store, client, phone):
    return Table(store, client, phone, yaniv())


def test_a_forgotten_call_is_added_without_the_figure_going_to_the_next_hand(table):
    for player, figure in enumerate((4, 19, 24)):
        table.send(player, figure)
    assert "All in, but not saved. Tap who called Yaniv." in table.text(0)
    submit(table.phones[0], table.url, "/hand", lead=0)
    assert (totals(table.game), table.form()) == ([0, 19, 24], ["", "", ""])


@pytest.mark.parametrize("sayer", range(3))
def test_anyone_says_who_called_and_retypes_nothing(table, store, sayer):
    store.tables.change(table.stored.table_id, players_may_save=False)
    for player, figure in enumerate((4, 19, 24)):
        table.send(player, figure)
    submit(table.phones[sayer], table.url, "/report", lead=0)
    assert (table.form(), "All in: Save" in table.text()) == (["4", "19", "24"], True)
    submit(table.keeper, table.url, "/hand")
    assert totals(table.game) == [0, 19, 24]


def test_a_second_figure_changes_the_first_and_a_blank_takes_it_back(table):
    assert table.send(1, "").status_code == 422
    table.send(1, 21)
    table.send(1, 12)
    assert (table.form(), "You sent, for hand 1: 12" in table.text(1)) == (["", "12", ""], True)
    submit(table.phones[1], table.url, "/report")
    assert (table.form(), "You sent" in table.text(1)) == (["", "", ""], False)


def test_a_figure_for_a_later_hand_is_refused(table):
    refused = table.send(1, 12, ahead=1)
    assert "only send a score for this hand" in refused.text
    assert (refused.status_code, table.form()) == (422, ["", "", ""])


def test_a_figure_leaves_with_its_senders_seat(table):
    table.sit(1, "Csaba")
    table.phones[1].post(f"{table.url}/report", data={"seen": 0, "t2": 30, "lead": 2})
    table.sit(1, "Csaba")
    assert table.form() == ["", "", "30"]
    table.sit(1, "Béla")
    assert table.form() == ["", "", ""]
    table.sit(2, "Csaba")
    table.send_all(HANDS[0])
    assert totals(table.game) == [0, 12, 23]


@pytest.mark.parametrize("how", ["another phone takes the seat", "the link is replaced"])
def test_a_figure_goes_when_its_phone_loses_the_seat(table, store, how):
    table.send(1, 12)
    if how == "the link is replaced":
        store.links.replace(table.stored.table_id, Role.PLAYER, table.keeper.device)
    else:
        table.sit(2, "Béla")
    assert table.form() == ["", "", ""]


def test_a_figure_that_waited_while_its_phone_changed_seats_is_nobodys(table):
    table.sit(1, "Csaba")
    table.phones[1].post(f"{table.url}/report", data={"seen": 0, "t2": 9})
    late = table.phones[1].post(f"{table.url}/report", data={"seen": 0, "t1": 30, "player": 1})
    assert (late.status_code, table.form()) == (422, ["", "", "9"])


def test_a_figure_follows_its_player_through_a_rename(table):
    table.send(1, 12)
    submit(table.keeper, f"{table.url}/add/rename", player=1, to="Bea")
    assert table.form() == ["", "12", ""]


def test_the_figure_of_someone_who_has_left_fills_no_field(table):
    table.send(2, 23)
    submit(table.keeper, f"{table.url}/add/leave", player=2)
    assert table.form() == ["", "", None]
    assert "Csaba sent a score for this hand, but is out." in table.text()


def test_a_call_that_a_form_only_showed_goes_when_it_is_taken_back(table):
    table.send(0, 5, called=True)
    table.send(1, 12, lead=0)
    table.send(0, 5)
    table.send(2, 23)
    assert "Tap who called Yaniv" in table.text() and table.game.version == 0


def test_a_rummy_needs_no_figure_from_its_finisher(store, client, phone):
    table = Table(store, client, phone, buli())
    table.send(1, 12, lead=0, way="rummy")
    table.send(2, 23)
    assert totals(table.game) == [-10, 12, 23]


def test_counted_cards_are_sent_with_their_figure(table):
    table.send(1, 17, c1="K 7")
    table.send(0, 5, called=True)
    table.send(2, 23)
    assert (totals(table.game), table.game.entries[0]["cards"]) == ([0, 17, 23], {"Béla": "K 7"})


def test_an_undone_set_is_not_recorded_again(table):
    table.send_all(HANDS[0])
    submit(table.keeper, table.url, "/undo")
    table.send(1, 21)
    assert (totals(table.game), table.form()) == ([0, 0, 0], ["", "21", ""])


def test_a_false_call_ends_the_figures_sent_for_it(table):
    table.send_all((0, 9, 12, 23))
    assert "All in, but not saved. A call needs 7 or less" in table.text()
    submit(table.keeper, table.url, "/hand", penalty=30)
    assert (totals(table.game), table.form()) == ([30, 0, 0], ["", "", ""])
    assert "A false call ended that hand" in table.send(1, 12, seen=0).text


@pytest.mark.parametrize(("answer", "form"), [("/report", "3"), ("/discard", "")])
def test_a_figure_whose_hand_an_undo_has_put_off_is_shown_to_its_sender(table, answer, form):
    table.save(HANDS[0])
    table.send(1, 3, called=True)
    submit(table.keeper, table.url, "/undo")
    table.save((0, 5, 21, 23))
    shown = "You sent this for a later hand, and it is not counted: 3 · Béla (Called)"
    assert [shown in table.text(player) for player in range(3)] == [False, True, False]
    assert table.form() == ["", "", ""]
    fields = form_of(table.phones[1].get(table.url), "/report")[1]
    table.phones[1].post(f"{table.url}/report{'/0/discard' * (answer == '/discard')}", data=fields)
    assert (table.form(), shown in table.text(1)) == (["", form, ""], False)


def test_a_figure_stays_through_an_undo_that_is_restored(table):
    table.save(HANDS[0])
    table.send(1, 3)
    submit(table.keeper, table.url, "/undo")
    submit(table.keeper, table.url, "/undo")
    assert table.form() == ["", "3", ""]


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


def test_two_calls_are_both_shown_until_someone_who_sees_that_says_which(table, store):
    store.tables.change(table.stored.table_id, players_may_save=False)
    table.send(0, 5, called=True)
    table.send(1, 4, called=True)
    table.send(2, 23)
    assert "disagree on how the hand ended: Anna (Called), Béla (Called)." in table.text()
    submit(table.phones[2], table.url, "/report", lead=1)
    submit(table.keeper, table.url, "/hand")
    assert totals(table.game) == [5, 0, 23]


@pytest.mark.parametrize("reported", [HANDS[0], (0, "2 3", "10+2", "K Q 3")])
@pytest.mark.parametrize("total", [0, 190])  # at which this hand ends the game
def test_a_hand_typed_while_its_set_was_recorded_adds_nothing(table, store, reported, total):
    store.entries.append(table.stored.id, paper(0, total, total), seen=0, key="paper")
    table.send_all(reported)
    hand = {"lead": 0, "t0": 5, "t1": 12, "t2": 23, "seen": 1, "key": "a"}
    posts = [table.keeper.post(f"{table.url}/hand", data=hand) for _ in range(2)]
    assert [post.status_code for post in posts] == [303, 303]
    assert (table.game.version, table.game.state.over) == (2, bool(total))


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


def test_a_finisher_may_send_the_rummy_that_another_has_named(store, client, phone):
    table = Table(store, client, phone, buli())
    table.send(1, 12, lead=0, way="rummy")
    assert table.send(0, "", called=True, way="rummy").status_code == 303
