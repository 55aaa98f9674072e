"""The search finds the rule for what people ask in a quarrel."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import Label
from scorekeeper.rules.search import MOST_RESULTS
from scorekeeper.rules.search.language import (
    NO_ANSWER,
    OTHER_WAY,
    Synonyms,
    read_phrasings,
    read_synonyms,
    search_words,
)
from scorekeeper.words import LANGUAGES, words_in
from tests.quarrels import ask, each_of, first, paragraphs


def faqs_of(game):
    return GAME_TYPES[game].rulebook.faqs(GAME_TYPES[game].rules())


EITHER = {
    "ace-in-runs": ["ace high", "ACE HIGH?", "is the ace high or low", "Q K A", "K-A-2"],
    "jokers": ["joker in a pair", "can I use two jokers", "are jokers wild", "joker"],
    "values": ["how much is an ace worth", "queen points"],
    "runs": ["straight", "do runs need the same suit", "sequnce"],
    "sets": ["three of a kind", "pairs"],
    "deal": ["how many cards do we get", "how many players"],
    "turn": ["do I draw first"],
    "old-throws": ["the deck ran out", "can I look through the pile"],
    "who-starts": ["who goes first", "who deals"],
    "never-all-out": ["we both went out", "everyone is out"],
    "joining": ["someone arrived late", "can a new player join"],
    "corrections": ["wrote the wrong score", "undo"],
    "adjusting": ["cheated"],
    "misdeal": ["misdeal", "he has too many cards"],
    "sitting-out": ["skip a hand"],
    "ending-early": ["we have to stop"],
}
QUARRELS = {
    "yaniv": EITHER
    | {
        "assaf": ["tie", "tied", "same points as the caller", "asaf"],
        "landing": ["exactly 200", "exactly 150", "200", "reset"],
        "call": ["can I call on 7", "do I have to call"],
        "penalty": ["30 points", "assaf penalty"],
        "challenger": ["two people assaf, who gets zero"],
        "taking": ["take the middle card", "picking up from a run"],
        "thrown-joker": ["steal the joker"],
        "presets": ["halving"],
        "going-out": ["over 200"],
        "leaving": ["buy back"],
        "slapdown": ["slap", "slapd"],
    },
    "buli": EITHER
    | {
        "buy-back": ["buy back", "buy-back", "buying back in", "rebuy"],
        "places": ["tie"],
        "going-out": ["exactly 100", "100"],
        "knock": ["knock with a 4", "knocking"],
        "deadwood": ["lay off", "undercut"],
        "loose-joker": ["how much is a joker worth", "joker left in my hand"],
        "new-deal": ["redeal", "veto"],
        "kis-buli": ["exactly 50", "small buli"],
        "piccolo": ["pikkoló", "picolo"],
        "kitty": ["who gets the pot"],
        "throwing-in": ["fold"],
        "payments": ["who pays for a rummy"],
    },
}


@each_of(QUARRELS)
def test_a_quarrel_finds_its_paragraph_first(game, query, id):
    assert first(game, query) == id


@each_of(
    {
        "yaniv": {
            "penalty": [
                "I called yaniv and lost, how many points do I get",
                "two people assaf me, do I get 60",
            ],
            "assaf": ["he has the same as me, who wins", "mindkettőnknek 5 van"],
            "taking": ["he took the bottom card of my pair"],
            "jokers": ["can I use a joker in a pair?"],
        },
        "buli": {
            "buy-back": ["kiestem, visszajöhetek?"],
            "deadwood": ["he knocked but I have zero"],
        },
    }
)
def test_a_quarrel_that_is_only_described_gets_a_sure_answer(game, query, id):
    assert (first(game, query), ask(game, query).sure) == (id, True)


@each_of(
    {
        "yaniv": {"penalty": ["assaf pena"], "slapdown": ["rácsa", "הדבק"], "jokers": ["dzsó"]},
        "buli": {"knock": ["kno", "kopo"], "piccolo": ["פיקו"], "kitty": ["who gets the kit"]},
    }
)
def test_a_half_typed_word_is_enough(game, query, id):
    assert first(game, query) == id


@pytest.mark.parametrize(
    "query",
    [
        "what is the best opening in chess",
        "איפה אפשר לקנות גלידה",
        "hol parkoljak",
        "מי ניצח בטניס",
        "כמה עולה כרטיס לסרט",
        "hogy kell tarokkozni",
        "cards",
        "זה חוקי?",
    ],
)
def test_it_is_unsure_of_what_no_one_paragraph_answers(query):
    assert not ask("yaniv", query).sure


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("Jokers, in a row", {"joker", "row"}),
        ("in a rowing boat", set()),
        ("a jest at -12", {"minus", "8-13"}),
        ("9-12", {"8-13"}),
        ("150", {"50s"}),
    ],
)
def test_a_meaning_is_a_word_its_start_a_phrase_or_a_numbers_size(text, meanings):
    synonyms = {"joker": ["jok*"], "row": ["in_a_row"], "minus": ["-"]}
    assert Synonyms(synonyms).of(search_words(text)) == meanings


def test_when_unsure_it_offers_the_nearest():
    found = ask("buli", "who pays at the end")
    assert not found.sure
    assert {"settling", "prize"} <= set(paragraphs("buli", "who pays at the end"))


NOTES = (
    "The loser washes the dishes. No phones at the table!\n"
    "A joker may not be thrown in the first round\n"
    "Aki késik, sütit hoz.\n"
    "המנצח בוחר את המוזיקה"
)


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("who does the dishes?", "The loser washes the dishes."),
        ("can I use my phone", "No phones at the table!"),
        ("ki hozza a sütit", "Aki késik, sütit hoz."),
        ("מי בוחר מוזיקה", "המנצח בוחר את המוזיקה"),
    ],
)
def test_a_tables_own_rule_answers_what_the_rulebook_does_not(query, sentence):
    found = ask("yaniv", query, notes=NOTES)
    assert (found.notes, found.note_leads) == ((sentence,), True)
    assert ask("yaniv", query).notes == ()


@pytest.mark.parametrize("query", ["can I throw two jokers", "אפשר לזרוק שני ג'וקרים"])
def test_an_own_rule_comes_beside_the_rulebooks_in_any_language(query):
    found = ask("yaniv", query, notes=NOTES)
    assert found.notes == ("A joker may not be thrown in the first round",)
    assert not found.note_leads


@pytest.mark.parametrize(
    "query",
    ["is the ace high", "joker in a pair", "how many cards in a hand", "who deals", "pizza", ""],
)
def test_own_rules_stay_out_of_other_quarrels(query):
    assert ask("yaniv", query, notes=NOTES) == ask("yaniv", query)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAME_TYPES)
def test_every_question_has_phrasings_and_every_phrasing_a_question(game, language):
    phrasings = read_phrasings(game, language)
    other_way = {id + OTHER_WAY for id, faq in faqs_of(game).items() if type(faq.lead) is bool}
    assert set(phrasings) >= {*faqs_of(game), *other_way, NO_ANSWER}
    assert {id.removesuffix(OTHER_WAY) for id in phrasings} == {
        *faqs_of(game),
        NO_ANSWER,
    }
    assert [id for id, texts in phrasings.items() if len(texts) < 10] == []
    assert read_synonyms(language).keys() == read_synonyms("en").keys()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAME_TYPES)
def test_no_phrasing_is_under_two_questions(game, language):
    phrasings = read_phrasings(game, language).values()
    uses = Counter(
        words for its in phrasings for words in {tuple(search_words(text)) for text in its}
    )
    assert [words for words, count in uses.items() if count > 1] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAME_TYPES)
def test_every_title_finds_its_paragraph(game, language):
    say = words_in(language).say
    every = GAME_TYPES[game].rulebook.paragraphs.values()
    assert [p.id for p in every if p.id not in paragraphs(game, say(Label(p.title)))] == []


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", GAME_TYPES)
def test_every_short_question_finds_its_own_answer(game, language):
    faqs, gettext = faqs_of(game), words_in(language).gettext
    found = {id: ask(game, gettext(faq.question)).ids[:1] for id, faq in faqs.items()}
    astray = [
        id for id, ids in found.items() if not ids or faqs[ids[0]].sentence != faqs[id].sentence
    ]
    assert astray == []


@pytest.mark.parametrize(
    ("language", "query", "id"),
    [
        ("he", "בתיקו", "assaf"),
        ("he", "וכשהג'וקר בסדרה", "jokers"),
        ("he", "גוקרים", "jokers"),
        ("he", "\u200fבְּזוּג", "jokers"),
        ("he", "כשהאס גבוה", "ace-in-runs"),
        ("he", "שלוקחים מהקלפים הפתוחים", "taking"),
        ("hu", "DONTETLEN", "assaf"),
        ("hu", "döntetlennél", "assaf"),
        ("hu", "dzsókerrel", "jokers"),
        ("hu", "dzsokereket", "jokers"),
        ("hu", "párban", "jokers"),
        ("hu", "ásszal a sorban", "ace-in-runs"),
        ("hu", "az eldobott kártyákból felvenni", "taking"),
    ],
)
def test_prefixes_suffixes_and_accents_do_not_matter(language, query, id):
    assert first("yaniv", query) == id


@pytest.mark.parametrize("query", ["", "   ", "?!", "the", "zebra"])
def test_what_no_rule_mentions_finds_nothing(query):
    assert first("yaniv", query) is None


@settings(deadline=None)  # the first question reads the phrasings
@given(st.text(max_size=300), st.text(st.characters(categories=("L", "N", "P")), max_size=100))
def test_any_text_can_be_searched_for(query, notes):
    assert len(ask("buli", query, notes=notes).ids) <= MOST_RESULTS
