"""At a table that pays as it goes, a hand is paid once, whichever version is kept."""

import pytest

from tests.games import entry, undo
from tests.web.copies import assert_in_step
from tests.web.identity.pair import ANNA, BELA, END, NEW, OWES_20, swap
from tests.web.money_pages import undo_latest

pytestmark = pytest.mark.slow


def test_paying_as_it_goes_in_two_versions_pays_each_hand(a, b):
    a.store.tables.change(a.id, pays_as_it_goes=True)
    a.start(NEW)
    b.read(a.file)
    a.play(game := a.games[0], ANNA, ANNA)
    b.play(b.games[0], BELA, ANNA)
    swap(a, b, parted="both", paid="both")
    assert (a.owed, len(a.paid)) == ([], 4)
    a.play(game, undo(2))
    assert (a.owed, len(a.paid)) == ([], 3)


@pytest.mark.parametrize("asked_first", ["the keeper of it", "the other"])
@pytest.mark.parametrize("undos", [[undo(1)], [undo(1), undo(2)], [undo(1), undo(2), undo(3)]])
def test_a_hand_undone_only_in_a_dropped_version_stays_paid(a, b, asked_first, undos):
    a.store.tables.change(a.id, pays_as_it_goes=True)
    a.start(NEW, ANNA)
    b.read(a.file)
    a.play(a.games[0], *undos)
    b.play(b.games[0], ANNA)
    if asked_first == "the keeper of it":
        b.read(a.file, parted="ours", paid="both")
    a.read(b.file, parted="theirs", paid="both")
    swap(a, b)
    assert (a.owed, len(a.paid)) == ([], 2)
    assert_in_step(a, b)


@pytest.fixture
def undone_here(a, b):
    """A hand that was paid at once is undone at A, and B has played on from it."""
    a.store.tables.change(a.id, pays_as_it_goes=True)
    game = a.start(NEW, ANNA)
    b.read(a.file)
    a.play(game, undo(1))
    b.play(b.games[0], ANNA)


@pytest.mark.parametrize("answer", ["theirs", "both"])
@pytest.mark.parametrize("to", ["json", "csv"])
def test_a_games_file_that_brings_a_hand_back_restores_its_payment(a, b, undone_here, to, answer):
    a.read(b.export(b.games[0], to), parted=answer)
    assert a.paid == ["Béla paid Anna 20 Ft"]
    swap(a, b, parted=answer)
    assert (a.owed, len(a.paid)) == ([], 2)
    assert_in_step(a, b)


@pytest.mark.parametrize("order", [1, -1])
def test_keeping_both_versions_keeps_the_hand_paid_until_someone_undoes_it(
    a, b, undone_here, order
):
    swap(*[a, b][::order], parted="both")
    assert (a.owed, len(a.paid)) == ([], 2)
    assert_in_step(a, b)
    for _ in range(2):
        undo_latest(a.phone, a.money)
    swap(a, b)
    assert a.paid == b.paid == []


def test_a_hand_undone_in_a_game_that_was_then_deleted_stays_paid_where_it_is_kept(
    a, b, undone_here
):
    a.store.games.delete(a.games[0])
    swap(b, a, deleted_there="ours", deleted_here="theirs")
    assert (a.owed, len(a.paid)) == ([], 2)
    assert_in_step(a, b)


@pytest.mark.parametrize("answer", ["theirs", "both"])
def test_a_payment_undone_by_hand_does_not_come_back_with_its_hand(a, b, answer):
    a.store.tables.change(a.id, pays_as_it_goes=True)
    game = a.start(NEW, ANNA)
    b.read(a.file)
    undo_latest(a.phone, a.money)
    a.play(game, undo(1))
    b.play(b.games[0], END)
    a.read(b.export(b.games[0]), parted=answer)
    swap(a, b, parted=answer)
    assert a.paid == b.paid == []


def test_a_hand_undone_at_both_stays_unpaid_where_only_one_pays_as_it_goes(a, b):
    a.start(NEW)
    b.read(a.file)
    a.store.tables.change(a.id, pays_as_it_goes=True)
    for side in (a, b):
        side.play(side.games[0], ANNA, undo(1))
    assert swap(b, a) == [] and a.paid == b.paid == []


def test_an_older_file_does_not_undo_what_was_paid_for_a_restored_hand(a):
    a.store.tables.change(a.id, pays_as_it_goes=True)
    game = a.start(NEW, ANNA, undo(1))
    older = a.file
    a.play(game, undo(2))
    a.store.games.delete(game)
    a.read(older, deleted_here="ours")
    assert a.paid == ["Béla paid Anna 20 Ft"]


def test_a_payment_undone_by_hand_stays_undone_whichever_version_is_kept(a, b):
    a.store.tables.change(a.id, pays_as_it_goes=True)
    a.start(NEW, ANNA)
    b.read(a.file)
    undo_latest(a.phone, a.money)
    a.play(a.games[0], entry("end"))
    b.play(b.games[0], ANNA)
    b.read(a.file, parted="ours", paid="both")
    assert b.owed == OWES_20
