"""How much an import may hold. Each limit is well above the longest game that can be played."""

from scorekeeper.ledger.sizes import MEGABYTE
from scorekeeper.rules.reasons import Phrase, Unreadable

LARGEST_FILE = 5 * MEGABYTE
LARGEST_UNPACKED = 16 * MEGABYTE
MOST_ROWS = 10_000
MOST_COLUMNS = 200
MOST_WORKSHEETS = 20
# In a whole workbook. Formatting costs the most to read, and ours is a few hundred elements.
MOST_CELLS = 300_000
MOST_TEXTS = 50_000
MOST_FORMATTING = 20_000
# In a home-made sheet, over all its worksheets.
MOST_HOME_CELLS = 100_000
MOST_HEADERS = 1000
MOST_HEADINGS = 100
DEEPEST_JSON = 20

TOO_LARGE = Phrase("import.too_large", "This file is too large: the limit is %(most)s MB.")
TOO_LARGE_UNPACKED = Phrase(
    "import.too_large_unpacked", "This workbook is too large: the limit is %(most)s MB unpacked."
)
TOO_MANY_CELLS = Phrase(
    "import.too_many_cells",
    "This sheet is too large: the limit is %(rows)s rows and %(columns)s columns.",
)
TOO_MANY_WORKSHEETS = Phrase(
    "import.too_many_worksheets", "This workbook is too large: the limit is %(most)s worksheets."
)
TOO_ELABORATE = Phrase(
    "import.too_elaborate",
    "This workbook has too many cells or too much formatting. Save the sheet as CSV instead.",
)
TOO_DEEP = Phrase(
    "import.too_deep", "This file is nested too deeply: the limit is %(most)s levels."
)
TOO_LONG = Phrase("import.too_long", "This sheet is too large: the limit is %(most)s cells.")
TOO_MANY_NAMES = Phrase(
    "import.too_many_names",
    "This sheet is too large: the limit is %(rows)s rows of names, and %(names)s different names.",
)


def too_many_names() -> Unreadable:
    return Unreadable(TOO_MANY_NAMES(rows=MOST_HEADERS, names=MOST_HEADINGS))
