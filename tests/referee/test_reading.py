"""A text is read once: its cards, whose they are, and what its words mean."""

from collections import Counter
from importlib.resources import files

import pytest

from scorekeeper.rules.cards.notation import codes, read_shown
from scorekeeper.rules.sentences.meanings import LANGUAGES, Meaning, meanings
from scorekeeper.rules.sentences.sentence import read_sentence
from scorekeeper.rules.text import word_key


@pytest.mark.parametrize(
    ("asked", "cards"),
    [
        ("is 5h 6h joker ok", "5H 6H JK"),
        ("5h 6h joker?", "5H 6H JK"),
        ("K 5 A", "K 5 A"),
        ("A 5 K", "A 5 K"),
        ("can A 5 2 call", "A 5 2"),
        ("A kőr 5 6 7", "5H 6H 7H"),
        ("Can I throw 5h, 6h and a joker?", "5H 6H JK"),
        ("is a 5 6 7 of hearts a run", "5H 6H 7H"),
        ("is Q K A a run?", "Q K A"),
        ("is q k a ok", "Q K A"),
        ("is a 2 3 ok", "A 2 3"),
        ("is as 2s 3s legal", "AS 2S 3S"),
        ("does 5h 6h 7h count as a run", "5H 6H 7H"),
        ("can I put 8h on 5h 6h 7h", "8H | 5H 6H 7H"),
        ("are 7h 8h 9h / 5s 5c 5d melds", "7H 8H 9H / 5S 5C 5D"),
        ("jó a kőr 5 6 7?", "5H 6H 7H"),
        ("ha 5h 6h 7h van nálam", "5H 6H 7H"),
        ("ledobhatom a pikk 9 10 bubit?", "9S 10S JS"),
        ("mehet az 5h 6h jokerrel?", "5H 6H JK"),
        ("מותר לזרוק 5 6 7 לב?", "5H 6H 7H"),
        ("האם שבע לב ושמונה לב וג'וקר זה רצף", "7H 8H JK"),
        ("two kings and a joker", "K K JK"),
        ("can I throw two 5s", "5 5"),
        ("két király meg egy ász", "K K A"),
        ("שני מלכים וג'וקר אחד", "K K JK"),
        ("5 6 of hearts and a king", "5H 6H K"),
        ("ace to five of clubs", "AC 2C 3C 4C 5C"),
        ("2h 3h and 5 points", "2H 3H | 5"),
        ("can I use a joker in a pair?", ""),
        ("he has the same as me, who wins", ""),
        ("two people assaf me, do I get 60", ""),
        ("I had 5 and he had 5", ""),
        ("what's a king worth? I'd say ten", ""),
        ("he sat out at that hand, is that bad", ""),
        ("mindkettőnknek 5 van", ""),
        ("ha a joker a kezemben marad, hát mennyit ér?", ""),
        ("a kör végén hat lapom van", ""),
        ("כמה שווה ג'וקר? לא שמתי לב", ""),
        ("יש לי 5 ולו 5, מי מנצח", ""),
    ],
)
def test_cards_are_found_in_a_question_and_words_are_not(asked, cards):
    (found,) = read_sentence(asked)
    shown = [str(read_shown(mention.text)) for mention in found.mentions if found.holds_cards]
    assert " | ".join(shown) == cards


@pytest.mark.parametrize(
    ("text", "spoken", "as_typed"),
    [
        ("1 king", "K", "A K"),
        ("2 joker", "JK JK", "2 JK"),
        ("2 király", "K K", "2 K"),
        ("1 king 2 joker", "K JK JK", "A K 2 JK"),
        ("a 4", "4", "A 4"),
        ("can I throw 2 7s", "7 7", "2 7S"),
        ("can I call with a 3 4 joker", "3 4 JK", "A 3 4 JK"),
        ("A 7, can I call", "7", "A 7"),
    ],
)
def test_a_word_that_may_be_a_card_gives_two_readings_that_each_read_back(text, spoken, as_typed):
    readings = read_sentence(text)
    assert [codes(reading.cards) for reading in readings] == [spoken, as_typed]
    for reading in readings:
        assert [again.cards for again in read_sentence(reading.written_out)] == [reading.cards]


@pytest.mark.parametrize(
    ("text", "whose"),
    [
        ("I called with 2h 3h and he has 4h", ["me", "someone"]),
        ("Dana called with 2h 3h, I have 4h", ["dana", "me"]),
        ("Zsolt has 4h", ["zsolt"]),
        ("kőr 5 6 7-et dobott, felvehetem a kőr 6-ot?", ["someone", "me"]),
        ("הכרזתי עם 2 לב 3 לב ולו יש 4 לב", ["me", "someone"]),
        ("5h 6h 7h", [""]),
    ],
)
def test_whose_cards_they_are(text, whose):
    assert [mention.whose for mention in read_sentence(text, ["Zsolt"])[0].mentions] == whose


def test_words_are_left_over_if_unknown_or_not_accounted_for():
    (sentence,) = read_sentence("I already threw, can I call with ah 2s")
    assert sentence.left_over(meanings("call")) == ["already", "threw"]
    assert sentence.unknown == ["already"]


def listed(language):
    text = (files("scorekeeper.rules.sentences") / "vocabulary" / f"{language}.txt").read_text(
        "utf-8"
    )
    return [line.split(":") for line in text.splitlines() if line and line[0] != "#"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_vocabulary_lists_each_word_once_and_has_words_for_every_question(language):
    uses = Counter(word for _, words in listed(language) for word in word_key(words).split())
    assert [word for word, count in uses.items() if count > 1] == []
    headings = {term for heading, _ in listed(language) for term in heading.split()}
    assert set(Meaning) - headings <= {"object", "to", "stop", "laid"}
