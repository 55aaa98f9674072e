"""Gives each player of a home-made workbook one spelling, however their name was typed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from scorekeeper.ledger.combining.duplicates import without_accents
from scorekeeper.rules.names import name_key
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.page import Page
from scorekeeper.sheets.limits import MOST_HEADINGS, too_many_names


class Namesakes(NamedTuple):
    """Two spellings that never share a hand, such as Dora and Dóra. The second is the one kept."""

    key: str
    other: str
    kept: str


def spellings(pages: Sequence[Page], choices: Choices) -> tuple[dict[str, str], list[Namesakes]]:
    """Return the spelling for each name, and the pairs that the reader may tell apart.

    Letter case makes no difference. Accents and full stops make none unless the reader says so.
    """
    lines = [(page, line) for page in pages for line in page.lines if not line.why_not]
    written = Counter(name for _, line in lines for name in line.figures)
    first: dict[str, str] = {}
    spelled = {name: first.setdefault(name_key(name), name) for name, _ in written.most_common()}
    if len(first) > MOST_HEADINGS:
        raise too_many_names()
    hands = defaultdict[str, set[Hashable]](set)
    for page, line in lines:
        hand = (line.day, line.game, line.hand) if page.layout == "column" else line.line
        for name in line.figures:
            hands[spelled[name]].add((page.key, hand))
    kept: dict[str, str] = {}
    pairs: list[Namesakes] = []
    for name in sorted(first.values(), key=lambda name: name_key(name) == without_accents(name)):
        heir = kept.setdefault(without_accents(name).replace(".", ""), name)
        if heir != name and hands[heir].isdisjoint(hands[name]):
            pairs.append(pair := Namesakes(f"same.{len(pairs) + 1}", name, heir))
            choices.describe(pair.key, "spellings", name, heir)
            if choices.holds(pair.key, guess=True):
                spelled = {typed: heir if own == name else own for typed, own in spelled.items()}
                hands[heir] |= hands[name]
    return spelled, pairs
