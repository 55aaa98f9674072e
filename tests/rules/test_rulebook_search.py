"""The search finds the paragraph for what people ask in a quarrel."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.reasons import Label
from scorekeeper.rules.rulebook.paragraphs import rulebook_of
from scorekeeper.rules.rulebook.search import MOST_RESULTS, Index
from scorekeeper.words import LANGUAGES, words_in
from tests.quarrels import each_of, index_of

EITHER = {
    "ace-in-runs": ["ace high", "ACE HIGH?", "is the ace high or low", "Q K A", "K-A-2"],
    "jokers": ["joker in a pair", "can I use two jokers", "are jokers wild", "joker"],
    "values": ["how much is an ace worth", "queen points"],
    "runs": ["straight", "do runs need the same suit", "sequnce"],
    "sets": ["three of a kind", "pairs"],
    "deal": ["how many cards do we get", "how many players"],
    "turn": ["the deck ran out", "do I draw first"],
    "who-starts": ["who goes first", "who deals"],
    "never-all-out": ["we both went out", "everyone is out"],
    "joining": ["someone arrived late", "can a new player join"],
    "corrections": ["wrote the wrong score", "undo"],
    "adjusting": ["misdeal", "cheated"],
    "sitting-out": ["skip a hand"],
    "ending-early": ["we have to stop"],
}
QUARRELS = {
    "yaniv": EITHER
    | {
        "assaf": ["tie", "tied", "same points as the caller", "asaf"],
        "landing": ["exactly 200", "exactly 150", "200", "halving", "reset"],
        "call": ["can I call on 7", "do I have to call"],
        "penalty": ["30 points", "assaf penalty"],
        "challenger": ["two people assaf", "double assaf"],
        "taking": ["take the middle card", "picking up from a run", "steal the joker"],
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
    assert [paragraph.id for paragraph in index_of(game).search(query)][:1] == [id]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", KINDS)
def test_every_title_finds_its_paragraph(game, language):
    say, index = words_in(language).say, index_of(game, language)
    paragraphs = rulebook_of(game).paragraphs.values()
    assert [p.id for p in paragraphs if p not in index.search(say(Label(p.title)))] == []


# Search words of its own, so that this tests the matching and not the catalogues.
SEARCH_WORDS = {
    "he": {"assaf": "תיקו", "jokers": "ג׳וקר, זוג", "ace-in-runs": "אס גבוה", "taking": "קלף"},
    "hu": {
        "assaf": "döntetlen",
        "jokers": "dzsóker, pár",
        "ace-in-runs": "ász",
        "taking": "kártya",
    },
}


@pytest.mark.parametrize(
    ("language", "query", "id"),
    [
        ("he", "בתיקו", "assaf"),
        ("he", "וכשהג'וקר", "jokers"),
        ("he", "גוקרים", "jokers"),
        ("he", "\u200fבְּזוּג", "jokers"),
        ("he", "האס", "ace-in-runs"),
        ("he", "מהקלפים", "taking"),
        ("hu", "DONTETLEN", "assaf"),
        ("hu", "döntetlennél", "assaf"),
        ("hu", "dzsókerrel", "jokers"),
        ("hu", "dzsokereket", "jokers"),
        ("hu", "párban", "jokers"),
        ("hu", "ásszal", "ace-in-runs"),
        ("hu", "kártyákból", "taking"),
    ],
)
def test_prefixes_suffixes_and_accents_do_not_matter(language, query, id):
    book = rulebook_of("yaniv")
    own = {
        Label(book.paragraph(id).keywords): words for id, words in SEARCH_WORDS[language].items()
    }
    index = Index(book, KINDS["yaniv"].rules(), lambda fact: own.get(fact, ""), language)
    assert index.knows(query) == 1
    assert index.search(query) == [book.paragraph(id)]


@pytest.mark.parametrize("query", ["", "   ", "?!", "the", "zebra"])
def test_what_no_rule_mentions_finds_nothing(query):
    assert index_of("yaniv").search(query) == []


@given(st.text(max_size=300), st.sampled_from(list(LANGUAGES)))
def test_any_text_can_be_searched_for(query, language):
    assert len(index_of("buli", language).search(query)) <= MOST_RESULTS
