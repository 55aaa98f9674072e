"""What people write on a score sheet besides names and figures, in our three languages.

No word here is also a name. They only give the first reading, which the reader sees and can change.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from babel.dates import get_day_names, get_month_names

from scorekeeper.rules.text import word_key
from scorekeeper.sheets.grid.labels import LONGEST_LABEL, code_of
from scorekeeper.words import LANGUAGES

# Without its accents a shorter word may be a name, as Ido is, and idő is not.
_SHORTEST_UNACCENTED = 5


@lru_cache(4096)
def words_of(text: str) -> tuple[str, ...]:
    """Split a label such as `total_score`, `handId` or `סה״כ` into its words, in lower case."""
    text = re.sub("['\"׳״’]", "", unicodedata.normalize("NFC", text[:LONGEST_LABEL]))
    return tuple(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).casefold()))


def _list(text: str) -> frozenset[str]:
    words = [word for each in text.split() for word in words_of(each)]
    return frozenset([*words, *(word_key(w) for w in words if len(w) >= _SHORTEST_UNACCENTED)])


DATES = _list("date day when dátum nap mikor időpont תאריך יום")
HANDS = _list("hand round deal parti kör leosztás osztás menet forduló יד סיבוב סבב")
GAMES = _list("game match játék játszma meccs buli משחק")
GROUPS = _list("group csoport בית")
TABLES = GROUPS | _list("table asztal שולחן")
REMATCH = _list("rematch visszavágó גומלין")
ORDINALS = _list(
    "first second third fourth fifth next new another első második harmadik negyedik ötödik "
    "következő új ראשון שני שלישי רביעי חמישי הבא חדש"
)
KINDS = GAMES | _list("type kind típus fajta סוג")
PLAYERS = _list(
    "player players name names who játékos játékosok név nevek שחקן שחקנית שחקנים שם שמות"
)
SCORES = _list(
    "score scores points pts pt result pont pontok pontszám eredmény נקודות נק ניקוד תוצאה"
)
RUNNING = _list("running cumulative göngyölített halmozott מצטבר")
SUMS = _list(
    "total totals sum subtotal altogether overall Σ összesen összes összeg össz szumma végösszeg "
    "részösszeg סה״כ סך סכום סיכום"
)
WINS = _list(
    "wins won lost losses victories games győzelem győzelmek nyert nyerések játszott ניצחונות "
    "נצחונות משחקים"
)
# Figures that are worked out from the scores, or are no scores at all.
STATISTICS = WINS | _list(
    "played assafs asafs calls age average avg mean minimum maximum best worst place rank position "
    "money balance "
    "difference átlag helyezés hely pénz egyenleg különbség ממוצע מקום דירוג כסף מאזן הפרש"
)
EXTREMES = _list("min max")
_OTHER_HEADINGS = _list(
    "no nr num number id to evening night week month year season time duration length "
    "winning losing highest lowest stake limit pot hands "
    "rounds minutes mins dealer dealt winner loser caller remark remarks note notes comment "
    "comments "
    "where venue location host hosted event occasion at of by final "
    "sorszám ssz sz szám este hét hónap év szezon idő időtartam tét kassza osztó győztes vesztes "
    "megjegyzés hol helyszín házigazda alkalom "
    "מס מספר ערב שבוע חודש שנה עונה שעה משך הימור גבול קופה מחלק מנצח מפסיד הערה הערות איפה "
    "אצל אירוע"
)
HEADINGS = (
    DATES
    | HANDS
    | TABLES
    | KINDS
    | PLAYERS
    | SCORES
    | RUNNING
    | SUMS
    | STATISTICS
    | _OTHER_HEADINGS
)
# As the name of a worksheet.
SUMMARIES = SUMS | _list(
    "summary standings stats statistics ranking rankings leaderboard "
    "összesítő összesítés összegzés tabella ranglista statisztika טבלה דירוג סטטיסטיקה"
)
# In a player's column. A dash, or any other sign alone, says the same.
ABSENT = _list(
    "x xx xxx na out absent away dnp sick left did didnt not play playing "
    "kiesett kint hiányzott nincs nem játszott volt beteg "
    "יצא יצאה בחוץ לא שיחק שיחקה היה הייתה חולה"
)
# In place of a caller's 0.
CALLED = _list("y yaniv יניב י")
ASSAF = _list("a assaf asaf asszaf אסף")
# Beside a date that is the file's, and not a game's.
STAMPS = _list(
    "exported printed generated created updated saved exportálva nyomtatva frissítve készült "
    "הודפס עודכן נוצר"
)
DITTO = ('"', "''", "”", "„", "〃", "״", '-"-', "-||-")


def mentions(text: str, words: frozenset[str]) -> bool:
    """Does the text have any word from this list?"""
    return not words.isdisjoint(words_of(text))


def only_says(text: str, words: frozenset[str]) -> bool:
    """Has it words, and all of them from this list?"""
    said = words_of(text)
    return bool(said) and words.issuperset(said)


def games_named(texts: Iterable[str]) -> set[str]:
    """Return the keys of the games whose names are among the words of these texts."""
    return {key for text in texts for word in words_of(text) if (key := code_of("game", word))}


def is_series(texts: Collection[str], *, of_months: bool = True) -> bool:
    """Are these labels such as R1 and R2, or Jan and Feb? Player 1 and Player 2 are not."""
    if len(set(texts)) < 2:
        return False
    if of_months and all(only_says(text, _calendar()) for text in texts):
        return True
    if all(re.fullmatch(r"[IVX]+\.?", text) for text in texts):
        return True
    stems = {words_of(text) for text in texts}
    numbered = all(re.search("[0-9]", text) for text in texts)
    return numbered and len(stems) == 1 and not (PLAYERS | {"p"}).intersection(*stems)


@cache
def _calendar() -> frozenset[str]:
    names = (
        name
        for language in LANGUAGES
        for get in (get_month_names, get_day_names)
        for name in (
            *get("wide", locale=language).values(),
            *get("abbreviated", locale=language).values(),
        )
    )
    return _list(" ".join(names))
