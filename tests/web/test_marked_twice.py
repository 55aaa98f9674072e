"""Cash that was marked as paid at two copies of a table, which then meet again."""

import pytest

from tests.games import buli, by_name, entry, finish
from tests.sheets.long_games import exported
from tests.web.copies import Side, assert_in_step, questions
from tests.web.forms import form_of
from tests.web.money_pages import ANNA, BELA, pay_all, pay_one, text, undo_latest

pytestmark = pytest.mark.slow

# Béla and Csaba each owe Anna 4 Ft.
STEPS = {
    "all": lambda side: pay_all(side.phone, side.money),
    "Béla": lambda side: pay_one(side.phone, side.money, "Béla"),
    "Csaba": lambda side: pay_one(side.phone, side.money, "Csaba"),
    "part": lambda side: pay_one(side.phone, side.money, "Béla", amount="1"),
    "won": lambda side: side.start(buli(), ANNA),
    "lost": lambda side: side.start(buli(), BELA),
}
CSABA_OWES = ["Csaba pays Anna 4 Ft"]
# What each side marked, the true answer at the first side, and the bill that is left.
MARKINGS = [
    ("all", "all", "once", []),
    ("all", "Béla Csaba", "once", []),
    ("Béla Csaba", "Csaba Béla", "once", []),
    ("part Béla Csaba", "Béla Csaba", "once", []),
    ("all", "won all", "theirs", []),
    ("won all", "all", "ours", []),
    ("Béla", "all", "once", []),
    ("all", "part", "ours", []),
    ("Béla", "Béla", "once", CSABA_OWES),
    ("Béla", "Csaba", None, []),
    ("part", "part", "both", ["Béla pays Anna 2 Ft", *CSABA_OWES]),
    ("all", "all", "both", ["Anna pays Béla 4 Ft", "Anna pays Csaba 4 Ft"]),
]


@pytest.fixture
def sides(store, client, phone):
    club, bus = Side(store, client, "Fridays"), Side(store, phone())
    for _ in range(2):
        STEPS["won"](club)
    bus.read(club.file)
    return club, bus


def mark(sides, *steps):
    for side, own in zip(sides, steps, strict=True):
        for step in own.split():
            STEPS[step](side)


@pytest.mark.parametrize(("here", "there", "answer", "left"), MARKINGS)
def test_files_that_cross_are_asked_about_on_both_sides(sides, here, there, answer, left):
    mark(sides, here, there)
    club, bus = sides
    clubs, buses = club.file, bus.file
    assert bool(club.read(buses, paid=answer)) == bool(answer)
    bus.read(clubs, paid={"ours": "theirs", "theirs": "ours"}.get(answer, answer))
    assert club.owed == bus.owed == left
    assert club.read(bus.file) == bus.read(club.file) == [] and club.owed == left
    assert_in_step(club, bus)


@pytest.mark.parametrize(("here", "there", "answer", "left"), MARKINGS)
def test_a_merge_asks_the_same(sides, here, there, answer, left):
    mark(sides, here, there)
    club, bus = sides
    assert bool(club.merge(bus, paid=answer)) == bool(answer) and club.owed == left


def test_the_question_lists_the_payments_and_each_bill_and_suggests_nothing(sides):
    mark(sides, "Béla", "part Béla")
    club, bus = sides
    page = club.preview(bus.file)
    ((key, choices),) = questions(page).items()
    assert choices == ["once", "both"] and key not in form_of(page, "/import")[1]
    here, there = page.text.partition(f'id="{key}"')[2].split("In the file")
    assert "Béla paid Anna 4 Ft" in text(here) and here.count("<time") == 1
    assert "Béla paid Anna 1 Ft" in text(there) and there.count("<time") == 2
    assert "once Csaba pays Anna · 4 Ft No, all of it was paid Csaba pays Béla · 4 Ft" in text(
        there.replace("<span", " <span")
    )


def test_only_real_payments_are_listed_when_each_side_paid_its_own_game(sides):
    club, bus = sides
    STEPS["all"](club)
    bus.read(club.file)
    mark(sides, "won all", "won lost lost all")
    made = sorted(club.paid + [each for each in bus.paid if each not in club.paid])
    assert club.read(bus.file, paid="both") == ["paid"]
    assert (club.paid, club.owed) == (made, [])


def test_a_merge_keeps_an_undo(sides):
    club, bus = sides
    STEPS["Béla"](club)
    bus.read(club.file)
    undo_latest(bus.phone, bus.money)
    assert club.merge(bus) == [] and len(club.owed) == 2


def test_the_cash_is_asked_about_once_it_is_known_which_games_count(sides):
    club, bus = sides
    club.play(club.games[0], ANNA)
    bus.play(bus.games[0], BELA)
    mark(sides, "Csaba", "Csaba")
    assert len(questions(club.preview(bus.file))) == 1
    assert club.read(bus.file, parted="ours", paid="once") == ["parted", "paid"]
    assert club.owed == ["Béla pays Anna 6 Ft"]


def test_where_each_side_says_that_its_own_is_right_the_later_answer_holds(sides):
    mark(sides, "Béla", "part")
    club, bus = sides
    clubs, buses = club.file, bus.file
    club.read(buses, paid="ours")
    bus.read(clubs, paid="ours")
    stale = club.file
    assert club.read(bus.file) == bus.read(stale) == [] and club.paid == ["Béla paid Anna 1 Ft"]
    assert_in_step(club, bus)


def test_an_old_sheet_s_part_of_a_bill_that_someone_else_paid(store, client, phone):
    club, bus = Side(store, client, "Fridays"), Side(store, phone())
    first = buli(finish("Anna", "rummy", None, 9), players=("Anna", "Béla"))
    club.start(first)
    club.start(buli(players=("Béla", "Csaba")), finish("Béla", "rummy", None, None, 9))
    pay_all(club.phone, club.money)
    bus.read(exported(first.add(entry("paid", amounts=by_name(2, -2), currency="HUF")), "csv"))
    store.games.set_details(
        bus.games[0], label="", note="", day=store.games.get(club.games[0]).started.date()
    )
    assert bus.read(club.file, alike="once", paid="theirs") == ["alike", "paid"]
    assert (bus.paid, bus.owed) == (["Csaba paid Anna 2 Ft"], [])
