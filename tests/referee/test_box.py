"""One box for cards, words or both, and `scorekeeper ask`."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.cli import main
from scorekeeper.rules import box
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.search import SearchResult
from tests.referee.asking import Heard

KNOCK = "4H 5H 6H 9S 9D 9C JC QC JK 2D"
NEARLY_A_FLUSH = "2H 3H 5H 5H 7H 9H JH QH KH 8C"
NO_FLUSHES = {f"{flush}_flush_bonus": 0 for flush in ("suit", "figure", "royal")}


@pytest.mark.parametrize(
    ("game", "text", "questions", "said"),
    [
        ("yaniv", "5h 6h joker", "throw take call", "Yes: a run."),
        ("yaniv", "8d jk", "throw call", "No: a joker is not wild"),
        ("yaniv", "Q K A", "throw call", "No: the ace is low"),
        ("yaniv", "K 5 A", "call throw", "No: it is worth 16"),
        ("yaniv", "as 2d 4c jk", "call throw", "Yes: it is worth 7"),
        ("yaniv", "A 4 / 2 3 / 23", "showdown", "Player 2 wins"),
        ("buli", "7h 8h jk", "melds deadwood", "Yes: a run."),
        ("buli", "kd 4c 9s 2h", "deadwood melds", "25: "),
        ("buli", "7h 8h 9h, 5s 5s 5d", "melds deadwood", "No: 5♠ 5♠ 5♦ is no meld."),
        ("buli", KNOCK, "finish deadwood", "Yes: a knock"),
        ("buli", f"{KNOCK} KS", "discard", "Throw K♠"),
        ("buli", NEARLY_A_FLUSH, "finish deadwood", "No: a knock leaves"),
    ],
)
def test_cards_alone_get_the_rulings_that_apply_the_likeliest_first(game, text, questions, said):
    heard = Heard(game, text)
    assert heard.keys == questions.split()
    assert heard.said.startswith(said)


def test_with_words_only_the_question_asked_is_ruled_on():
    heard = Heard("yaniv", "can I call with 5h 6h 7h")
    assert (heard.keys, heard.offered) == (["call"], ["throw", "take"])


@pytest.mark.parametrize(
    ("game", "text", "rules", "offered"),
    [
        ("yaniv", "8h 8s", {}, []),
        ("yaniv", "8h 8s", {"slapdown": True}, ["slapdown"]),
        ("yaniv", "5h 6h 7h", {"slapdown": True}, []),
        ("yaniv", "A 4", {}, ["showdown"]),
        ("yaniv", "A 4", {"call_limit": 3}, []),
        ("yaniv", "slap down", {}, []),
        ("yaniv", "slap down", {"slapdown": True}, ["slapdown"]),
        ("buli", NEARLY_A_FLUSH, {}, ["turned_up"]),
        ("buli", NEARLY_A_FLUSH, NO_FLUSHES, []),
        ("buli", "can I buy back", {}, ["buy_back"]),
        ("buli", "can I buy back", {"max_buy_backs": 0}, []),
        ("buli", "new deal", {}, ["new_deal"]),
    ],
)
def test_a_follow_up_is_offered_only_where_it_makes_sense(game, text, rules, offered):
    assert Heard(game, text, **rules).offered == offered


@pytest.mark.parametrize(
    ("game", "text", "rules", "said"),
    [
        ("yaniv", "is a tie an assaf", {}, "Yes: anyone who holds the same"),
        ("yaniv", "is a tie an assaf", {"tie_is_assaf": False}, "No: only a hand lower"),
        ("yaniv", "how big is the assaf penalty", {"penalty": 25}, "25: in an Assaf"),
        ("yaniv", "two people assaf me, do I get 60", {}, "No: in an Assaf"),
        ("yaniv", "can I use a joker in a pair?", {}, "No: a joker is wild in a run, but"),
        ("yaniv", "can I use a joker in a pair?", {"jokers_in_sets": True}, "Yes: "),
        ("yaniv", "is an ace 1 or 11", {}, "1: a joker counts 0, an ace 1"),
        ("yaniv", "what is a joker worth", {"card_values": {"JK": -5}}, "−5: at this table"),
        ("yaniv", "what is a king worth", {"card_values": {"KH": 0}}, "At this table"),
        ("buli", "can I use a joker in a flush", {"jokers_in_flush": False}, "No: jokers may"),
        (
            "yaniv",
            "exactly 200",
            {"landing": "none", "out_when": "reached"},
            "No exact total drops, so",
        ),
        ("buli", "lehet joker a flösben?", {}, "Yes: any number of jokers"),
        ("buli", "how much does a buy-back cost", {"unit": 10}, "30\xa0Ft: if you are out"),
        ("buli", "how much do I pay for a knock", {"unit": 0}, "This table plays without money."),
    ],
)
def test_words_get_one_sentence_under_the_tables_rules(game, text, rules, said):
    heard = Heard(game, text, **rules)
    assert heard.said.startswith(said)
    assert (heard.keys, heard.mark, heard.question[-1]) == ([], None, "?")


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("yaniv", "do I have to draw", "You cannot pass"),
        ("yaniv", "kötelező húzni?", "You cannot pass"),
        ("yaniv", "does the caller win a tie", "Anyone who holds the same"),
        ("buli", "can I knock with a 3", "After your throw, you may knock"),
        ("buli", "אפשר לנקוש עם 2", "After your throw, you may knock"),
        ("buli", "can a set have four cards", "A set is three or four"),
    ],
)
def test_a_question_put_the_other_way_round_gets_no_yes_or_no_that_would_mislead(game, text, said):
    assert Heard(game, text).said.startswith(said)


def test_a_rank_or_some_totals_are_ruled_on_where_they_are_enough():
    assert Heard("yaniv", "can I call with a king").said.startswith("No: it is worth 10")
    heard = Heard("yaniv", "he called with 7 and I have 10, is it assaf")
    assert (heard.said[:22], heard.mark) == ("The caller wins with 7", None)


def test_the_next_questions_are_about_the_askers_own_cards():
    text = "I have ah 2s and Dana has kh qs 9d, can I call"
    assert Heard("yaniv", text, question="call").said.startswith("Yes: it is worth 3")


NOTES = "Loser buys the beer. No talking during a call. No Yaniv in the first round."


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("when can I call", "If your hand is worth 7 or less"),
        ("מתי אפשר להכריז", "If your hand is worth 7 or less"),
        ("who starts the first round", "The winner of a hand"),
        ("can I call yaniv in the first round", "No Yaniv in the first round."),
        ("can I call on my first turn", "No Yaniv in the first round."),
        ("who buys the beer", "Loser buys the beer."),
        ("can I talk during a call", "No talking during a call."),
    ],
)
def test_a_note_leads_only_where_it_answers(text, said):
    assert Heard("yaniv", text, notes=NOTES).said.startswith(said)


def test_a_note_that_does_not_lead_is_still_shown():
    heard = Heard("yaniv", "who starts the first round", notes=NOTES)
    assert heard.answer.notes == ("No Yaniv in the first round.",)


def test_what_is_not_understood_is_said():
    assert Heard("yaniv", "xyzzy").said.startswith("I found no rule")
    assert "“7x” may change the answer" in Heard("yaniv", "5h 6h 7x").doubt
    assert "the pack holds only 1" in Heard("yaniv", "5h 5h").said
    assert "too long" in Heard("yaniv", "why " * 200).said


def test_when_unsure_it_says_so_and_offers_the_nearest(monkeypatch):
    monkeypatch.setattr(box, "search", lambda *_: SearchResult(("sets", "runs"), sure=False))
    heard = Heard("yaniv", "these together?")
    assert (heard.faq, [near.id for near in heard.answer.nearest]) == ("sets", ["runs"])
    assert (heard.answer.sure, heard.doubt[:13]) == (False, "I am not sure")


def test_a_player_of_the_game_is_known_by_name():
    state = Game.start("yaniv", ["Zorka", "Quill"]).state
    text = "Zorka threw 5h 6h 7h, can Quill take the 7h"
    assert (Heard("yaniv", text).mark, Heard("yaniv", text, state).mark) == (None, True)
    assert Heard("yaniv", text.replace("Quill", "zorka"), state).mark is None


WORDS = "joker slap take call threw I he a two of and to knock run worth assaf which from top"
PIECES = st.sampled_from(
    [*KNOCK.split(), *WORDS.split(), "KH", "K", "7", "23", "-5", "/", ",", ";", "\n", "-", "kings"]
)


@settings(max_examples=300, deadline=None)
@given(st.sampled_from(list(GAME_TYPES)), st.lists(PIECES | st.text(max_size=4), max_size=13))
def test_any_text_gets_an_answer_and_a_mark_only_with_a_yes_or_a_no(game, pieces):
    rules = {"card_values": {"KH": -5}, "slapdown": True} if game == "yaniv" else {}
    heard = Heard(game, " ".join(pieces), **rules)
    assert heard.said
    assert not (heard.answer.sure and heard.answer.refusal)
    if heard.mark is not None:
        assert heard.question.endswith("?")
        assert heard.said.startswith("Yes: " if heard.mark else "No: ")


def test_the_command_answers_each_line():
    lines = "is 5h 6h joker ok\nis a tie an assaf\n\n5h 5h\nme 2h 4c, him 3d 3s\n1 king\n"
    run = CliRunner().invoke(
        main, ["ask", "yaniv", "--json", "--rule", "tie_is_assaf=false"], lines
    )
    cards, words, blank, wrong, doubt, which = map(json.loads, run.stdout.splitlines())
    assert (cards["question"], cards["answer"]) == ("May these be thrown together?", "Yes: a run.")
    assert (cards["verdict"], cards["rulings"][0]["ok"], cards["paragraphs"][:1]) == (
        True,
        True,
        ["runs"],
    )
    assert (words["paragraphs"][0], words["rulings"], words["sure"]) == ("assaf", [], True)
    assert (words["question"], words["verdict"]) == ("Is a tie with the caller an Assaf?", None)
    assert words["answer"].endswith("on a tie the caller wins.")
    for unsure in (blank, wrong, which):
        assert (unsure["question"], unsure["verdict"], unsure["sure"]) == (None, None, False)
    assert "pack holds only" in wrong["error"]
    assert (doubt["verdict"], doubt["doubt"][:10], "error" in doubt) == (None, "No verdict", False)
    assert (run.exit_code, run.stderr[:14]) == (2, "Error: line 4:")


def test_the_command_answers_in_the_language_asked_for():
    run = CliRunner().invoke(main, ["ask", "buli", "--language", "hu", "can", "I", "buy", "back"])
    assert run.exit_code == 0
    assert "? Igen: ha kiestél, " in run.stdout.splitlines()[0]
