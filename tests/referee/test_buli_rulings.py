from functools import partial

import pytest

from scorekeeper.rules.buli.count import count_deadwood, count_finish
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.reasons import Refusal
from tests.referee.asking import Said, say

ask = partial(Said, "buli")

KNOCK = "4H 5H 6H 9S 9D 9C JC QC JK 2D"
RUMMY = "4H 5H 6H 7H 7S 7D 7C JC QC KC"
ROYAL = "2S 3S 4S 5S 6S 7S 8S 9S 10S JS"
MISLAID = "4H 5H 6H 7H / 7S 7D / JC QC KC 10C"


@pytest.mark.parametrize(
    ("cards", "rules", "faults", "rule"),
    [
        ("7H 7S 7S", {}, "7S", "sets"),
        ("7H 7S 7D 7C JK", {}, "JK", "sets"),
        ("KC KD AD", {}, "AD", "sets"),
        ("4H 5H 5H 6H", {}, "5H", "runs"),
        ("6S JK 9S", {}, "9S", "runs"),
        ("QH KH AH", {}, "AH", "ace-in-runs"),
        ("KH AH 2H", {"ace_in_runs": "low_or_high"}, "KH", "ace-in-runs"),
        ("6S JK JK 9S", {"max_jokers": 1}, "JK JK", "jokers"),
        ("JK JK JK", {"max_jokers": 3}, "JK JK JK", "jokers"),
        ("7H 7S", {}, "7H 7S", "declaring"),
    ],
)
def test_not_a_meld(cards, rules, faults, rule):
    said = ask("melds", cards, rules)
    assert (said.ok, said.faults, said.rule) == (False, faults, rule)


def test_melds_are_judged_one_by_one():
    said = ask("melds", "4H 5H JK 7H / 5S 5S 5D / KH KS JK")
    assert [say(row.title) for row in said.ruling.rows] == ["Not a meld", "Run", "Set"]
    assert (said.verdict, said.jokers) == ("No: 5♠ 5♠ 5♦ is no meld.", "6H KD")
    assert "As laid, they leave 15." in said.text


@pytest.mark.parametrize(
    ("cards", "ok", "verdict"),
    [
        ("5H 6H 7H 9S 9D 9C", True, "Yes: 2 legal melds."),
        ("2H 3H 4H 6H 7H 8H", True, "Yes: 2 legal runs."),
        ("2H 3H 4H 5H 6H 7H", True, "Yes: a run."),
        ("5H 6H 7H JK 9S 9D", True, "Yes: 2 legal melds."),
        ("5H 6H 7H 9S 9D 8C JC QC KC", False, "No: 9♠ 9♦ 8♣ is no meld."),
        ("5H 6H 7H 8H 10H", False, "No: the run has a gap: it lacks 9♥."),
        ("5H, 6H, 7H", True, "Yes: a run."),
        ("5H 6H 7H, JK", True, "Yes: a run."),
        ("5H 6H 7H 8H, 8S 8D", False, "No: 8♠ 8♦ is no meld."),
        ("5h-6h-7h-8h 8s-8d-9d", False, "No: 8♠ 8♦ 9♦ is no meld."),
        ("5h-6h-7h-9h-10h-jh", False, "No: the run has a gap: it lacks 8♥."),
        ("5H 6H 7H 8H / 9S 9D / JC QC / 2D 3D", None, "1 legal run."),
        ("9 9 9", None, "They are a set if their suits all differ."),
        ("9H 9H 9", False, "No: no suits would make these a set or a run."),
        ("9 JK JK", True, "Yes: a set."),
        ("5H 6H 7H / 9 10 J", None, "That depends on the suits of 9 10 J."),
    ],
)
def test_melds_are_found_as_typed_and_suits_wanted_only_where_they_decide(cards, ok, verdict):
    said = ask("melds", cards)
    assert (said.ok, said.verdict) == (ok, verdict)


def test_cards_said_to_be_one_run_are_not_split_into_two():
    assert ask("melds", "2H 3H 4H 6H 7H 8H", kind="run").ok is False


@pytest.mark.parametrize(
    ("cards", "claim", "ok"),
    [
        ("4H 5H 6H 9S 9D 9C JC QC KC 2", "knock", True),
        ("4H 5H 6H 9S 9D 9C JC QC KC 6", "rummy", False),
        ("2 4 6 8 10 Q K 3 9 9", "rummy", False),
        ("K K K Q Q J J A A A", "any", True),
        ("K K K Q Q J J A A 9", "figure_flush", False),
        ("A A 2 2 2 3 3 4 4 5", "piccolo", False),
    ],
)
def test_a_finish_needs_no_suit_that_changes_nothing(cards, claim, ok):
    assert ask("finish", cards, claim=claim).ok is ok


@pytest.mark.parametrize("cards", ["4H 5H 6H 9S 9D 9C JC QC KC 7", "4 5 6 9 9 9 J Q K 2"])
def test_a_finish_asks_for_a_suit_that_decides_it(cards):
    with pytest.raises(Refusal, match="no_suit"):
        ask("finish", cards)


def test_only_declared_melds_get_a_cross_where_another_way_would_finish():
    assert ask("finish", MISLAID).ok is False
    assert ask("finish", "4H 5H 6H 7H, JC QC KC 10C, 7S 7D").ok is None
    assert ask("finish", "5h-6h-7h 8h-9s-10s-js 2c-3c-4c").ok is None
    assert ask("finish", "AS, AH, AD, 6C 7C 8C, 9D 10D JD, 3H").ok is True


def test_a_knocks_last_card_is_loose_and_no_failed_meld():
    said = ask("melds", "4H 5H 6H / 9S 9D 9C / JC QC JK / 2D")
    assert (said.ok, said.ruling.better) == (True, None)
    assert "A knock" in said.text


def test_a_wrong_declaration_is_told_how_to_lay_it():
    said = ask("melds", "4H 5H 6H 7H / 7S 7S 7D")
    assert "Laid like this, they leave only 7." in said.text
    said = ask("finish", MISLAID, claim="rummy")
    assert not said.ok
    assert "This hand leaves 7♠ 7♦." in said.text
    assert "the same cards finish.\nRun: 4♥ 5♥ 6♥\nSet: 7♦ 7♥ 7♠" in said.text


@pytest.mark.parametrize(
    ("cards", "rules", "finish", "points"),
    [
        (KNOCK, {}, "knock", "2"),
        (RUMMY, {}, "rummy", "−10"),
        ("2H 2H 5H 7H 7H 9H JH KH KH JK", {}, "suit_flush", "−25"),
        ("AH AH KS KS QD QD JC JC JH JK", {}, "figure_flush", "−25"),
        ("AH AH AS 2S 2S 3D 3D 4C 8H JK", {}, "piccolo", "−25"),
        (ROYAL, {}, "royal_flush", "−50"),
        (ROYAL, {"special_adds_rummy": True}, "royal_flush", "−60"),
        (ROYAL, {"royal": "ace_or_king"}, "suit_flush", "−25"),
        (ROYAL, {"royal_flush_bonus": 0, "suit_flush_bonus": 10}, "rummy", "−10"),
    ],
)
def test_the_greatest_finish_counts(cards, rules, finish, points):
    said = ask("finish", cards, rules)
    assert (said.ok, said.rule) == (True, finish)
    assert f"The finisher scores {points}." in said.text


def test_jokers_in_a_flush_stand_for_cards_that_fit():
    assert ask("finish", "2H 2H 5H 7H 7H 9H JH KH JK JK").jokers == "QH 10H"
    assert ask("finish", ROYAL.replace("5S", "JK")).jokers == "5S"
    assert ask("finish", "AH AH KS KS QD QD JC JC JH JK").jokers == "AS"


def test_a_knock_is_found_behind_a_lower_deadwood():
    # The joker can meld the twos and leave the ace, or make A-2-3 and leave a two.
    cards, rules = "AS 2S 2H JK 9H 9D 9C KH KD KC", {"ace_value": 1}
    assert ask("deadwood", cards, rules).verdict == "1: at best, the loose cards count 1."
    assert ask("finish", cards, rules).verdict.endswith("and 2♥ is left.")


@pytest.mark.parametrize(
    ("cards", "claim", "rules", "faults", "why"),
    [
        (KNOCK, "rummy", {}, "2D", "do finish another way. A knock"),
        (KNOCK.replace("2D", "AD"), "knock", {"ace_value": 1}, "AD", "a real 2 or 3"),
        ("2H 2H 5H 7H 7H 9H JH KH KH 4S", "suit_flush", {}, "4S", "one suit"),
        ("AH AH KS KS QD QD JC JC JH 10H", "figure_flush", {}, "10H", "cannot hold 10♥"),
        ("AH AH AS 2S 2S 3D 3D 4C 9H JK", "piccolo", {}, "", "count 26"),
        (ROYAL.replace("5S", "JK"), "royal_flush", {"jokers_in_flush": False}, "JK", "a joker"),
        (ROYAL, "suit_flush", {"suit_flush_bonus": 0}, "", "does not play"),
    ],
)
def test_a_false_claim(cards, claim, rules, faults, why):
    said = ask("finish", cards, rules, claim=claim)
    assert (said.ok, said.faults) == (False, faults)
    assert why in said.text


def test_least_deadwood_and_how_it_is_laid():
    said = ask("deadwood", "3H 4H 5H 6H 7H 6S 6C KD QS 9C")
    assert said.verdict == "36: at best, the loose cards count 7 + 9 + 10 + 10 = 36."
    assert "Run: 3♥ 4♥ 5♥\nSet: 6♣ 6♥ 6♠\nLoose: 7♥ 9♣ Q♠ K♦" in said.text


def test_which_card_goes():
    assert ask("discard", f"{KNOCK} KS").verdict.startswith("Throw K♠, and finish. A knock")
    said = ask("discard", "4H 5H 6H 9S 9D 9C KC QD 3S 2D 7C")
    assert said.verdict == "Throw K♣: that leaves 22."
    assert "Any one of Q♦ could go instead." in said.text


def test_the_turned_up_card():
    held = "2H 3H 5H 5H 7H 9H JH QH KH 8C"
    said = ask("turned_up", held, turned_up="10H")
    assert said.ok
    assert "In place of: 8♣" in said.text
    assert "first round" in ask("turned_up", held, turned_up="10H", first_round="yes").verdict
    assert ask("turned_up", held, turned_up="10S").verdict.endswith("completes no flush.")
    assert "royal" in ask("turned_up", ROYAL.replace("5S", "KS"), turned_up="5S").text
    # It would make a rummy, or a piccolo, but it serves only flushes.
    assert not ask("turned_up", KNOCK, turned_up="7H").ok
    assert not ask("turned_up", "AH AH AS 2S 2S 3D 3D 4C KH JK", turned_up="2D").ok
    with pytest.raises(Refusal, match="copies") as refused:
        ask("turned_up", held, turned_up="5H")
    assert refused.value.field == "turned_up"


def test_a_new_deal():
    assert ask("new_deal", kept="3").ok
    assert ask("new_deal", kept="0").ok
    for asked, why in [
        ({"kept": "4"}, "three cards at most"),
        ({"kept": "1", "veto": "yes"}, "after a veto"),
        ({"kept": "1", "when": "new_deal"}, "first deal"),
        ({"kept": "1", "when": "in_play"}, "first deal"),
    ]:
        said = ask("new_deal", **asked)
        assert not said.ok
        assert why in said.text


def test_buying_back():
    said = ask("buy_back", rules={"unit": 10}, players_in="2", highest="-5")
    assert said.verdict == "Yes: they come back on −5."
    assert "30\u00a0Ft" in said.text
    last = partial(ask, "buy_back", players_in="1", highest="40")
    assert not last().ok
    assert "reopens the buli" in last(threw_in="yes").text
    assert last(rules={"last_chance": True}).ok
    assert not last(threw_in="yes", stopped="yes").ok
    assert not last(threw_in="yes", rules={"max_buy_backs": 1}, bought="1").ok


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ("K 5 A", 25),
        ("K Q J JK", 50),
        ("5 6 7", 18),
        ("KH KS KD 5", 5),
        ("4h 5h 6h 9s 9d 9c K", 10),
        ("JK JK 5 K", 5),
        ("KH 5S", 15),
        (MISLAID, 14),
        (MISLAID.replace("/", ""), 0),
        ("4H 5H 6H / 9S 9D 9C / K Q 2 2", 24),
    ],
)
def test_counting_deadwood(typed, total):
    counted = count_deadwood(read_shown(typed), BuliRules())
    assert counted.total == total
    assert say(counted.reason).endswith(f"{total}." if total else "K♣.")


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        (KNOCK[:-3], "ten_or_loose"),
        (f"{KNOCK} KS", "ten_or_loose"),
        ("4H 5H 6H / 9S 9D 9C", "ten_or_loose"),
        (KNOCK[:-1], "no_suit"),
        ("4 5 6 / 9S 9D 9C / KH QS 2D 2C", "no_suit"),
        ("5H 5H 5H", "copies"),
    ],
)
def test_cards_that_cannot_be_counted(typed, code):
    with pytest.raises(Refusal, match=code):
        count_deadwood(read_shown(typed), BuliRules())


def test_a_finishers_cards_are_checked_against_the_claim():
    rules = BuliRules()
    assert count_finish(read_shown(KNOCK), "knock", rules)[:2] == ("knock", 2)
    assert count_finish(read_shown(ROYAL), "rummy", rules)[:2] == ("royal_flush", 0)
    with pytest.raises(Refusal, match="no_rummy"):
        count_finish(read_shown(KNOCK), "rummy", rules)
    with pytest.raises(Refusal) as refused:
        count_finish(read_shown(MISLAID), "rummy", rules)
    assert "Laid as 4♥ 5♥ 6♥, 7♦ 7♥ 7♠ and 10♣ J♣ Q♣ K♣," in say(refused.value.reason)


def test_two_jokers_meld_with_a_card_of_any_suit():
    assert count_deadwood(read_shown("JK JK 5"), BuliRules()).total == 0
    assert count_deadwood(read_shown("JK JK 5"), BuliRules(max_jokers=1)).total == 45
