"""Cards inside a sentence get the right verdict, or none. The sentences are model-written."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorekeeper.rules.game_types import GAME_TYPES
from tests.referee.asking import Heard

NINE_CLUBS = "2c 3c 3c 5c 7c 8c 10c jc kc 9h"
KNOCK = "4h 5h 6h 9s 9d 9c jc qc kc 2d"
WORTH_8, A_RUN, A_SET = "No: it is worth 8", "Yes: a run.", "Yes: a set."
NOT_THE_MIDDLE = "No: from a run, either end"
PLAIN = [
    ("yaniv", "can I call with 3h 4d ah", WORTH_8),
    ("yaniv", "can I call with ah 3c 4d", WORTH_8),
    ("yaniv", "can I call with as 3c 4d", WORTH_8),
    ("yaniv", "can I call with 3c 4d as", WORTH_8),
    ("yaniv", "ad 2c 5h can I call", WORTH_8),
    ("yaniv", "I have two 4s can I call", WORTH_8),
    ("yaniv", "can I call with a 5 and a 3", WORTH_8),
    ("yaniv", "אפשר להכריז עם 3h 4d ah", WORTH_8),
    ("yaniv", "bemondhatom 3h 4d ah", WORTH_8),
    ("yaniv", "kőr 3 pikk 4 és egy ászom van, bemondhatom?", WORTH_8),
    ("yaniv", "can I throw 5h 6h 7h as a run", A_RUN),
    ("yaniv", "can I throw 5h 6h and one joker", A_RUN),
    ("yaniv", "can I throw five six seven of spades", A_RUN),
    ("yaniv", "is seven hearts eight hearts nine hearts a run", A_RUN),
    ("yaniv", "מותר לזרוק 5 6 7 לבבות", A_RUN),
    ("yaniv", "dobhatok kőr 5 6 és egy jokert?", A_RUN),
    ("yaniv", "ledobhatom a kőr 4 5 6-ot?", A_RUN),
    ("yaniv", "dobhatok 5h 6h 7h-t?", A_RUN),
    ("yaniv", "can I throw 5h 5s as well", A_SET),
    ("yaniv", "can I throw two fives, 5h and 5c", A_SET),
    ("yaniv", "I have a five, a two and a one, can I call", WORTH_8),
    ("yaniv", "Dan threw 8h 8s 8d, can I take the bottom 8", "No: from a set"),
    ("yaniv", "kőr 3 és pikk 4 hét pont?", "Yes: the cards count 3 + 4"),
    ("buli", "can I go down with 5h 6h 7h 9s 9d 9c js qs ks 8d", "No: a knock leaves"),
    ("yaniv", "can I call with 8 and a joker", WORTH_8),
    ("yaniv", "can I throw 8h with 8d", A_SET),
    ("yaniv", "can I throw three 7s", A_SET),
    ("yaniv", "מותר לזרוק שבע לב ושבע תלתן", A_SET),
    ("yaniv", "ledobhatom a kőr hetest és a pikk hetest?", A_SET),
    ("yaniv", "can I throw 8d with a joker", "No: a joker is not wild in a set"),
    ("yaniv", "can I take the 6h from 5h 6h 7h", NOT_THE_MIDDLE),
    ("yaniv", "he threw 5h 6h 7h can I take the 6", NOT_THE_MIDDLE),
    ("yaniv", "he threw 5h 6h 7h can I take the seven", "Yes: from a run"),
    ("yaniv", "can I take the joker from 5h jk 7h", NOT_THE_MIDDLE),
    ("yaniv", "he threw 8h 8s can I take the 8h", "No: from a set, only the top"),
    ("yaniv", "אפשר לקחת 6 לב מ-5 6 7 לב", NOT_THE_MIDDLE),
    ("yaniv", "kőr 5 6 7-et dobott, felvehetem a kőr 6-ot?", NOT_THE_MIDDLE),
    ("yaniv", "I called with 2h 3h and he has 4h, is it an assaf", "Yes: Player 2 wins with 4"),
    ("yaniv", "he has 6h and I called with 2h 3h, assaf?", "No: the caller wins with 5"),
    ("yaniv", "does kh 5d come to 15", "Yes: the cards count 10 + 5"),
    ("buli", "is 5h 6h 7h ad ok", "No: a run is all of one suit"),
    ("buli", "is 2h 3h 4h 6h 7h 8h a run", "No: the run has a gap"),
    ("buli", f"can I knock with {KNOCK}", "Yes: a knock"),
    ("buli", f"is {KNOCK} a piccolo", "No: a piccolo counts 25 or less"),
    ("buli", "can I knock with 4h 5h 6h 9s 9d 9c jc qc kc ad", "No: a knock leaves"),
    ("buli", f"4c is turned up, I have {NINE_CLUBS}", "Yes: the turned-up card"),
    ("buli", f"הקלף הפתוח הוא 4c ויש לי {NINE_CLUBS}", "Yes: the turned-up card"),
    ("buli", f"is {NINE_CLUBS} a flush with 4c turned up in the first round", "No: the turned-up"),
    ("buli", f"4c a felütött lap, nálam {NINE_CLUBS} van az első körben", "No: the turned-up"),
]


@pytest.mark.parametrize(("game", "text", "verdict"), PLAIN)
def test_a_plain_sentence_gets_its_verdict(game, text, verdict):
    heard = Heard(game, text)
    assert heard.said.startswith(verdict)
    assert (heard.mark, heard.answer.sure) == (verdict.startswith("Yes"), True)


@given(st.sampled_from(PLAIN), st.sampled_from(["already", "not", "zzz", "már", "לא"]), st.data())
def test_any_word_that_is_not_accounted_for_withholds_the_verdict(plain, word, data):
    words = plain[1].split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    assert Heard(plain[0], " ".join(words)).mark is None


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("yaniv", "how much are two kings and 5h", "25: "),
        ("yaniv", "יש לי שני מלכים ו-2 לב כמה זה", "22: "),
        ("yaniv", "három hetes és egy ász mennyi?", "22: "),
        ("yaniv", "he threw 8h 8s, which can I take", "Only 8♠"),
        ("yaniv", "who wins A 4 / 2 3 / 23", "Player 2 wins with 5"),
        ("yaniv", "is 5 6 7 a run", "They are a run if"),
        ("buli", "is J Q K a run", "They are a run if"),
        ("buli", "how much is kh 9c ad", "29: "),
        ("buli", "mennyi kh 9c ad", "29: "),
        ("buli", "mennyi treff 4 5 6, kőr 10 B D, pikk 2 3 4 és káró 9", "9: "),
        ("buli", "mennyit ad kh 9c", "19: "),
        ("buli", f"which finish is {KNOCK}", "A knock"),
    ],
)
def test_an_answer_that_is_no_yes_or_no_has_no_mark(game, text, said):
    heard = Heard(game, text)
    assert heard.said.startswith(said)
    assert (heard.mark, heard.answer.sure) == (None, True)


@pytest.mark.parametrize("game", GAME_TYPES)
@pytest.mark.parametrize(
    "text",
    [
        "is 2s 3s as a run",
        "I have 2 3 4 a can I call",
        "can I throw four clubs that are not in sequence",
        "is nine hearts and a joker a flush",
        "אפשר לזרוק שלושה לבבות",
        "אפשר לזרוק 3 לבבות",
        "dobhatok három kőrt?",
        "2 db kőr 5 mehet?",
        "can I use 2 jokers",
        "can I throw these 2 5h 5s",
        "can I call on 7 with 3h 4s",
        "can I call with 2 joker 1 seven",
        "can I throw 5h 5s and a run",
        "Pista dobott valamit, felvehetem belőle a káró 7-est?",
        "öt meg kettő meg egy, bemondhatom?",
        "Dan threw three kings, can I take the middle one",
        "Dan called with ah 2s on my turn, is that allowed",
        "I have 7, ah 2s 4d, can I call",
        "Dan threw 2h 2s, can I take the two cards",
        "Peti kőr 2 3 4-et dobott, felvehetek kettőt?",
        "can I call with both my 4s",
        "can I call with 4's and an ace",
        "I have 5h 6h 7h 8h 9s 9d 9c js qs ks, the turned up card is 2d, can I go out",
        "nálam kőr 2 van meg még egy lap, bemondhatom?",
        "is 7h 7s three of a kind",
        "Dan called, can I call with 2h 3s",
        "Dan threw 4h 5h 6h, can he take the 4h",
        "can a run have two jokers",
        "I called with 2h 3h and he has 3",
        "can I call with 3h 4d and another 3",
        "can I call with 3h 4d kx",
        "do I have to call with ah 2s",
        "I have 3h 4d, he has 2c, can I call",
        "he called, I have 2h 3h, can I call",
        "I called with 2h 3h, did I win",
        "he threw 9h 9c and I have 9d, which can I take",
        "I threw 5h 6h 7h, can I take the 7h",
        "threw 5h 6h 7h, can I take the 7h",
        "can I take the 7h from my 5h 6h 7h",
        "I have 7h 7s 2d, can I throw a pair",
        "I have 5h 6h 7h 9s, do I have a run",
        "I have 2h 3h, 4h is his",
        "can I throw 5h 6h 7h or 9c 9d",
        "can I put 8h 9h 10h on his run",
        "nálam 2h 3h, 4h nála",
    ],
)
def test_a_sentence_in_doubt_gets_no_verdict(game, text):
    heard = Heard(game, text)
    assert (heard.mark, heard.answer.refusal) == (None, None)


@pytest.mark.parametrize(
    ("game", "text", "faq"),
    [
        ("yaniv", "I already threw, can I call with ah 2s", "late-call"),
        ("buli", "can I lay off 8h on his 5h 6h 7h", "lay-off"),
        ("buli", "can I lay off 8h 9h 10h on his run", "lay-off"),
        ("buli", "hozzárakhatom a kőr 8-at az ő kőr 5 6 7 sorához?", "lay-off"),
    ],
)
def test_with_words_left_over_the_rule_leads_and_the_cards_are_counted(game, text, faq):
    heard = Heard(game, text)
    assert (heard.faq, heard.mark, heard.said[:4]) == (faq, None, "No: ")
    assert heard.doubt.startswith("No verdict on the cards")
    assert set(heard.keys) == {GAME_TYPES[game].counting.key}


def test_a_yes_in_words_never_stands_in_for_a_verdict():
    heard = Heard("yaniv", "can I call on my very first turn with 9h 2s")
    assert (heard.faq, heard.said[:4], heard.answer.sure) == ("first-turn", "11: ", False)


def test_the_question_that_was_withheld_is_a_tap_away():
    text = "can I call with ah 2s blorp"
    assert "“blorp”" in Heard("yaniv", text).doubt
    assert Heard("yaniv", text).offered[0] == "call"
    picked = Heard("yaniv", text, question="call")
    assert (picked.question, picked.mark) == ("May this hand call Yaniv?", True)


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("I threw 8h and picked 8d from the discards, can I slap it down", False),
        ("I threw 8h and drew 8d from the stock, can I slap it down", True),
        ("I threw 8h and drew 8d, can I slap it down", None),
        ("he threw 8h and I drew 8d from the stock, can I slap it down", None),
        ("I threw 8h and took 8d, not from the stock, can I slap it down", None),
        ("זרקתי 8 לב ולקחתי 8 יהלום מהקופה, אפשר להדביק?", True),
        ("זרקתי 8 לב ולקחתי 8 יהלום מהזרוקים, אפשר להדביק?", False),
        ("8h-t dobtam és 8d-t húztam a pakliból, rácsaphatom?", True),
        ("eldobtam 8h, felvettem 8d a dobópakliból, rácsaphatom?", False),
    ],
)
def test_a_slapdown_is_ruled_on_only_with_its_source(text, allowed):
    heard = Heard("yaniv", text, slapdown=True)
    assert heard.mark is allowed
    assert allowed is not None or "slapdown" in heard.offered


# For each text of box.tsv, in its order: the mark, and words that the answer must hold.
BOX = [
    *[(None, "No: a call is made instead of a turn")] * 4,
    (None, "No: only the previous player’s throw"),
    (False, NOT_THE_MIDDLE),
    (None, "No: the throw comes before the draw"),
    (None, "No: a play out of turn"),
    (False, WORTH_8),
    (None, "14: "),
    (None, "27: "),
    (None, "18: "),
    (True, A_RUN),
    (None, "= 10. They are a run if they are all of one suit."),
    (None, "Do you mean K or A K?"),
    (False, "No: it is worth 10"),
    (False, "No: it is worth 11"),
    (False, "No: it is worth 9"),
    (None, "Yes: everyone who lands exactly on 200 goes back to 0"),
    (None, "shuffle the other old throws"),
    (None, "does not count: the table may give the caller a penalty of 30"),
    (None, "No: nobody may slap down on someone else’s throw"),
    (True, "Yes: 3 legal runs."),
    (True, "Yes: 3 legal melds."),
    (True, "Yes: 2 legal runs."),
    (False, "No: J♣ Q♣ is no meld. A meld needs at least three cards. 2 other groups are melds."),
    (False, "No: 9♠ 9♦ 8♣ is no meld."),
    (False, "No: 7♥ 7♥ 7♠ is no meld. Each card of a set is in a different suit"),
    (False, "No: 9 9 4 is no meld. No suits would"),
    (False, "cannot follow the king. That is neither a rummy nor a knock. 30 points left."),
    *[(False, "No: a knock leaves just one card, a real 2 or 3.")] * 2,
    (None, "0: "),
    (False, "No: the ace is low"),
    (None, "gets no bonus, and adds the 2 or 3"),
    (None, "you still pay the finisher"),
    (None, "No: a player who is out"),
    (None, "No: nobody may swap"),
    (None, "Yes: a knock or any other finish"),
]


@pytest.mark.parametrize("number", range(len(BOX)))
def test_a_text_that_was_once_misheard(cases, number):
    rows = list(csv.DictReader(cases("box.tsv"), delimiter="\t"))
    assert len(rows) == len(BOX)
    heard, (mark, said) = Heard(rows[number]["game"], rows[number]["text"]), BOX[number]
    assert said in heard.said
    assert heard.mark is mark
