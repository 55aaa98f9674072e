"""The form for a hand. Its fields go by player number, which a rename does not change."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from scorekeeper.rules.cards.notation import LONGEST_TEXT, read_shown
from scorekeeper.rules.fields import within
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import clean_text
from scorekeeper.rules.reasons import Label, Phrase, Reason, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import Hand, blamed
from scorekeeper.rules.scoring.score import Score

NO_LEADER = Phrase("form.no_leader", "%(ask)s.")
NO_WAY = Phrase("form.no_way", "Choose how the hand was finished.")
BOTH = Phrase("form.both", "%(name)s is marked “%(mark)s” and also plays. Clear one of the two.")

_SUM = re.compile(r"(-?[0-9]{1,6}(?:\+[0-9]{1,6})*)\+?")


class Row(NamedTuple):
    number: int
    name: str
    text: str
    absence: str
    open: bool  # takes a figure
    error: Reason | None


def read_figure(text: str) -> int | str | None:
    """A total or a sum as its number, anything else as cards, and a blank as None."""
    plain = unicodedata.normalize("NFKC", clean_text(text, LONGEST_TEXT)).replace("−", "-")
    if found := _SUM.fullmatch(re.sub(r" ?\+ ?", "+", plain)):
        return sum(map(int, found[1].split("+")))
    return text if plain else None


class HandForm:
    """`values` holds `lead` and `way`, and each player's text `t0` and absence `s0`."""

    def __init__(self, game: Game, score: Score, values: Mapping[str, str]) -> None:
        self.game, self.score, self.hand = game, score, game.kind.hand
        keys = ["lead", "way", *(f"{field}{n}" for n in range(len(game.names)) for field in "ts")]
        self.values = {key: values[key] for key in keys if values.get(key)}
        self.refusal: Refusal | None = None

    @classmethod
    def filled(cls, game: Game, score: Score, hand: Hand) -> Self:
        """A saved hand, as it counts at this point: without anyone who is not in."""
        values = {"way": getattr(hand, hand.WAY) if hand.WAY else ""}
        for name in score.players_in:
            number = game.names.index(name)
            values[f"t{number}"] = hand.cards.get(name) or str(hand.totals.get(name, ""))
            values[f"s{number}"] = hand.absence(name) or (
                "" if name in hand.dealt_in else "sat_out"
            )
            if name == hand.leader:
                values["lead"] = str(number)
        return cls(game, score, values)

    @property
    def leader(self) -> str | None:
        lead = self.values.get("lead")
        return next((name for n, name in enumerate(self.game.names) if str(n) == lead), None)

    def own(self, name: str) -> dict[str, str]:
        """The part of the form that one player may report."""
        number = self.game.names.index(name)
        keys = [f"t{number}", f"s{number}", *(["lead", "way"] if self.leader == name else [])]
        return {key: self.values[key] for key in keys if key in self.values}

    def check_own(self, name: str) -> None:
        """Refuse a player's own report that no hand could hold."""
        self.score.need_running()
        self.score.need_in(name)
        figure, most = self.figure(name), self.highest()["any"] or 0
        with blamed(name):
            if isinstance(figure, str):
                read_shown(figure)
            elif figure is not None:
                within(figure, 0, most, "totals")

    def blame(self, refusal: Refusal) -> None:
        self.refusal = refusal

    def rows(self) -> list[Row]:
        """The seats, and anyone else for whom something is typed, so that it can be cleared."""
        rows = []
        for name in dict.fromkeys([*self.score.seats, *self.game.names]):
            number = self.game.names.index(name)
            text, absence = self.values.get(f"t{number}", ""), self.values.get(f"s{number}", "")
            is_open = self.score.is_in(name) or bool(self.own(name))
            error = self.refusal.reason if self.refusal and self.refusal.player == name else None
            if is_open or name in self.score.totals:
                rows.append(Row(number, name, text, absence, is_open, error))
        return rows

    @property
    def error(self) -> Reason | None:
        """A refusal that is no one player's."""
        return self.refusal.reason if self.refusal and not self.refusal.player else None

    @property
    def penalty(self) -> int | None:
        """The points to offer where the hand was refused as a false call."""
        return self.hand.penalty_for(self.refusal, self.score.rules) if self.refusal else None

    def highest(self) -> dict[str, int | None]:
        """For the keypad: the highest figure of any player, and of the leader by the way."""
        rules = self.score.rules
        ways = self.hand.ways(rules) or [""]
        return {
            "any": self.hand.highest(rules, len(self.score.players_in)),
            **{f"lead:{way}": self.hand.highest_for_leader(rules, way) for way in ways},
        }

    def entry(self) -> dict[str, Any]:
        """Read from the fields alone, so that a second try gives the same entry as the first."""
        hand = self.hand
        if self.leader is None:
            raise Unreadable(NO_LEADER(ask=Label(hand.ASK_LEADER)), "lead")
        entry: dict[str, Any] = {"type": hand.TYPE, hand.LEADER: self.leader, "totals": {}}
        if hand.WAY:
            if "way" not in self.values:
                raise Unreadable(NO_WAY(), "way")
            entry[hand.WAY] = self.values["way"]
        for number, name in enumerate(self.game.names):
            figure, absence = self.figure(name), self.values.get(f"s{number}", "")
            if absence in hand.ABSENCES:
                if figure is not None or name == self.leader:
                    raise Unreadable(
                        BOTH(name=name, mark=Label(hand.ABSENCES[absence])), player=name
                    )
                entry.setdefault(absence, []).append(name)
            elif figure is not None:
                entry.setdefault("totals" if isinstance(figure, int) else "cards", {})[name] = (
                    figure
                )
        return entry

    def figure(self, name: str) -> int | str | None:
        with blamed(name):
            return read_figure(self.values.get(f"t{self.game.names.index(name)}", ""))
