"""The Hebrew catalogue at work: real quarrels, whole sentences, and its own style."""

import re

import pytest

from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.words import words_in
from tests.quarrels import each_of, first
from tools.translations import po_file, read

HEBREW = words_in("he")

EITHER = {
    "ace-in-runs": ["אס אחרי מלך", "מותר מלכה מלך אס?", "האס גבוה או נמוך", "מלך אס 2"],
    "jokers": ["ג'וקר בזוג", "אפשר לשים גוקר בשלישייה", "שני ג׳וקרים בסדרה", "ג'וקר"],
    "values": ["כמה שווה אס", "כמה שווה נסיך", "כמה נקודות זה מלך"],
    "runs": ["רצף", "סדרה חייבת להיות באותו צבע", "סריה"],
    "sets": ["שלישיה", "זוגות"],
    "deal": ["כמה קלפים מחלקים", "כמה שחקנים יכולים לשחק"],
    "old-throws": ["נגמרו הקלפים", "מה עושים כשנגמרת החבילה"],
    "turn": ["קודם זורקים או קודם לוקחים"],
    "who-starts": ["מי מתחיל", "מי מתחילה", "מי מחלק"],
    "never-all-out": ["שנינו עברנו", "כולם יצאו"],
    "joining": ["סבתא רוצה להצטרף", "שחקן חדש"],
    "corrections": ["רשמנו לא נכון", "רשמתי סכום שגוי"],
    "misdeal": ["טעות בחלוקה"],
    "adjusting": ["הוא רימה", "היא מרמה"],
    "sitting-out": ["לדלג על סיבוב", "הלך לשירותים"],
    "ending-early": ["רוצים להפסיק"],
}
QUARRELS = {
    "yaniv": EITHER
    | {
        "assaf": ["תיקו", "מה קורה בתיקו", "יש לנו אותו סכום", "שוויון", "אסף"],
        "landing": ["בדיוק 200", "הגעתי בול ל-200", "בדיוק 150", "מתי מתאפסים", "איפוס"],
        "call": ["מתי אפשר להגיד יניב", "חייבים להכריז?", "אפשר יניב עם 7", "לצעוק יניב"],
        "penalty": ["30 נקודות", "כמה מקבלים עונש", "עשו לי אסף", "אסף כפול"],
        "challenger": ["שניים עשו אסף"],
        "taking": ["מותר לקחת מהאמצע?", "להרים קלף מסדרה"],
        "thrown-joker": ["לגנוב ג'וקר"],
        "going-out": ["עברתי את ה200", "עד כמה משחקים"],
        "slapdown": ["הדבקה", "מותר להדביק?", "הדבקתי"],
        "throws": ["שני זוגות", "מה מותר לזרוק"],
    },
    "buli": EITHER
    | {
        "buy-back": ["אפשר לחזור למשחק?", "כניסה חוזרת", "ריביי"],
        "places": ["תיקו"],
        "going-out": ["בדיוק 100"],
        "knock": ["מתי מותר לדפוק", "נקישה עם 4"],
        "deadwood": ["להוסיף לסדרה של מישהו", "קלפים שנשארו"],
        "loose-joker": ["כמה שווה ג'וקר", "נתקעתי עם הג'וקר"],
        "new-deal": ["לחלק מחדש", "וטו"],
        "kis-buli": ["בדיוק 50", "בולי קטן", "קיש בולי"],
        "piccolo": ["פיקולו"],
        "kitty": ["מי לוקח את הקופה"],
        "throwing-in": ["אני מוותרת", "ויתור"],
        "payments": ["כמה משלמים על רמי"],
        "settling": ["מי חייב למי"],
    },
}


@each_of(QUARRELS)
def test_a_quarrel_finds_its_paragraph_first(game, query, id):
    assert first(game, query) == id


@pytest.mark.parametrize("game", GAME_TYPES)
def test_the_examples_in_the_search_box_find_their_paragraphs(game):
    examples = HEBREW.gettext("ace high, joker in a pair…").split(",")
    assert [first(game, query) for query in examples] == [
        "ace-in-runs",
        "jokers",
    ]


@pytest.mark.parametrize(
    ("hands", "sentence"),
    [
        (1, "המשחק נגמר אחרי סיבוב אחד,"),
        (2, "המשחק נגמר אחרי שני סיבובים,"),
        (3, "המשחק נגמר אחרי 3 סיבובים,"),
        (20, "המשחק נגמר אחרי 20 סיבובים,"),
    ],
)
def test_one_two_and_many_each_have_their_form(hands, sentence):
    rules = Game.start("yaniv", ["נועה", "דן"], {"ending": "hands", "hand_count": hands}).rules
    text = GAME_TYPES["yaniv"].rulebook.paragraph("winning").text(rules)
    assert sentence in " ".join(map(HEBREW.say, text))


@pytest.mark.parametrize(
    ("dan", "story"),
    [
        (9, "אסף! רות עם 3. הנקודות של נועה: 5 + 30 = 35."),
        (3, "אסף! רות ודן עם 3 כל אחד. הנקודות של נועה: 5 + 30 = 35."),
    ],
)
def test_an_assaf_is_told_of_one_challenger_or_two(dan, story):
    hand = {"type": "hand", "caller": "נועה", "totals": {"נועה": 5, "רות": 3, "דן": dan}}
    game = Game.start("yaniv", ["נועה", "רות", "דן"]).add(hand)
    assert " ".join(map(HEBREW.say, game.lines[-1].story)) == story


def test_the_cards_that_errors_suggest_can_be_typed():
    run = HEBREW.gettext("No cards are given. Type them like this: 7h 8h 9h.").split(":")[1]
    assert read_shown(run.strip(" .")).cards == read_shown("7h 8h 9h").cards
    error = HEBREW.gettext("“%(word)s” is not a card. Type a rank and a suit, such as 10h or QS.")
    _, *examples = re.findall("„(.*?)”", error)
    assert read_shown(", ".join(examples)).cards == read_shown("10h QS").cards


def test_every_card_can_be_typed_as_it_is_read_aloud():
    cards = read_shown("AS JH QD KC 10H JK").cards
    assert read_shown(", ".join(map(HEBREW.card_name, cards))).cards == cards


def test_no_text_offers_two_genders_with_a_slash_or_a_dot():
    texts = [
        m.string if isinstance(m.string, str) else " ".join(m.string) for m in read(po_file("he"))
    ]
    assert [text for text in texts if re.search("[א-ת][/.][א-ת]", text)] == []


@pytest.mark.parametrize(
    ("names", "said"), [(["Anna", "נועה"], "Anna ונועה"), (["נועה", "Béla"], "נועה ו־Béla")]
)
def test_and_takes_a_hyphen_before_another_script(names, said):
    assert words_in("he").say(names) == said


def test_no_text_calls_a_player_a_hand():
    texts = [
        m.string if isinstance(m.string, str) else " ".join(m.string) for m in read(po_file("he"))
    ]
    a_player = "יד (המכריזה|הנוקשת|המחלקת|המנצחת|מנצחת|שעשתה|שסיימה)|רק יד אחת"
    assert [text for text in texts if re.search(a_player, text)] == []
