"""Works out how a text file is encoded."""

import codecs
import re
from contextlib import suppress

from scorekeeper.rules.reasons import Phrase, Reason, Unreadable

CODE_PAGE = Phrase(
    "import.code_page",
    "The file does not say how its letters are encoded, and was read as %(encoding)s. "
    "Check the names.",
)
NOT_TEXT = Phrase(
    "import.not_text",
    "This file is damaged, or of another kind. Choose a game file (JSON), a CSV or an XLSX.",
)

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Both code pages keep their letters here. Hebrew ones run together; accented ones stand among a-z.
_HEBREW = re.compile(rb"(?<![A-Za-z\xc0-\xfe])[\xe0-\xfa]{2,}(?![A-Za-z])")
_ACCENTED = re.compile(rb"[A-Za-z][\xc0-\xfe]|[\xc0-\xfe][A-Za-z]")


def decode(data: bytes) -> tuple[str, Reason | None]:
    """The text, and a warning where the encoding had to be judged from the letters."""
    declared = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    head = data[:400]
    if not declared and head.count(0) > len(head) // 20:
        declared = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    with suppress(UnicodeDecodeError):
        return data.decode(declared or "utf-8"), None
    if not declared and 0 not in data:
        sample = data[:100_000]
        hebrew = len(_HEBREW.findall(sample)) > len(_ACCENTED.findall(sample))
        encoding = "Windows-1255" if hebrew else "Windows-1250"
        with suppress(UnicodeDecodeError):
            return data.decode(encoding), CODE_PAGE(encoding=encoding)
    raise Unreadable(NOT_TEXT())
