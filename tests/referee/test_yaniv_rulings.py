from functools import partial

import pytest

from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.reasons import Ambiguous, Refusal
from scorekeeper.rules.yaniv.count import count_hand
from scorekeeper.rules.yaniv.house import YanivRules
from tests.referee.asking import Said, say

ask = partial(Said, "yaniv")


@pytest.mark.parametrize(
    ("cards", "rules", "kind", "jokers"),
    [
        ("JK", {}, "a single card", ""),
        ("7 7", {}, "a set", ""),
        ("JK JK", {}, "a set", ""),
        ("8D JK", {"jokers_in_sets": True}, "a set", "8S"),
        ("8D JK JK", {}, "a run", "9D 10D"),
        ("JK 5H 6H", {}, "a run", "4H"),
        ("7H 6H JK", {}, "a run", "5H"),
        ("QH KH JK", {}, "a run", "JH"),
        ("QH KH JK", {"ace_in_runs": "low_or_high"}, "a run", "AH"),
    ],
)
def test_a_legal_throw(cards, rules, kind, jokers):
    said = ask("throw", cards, rules)
    assert (said.ok, said.verdict, said.jokers) == (True, f"Yes: {kind}.", jokers)


@pytest.mark.parametrize(
    ("cards", "faults", "rule", "why"),
    [
        ("5S 6S", "5S 6S", "runs", "at least three"),
        ("5S 6H 7S", "6H", "runs", "one suit"),
        ("5S 6S 8S", "8S", "runs", "it lacks 7♠"),
        ("QS KS AS", "AS", "ace-in-runs", "the ace is low"),
        ("8D 8H JK", "JK", "jokers", "not wild in a set"),
        ("9D 9H KS", "KS", "sets", "one rank"),
        ("10H JS", "10H JS", "sets", "neither"),
        ("2H 3H 4H 5H 6H 7H", "", "deal", "holds 5 at most"),
    ],
)
def test_an_illegal_throw(cards, faults, rule, why):
    said = ask("throw", cards)
    assert (said.ok, said.faults, said.rule) == (False, faults, rule)
    assert why in said.text


def test_an_illegal_throw_is_told_what_could_go():
    assert "Throw instead: 9♦ 9♥" in ask("throw", "9D 9H 2S 3S JK").text


def test_suits_are_asked_for_only_where_they_decide():
    for cards, ok in {"5 9 K": False, "5H 6S 7": False, "9 9": True, "7 JK JK": True}.items():
        assert ask("throw", cards).ok is ok
    for cards in ("5 6 7", "5H 6H 7"):
        said = ask("throw", cards)
        assert (said.ok, said.verdict) == (None, "They are a run if they are all of one suit.")


def test_a_legal_set_is_no_run():
    said = ask("throw", "7H 7S", kind="run")
    assert (said.question, said.ok) == ("Are these cards a run?", False)
    assert said.verdict == "No: they are not a run, but they are a legal set."
    assert ask("throw", "7H JK JK", {"jokers_in_sets": True}, kind="run").ok


@pytest.mark.parametrize(
    ("cards", "take_from_set", "verdict"),
    [
        ("9C", "top", "Only 9♣ may be taken."),
        ("7S 5S 6S", "top", "Any one of 5♠ 7♠ may be taken."),
        ("5S 6S JK", "any", "Any one of 5♠ JK may be taken."),
        ("8H 8S 8D", "top", "Only 8♦ may be taken."),
        ("8H 8S 8D", "ends", "Any one of 8♥ 8♦ may be taken."),
        ("8H 8S 8D", "any", "Any one of 8♥ 8♠ 8♦ may be taken."),
    ],
)
def test_taking(cards, take_from_set, verdict):
    said = ask("take", cards, {"take_from_set": take_from_set})
    assert (said.ok, said.verdict) == (None, verdict)


def test_nothing_is_taken_from_what_may_not_be_thrown():
    said = ask("take", "8H 9S", wanted="9S")
    assert (said.question, said.ok) == ("May these be thrown together?", False)


@pytest.mark.parametrize(
    ("wanted", "may"), [("7", True), ("5S", True), ("6", False), ("5H", False)]
)
def test_taking_one_card_named_with_or_without_its_suit(wanted, may):
    assert ask("take", "5S 6S 7S", wanted=wanted).ok is may


def test_calling():
    assert ask("call", "A 2 4 JK").verdict == "Yes: it is worth 7, and a call needs 7 or less."
    assert ask("call", "A 3 4").verdict == "No: it is worth 8, and a call needs 7 or less."
    assert not ask("call", "A 2 4", {"call_limit": 5}).ok
    assert "13 + 12 + 11 = 36" in ask("call", "K Q J", {"court_values": "rank"}).text
    assert not ask("call", "A A A A JK JK").ok


def test_a_count_has_no_mark_unless_a_figure_is_claimed():
    said = ask("worth", "7H 7S")
    assert (said.ok, said.verdict) == (None, "14: the cards count 7 + 7 = 14.")
    said = ask("worth", "7H 7S", claimed="0")
    assert (said.question, said.ok) == ("Do these cards come to 0?", False)


def test_counting_a_hand():
    counted = count_hand(read_shown("K 5 A jk"), YanivRules())
    assert counted.total == 16
    assert say(counted.reason) == "The cards K 5 A JK count 10 + 5 + 1 + 0 = 16."
    with pytest.raises(Refusal, match="too_many"):
        count_hand(read_shown("2 3 4 5"), YanivRules(hand_size=3))


def test_a_call_that_holds():
    said = ask("showdown", caller="A 4", others="6 / K 7")
    assert (said.ok, said.verdict) == (None, "The caller wins with 5.")
    assert ask("assaf", caller="A 4", others="6 / K 7").ok is False
    assert "The winner scores 0." in said.text
    assert "Points in hand: 17." in said.text


def test_a_tie_is_an_assaf_unless_the_table_says_not():
    said = ask("showdown", caller="5", others="23 / 2 3 / 5")
    assert said.verdict == "Player 3 and Player 4 share the hand with 5, by an Assaf."
    assert "5 + 30 = 35" in said.text
    assert "Player 3 starts the next hand." in said.text
    for tie in (True, False):
        assert ask("assaf", rules={"tie_is_assaf": tie}, caller="5", others="2+3").ok is tie


def test_a_false_call_has_no_showdown():
    said = ask("assaf", caller="5H 3S", others="20")
    assert (said.ok, said.faults) == (None, "5H 3S")
    assert "a call needs 7 or less" in said.verdict


@pytest.mark.parametrize(
    ("caller", "others", "field", "code"),
    [
        ("AH 4S", "2C / AH", "others", "pack.copies"),
        ("5", "51", "others", "impossible"),
        ("5 / 6", "9", "caller", "one_caller"),
        ("", "9", "caller", "cards.none"),
        ("5", "9/" * 12, "others", "too_many"),
    ],
)
def test_a_showdown_that_cannot_be(caller, others, field, code):
    with pytest.raises(Refusal, match=code) as refused:
        ask("showdown", caller=caller, others=others)
    assert refused.value.field == field


def test_a_big_table_has_a_second_deck():
    assert ask("throw", "7H 7H", players="11").ok
    with pytest.raises(Refusal, match="copies") as refused:
        ask("throw", "7H 7H", players="10")
    assert refused.value.field == "cards"


@pytest.mark.parametrize(
    ("thrown", "drawn", "source", "slapdown", "why"),
    [
        ("8H 8S", "8D", "stock", True, None),
        ("8H", "8D", "stock", True, None),
        ("8H", "8D", "stock", False, "plays without"),
        ("8H", "8D", "stock", False, "would be allowed"),
        ("8H", "8D", "throw", True, "from the stock"),
        ("8H", "JK", "stock", True, "of the rank"),
        ("6H 7H 8H", "8D", "stock", True, "on a run"),
    ],
)
def test_slapdown(thrown, drawn, source, slapdown, why):
    said = ask("slapdown", thrown, {"slapdown": slapdown}, drawn=drawn, source=source)
    assert said.ok == (why is None)
    assert why is None or (why in said.text and said.faults == drawn)


@pytest.mark.parametrize("others", ["3,9,8", "3, 12, 23", "3 9"])
def test_numbers_that_could_be_one_hand_or_several_totals_are_refused(others):
    with pytest.raises(Ambiguous):
        Said("yaniv", "showdown", caller="5", others=others)
