"""People who were merged or renamed in one copy keep their games and their payments."""

import pytest

from tests.games import buli, entry, undo
from tests.web.copies import assert_in_step
from tests.web.forms import submit
from tests.web.identity.pair import ANNA, BELA, NEW, OWES_20, OWES_40, swap
from tests.web.money_pages import pay_all, pay_one, undo_latest

pytestmark = pytest.mark.slow


def merge(side, gone, kept):
    people = side.people
    url = f"/t/{side.id}/merge/people?person={people[gone]}"
    assert submit(side.phone, url, people[gone], kept=people[kept]).status_code == 303


@pytest.fixture
def two_spellings(a, b):
    for name in ("Béla", "Bela"):
        a.start(buli(players=("Anna", name), unit=10), ANNA | {"totals": {name: 9}})
    b.read(a.file)


def test_two_who_were_merged_here_and_have_played_together_there_are_two(a, b, two_spellings):
    pay_all(a.phone, a.money)
    b.read(a.file)
    merge(a, "Bela", "Béla")
    b.start(buli(players=("Béla", "Bela"), unit=10), BELA | {"totals": {"Bela": 9}})
    assert swap(b, a) == [] and a.owed == ["Bela pays Béla 20 Ft"]
    assert_in_step(a, b)


@pytest.mark.parametrize("first", ["who merged", "who did not", "who merged, by the game's file"])
def test_two_again_get_their_own_games_and_are_asked_whose_a_payment_is(a, b, two_spellings, first):
    a.start(buli(players=("Anna", "Bela"), unit=100), ANNA | {"totals": {"Bela": 9}})
    pay_one(a.phone, a.money, "Bela", amount="15")
    merge(a, "Bela", "Béla")
    together = b.start(buli(players=("Béla", "Bela"), unit=10))
    reader, file = (b, a.file) if first == "who did not" else (a, b.file)
    assert reader.read(b.export(together) if "file" in first else file, whose="theirs") == ["whose"]
    assert swap(a, b) == []
    assert a.paid == ["Bela paid Anna 15 Ft"]
    assert a.owed == ["Bela pays Anna 205 Ft", "Béla pays Anna 20 Ft"]
    assert_in_step(a, b)


def test_copies_that_gave_a_payment_to_different_people_are_asked(a, b, two_spellings):
    pay_one(a.phone, a.money, "Bela", amount="15")
    merge(a, "Bela", "Béla")
    b.start(buli(players=("Béla", "Bela"), unit=10))
    from_a, from_b = a.file, b.file
    a.read(from_b, whose="theirs"), b.read(from_a, whose="ours")
    assert b.read(a.file, parties="theirs") == ["parties"]
    assert a.paid == b.paid == ["Bela paid Anna 15 Ft"]
    assert_in_step(a, b)


def test_two_again_get_the_games_under_a_name_that_they_have_given_up(a, b, two_spellings):
    a.start(buli(players=("Anna", "Bela"), unit=100), ANNA | {"totals": {"Bela": 9}})
    merge(a, "Bela", "Béla")
    b.play(b.games[1], entry("rename", "Bela", to="Kis Bela"))
    b.start(buli(players=("Béla", "Kis Bela"), unit=10))
    swap(a, b)
    assert a.owed == b.owed == ["Béla pays Anna 20 Ft", "Kis Bela pays Anna 220 Ft"]


def test_two_again_whose_heir_was_merged_on_in_the_other_copy(a, b):
    for name in ("Béla", "Bela", "Bella", "Bob"):
        a.start(buli(players=("Anna", name), unit=10), ANNA | {"totals": {name: 9}})
    b.read(a.file)
    merge(a, "Bela", "Béla"), merge(a, "Bella", "Béla"), merge(b, "Béla", "Bob")
    b.start(buli(players=("Bella", "Bela"), unit=10))
    swap(a, b, alike="both")
    assert a.balances == b.balances and a.balances["HUF"]["Anna"] == 80


def test_people_merged_both_ways_end_with_one_name(a, b, two_spellings):
    merge(a, "Bela", "Béla")
    merge(b, "Béla", "Bela")
    assert swap(a, b) == [] and a.owed == ["Bela pays Anna 40 Ft"]
    assert_in_step(a, b)


def test_the_bill_tells_two_people_of_one_name_apart(a, b):
    game = a.start(NEW, ANNA)
    b.read(a.file)
    a.play(game, entry("rename", "Béla", to="Csaba"))
    b.start(buli(players=("Anna", "Csaba"), unit=10), ANNA | {"totals": {"Csaba": 9}})
    swap(a, b)
    assert a.owed == b.owed == ["Csaba (2) pays Anna 20 Ft", "Csaba pays Anna 20 Ft"]


@pytest.fixture
def typo(a, b):
    """Bela, who has one game and a debt, is really the regular Béla."""
    a.start(NEW, ANNA)
    a.start(buli(players=("Anna", "Bela"), unit=10), ANNA | {"totals": {"Bela": 9}})
    b.read(a.file)
    return entry("rename", "Bela", to="Béla")


def test_cash_marked_on_both_sides_follows_a_mended_seat_and_is_asked_about(a, b, typo):
    for side in (a, b):
        pay_one(side.phone, side.money, "Bela")
    a.play(a.games[1], typo)
    assert swap(b, a, paid="once") == ["paid"] and a.owed == OWES_20
    assert_in_step(a, b)


def test_an_undo_reaches_a_payment_that_has_followed_a_seat(a, b, typo):
    pay_one(a.phone, a.money, "Bela")
    b.read(a.file)
    a.play(a.games[1], typo)
    undo_latest(b.phone, b.money)
    assert swap(a, b) == [] and a.owed == OWES_40
    assert_in_step(a, b)


@pytest.mark.parametrize("travels", ["before the rename", "after it", "never"])
def test_a_payment_between_a_typo_and_who_they_are_goes_and_comes_back_with_the_rename(
    a, b, travels
):
    a.start(NEW, BELA)
    game = a.start(buli(players=("Anna", "Bela"), unit=10), ANNA | {"totals": {"Bela": 9}})
    b.read(a.file)
    payer = b if travels == "after it" else a
    pay_all(payer.phone, payer.money)
    if travels == "before the rename":
        b.read(a.file)
    for move, paid in (
        (entry("rename", "Bela", to="Béla"), []),
        (undo(2), ["Bela paid Béla 20 Ft"]),
    ):
        a.play(game, move)
        if travels != "never":
            swap(a, b)
        assert (a.paid, a.owed) == (paid, [])
    swap(a, b)
    assert_in_step(a, b)


MEND, BETWEEN = entry("rename", "Bela", to="Béla"), ["Bela paid Béla 20 Ft"]


@pytest.fixture
def paid_between(a):
    """The game of a typo, Bela, who has paid the regular Béla."""
    a.start(buli(players=("Anna", "Csaba"), unit=10))
    a.start(NEW, BELA)
    game = a.start(buli(players=("Anna", "Bela"), unit=10), ANNA | {"totals": {"Bela": 9}})
    pay_all(a.phone, a.money)
    return game


def test_a_typos_payment_follows_its_seat_through_further_renames(a, paid_between):
    a.play(paid_between, MEND, entry("rename", "Béla", to="Csaba"))
    assert (a.paid, a.owed) == (["Csaba paid Béla 20 Ft"], [])
    a.play(paid_between, entry("rename", "Csaba", to="Bela"))
    assert (a.paid, a.owed) == (BETWEEN, [])


def test_undoing_the_rename_leaves_a_payment_that_was_undone_by_hand(a, b, paid_between):
    b.read(a.file)
    undo_latest(b.phone, b.money)
    a.play(paid_between, MEND)
    swap(a, b)
    a.play(paid_between, undo(2))
    assert a.paid == []


@pytest.mark.parametrize("had_the_game", [True, False])
def test_a_rename_undone_at_another_copy_gives_the_seat_back(a, b, paid_between, had_the_game):
    if had_the_game:
        b.read(a.file)
    a.play(paid_between, MEND)
    b.read(a.file)
    b.play(b.games[-1], undo(2))
    assert (b.paid, b.owed) == (BETWEEN, [])
    assert b.contents["people"] == [("Anna", 3), ("Bela", 1), ("Béla", 1), ("Csaba", 1)]


def test_one_seat_that_is_another_person_on_each_side_is_asked_about(a, b):
    a.start(NEW, ANNA)
    b.read(a.file)
    a.start(buli(players=("Anna", "Ede"), unit=10), ANNA | {"totals": {"Ede": 9}})
    for side in (a, b):
        side.play(side.games[0], entry("rename", "Béla", to="Ede"))
    assert swap(b, a, alike="once") == ["alike"] and b.owed == ["Ede pays Anna 40 Ft"]
    assert_in_step(a, b)


def test_an_old_sheet_meets_its_game_after_a_rename_there(a, b):
    b.read(a.export(game := a.start(NEW, ANNA, ANNA), "csv").partition(b",Game id")[0])
    a.play(game, entry("rename", "Béla", to="Bob"))
    assert b.read(a.file, alike="once") == ["alike"] and b.owed == ["Bob pays Anna 40 Ft"]


def test_a_payment_stays_with_someone_who_joined_only_the_version_that_is_dropped(a, b):
    game = a.start(NEW, ANNA)
    b.read(a.file)
    a.play(game, entry("join", "Noa"), ANNA | {"totals": {"Béla": 9, "Noa": 9}})
    pay_one(a.phone, a.money, "Noa")
    b.play(b.games[0], entry("join", "Zoe"))
    a.read(b.file, parted="theirs")
    assert a.paid == ["Noa paid Anna 20 Ft"]
