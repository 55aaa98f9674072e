"""A game in the fragment of a link. docs/reference/game-link.md describes the format."""

import re
from dataclasses import replace
from json import loads
from urllib.parse import unquote

from scorekeeper.ledger.excerpts import Excerpt
from scorekeeper.ledger.sizes import ON_A_PHONE
from scorekeeper.ledger.table_copy import Sender, compact_json
from scorekeeper.rules.fields import MOST_COINS, FieldReader, within
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.sheets import table_file
from scorekeeper.sheets.game_file import parse
from scorekeeper.sheets.ids import read_id, without_blanks
from scorekeeper.sheets.imported import time_in
from scorekeeper.sheets.link import packing
from scorekeeper.sheets.link.payments import EntryPayments
from scorekeeper.sheets.table_file import read_table

FORMAT = 1
# With the address before it. Chat apps and QR codes take this much.
LONGEST_LINK = 2000
# Of a message with a link in it.
LONGEST_TEXT = 100_000

_LINK = re.compile(r"#game(\d{1,6})\.(?:([^.#]*)\.end)?")

NO_GAME = Phrase(
    "link.no_game",
    "There is no game in this link. If it was cut short on the way, ask for it again.",
)
CUT_SHORT = Phrase(
    "link.cut_short",
    "This link was cut short on the way. Copy the whole of it, or ask for it again.",
)
NEWER = Phrase(
    "link.newer", "This link was made by a newer Scorekeeper. Update this one, and open it again."
)
NOT_ONE_GAME = Phrase("link.not_one_game", "It must hold one game and its payments, and no more.")
NOT_READ = Phrase("link.not_read", "The game in this link cannot be read. %(why)s")


def write(excerpt: Excerpt, address: str) -> str | None:
    """Return the address with the game in its fragment, or None where that would be too long."""
    table, sender = excerpt.table, excerpt.table.sender
    assert sender
    # Checked first, which spares a very long game all the rest.
    if len(excerpt.game.log.text) > packing.LARGEST_UNPACKED:
        return None
    file = loads(table_file.write(table))
    more: dict[str, object] = {
        "at_once": EntryPayments(file).take_out() or None,
        "owed": excerpt.owed,
    }
    more["others_owe"] = excerpt.others_owe or None
    more["since"] = None if sender.since == excerpt.game.started else sender.since
    more["other_payments"] = " ".join(sorted(sender.other_payments)) or None
    text = compact_json(file | without_blanks(more)).decode()
    link = f"{address}#game{FORMAT}.{packing.pack(text)}.end"
    fits = len(link) <= LONGEST_LINK and len(text.encode()) <= packing.LARGEST_UNPACKED
    return link if fits else None


def read(text: str) -> Excerpt:
    """Read the first whole link in a text, whatever its address. Raises only `Refusal`."""
    if len(text) > LONGEST_TEXT:
        raise Unreadable(packing.TOO_LARGE())
    if not (links := list(_LINK.finditer(unquote(text)))):
        raise Unreadable(NO_GAME())
    found = next((each for each in links if each[2] is not None), links[0])
    if int(found[1]) > FORMAT:
        raise Unreadable(NEWER())
    if found[2] is None:
        raise Unreadable(CUT_SHORT())
    unpacked = packing.unpack(found[2])
    try:
        return _excerpt(parse(unpacked))
    except Refusal as refusal:
        raise Unreadable(NOT_READ(why=refusal.reason)) from None


def _excerpt(file: object) -> Excerpt:
    more = FieldReader(file, read_id)
    assert isinstance(file, dict)
    owed, since = more.coins("owed"), time_in(more, "since") if "since" in more else None
    others_owe = within(more.take("others_owe", int, 0), 0, MOST_COINS, "others_owe")
    others = frozenset(more.take("other_payments", str, "").split())
    try:
        EntryPayments(file).put_back(more.take("at_once", list, []))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise Unreadable(NOT_ONE_GAME()) from None
    for field in ("at_once", "owed", "others_owe", "since", "other_payments"):
        file.pop(field, None)
    table = read_table(file, ON_A_PHONE)
    # Anyone at a table may open a link, so it must bring nothing that only a backup may.
    if len(table.games) != 1 or table.results or table.seasons or table.imported or table.deleted:
        raise Unreadable(NOT_ONE_GAME())
    started = next(iter(table.games.values())).started
    assert started
    sender = Sender(since or started, others)
    return Excerpt(replace(table, whole=False, sender=sender), owed, others_owe)
