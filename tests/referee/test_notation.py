import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorekeeper.rules.cards.card import JOKER, Card, check_pack
from scorekeeper.rules.cards.notation import (
    LONGEST_TEXT,
    MOST_CARDS,
    ShownCards,
    read_hands,
    read_shown,
)
from scorekeeper.rules.reasons import Ambiguous, Illegal, Refusal, Unreadable
from scorekeeper.rules.sentences.sentence import read_sentence
from scorekeeper.rules.sentences.totals import read_total
from scorekeeper.words import words_in

say = words_in().say


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("10h h10 TH ht 10d", "10H 10H 10H 10H 10D"),
        ("1s As ÁS bs Bc", "AS AS AS JS JC"),
        ("queen of hearts, Ace of Spades", "QH AS"),
        ("jack of clubs ten diamonds two of spades", "JC 10D 2S"),
        ("hearts 10 spade king", "10H KS"),
        ("kőr 10 pikk ász káró dáma treff bubi KŐR KIRÁLY", "10H AS QD JC KH"),
        ("kor 10, karo dama, kiraly pikk, asz treff", "10H QD KS AC"),
        ("ko\u030br10 pikkA kőr hetes", "10H AS 7H"),
        ("מלכה לב, נסיך עלה, מלך תלתן, אס יהלום", "QH JS KC AD"),
        ("7 מעוין 8 מעויין לב 9", "7D 8D 9H"),
        ("מֶלֶךְ לֵב", "KH"),
        ("7♠ 8♥ ♦9 ♣10", "7S 8H 9D 10C"),
        ("7♤8♡9♢10♧", "7S 8H 9D 10C"),
        ("7♠️ 8♥️ 9❤️ ♦️K", "7S 8H 9H KD"),
        ("JK jk * 🃏 Joker dzsóker DZSOKER", "JK JK JK JK JK JK JK"),
        ("ג'וקר ג׳וקר ג’וקר ג`וקר ג´וקר גוקר", "JK JK JK JK JK JK"),
        ("7h8h9h", "7H 8H 9H"),
        ("h7h8h9", "7H 8H 9H"),
        ("9d10djdqd", "9D 10D JD QD"),
        ("7h*9hjk", "7H JK 9H JK"),
        ("7h,8h ,\u00a09h", "7H 8H 9H"),
        ("\u200f7\u200e♥ \u2066K\u2069\u202b♠\u202c \ufeff", "7H KS"),
        ("KD DH D♥ DD DK ♦D", "KD QH QH QD KD QD"),
        ("KDQSDH", "KD QS QH"),
        ("7 D 8 D 9 D", "7D 8D 9D"),
        ("K 5 A", "K 5 A"),
        ("K5A", "K 5 A"),
        ("10+5+3", "10 5 3"),
        ("B D K Á", "J Q K A"),
        ("K, D", "K Q"),
        ("KD 5", "KD 5"),
        ("J K", "J K"),
        ("AJK", "A JK"),
        ("jack", "J"),
        ("7H 8H 9H / 5S 5S 5D", "7H 8H 9H / 5S 5S 5D"),
        ("7H 8H 9H;5S 5C 5D\r\n2c", "7H 8H 9H / 5S 5C 5D / 2C"),
        ("7H 8H 9H //", "7H 8H 9H /"),
        ("\n7H 8H 9H\n", "7H 8H 9H"),
        ("9c-j", "9C 10C JC"),
        ("5-7h 9 – Jc", "5H 6H 7H 9C 10C JC"),
        ("qh-a, a-3s", "QH KH AH / AS 2S 3S"),
        ("kőr 5-8", "5H 6H 7H 8H"),
        ("5-7 of hearts", "5H 6H 7H"),
        ("5h-6h-7h", "5H 6H 7H"),
        ("5-6-7h", "5H 6H 7H"),
        ("5h-jk-7h 9s-9d 2c-3c", "5H JK 7H 9S 9D 2C 3C"),
        ("5-7-9", "5 7 9"),
        ("kőr 5 6 7", "5H 6H 7H"),
        ("kőr B D K", "JH QH KH"),
        ("kőr 5, 6, joker, 8 pikk 2 3", "5H 6H JK 8H 2S 3S"),
        ("5 6 7 of hearts", "5H 6H 7H"),
        ("5, 6 and 7 of hearts and king of spades", "5H 6H 7H KS"),
        ("five joker seven of clubs KD", "5C JK 7C KD"),
        ("7 h 8 d", "7H 8D"),
        ("5 6 7 לב", "5H 6H 7H"),
        ("שבע לב ושמונה לבבות ו-9 לב", "7H 8H 9H"),
        ("מלכת הלבבות, עשר של תלתנים", "QH 10C"),
        ("kőr 7-es, pikk 8-as és treff 5-ös", "7H 8S 5C"),
        ("káró öt hat hét", "5D 6D 7D"),
        ("kőr három király", "3H KH"),
        ("7h 8h 9h, 5s 5c 5d", "7H 8H 9H / 5S 5C 5D"),
        ("kőr 5 6 7, pikk 9-j", "5H 6H 7H / 9S 10S JS"),
        ("7h 8h 9h, 5s 5c", "7H 8H 9H 5S 5C"),
        ("KQA akq AAK ahkh hahk", "K Q A A K Q A A K AH KH AH KH"),
        ("5 * 7", "5 JK 7"),
    ],
)
def test_reads(typed, read):
    assert str(read_shown(typed)) == read


@pytest.mark.parametrize(
    "word",
    [
        *("banana", "11h", "12", "0", "7x", "kings", "5--7h", "<b>", "שלום"),
        *("had", "sat", "had5", "at", "bad", "ask", "that", "haha", "Kata", "Jakab", "Hadas"),
        *("tenth", "often", "asking", "done", "chat", "akkor", "sixs"),
    ],
)
def test_an_unknown_word_is_named(word):
    with pytest.raises(Unreadable) as refused:
        read_shown(f"7h {word} 9h")
    assert f"“{word}” is not a card" in say(refused.value.reason)


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("K D", "K♦", "K Q"),
        ("D 5", "5♦", "Q 5"),
        ("5 hearts 6", "5 6♥", "5♥ 6"),
        ("BDK", "J K♦", "J♦ K"),
        ("5h-7h", "5♥ 7♥", "5♥ 6♥ 7♥"),
        ("10-8", "10 8", "10 9 8"),
    ],
)
def test_what_could_mean_two_things_is_refused_with_both(typed, one, other):
    with pytest.raises(Ambiguous) as refused:
        read_shown(typed)
    assert f"could be {one} or {other}." in say(refused.value.reason)


def test_asking_for_suits_settles_a_doubt_and_names_the_cards_without():
    assert str(read_shown("K D", suits=True)) == "KD"
    with pytest.raises(Unreadable) as refused:
        read_shown("7h 8 jk Q", suits=True)
    assert say(refused.value.reason) == "The suit matters here. Add it to 8 Q."


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("", "cards.none"),
        (" / , ", "cards.none"),
        ("hearts", "cards.no_rank"),
        ("7h pikk treff", "cards.no_rank"),
        ("JKH", "cards.no_rank"),
        ("2" + " " * LONGEST_TEXT, "cards.too_long"),
        ("K" * (MOST_CARDS + 1), "cards.too_many"),
    ],
)
def test_refusals(typed, code):
    with pytest.raises(Unreadable, match=code):
        read_shown(typed)


@pytest.mark.parametrize("typed", ["3*10", "K 2*5", "2*K", "három király"])
def test_a_count_of_cards_is_not_read_as_cards(typed):
    with pytest.raises(Ambiguous, match=r"cards\.count"):
        read_shown(typed)


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        *[(text, 30) for text in ("3*10", "3 x 10", "3X10", "10×3", "2*10 + 5+5+", "\u200f30")],
        *[(text, text) for text in ("K 5 A", "5h * 7h", "5-6-7", "JK", "king 3")],
        (" ", None),
        ("−5+2", -3),
    ],
)
def test_a_total_is_a_sum_or_cards(typed, total):
    assert read_total(typed, ["A", "JK", "Jack"]) == total


@pytest.mark.parametrize(
    ("typed", "code"),
    [("jack", "name"), ("Asad 5", "name"), ("bubi", "name"), ("K + 2 * 5", "product")],
)
def test_a_total_that_is_refused(typed, code):
    with pytest.raises(Refusal, match=code):
        read_total(typed, ["Jack", "Asad", "Bubi"])


COUNTS = ["two 4s", "2 4s", "two 4's", "2 Ks", "two K", "one king", "K, three 7s", "egy 5-ös"]
COUNTS += ["2 király", "kettő király", "három 7-es", "2 hetes", "2 dzsóker", "2 db 4"]
ARTICLES = ["a king", "A joker", "a king of hearts", "K and a 4", "a 4 and a 5", "a király"]


@pytest.mark.parametrize("typed", [*COUNTS, *ARTICLES, "1 king", "2 joker", "a 4", "5h, 2 joker"])
def test_a_count_or_an_article_in_a_hand_is_not_scored_as_a_card(typed):
    with pytest.raises(Ambiguous, match=r"cards\.count"):
        read_total(typed)


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("2 4S", "2 4S"),
        ("2s 4s", "2S 4S"),
        ("two, king", "2 K"),
        ("2, király", "2 K"),
        ("ace two king", "A 2 K"),
        ("two three king", "2 3 K"),
        ("K 2 joker", "K 2 JK"),
        ("a 4 k", "A 4 K"),
        ("k 5 and a", "K 5 A"),
        ("as 2s 3s", "AS 2S 3S"),
        ("3 hearts", "3H"),
        ("kőr 2 király", "2H KH"),
        ("two of spades and four of clubs", "2S 4C"),
    ],
)
def test_a_list_of_cards_in_a_hand_is_no_count(typed, cards):
    assert str(read_shown(read_total(typed))) == cards


def test_any_saved_hand_can_be_saved_again_as_it_stands():
    chance = random.Random(11)
    ranks = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
    cards = ["JK", *(rank + suit for rank in ranks for suit in ("", "", "S", "S", "H", "D"))]
    for _ in range(1000):
        saved = " ".join(chance.choices(cards, k=chance.randint(2, 7)))
        assert read_total(saved) == saved


def test_a_hand_may_be_a_total():
    assert read_hands("2 3h / 23 ; 0") == [(Card(2), Card(3, "H")), 23, 0]
    assert read_hands("−5 / 3*10") == [-5, 30]


@pytest.mark.parametrize(
    ("typed", "decks", "message"),
    [
        ("7h 7h", 1, "7♥ is here 2 times, and the pack holds only 1."),
        ("7h 7h 7h", 2, "7♥ is here 3 times, and the pack holds only 2."),
        ("* * *", 1, "JK is here 3 times, and the pack holds only 2."),
        ("7h 7s 7 7 7", 1, "7 is here 5 times, and the pack holds only 4."),
    ],
)
def test_the_pack_cannot_hold(typed, decks, message):
    cards = read_shown(typed).cards
    check_pack(cards[:-1], decks)
    with pytest.raises(Illegal) as refused:
        check_pack(cards, decks)
    assert say(refused.value.reason) == message


cards = st.builds(Card, st.integers(1, 13), st.sampled_from(["", *"SHDC"])) | st.just(JOKER)
groups = st.lists(st.lists(cards, min_size=1, max_size=6).map(tuple), min_size=1, max_size=4)


@settings(max_examples=150)
@given(groups, st.booleans())
def test_the_canonical_text_reads_back_the_same(groups, declared):
    shown = ShownCards(sum(groups, ()), tuple(groups) if declared else ())
    assert read_shown(str(shown)) == shown


pieces = [*"1207dDhkjsa*/;,+-x \n♥🃏%²٣\u200f\x00\ud800", "of", "kőr", "לב", "10"]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(pieces), max_size=14).map("".join), st.booleans())
def test_junk_is_read_or_refused_in_words(text, suits):
    with contextlib.suppress(Refusal):
        read_hands(text)
    with contextlib.suppress(Refusal):
        read_total(text)
    read_sentence(f"is {text}")
    try:
        shown = read_shown(text, suits=suits)
    except Refusal as refusal:
        assert say(refusal.reason).isprintable()
    else:
        assert read_shown(str(shown)) == shown
