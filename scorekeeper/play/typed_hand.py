"""Reads the fields of a hand's form, and turns them into an entry."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

from scorekeeper.rules.cards.card import check_pack
from scorekeeper.rules.cards.notation import ShownCards, read_shown
from scorekeeper.rules.fields import within
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import same_name
from scorekeeper.rules.reasons import Label, Phrase, Reason, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import Hand, attributed_to
from scorekeeper.rules.scoring.moves import MOST_POINTS, MOST_SEATS
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.rules.sentences.totals import read_total

# The letters of each player's fields: the total, the cards that it was counted from, an absence.
PLAYER_FIELDS = "tcs"

NOBODY_ENDED = Phrase("form.nobody_ended", "%(ask)s.")
NO_FINISH = Phrase("form.no_way", "Choose how the hand was finished.")
BOTH = Phrase("form.both", "%(name)s is marked “%(mark)s” and also plays. Clear one of the two.")


class SeatRow(NamedTuple):
    """One player's row in the form."""

    number: int
    name: str
    text: str
    cards: str
    absence: str
    open: bool  # takes a figure
    error: Reason | None


class TypedHand:
    """The form of one hand, as it was typed.

    In `values`, `lead` is the number of the player who ended the hand, and `way` is how. Player 0
    has `t0` for a total, `c0` for cards and `s0` for an absence, and so on. Fields go by a player's
    number, which a rename does not change.
    """

    def __init__(self, game: Game, state: GameState, values: Mapping[str, str]) -> None:
        self.game, self.state, self.hand = game, state, game.game_type.hand
        self.names, values = _number_newcomers(game.names, values)
        fields = (f"{field}{n}" for n in range(len(self.names)) for field in PLAYER_FIELDS)
        self.values = {key: values[key] for key in ("lead", "way", *fields) if values.get(key)}
        self.refusal: Refusal | None = None

    @classmethod
    def from_hand(cls, game: Game, state: GameState, hand: Hand) -> Self:
        """Return the form of a saved hand, for correcting it.

        It includes anyone who played in it and is now out, since their cards still decide it.
        """
        values = {"way": getattr(hand, hand.FINISH_FIELD) if hand.FINISH_FIELD else ""}
        totals, counted = hand.totals, False
        with suppress(Refusal):
            totals, counted = hand.with_cards_counted(state.rules).totals, True
        for name in [name for name in game.names if state.is_in(name) or name in hand.dealt_in]:
            number = game.names.index(name)
            values[f"t{number}"] = str(totals.get(name, ""))
            if name in hand.cards:
                # Cards that can no longer be counted stand in the field itself, to be mended.
                values[f"c{number}" if counted else f"t{number}"] = hand.cards[name]
            unmarked = "" if name in hand.dealt_in else "sat_out"
            values[f"s{number}"] = hand.absence(name) or unmarked
            if name == hand.ended_by:
                values["lead"] = str(number)
        return cls(game, state, values)

    @property
    def ended_by(self) -> str | None:
        """The name of the player who called or finished, if one was chosen."""
        lead = self.values.get("lead")
        return next((name for n, name in enumerate(self.names) if str(n) == lead), None)

    def fields_of(self, name: str) -> list[str]:
        """Return the player's total, cards and absence, as typed."""
        number = self.names.index(name)
        return [self.values.get(f"{field}{number}", "") for field in PLAYER_FIELDS]

    def check_figure(self, name: str) -> None:
        """Raise `Refusal` if this player's figure is one that no hand could hold."""
        figure = self.figure(name)
        with attributed_to(name):
            if isinstance(figure, str):
                read_shown(figure)
            elif figure is not None:
                self._require_in_range(figure)

    def show_error(self, refusal: Refusal) -> None:
        """Have the form show this refusal, in its player's row if it has one."""
        self.refusal = refusal

    def rows(self) -> list[SeatRow]:
        """Return a row for each seat, and for anyone else whose fields need clearing."""
        rows = []
        for name in dict.fromkeys([*self.state.seats, *self.names]):
            total, cards, absence = typed = self.fields_of(name)
            is_open = self.state.is_in(name) or any(typed) or name == self.ended_by
            error = self.refusal.reason if self.refusal and self.refusal.player == name else None
            if is_open or name in self.state.totals:
                number = self.names.index(name)
                rows.append(SeatRow(number, name, total, cards, absence, is_open, error))
        return rows

    @property
    def error(self) -> Reason | None:
        """The refusal to show above the form, if it is about no one player."""
        return self.refusal.reason if self.refusal and not self.refusal.player else None

    @property
    def penalty(self) -> int | None:
        """The points to offer where the hand was refused as a false call."""
        return self.hand.penalty_for(self.refusal, self.state.rules) if self.refusal else None

    def limits(self) -> dict[str, int | None]:
        """Return the keypad's limits.

        `lowest` and `any` bound every total, and `cards` is the most cards in a hand. `lead:FINISH`
        is the highest total for the player who ends the hand in that way.
        """
        rules = self.state.rules
        finish_choices = self.hand.finish_choices(rules) or [""]
        return {
            "any": self.hand.highest(rules, len(self.state.players_in)),
            "lowest": self.hand.lowest(rules, len(self.state.players_in)),
            "cards": self.hand.most_cards(rules),
            **{
                f"lead:{finish}": self.hand.highest_ending_total(rules, finish)
                for finish in finish_choices
            },
        }

    def false_call(self, points: int | None) -> dict[str, Any] | None:
        """Return the entry for a penalty of these points in place of the hand, if any."""
        if points is None or self.ended_by is None:
            return None
        return self.hand.false_call(self.ended_by, points)

    def entry(self) -> dict[str, Any]:
        """Return the hand as an entry for the log. Raises `Refusal` if the form is incomplete.

        It depends on the fields alone, so a second try gives the same entry as the first.
        """
        hand, ended_by = self.hand, self.ended_by
        if ended_by is None:
            raise Unreadable(NOBODY_ENDED(ask=Label(hand.ASK_WHO_ENDED)), "lead")
        entry: dict[str, Any] = {"type": hand.TYPE, hand.ENDED_BY_FIELD: ended_by, "totals": {}}
        if hand.FINISH_FIELD:
            if "way" not in self.values:
                raise Unreadable(NO_FINISH(), "way")
            entry[hand.FINISH_FIELD] = self.values["way"]
        for number, name in enumerate(self.names):
            figure, absence = self.figure(name), self.values.get(f"s{number}", "")
            if absence in hand.ABSENCES:
                if figure is not None or name == ended_by:
                    raise Unreadable(
                        BOTH(name=name, mark=Label(hand.ABSENCES[absence])), player=name
                    )
                entry.setdefault(absence, []).append(name)
            elif figure is not None:
                field = "totals" if isinstance(figure, int) else "cards"
                entry.setdefault(field, {})[name] = figure
        return entry

    def figure(self, name: str) -> int | str | None:
        """Return a player's total, or their cards as text, or None if they have neither.

        What the total's field shows is what counts, so cards that do not come to it are left out.
        """
        text, cards, _ = self.fields_of(name)
        with attributed_to(name):
            figure = read_total(text, self.names)
            if isinstance(figure, int) and abs(figure) > MOST_POINTS:
                self._require_in_range(figure)  # or the rules would name the range of any game
            if cards and (
                figure is None or self._should_keep_cards(read_shown(cards), figure, name)
            ):
                return cards
        return figure

    def _require_in_range(self, total: int) -> None:
        limits = self.limits()
        within(total, limits["lowest"] or 0, limits["any"] or 0, "totals")

    def _should_keep_cards(self, shown: ShownCards, figure: int | str, name: str) -> bool:
        """Return whether the entry should hold these cards, in place of the figure that is shown.

        They must come to that figure, and fit in the pack together with everyone else's.
        """
        rules = self.state.rules
        finish = self.values.get("way") if name == self.ended_by else None
        if finish not in self.hand.finish_choices(rules):
            finish = None
        played = [cards for total, cards, _ in map(self.fields_of, self.names) if total or cards]
        try:
            on_table = [card for cards in played if cards for card in read_shown(cards).cards]
            check_pack(on_table, self.hand.decks(rules, len(played)))
            return self.hand.count(shown, rules, finish) == figure
        except Refusal:
            # On the counter people give no suits, and may tap the 10 for a king, so its total
            # stands alone. Picked cards stay, for the rules to say what is wrong with them.
            return any(card.suit for card in shown.cards)


def _number_newcomers(
    known: Sequence[str], values: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Give a number to whoever has joined on a phone that could not yet learn theirs.

    That phone writes a colon and the name in place of the number, as in `t:Dana`.
    """
    names, numbered = list(known), dict(values.items())

    def number(name: str) -> str:
        if not (found := same_name(name, names)):
            if len(names) > MOST_SEATS:
                return ""
            names.append(found := name)
        return str(names.index(found))

    for key, text in values.items():
        field, _, name = key.partition(":")
        if name and text and field in list(PLAYER_FIELDS):
            numbered[field + number(name)] = text
    if name := values.get("lead", "").partition(":")[2]:
        numbered["lead"] = number(name)
    return names, numbered
