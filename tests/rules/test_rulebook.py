"""The rulebooks are whole, are true under every house rule, and their examples are right."""

import ast
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scorekeeper
from scorekeeper.rules.buli.house import FINISHES
from scorekeeper.rules.cards.card import RANK_CODES
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import Choice, Number
from scorekeeper.rules.rulebook.paragraphs import RuleSource
from scorekeeper.words import words_in

say = words_in().say
HOUSE_RULES = [
    (key, rule) for key, game_type in GAME_TYPES.items() for rule in game_type.rules.declared()
]
# What else must be set for a rule to matter.
NEEDS = {
    "hand_count": {"ending": "hands"},
    "streak_length": {"streak_bonus": 5},
    "kis_buli_limit": {"kis_buli": "side"},
    "ante_units": {"kis_buli": "side"},
}
TYPED = {
    "currency": ["HUF", "EUR"],
    "notes": ["", "No phones.\nThe loser makes tea."],
    "card_values": [{}, {"JK": -5, "KH": 0}, {"A": 25, "2": -10}, dict.fromkeys(RANK_CODES, -10)],
}


def rules_of(game, **changes):
    return GAME_TYPES[game].rules().changed(changes)


def text(game, id, **changes):
    return " ".join(
        map(say, GAME_TYPES[game].rulebook.paragraph(id).text(rules_of(game, **changes)))
    )


def rulings(game, id, rules):
    examples = GAME_TYPES[game].rulebook.paragraph(id).examples(rules)
    return [
        GAME_TYPES[game].questions[shown.question].ask(shown.asked, rules) for shown in examples
    ]


def values_of(rule):
    """Every choice, or a number's default, extremes and a value between."""
    values = rule.values
    if isinstance(values, Choice):
        return [*values.labels, *([{"200": 150}] if values.own else [])]
    if isinstance(values, Number):
        numbers = [rule.default, values.low, values.low + 1, values.high]
        return list(dict.fromkeys([*numbers, *([None] if values.none else [])]))
    return TYPED[rule.key]


@pytest.mark.parametrize(("game", "key"), HOUSE_RULES)
def test_each_value_of_a_house_rule_reads_differently_in_its_paragraph(game, key):
    rule = GAME_TYPES[game].rules.declared()[key]
    values = values_of(rule)
    texts = {text(game, rule.paragraph, **NEEDS.get(key, {}), **{key: v}) for v in values}
    assert len(texts) == len(values)


@pytest.mark.parametrize(("game", "key"), HOUSE_RULES)
def test_a_rule_that_is_hidden_changes_no_word_of_the_book(game, key):
    rule = GAME_TYPES[game].rules.declared()[key]
    for settings in rule.unless:
        assert not rules_of(game, **settings).applies(key)
        for id in GAME_TYPES[game].rulebook.paragraphs:
            assert len({text(game, id, **settings, **{key: v}) for v in values_of(rule)}) == 1
    assert rules_of(game, **NEEDS.get(key, {})).applies(key)


def test_every_phrase_rests_on_a_paragraph_that_exists():
    cited, package = [], Path(scorekeeper.__file__).parent
    for file in package.rglob("*.py"):
        games = [
            game for game in GAME_TYPES if game in file.relative_to(package).parts
        ] or GAME_TYPES
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            place = {"Phrase": 2, "plural_phrase": 3}.get(
                getattr(getattr(call, "func", 0), "id", "")
            )
            if place:
                named = [keyword.value for keyword in call.keywords if keyword.arg == "rule"]
                for rule in (*call.args[place : place + 1], *named):
                    if isinstance(rule, ast.Constant) and rule.value:
                        cited += [(file.name, game, rule.value) for game in games]
    # A ruling on a finish cites the paragraph of that name.
    cited += [("finishes", "buli", finish) for finish in FINISHES]
    assert len(cited) > 100
    assert [c for c in cited if c[2] not in GAME_TYPES[c[1]].rulebook.paragraphs] == []


@pytest.mark.parametrize("game", GAME_TYPES)
def test_no_two_paragraphs_share_an_anchor(game):
    book = GAME_TYPES[game].rulebook
    assert len(book.paragraphs) == sum(len(chapter.paragraphs) for chapter in book.chapters)


@pytest.mark.parametrize("game", GAME_TYPES)
@given(data=st.data())
def test_any_house_rules_give_a_whole_book_with_examples_that_can_be_dealt(game, data):
    declared = GAME_TYPES[game].rules.declared()
    choices = {key: st.sampled_from(values_of(rule)) for key, rule in declared.items()}
    rules = rules_of(game, **data.draw(st.fixed_dictionaries(choices)))
    book = GAME_TYPES[game].rulebook
    ids = [faq.id for paragraph in book.paragraphs.values() for faq in paragraph.faqs(rules)]
    assert sorted(ids) == sorted(book.faqs(GAME_TYPES[game].rules()))
    for id, paragraph in book.paragraphs.items():
        assert paragraph.text(rules)
        assert not re.search(r"%|None", " ".join(map(say, paragraph.text(rules))))
        for faq in paragraph.faqs(rules):
            assert re.fullmatch(r"[^.]+(\.\d+[^.]*)*\.", say(faq.answer)), "one sentence"
            assert faq.sentence in paragraph.text(rules)
        assert (paragraph.source(rules) is RuleSource.HOUSE) == bool(paragraph.house_rules(rules))
        for ruling in rulings(game, id, rules):
            for reason in (ruling.verdict, *ruling.reasons):
                assert say(reason)
                assert reason.rule is None or reason.rule in book.paragraphs
    lesson = book.lesson(rules)
    for sentences in lesson.steps.values():
        assert sentences
        assert not re.search(r"%|None", " ".join(map(say, sentences)))
    for shown in lesson.examples:
        assert GAME_TYPES[game].questions[shown.question].ask(shown.asked, rules).ok is not False


@pytest.mark.parametrize(
    ("game", "changes", "said", "unsaid"),
    [
        ("yaniv", {}, ["7 or less", "the same as you", "plus 30", "over 200", "back to 0"], []),
        ("yaniv", {"tie_is_assaf": False, "penalty_adds_hand": False}, ["score 30"], ["same as"]),
        (
            "yaniv",
            {"limit": None, "caller_scores_hand": True},
            ["lowest total"],
            ["score 0", "200"],
        ),
        ("yaniv", {"card_values": {"JK": -5}, "hand_size": 7}, ["JK counts −5", "7 cards"], []),
        ("buli", {}, ["10 off", "2\xa0Ft", "reaches 100", "buy-back", "Jokers"], []),
        ("buli", {"unit": 0, "max_buy_backs": 0, "max_jokers": 0}, [], ["pay", "buy", "Jokers"]),
    ],
)
def test_the_lesson_teaches_this_tables_game(game, changes, said, unsaid):
    lesson = GAME_TYPES[game].rulebook.lesson(rules_of(game, **changes))
    told = " ".join(say(sentence) for step in lesson.steps.values() for sentence in step)
    assert [part for part in (*said, *unsaid) if part in told] == said
    assert len(lesson.examples) == 1


@pytest.mark.parametrize(
    ("game", "id", "changes", "verdicts"),
    [
        ("yaniv", "throws", {}, [True, False]),
        ("yaniv", "sets", {}, [True]),
        ("yaniv", "runs", {"hand_size": 3}, [True, False]),
        ("yaniv", "ace-in-runs", {}, [True, False, False]),
        ("yaniv", "ace-in-runs", {"ace_in_runs": "low_or_high"}, [True, True, False]),
        ("yaniv", "jokers", {}, [True, False]),
        ("yaniv", "jokers", {"jokers_in_sets": True}, [True, True]),
        ("yaniv", "slapdown", {"slapdown": True}, [True]),
        ("yaniv", "assaf", {"tie_is_assaf": False}, [None]),
        ("buli", "sets", {}, [True, False]),
        ("buli", "sets", {"repeated_suits": True}, [True, True]),
        ("buli", "runs", {}, [True, False]),
        ("buli", "ace-in-runs", {}, [True, False, False]),
        ("buli", "ace-in-runs", {"ace_in_runs": "low_or_high"}, [True, True, False]),
        ("buli", "jokers", {}, [True, True]),
        ("buli", "jokers", {"max_jokers": 1}, [True, False]),
        ("buli", "jokers", {"max_jokers": 0}, [False, False]),
        ("buli", "turned-up", {}, [True]),
        ("buli", "turned-up", {"suit_flush_bonus": 0}, [False]),
        ("buli", "knock", {}, [True, False]),
        ("buli", "knock", {"ace_value": 1}, [True, False]),
        ("buli", "piccolo", {"piccolo_bonus": 0}, []),
        ("buli", "royal_flush", {"royal": "ace_or_king"}, [True]),
        ("buli", "declaring", {}, [None]),
    ],
)
def test_the_referee_rules_on_the_examples_as_the_text_says(game, id, changes, verdicts):
    assert [ruling.ok for ruling in rulings(game, id, rules_of(game, **changes))] == verdicts


@pytest.mark.parametrize("limit", range(21))
def test_the_examples_of_calls_fit_any_call_limit(limit):
    rules = rules_of("yaniv", call_limit=limit, hand_size=3)
    called = [(r.ok, r.why.facts["total"]) for r in rulings("yaniv", "call", rules)]
    assert called == [(True, limit), (False, limit + 1)]
    showdowns = [rulings("yaniv", id, rules)[0] for id in ("call-holds", "assaf", "challenger")]
    assert [ruling.verdict.rule for ruling in showdowns] == ["call-holds", "assaf", "assaf"]


@pytest.mark.parametrize("finish", FINISHES)
def test_each_finish_is_pictured_by_a_hand_that_counts_as_it(finish):
    ruling = rulings("buli", finish, rules_of("buli"))[0]
    assert (ruling.ok, ruling.verdict.rule) == (True, finish)


@pytest.mark.parametrize(
    ("game", "id", "changes", "verdicts"),
    [
        ("yaniv", "values", {}, ["5: "]),
        ("yaniv", "taking", {}, ["4♠ 6♠ may", "Only 9♦"]),
        ("yaniv", "taking", {"take_from_set": "any"}, ["4♠ 6♠ may", "9♣ 9♥ 9♦ may"]),
        ("buli", "deadwood", {}, ["31"]),
        ("buli", "deadwood", {"ace_value": 1}, ["22"]),
    ],
)
def test_the_examples_count_as_the_table_does(game, id, changes, verdicts):
    for ruling, wanted in zip(rulings(game, id, rules_of(game, **changes)), verdicts, strict=True):
        assert wanted in say(ruling.verdict)


@pytest.mark.parametrize(
    ("game", "id", "changes", "said"),
    [
        ("yaniv", "landing", {"limit": 150}, "exactly on 150"),
        ("yaniv", "landing", {"limit": None}, "Nothing happens"),
        ("yaniv", "landing", {"landing": {"200": 150}}, "200 goes back to 150"),
        ("yaniv", "winning", {"limit": None, "ending": "first_out"}, "until the table stops"),
        ("yaniv", "deal", {}, "two decks for 11 players or more"),
        ("yaniv", "deal", {"hand_size": 7}, "two decks for 8 players or more"),
        ("buli", "buy-back", {"unit": 50, "currency": "EUR"}, "€1.50"),
        ("buli", "going-out", {"kis_buli": "short", "limit": 300}, "goes over 50"),
        ("buli", "prize", {"kis_buli": "short"}, "no prize"),
        ("buli", "piccolo", {"special_adds_rummy": True}, "takes 35 off"),
        ("buli", "reopening", {"max_buy_backs": 0, "last_chance": True}, "no buy-backs"),
    ],
)
def test_rules_that_bear_on_each_other(game, id, changes, said):
    assert said in text(game, id, **changes)


def test_a_table_without_money_is_never_told_a_price():
    book = " ".join(
        text("buli", id, unit=0, kis_buli="side") for id in GAME_TYPES["buli"].rulebook.paragraphs
    )
    assert "Ft" not in book
    assert "kitty" not in book


@pytest.mark.parametrize(
    ("game", "id", "changes", "source"),
    [
        ("yaniv", "penalty", {}, "original"),
        ("yaniv", "penalty", {"penalty": 25}, "house"),
        ("yaniv", "call-holds", {}, "reading"),
        ("yaniv", "call-holds", {"caller_scores_hand": True}, "original"),
        ("yaniv", "challenger", {"assaf_zero": "nobody"}, "original"),
        ("yaniv", "challenger", {"assaf_zero": "all_others"}, "house"),
        ("yaniv", "landing", {"limit": 100}, "original"),
        ("yaniv", "winning", {"hand_count": 5}, "reading"),  # has no effect on its own
        ("buli", "loose-joker", {}, "reading"),
        ("buli", "kis-buli", {"kis_buli": "side"}, "reading"),
        ("buli", "suit_flush", {"special_adds_rummy": True}, "house"),
    ],
)
def test_a_paragraph_says_what_it_rests_on(game, id, changes, source):
    assert GAME_TYPES[game].rulebook.paragraph(id).source(rules_of(game, **changes)) == source
