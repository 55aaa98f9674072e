"""Compares two logs of one game, and joins them where they agree."""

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

GameJson = Mapping[str, Any]


def join_logs(ours: GameCopy, theirs: GameCopy) -> GameCopy | None:
    """Return our game with all the play of both logs, or None if they contradict each other.

    Where one log begins with the other, the longer is kept. Both games must have our ids for
    their people.
    """
    our_file, their_file = ours.log.file(), theirs.log.file()
    common = common_entry_count(our_file, their_file)
    if common >= 0 and _only_paid_entries(their_file["entries"], common):
        # Theirs has nothing that ours lacks.
        return ours
    if common == len(our_file["entries"]):
        # Theirs goes on from ours. A seat whose name has not changed is still the same person's.
        seats = zip(ours.people.items(), theirs.people, strict=False)
        unchanged = {name: person for (name, person), their_name in seats if name == their_name}
        people = {**theirs.people, **unchanged}
        if len(set(people.values())) < len(people):
            return replace(ours, log=theirs.log, people=theirs.people)
        return replace(ours, log=theirs.log, people=people)
    return _join_by_scores(ours, theirs) if our_file["game"] == their_file["game"] else None


def common_entry_count(one: GameJson, other: GameJson) -> int:
    """Count the entries that two game files begin with in common, whoever saved them and when.

    Return -1 if they differ before the first entry: in the game, the players or the rules.
    """
    # A later release writes more house rules, so only those in both files are compared.
    rules = one["rules"].keys() & other["rules"].keys()
    same_rules = all(one["rules"][key] == other["rules"][key] for key in rules)
    if not same_rules or any(one[key] != other[key] for key in ("game", "players")):
        return -1
    pairs = list(zip(one["entries"], other["entries"], strict=False))
    for index, (entry, other_entry) in enumerate(pairs):
        if entry != other_entry and unstamped(entry) != unstamped(other_entry):
            return index
    return len(pairs)


def logs_up_to_difference(ours: GameCopy, theirs: GameCopy) -> list[object]:
    """Return our game file and theirs, each cut off after its first entry that differs.

    The ids of two versions are made from these, so they are the same whichever copy asks.
    """
    files = ours.log.file(), theirs.log.file()
    common = common_entry_count(*files)
    # Files that differ before their first entry are taken whole.
    end = common + 1 if common >= 0 else None
    return [file | {"entries": list(map(unstamped, file["entries"][:end]))} for file in files]


def _only_paid_entries(entries: Sequence[Mapping[str, Any]], start: int) -> bool:
    """Is every entry from `start` on a `paid` one, or the voiding of one? Old exports end so."""
    about = (entries[e["entry"] - 1] if e["type"] == "void" else e for e in entries[start:])
    return all(entry["type"] == MarkedPaid.TYPE for entry in about)


def _join_by_scores(ours: GameCopy, theirs: GameCopy) -> GameCopy | None:
    """Join two logs whose entries differ but whose hands score the same, or return None.

    A sheet, for one, has each hand as it stands, without the corrections that led there.
    """
    our_play = _Play(ours.log.game(), ours.people)
    their_play = _Play(theirs.log.game(), theirs.people)
    ours_extended = our_play.extended_by(their_play)
    theirs_extended = their_play.extended_by(our_play)
    if not (ours_extended or theirs_extended):
        return None
    # The log that is kept must lose no cards, pinned ruling or rename from either side.
    wanted = our_play.details(renamed_only=True) | their_play.details(renamed_only=True)
    candidates = (ours_extended or our_play, theirs_extended or their_play)
    complete = [play for play in candidates if wanted <= play.details()]
    if not complete:
        return None
    best = max(complete, key=_Play.preference)
    return ours if best is our_play else replace(ours, log=Log.of(best.game), people=best.people)


class _Play:
    """A replayed game with its people, for comparing what was played instead of the entries."""

    def __init__(self, game: Game, people: Mapping[str, str]) -> None:
        self.game, self.people = game, people
        self.scored_lines = [
            index for index, line in enumerate(game.lines) if line.counted and _is_scored(line)
        ]

    @cached_property
    def scores(self) -> list[object]:
        """The figures, totals and money of each scored line, by person."""
        return [
            (
                line.move and line.move.TYPE,
                self._by_person({name: cell.figure for name, cell in line.cells.items()}),
                self._by_person(line.after.totals),
                self._by_person(line.after.money()),
                line.after.currency,
            )
            for line in (self.game.lines[index] for index in self.scored_lines)
        ]

    def extended_by(self, other: "_Play") -> "_Play | None":
        """Return this play with the other's later moves added, if the other went on from here."""
        count = len(self.scores)
        if other.scores[:count] != self.scores:
            return None
        our_rest, their_rest = self._lines_after(count), other._lines_after(count)
        # What was struck out here may be the very hand that the other still has.
        if len(other.scores) > count and any(map(_is_scored, our_rest)):
            return None
        name_of = {person: name for name, person in self.people.items()}
        our_names = {name: name_of.get(person, name) for name, person in other.people.items()}
        already_here = [line.move.to_json() for line in our_rest if line.move and not line.voided]
        with suppress(Refusal):
            entries = [other._as_entry(line, our_names) for line in their_rest if _is_copied(line)]
            game = self.game.extend(each for each in entries if unstamped(each) not in already_here)
            # Our seats keep their people. Whoever has joined since is known from the other log.
            people = {name: other.people.get(name, "") for name in game.names}
            people.update(zip(game.names, self.people.values(), strict=False))
            extended = _Play(game, people) if game.version > self.game.version else self
            one_person_a_seat = all(people.values()) and len(set(people.values())) == len(people)
            if (
                one_person_a_seat
                and extended.scores == other.scores
                and game.rules == other.game.rules
            ):
                return extended
        return None

    def details(self, *, renamed_only: bool = False) -> set[object]:
        """Return what does not show in the scores: cards, pinned rulings, and the players' names.

        With `renamed_only`, a name is included only if it came from a rename.
        """
        renamed = {record.renamed.player for record in self.game.records if record.renamed}
        seats = enumerate(self.people.items())
        found: set[object] = {seat for n, seat in seats if n in renamed or not renamed_only}
        for line in (line for line in self.game.lines if not line.voided):
            if isinstance(line.move, PinnedRuling):
                found.add(compact_json(line.move.to_json()))
            elif isinstance(line.move, Hand):
                found.update((line.hand, cards) for cards in line.move.cards.values())
        return found

    def preference(self) -> tuple[int, int, bytes]:
        """Rank logs of the same play: the one with more timed entries first, then the longer.

        The text itself breaks a tie, so that every copy chooses the same log.
        """
        entries = [entry for entry in self.game.entries if entry["type"] != MarkedPaid.TYPE]
        return sum("at" in entry for entry in entries), len(entries), compact_json(entries)

    def _lines_after(self, count: int) -> Sequence[Line]:
        """Return the lines that follow the first `count` scored ones."""
        return self.game.lines[self.scored_lines[count - 1] + 1 if count else 1 :]

    def _as_entry(self, line: Line, names: Mapping[str, str]) -> dict[str, Any]:
        """Return a line's move as an entry for another log, with the players renamed by `names`."""
        assert line.move
        fields = FieldReader(line.move.to_json(), lambda name: names.get(name, name))
        saved = self.game.entries[line.number - 1]
        stamps = {key: saved[key] for key in STAMPS if key in saved}
        return self.game.game_type.read_move(fields).to_json() | stamps

    def _by_person(self, figures: Mapping[str, int | None]) -> dict[str, int]:
        return {self.people.get(name, name): n for name, n in figures.items() if n is not None}


def _is_scored(line: Line) -> bool:
    """Is this line a hand or other play, or the opening totals from paper?"""
    return bool(line.move and (line.move.IS_PLAY or isinstance(line.move, OpeningTotals)))


def _is_copied(line: Line) -> bool:
    """Is this line copied when another log is extended? Voided lines and old cash are not."""
    return line.counted and not isinstance(line.move, MarkedPaid)
