"""Where a game stands between two entries, and the rules of going out that both games share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Illegal, Phrase, Reason, Sum, plural_phrase
from scorekeeper.rules.scoring.outcome import GamePayment, Outcome, apply_payment

OUT = N_("Out")
BAD_HAND = 40  # about the most that a hand brings, in either game

ADDS = Phrase("score.adds", "Total: %(sum)s.", "aim")
OVER_LIMIT = Phrase("score.over", "%(name)s is out: %(total)s is over %(limit)s.", "going-out")
AT_LIMIT = Phrase("score.reached", "%(name)s is out: %(total)s is the limit.", "going-out")
SPARED = Phrase(
    "score.spared",
    "%(name)s stays in on %(total)s, the lowest total: a hand never puts everyone out.",
    "never-all-out",
)
WINS = plural_phrase("score.wins", "%(names)s wins.", "%(names)s share the win.", "winning")
NOT_PLAYING = Phrase("score.not_playing", "%(name)s is not in this game.", "in-out")
IS_OUT = Phrase("score.is_out", "%(name)s is out.", "in-out")
GAME_OVER = Phrase("score.game_over", "The game is already over.", "winning")
ROOM = Phrase("score.room", "%(points)s to spare", "going-out")
NO_ROOM = Phrase("score.no_room", "No points to spare", "going-out")


class WentOut(NamedTuple):
    """When a player went out (a later step is a better place), and how."""

    step: int
    how: str


class Offer(NamedTuple):
    """A way back in for a player who is out: the entry to add, its button, and its terms."""

    player: str
    entry: Mapping[str, object]
    label: str
    terms: Reason
    price: Money | None = None


class GameState:
    """The seats, totals and balances between two moves. Each game has a subclass.

    Each move gets a copy from `next`, and nothing else changes that copy.
    """

    NEXT_UP_LABEL: ClassVar[str]  # what the player whose turn is next does

    def __init__(self, rules: HouseRules, players: Sequence[str]) -> None:
        self.rules: Any = rules
        self.seats = tuple(players)
        self.totals = dict.fromkeys(players, 0)
        self.balances: dict[str, int] = {}
        self.out: Mapping[str, WentOut] = {}
        self.step = 0
        self.hands = 0
        self.over = False
        self.stopped = False
        self.next_up_seat = players[0]
        # Changes of rules, by entry and key, that a later change from the start has replaced.
        self.overruled: frozenset[tuple[int, str]] = frozenset()

    def next(self) -> Self:
        """Return a copy for the next move to change.

        Only `totals` and `balances` are copied, so other attributes must be replaced whole.
        """
        state = object.__new__(type(self))
        state.__dict__.update(self.__dict__)
        state.totals = dict(self.totals)
        state.balances = dict(self.balances)
        state.step += 1
        return state

    # Where things stand.

    @property
    def limit(self) -> int | None:
        limit: int | None = self.rules.limit
        return limit

    @property
    def highest_total_in(self) -> int | None:
        """The highest total that is not out."""
        if self.limit is None:
            return None
        return self.limit - 1 if self.rules.out_when == "reached" else self.limit

    @property
    def last_hand_number(self) -> int | None:
        """The number of the last hand, where the game is played to a set number."""
        return None

    @property
    def currency(self) -> str | None:
        """The game's currency, or None where it is played without money."""
        return None

    @property
    def players_in(self) -> list[str]:
        return [name for name in self.seats if name not in self.out]

    @property
    def worst_total(self) -> int:
        """The highest total among those in, where a newcomer starts."""
        return max(self.totals[name] for name in self.players_in)

    @property
    def next_up(self) -> str:
        """Who starts or deals the next hand."""
        return self.first_in(self.clockwise(self.next_up_seat))

    @property
    def winners(self) -> list[str]:
        return self.lowest(self.players_in) if self.over else []

    def is_in(self, name: str) -> bool:
        return name in self.totals and name not in self.out

    def is_past_limit(self, name: str) -> bool:
        return self.highest_total_in is not None and self.totals[name] > self.highest_total_in

    def lowest(self, names: Sequence[str]) -> list[str]:
        """Return those of these players who share the lowest total."""
        least = min((self.totals[name] for name in names), default=0)
        return [name for name in names if self.totals[name] == least]

    def clockwise(self, name: str) -> tuple[str, ...]:
        """Every seat, starting with this player's."""
        start = self.seats.index(name) if name in self.totals else 0
        return self.seats[start:] + self.seats[:start]

    def first_in(self, names: Iterable[str]) -> str:
        """Return the first of these players who is not out."""
        return next(name for name in names if name not in self.out)

    def places(self) -> dict[str, int]:
        """Rank the players: those in by their totals, then those out, the latest first."""
        ranks = {
            name: (name in self.out, -self.out[name].step if name in self.out else 0, total)
            for name, total in self.totals.items()
        }
        order = sorted(ranks.values())
        return {name: order.index(ranks[name]) + 1 for name in self.seats}

    def result(self) -> Reason | None:
        """Say who won, once the game is over."""
        return WINS(names=self.winners, count=len(self.winners)) if self.over else None

    def titles_won(self) -> list[Reason]:
        """Everything that has been won so far."""
        return [result] if (result := self.result()) else []

    def closing_payments(self) -> list[GamePayment]:
        """What the end of the game pays. Derived, since a buy-back can undo the end."""
        return []

    def money(self) -> dict[str, int]:
        """Each player's balance, with the closing payments."""
        balances = {name: self.balances.get(name, 0) for name in self.seats}
        for payment in self.closing_payments():
            apply_payment(balances, payment)
        return balances

    @property
    def kitty(self) -> int:
        return -sum(self.money().values())

    def room_if_near(self, name: str) -> int | None:
        """Return the points that a player can still take, or None while the limit is far off."""
        if self.highest_total_in is None:
            return None
        room = self.highest_total_in - self.totals[name]
        return room if room <= min(BAD_HAND, self.highest_total_in // 2) else None

    def distance_hint(self, name: str) -> Reason | None:
        """Say how near the limit a player stands, once one bad hand could put them out."""
        if (room := self.room_if_near(name)) is None:
            return None
        return ROOM(points=room) if room > 0 else NO_ROOM()

    def badges(self, name: str) -> list[str]:
        """Labels that the scoreboard shows beside a name."""
        return []

    def joining_fee(self) -> Money | None:
        return None

    def offers(self) -> list[Offer]:
        """Return the ways back in for the players who are out."""
        return []

    def summary(self) -> dict[str, Any]:
        """Return the totals, places and winners as plain JSON."""
        return {
            "totals": {name: self.totals[name] for name in self.seats},
            "places": self.places(),
            "out": [name for name in self.seats if name in self.out],
            "winners": self.winners,
            "over": self.over,
            "hands": self.hands,
            "next": None if self.over else self.next_up,
        }

    # What a move needs.

    def require_running(self) -> None:
        if self.over:
            raise Illegal(GAME_OVER())

    def require_playing(self, name: str) -> None:
        if name not in self.totals:
            raise Illegal(NOT_PLAYING(name=name), "player", name)

    def require_in(self, name: str) -> None:
        self.require_playing(name)
        if name in self.out:
            raise Illegal(IS_OUT(name=name), "player", name)

    def require_seat_for(self, name: str) -> None:
        """Refuse a join that this game's rules do not allow."""
        raise NotImplementedError

    # What a move does.

    def start_game(self, outcome: Outcome) -> None:
        """Apply what a game starts with, such as antes."""

    def add(self, outcome: Outcome, name: str, points: int, why: Reason) -> None:
        """Add points to a player's total, and show the sum in their cell."""
        cell = outcome.cell(name)
        cell.points = points
        cell.explain(why)
        cell.explain(ADDS(sum=Sum((self.totals[name], points))))
        self.totals[name] += points

    def pay(
        self, outcome: Outcome, payer: str | None, payee: str | None, money: Money, why: Reason
    ) -> None:
        """Move money between two balances, and list it in the outcome. None is the kitty."""
        if money.coins:
            payment = GamePayment(payer, payee, money, why)
            outcome.payments += (payment,)
            apply_payment(self.balances, payment)

    def put_out(self, name: str, how: str) -> None:
        """Mark a player as out. `how` is `limit`, `leave` or a game's own word."""
        self.out = {**self.out, name: WentOut(self.step, how)}

    def bring_in(self, name: str, total: int) -> None:
        """Put a player in the game, or back in it, on this total."""
        self.out = {other: went_out for other, went_out in self.out.items() if other != name}
        self.totals[name] = total

    def charge_joining_fee(self, outcome: Outcome, name: str) -> None:
        """Charge a player who joins or buys back, in a game that has a fee."""

    def opened_from_paper(self, outcome: Outcome, balances: Mapping[str, int]) -> None:
        """Take over the balances of a game that was begun on paper, once its totals are set."""
        self.check_game_over(outcome, passed_limit=False)

    def apply_limit(self, outcome: Outcome, names: Iterable[str]) -> bool:
        """Put out those of `names` who are past the limit, but never everyone. Was anyone past?"""
        past = [name for name in names if self.is_past_limit(name)]
        spared = self.lowest(past) if len(past) == len(self.players_in) else []
        for name in past:
            total = self.totals[name]
            if name in spared:
                outcome.announce("spared", N_("Stays in"), name, SPARED(name=name, total=total))
                continue
            self.put_out(name, "limit")
            phrase = AT_LIMIT if total == self.limit else OVER_LIMIT
            outcome.announce(
                "out", OUT, name, phrase(name=name, total=total, limit=self.limit), "out"
            )
        return bool(past)

    def check_game_over(self, outcome: Outcome, *, passed_limit: bool) -> None:
        """End the game if its rules say so. `passed_limit`: this move took someone past it."""
        self.over = len(self.players_in) < 2
