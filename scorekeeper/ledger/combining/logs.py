"""Two logs of one game: which of them holds, or that they have gone separate ways."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from scorekeeper.ledger.table_copy import GameCopy, Log, compact_json
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import STAMPS, unstamped
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import MarkedPaid, OpeningTotals, PinnedRuling

File = Mapping[str, Any]


def join_logs(ours: GameCopy, theirs: GameCopy) -> GameCopy | None:
    """Our game with all that either log holds, or None where they disagree.

    Both name their people by the same ids.
    """
    mine, other = ours.log.file(), theirs.log.file()
    common = common_entry_count(mine, other)
    if common >= 0 and _only_cash(other["entries"], common):
        return ours
    if common == len(mine["entries"]):
        # A seat whose name has not changed is still the same person's.
        seats = zip(ours.people.items(), theirs.people, strict=False)
        people = {**theirs.people, **{name: who for (name, who), now in seats if name == now}}
        distinct = len(set(people.values())) == len(people)
        return replace(ours, log=theirs.log, people=people if distinct else theirs.people)
    return _joined_by_play(ours, theirs) if mine["game"] == other["game"] else None


def common_entry_count(one: File, other: File) -> int:
    """How many entries two game files begin with alike, whoever saved them and when.

    -1 where their players or opening rules differ.
    """
    # A later release writes more house rules.
    rules = one["rules"].keys() & other["rules"].keys()
    same_rules = all(one["rules"][key] == other["rules"][key] for key in rules)
    if not same_rules or any(one[key] != other[key] for key in ("game", "players")):
        return -1
    pairs = list(zip(one["entries"], other["entries"], strict=False))
    differing = (n for n, (a, b) in enumerate(pairs) if a != b and unstamped(a) != unstamped(b))
    return next(differing, len(pairs))


def logs_up_to_difference(ours: GameCopy, theirs: GameCopy) -> list[object]:
    """Each log up to its first difference from the other, the same whichever side asks."""
    files = ours.log.file(), theirs.log.file()
    common = common_entry_count(*files)
    return [
        file | {"entries": [unstamped(each) for each in file["entries"][: common + 1 or None]]}
        for file in files
    ]


def _only_cash(entries: Sequence[Mapping[str, Any]], start: int) -> bool:
    """Is there nothing from here on but the `paid` entries with which old exports end?"""
    about = (entries[e["entry"] - 1] if e["type"] == "void" else e for e in entries[start:])
    return all(entry["type"] == MarkedPaid.TYPE for entry in about)


def _joined_by_play(ours: GameCopy, theirs: GameCopy) -> GameCopy | None:
    """Join logs that spell the same play differently, as a sheet does: it has no corrections."""
    mine, other = _Play(ours.log.game(), ours.people), _Play(theirs.log.game(), theirs.people)
    forward, backward = mine.carried_on(other), other.carried_on(mine)
    if not (forward or backward):
        return None
    wanted = mine.details(renamed_only=True) | other.details(renamed_only=True)
    whole = [play for play in (forward or mine, backward or other) if wanted <= play.details()]
    if not whole:
        return None
    best = max(whole, key=_Play.fullness)
    return ours if best is mine else replace(ours, log=Log.of(best.game), people=best.people)


class _Play:
    """What a log says was played, by person."""

    def __init__(self, game: Game, people: Mapping[str, str]) -> None:
        self.game, self.people = game, people
        self.played = [n for n, line in enumerate(game.lines) if line.counted and _scores(line)]

    @cached_property
    def course(self) -> list[object]:
        """The figures, totals and money of each line that scores."""
        return [
            (
                line.move and line.move.TYPE,
                self._by_person({name: cell.figure for name, cell in line.cells.items()}),
                self._by_person(line.after.totals),
                self._by_person(line.after.money()),
                line.after.currency,
            )
            for line in (self.game.lines[index] for index in self.played)
        ]

    def carried_on(self, other: "_Play") -> "_Play | None":
        """This log with what the other has played since, if the other went on from here."""
        if other.course[: len(self.course)] != self.course:
            return None
        ours, theirs = self._after(len(self.course)), other._after(len(self.course))
        # What was struck out here may be the very hand that the other still has.
        if len(other.course) > len(self.course) and any(map(_scores, ours)):
            return None
        names = {person: name for name, person in self.people.items()}
        spelled = {name: names.get(person, name) for name, person in other.people.items()}
        have = [line.move.to_json() for line in ours if line.move and not line.voided]
        with suppress(Refusal):
            entries = [other._entry(line, spelled) for line in theirs if _travels(line)]
            game = self.game.extend(each for each in entries if unstamped(each) not in have)
            seated = zip(game.names, self.people.values(), strict=False)
            people = {name: other.people.get(name, "") for name in game.names} | dict(seated)
            longer = _Play(game, people) if game.version > self.game.version else self
            sound = all(people.values()) and len(set(people.values())) == len(people)
            if sound and longer.course == other.course and game.rules == other.game.rules:
                return longer
        return None

    def details(self, *, renamed_only: bool = False) -> set[object]:
        """What does not show in the score: cards, pinned rulings, and the players' names."""
        renamed = {record.renamed.player for record in self.game.records if record.renamed}
        seats = enumerate(self.people.items())
        found: set[object] = {seat for n, seat in seats if n in renamed or not renamed_only}
        for line in (line for line in self.game.lines if not line.voided):
            if isinstance(line.move, PinnedRuling):
                found.add(compact_json(line.move.to_json()))
            elif isinstance(line.move, Hand):
                found.update((line.hand, cards) for cards in line.move.cards.values())
        return found

    def fullness(self) -> tuple[int, int, bytes]:
        """Ranks logs of the same play alike on every side, so that all end up with the same."""
        entries = [entry for entry in self.game.entries if entry["type"] != MarkedPaid.TYPE]
        return sum("at" in entry for entry in entries), len(entries), compact_json(entries)

    def _after(self, count: int) -> Sequence[Line]:
        """The lines that follow so many that score."""
        return self.game.lines[self.played[count - 1] + 1 if count else 1 :]

    def _entry(self, line: Line, names: Mapping[str, str]) -> dict[str, Any]:
        assert line.move
        fields = FieldReader(line.move.to_json(), lambda name: names.get(name, name))
        saved = self.game.entries[line.number - 1]
        stamps = {key: saved[key] for key in STAMPS if key in saved}
        return self.game.game_type.read_move(fields).to_json() | stamps

    def _by_person(self, figures: Mapping[str, int | None]) -> dict[str, int]:
        return {self.people.get(name, name): n for name, n in figures.items() if n is not None}


def _scores(line: Line) -> bool:
    return bool(line.move and (line.move.IS_PLAY or isinstance(line.move, OpeningTotals)))


def _travels(line: Line) -> bool:
    return line.counted and not isinstance(line.move, MarkedPaid)
