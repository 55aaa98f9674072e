"""Where a game of Yaniv stands: landings, streaks, coming back, and its three endings."""

from collections.abc import Sequence

from scorekeeper.rules.reasons import N_, Illegal, Phrase, Reason
from scorekeeper.rules.scoring.moves import TABLE_FULL
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.scoring.state import BAD_HAND, GameState, Offer
from scorekeeper.rules.yaniv.house import YanivRules

MOST_PLAYERS = 12
# Far from the limit, a landing is worth a word only when an ordinary hand could bring it.
NEAR_LANDING = 15

RESETS_YOU = Phrase("yaniv.near.reset", "Exactly %(points)s resets you", "landing")
HALVES_YOU = Phrase("yaniv.near.halving", "Exactly %(points)s halves you", "landing")
DROPS_YOU = Phrase("yaniv.near.landing", "Exactly %(points)s sends you back", "landing")
NO_RETURN = Phrase(
    "yaniv.join.was_out", "%(name)s went out on points, and cannot join again.", "joining"
)
REJOINS = Phrase("yaniv.join.offer", "%(name)s may join again on %(total)s.", "leaving")
FIRST_OUT = Phrase("yaniv.end.first_out", "The game ends as soon as someone is out.", "winning")
LAST_HAND = Phrase("yaniv.end.hands", "Hand %(hand)s was the last of the game.", "winning")


def landing(total: int, rules: YanivRules) -> int | None:
    """Where a player goes who lands exactly on this total."""
    if rules.limit is not None and total > rules.limit:
        return None
    match rules.landing:
        case "reset" if total == rules.limit:
            return 0
        case "halve_100s" if total > 0 and total % 100 == 0:
            return total // 2
        case "halve_50s" | "minus_50" | "minus_25" if total > 0 and total % 50 == 0:
            drops = {"halve_50s": total // 2, "minus_50": 50, "minus_25": 25}
            return total - drops[rules.landing]
        case tuple(jumps):
            return dict(jumps).get(total)
    return None


def landing_words(total: int, to: int) -> tuple[str, Phrase]:
    """Return what a landing is called, and the hint for a player who is near it."""
    if to == 0:
        return N_("Reset"), RESETS_YOU
    return (N_("Halved"), HALVES_YOU) if 2 * to == total else (N_("Drop"), DROPS_YOU)


class YanivState(GameState):
    NEXT_UP_LABEL = N_("Starts")
    rules: YanivRules

    def __init__(self, rules: YanivRules, players: Sequence[str]) -> None:
        super().__init__(rules, players)
        # Who made the latest call, and how many of their calls in a row have held.
        self.streak = ("", 0)

    @property
    def last_hand_number(self) -> int | None:
        return max(self.rules.hand_count, self.hands + 1) if self.rules.ending == "hands" else None

    def distance_hint(self, name: str) -> Reason | None:
        reach = NEAR_LANDING if self.room_if_near(name) is None else BAD_HAND + 1
        for points in range(1, reach + 1):
            total = self.totals[name] + points
            if (to := landing(total, self.rules)) is not None:
                _label, hint = landing_words(total, to)
                return hint(points=points)
        return super().distance_hint(name)

    def offers(self) -> list[Offer]:
        if self.over or len(self.players_in) >= MOST_PLAYERS:
            return []
        return [
            Offer(
                name,
                {"type": "join", "player": name},
                N_("Join again"),
                REJOINS(name=name, total=max(self.totals[name], self.worst_total)),
            )
            for name, went_out in self.out.items()
            if went_out.how == "leave"
        ]

    def require_seat_for(self, name: str) -> None:
        if name in self.out and self.out[name].how != "leave":
            raise Illegal(NO_RETURN(name=name), "player")
        if len(self.players_in) >= MOST_PLAYERS:
            raise Illegal(TABLE_FULL(most=MOST_PLAYERS), "player")

    def check_game_over(self, outcome: Outcome, *, passed_limit: bool) -> None:
        super().check_game_over(outcome, passed_limit=passed_limit)
        if self.over:
            return
        if self.rules.ending == "first_out" and passed_limit:
            self.over = True
            outcome.tell(FIRST_OUT())
        elif (
            self.rules.ending == "hands" and outcome.hand and outcome.hand >= self.rules.hand_count
        ):
            self.over = True
            outcome.tell(LAST_HAND(hand=outcome.hand))
