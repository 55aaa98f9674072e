"""JSON as few characters as possible, and back again with nothing lost.

One hand differs from the next only in its figures and its time. With those taken out into lists
of their own, what is left repeats, and deflates to almost nothing.
"""

import re
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from pathlib import Path

from scorekeeper.rules.reasons import Phrase, Unreadable

LARGEST_UNPACKED = 100_000
# A chat app may not take a very long word for part of a link, so hyphens break it up.
LONGEST_RUN = 200

# What most games say, which a link therefore need not. Links that were sent rely on every byte.
_DICTIONARY = (Path(__file__).parent / "dictionary-1.txt").read_bytes()
# Neither mark is a character of JSON outside a string, and `_escaped` takes them out of strings.
_TIME_MARK, _FIGURE_MARK = "@", "#"
_TIME = re.compile(r'(?<=")[12]\d{3}-\d\d-\d\dT(?!24)\d\d:\d\d:\d\d', re.ASCII)
_FIGURE = re.compile(r'(?<=":)\d+|(?<=@\.)\d+', re.ASCII)
_EPOCH, _SECOND = datetime(2026, 1, 1), timedelta(seconds=1)

DAMAGED = Phrase("link.damaged", "This link was damaged on the way. Ask for it again.")
TOO_LARGE = Phrase("link.too_large", "This link holds more than a game’s link can.")


def pack(text: str) -> str:
    """Compress one line of JSON into letters for a link."""
    seconds = [0]

    def take_time(found: re.Match[str]) -> str:
        with suppress(ValueError):
            seconds.append((datetime.fromisoformat(found[0]) - _EPOCH) // _SECOND)
            return _TIME_MARK
        return found[0]  # somebody's note, which only looks like a time

    outline = _TIME.sub(take_time, _escaped(text))
    figures = " ".join(_FIGURE.findall(outline))
    steps = " ".join(str(later - earlier) for earlier, later in pairwise(seconds))
    packer = zlib.compressobj(9, zdict=_DICTIONARY)
    packed = packer.compress(f"{_FIGURE.sub(_FIGURE_MARK, outline)}\n".encode())
    # The lists are all digits, and get a code of their own.
    packed += packer.flush(zlib.Z_BLOCK) + packer.compress(f"{figures}\n{steps}".encode())
    letters = b64encode(packed + packer.flush()).decode().rstrip("=")
    return "-".join(letters[n : n + LONGEST_RUN] for n in range(0, len(letters), LONGEST_RUN))


def unpack(letters: str) -> str:
    """Return the JSON that `pack` was given. Raises only `Refusal`.

    Hyphens and line breaks among the letters are passed over.
    """
    unpacker = zlib.decompressobj(zdict=_DICTIONARY)
    try:
        data = unpacker.decompress(b64decode(letters + "=="), LARGEST_UNPACKED + 1)
        if len(data) > LARGEST_UNPACKED:
            raise Unreadable(TOO_LARGE())
        if not unpacker.eof:
            raise Unreadable(DAMAGED())
        outline, figures, steps = data.decode().split("\n")
        times = [(_EPOCH + n * _SECOND).isoformat() for n in accumulate(map(int, steps.split()))]
        return _filled(_filled(outline, _FIGURE_MARK, figures.split()), _TIME_MARK, times)
    except (ValueError, OverflowError, zlib.error):
        raise Unreadable(DAMAGED()) from None


def _escaped(text: str) -> str:
    return text.replace(_TIME_MARK, r"\u0040").replace(_FIGURE_MARK, r"\u0023")


def _filled(outline: str, mark: str, values: list[str]) -> str:
    pieces = zip(outline.split(mark), [*values, ""], strict=True)
    return "".join(piece + value for piece, value in pieces)
