"""Where a buli stands: the kitty, the kis buli, buying back and the prize."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scorekeeper.rules.buli.house import MOST_PLAYERS, BuliRules
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Illegal, Phrase, Reason, plural_phrase
from scorekeeper.rules.scoring.moves import TABLE_FULL, PlayerMove
from scorekeeper.rules.scoring.outcome import GamePayment, Outcome
from scorekeeper.rules.scoring.state import GameState, Offer

KIS_BULI = N_("Kis buli")

ANTE = Phrase("buli.pay.ante", "The kis buli ante.", "kis-buli")
FEE = Phrase("buli.pay.fee", "The fee for coming in.", "buy-back")
PAYS_FEE = Phrase("buli.fee", "%(name)s pays %(money)s into the kitty.", "kitty")
PAPER = Phrase("buli.pay.paper", "The balance on paper.", "paper")
PRIZE = Phrase("buli.pay.prize", "The prize of %(money)s.", "prize")
KITTY = Phrase("buli.pay.kitty", "The winner takes the kitty.", "kitty")
REFUND = Phrase("buli.pay.refund", "The kitty goes back to those who paid it in.", "ending-early")
KIS_KITTY = Phrase("buli.pay.kis_buli", "The kis buli takes the kitty.", "kis-buli")
KIS_WON = Phrase("buli.kis.won", "%(name)s wins the kis buli.", "kis-buli")
KIS_DROPS = Phrase("buli.kis.drops", "%(name)s drops out of the kis buli.", "kis-buli")
KIS_NOBODY = Phrase("buli.kis.nobody", "The kis buli has no winner. The kitty stays.", "kis-buli")
BUYS = Phrase("buli.buy_back.describe", "%(name)s buys back.", "buy-back")
BUYS_ON = Phrase("buli.buy_back.total", "%(name)s buys back on %(total)s.", "buy-back")
STILL_IN = Phrase(
    "buli.buy_back.in", "%(name)s is still in, so there is nothing to buy back.", "buy-back"
)
TERMS = Phrase("buli.buy_back.terms", "%(name)s may buy back on %(total)s.", "buy-back")
PRICED = Phrase(
    "buli.buy_back.priced", "%(name)s may buy back on %(total)s for %(money)s.", "buy-back"
)
BUY_INSTEAD = Phrase(
    "buli.join.was_out", "%(name)s is out of this buli, and comes back by buying back.", "joining"
)


STOPPED = Phrase(
    "buli.buy_back.stopped", "The game was ended early, so nobody can buy back.", "ending-early"
)
TOO_LATE = Phrase(
    "buli.buy_back.too_late",
    "With one player left, you can buy back only if you have just thrown in.",
    "reopening",
)
NOT_PLAYED = Phrase("buli.buy_back.not_played", "This table plays without buy-backs.", "buy-back")
USED_UP = plural_phrase(
    "buli.buy_back.used_up",
    "A player may buy back only %(count)s time.",
    "A player may buy back only %(count)s times.",
    "buy-back",
)


def shares(coins: int, names: Sequence[str]) -> dict[str, int]:
    """Split coins evenly among the names. The odd ones go to the first."""
    each, odd = divmod(coins, len(names))
    return {name: each + (index < odd) for index, name in enumerate(names)}


class BuliState(GameState):
    NEXT_UP_LABEL = N_("Deals")
    rules: BuliRules

    def __init__(self, rules: BuliRules, players: Sequence[str]) -> None:
        super().__init__(rules, players)
        self.bought: Mapping[str, int] = {}
        self.threw_in: tuple[str, ...] = ()  # in the latest hand that counted
        self.paid_in: Mapping[str, int] = {}  # whose coins the kitty holds
        self.contenders = tuple(players) if rules.kis_buli == "side" else ()
        self.side_winner: str | None = None

    @property
    def limit(self) -> int:
        return self.rules.kis_buli_limit if self.rules.kis_buli == "short" else self.rules.limit

    @property
    def highest_total_in(self) -> int | None:
        return self.limit if self.rules.kis_buli == "short" else super().highest_total_in

    @property
    def currency(self) -> str | None:
        return self.rules.currency if self.rules.unit or self.balances else None

    @property
    def kis_buli_winner(self) -> str | None:
        if self.rules.kis_buli == "short" and self.over and not self.stopped:
            return self.winners[0]
        return self.side_winner

    def titles_won(self) -> list[Reason]:
        return super().titles_won() + ([KIS_WON(name=self.side_winner)] if self.side_winner else [])

    def badges(self, name: str) -> list[str]:
        return [N_("In kis buli")] if name in self.contenders else []

    def why_no_buy_back(self, name: str) -> Reason | None:
        """What keeps this out player from buying back."""
        return why_no_buy_back(
            self.rules,
            players_in=len(self.players_in),
            bought=self.bought.get(name, 0),
            threw_in=name in self.threw_in,
            stopped=self.stopped,
        )

    def offers(self) -> list[Offer]:
        price = self.rules.money(self.rules.buy_back_units)
        terms = PRICED if price.coins else TERMS
        return [
            Offer(
                name,
                BuyBack(name).to_json(),
                N_("Buy back"),
                terms(name=name, total=self.worst_total, money=price),
                self.joining_fee(),
            )
            for name in self.seats
            if name in self.out and not self.why_no_buy_back(name)
        ]

    def closing_payments(self) -> list[GamePayment]:
        if not self.over:
            return []
        if self.stopped:
            due = [GamePayment(None, n, self._money(c), REFUND()) for n, c in self.paid_in.items()]
        else:
            winner = self.winners[0]
            due = [] if self.rules.kis_buli == "short" else self._prize(winner)
            due.append(GamePayment(None, winner, self._money(sum(self.paid_in.values())), KITTY()))
        return [payment for payment in due if payment.money.coins]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "money": self.money(),
            "currency": self.rules.currency,
            "kitty": self.kitty,
            "kis_buli_winner": self.kis_buli_winner,
        }

    def require_seat_for(self, name: str) -> None:
        if name in self.out:
            raise Illegal(BUY_INSTEAD(name=name), "player")
        if len(self.players_in) >= MOST_PLAYERS:
            raise Illegal(TABLE_FULL(most=MOST_PLAYERS), "player")

    def start_game(self, outcome: Outcome) -> None:
        if self.rules.kis_buli != "off":
            for name in self.seats:
                self._pay_in(outcome, name, self.rules.ante_units, ANTE())

    def charge_joining_fee(self, outcome: Outcome, name: str) -> None:
        self._pay_in(outcome, name, self.rules.buy_back_units, FEE())
        if fee := self.joining_fee():
            outcome.tell(paid := PAYS_FEE(name=name, money=fee))
            outcome.cell(name).explain(paid)

    def joining_fee(self) -> Money | None:
        fee = self.rules.money(self.rules.buy_back_units)
        return fee if fee.coins else None

    def opened_from_paper(self, outcome: Outcome, balances: Mapping[str, int]) -> None:
        if balances:
            antes = sum(self.paid_in.values())
            for name, balance in balances.items():
                gain = balance - self.balances.get(name, 0)
                payer, payee = (None, name) if gain > 0 else (name, None)
                self.pay(outcome, payer, payee, self._money(abs(gain)), PAPER())
            # The paper does not say who filled the kitty.
            self.paid_in = shares(-sum(self.balances.values()), self.seats)
            # The antes have left the kitty, so the kis buli was paid out on paper.
            if len(self._still_contending()) < 2 and sum(self.paid_in.values()) < antes:
                self.contenders = ()
        self.check_game_over(outcome, passed_limit=False)

    def check_game_over(self, outcome: Outcome, *, passed_limit: bool) -> None:
        if self.contenders:
            self._judge_kis_buli(outcome)
        super().check_game_over(outcome, passed_limit=passed_limit)

    def _still_contending(self) -> list[str]:
        most = self.rules.kis_buli_limit
        return [name for name in self.contenders if self.is_in(name) and self.totals[name] <= most]

    def _judge_kis_buli(self, outcome: Outcome) -> None:
        left = self._still_contending() or self.lowest(list(filter(self.is_in, self.contenders)))
        for name in self.contenders:
            if name not in left:
                outcome.tell(KIS_DROPS(name=name))
                outcome.cell(name).explain(KIS_DROPS(name=name))
        self.contenders = tuple(left) if len(left) > 1 else ()
        if not left:
            outcome.tell(KIS_NOBODY())
        elif len(left) == 1:
            self.side_winner = left[0]
            outcome.announce("kis_buli", KIS_BULI, left[0], KIS_WON(name=left[0]))
            self.pay(outcome, None, left[0], self._money(sum(self.paid_in.values())), KIS_KITTY())
            self.paid_in = {}

    def _prize(self, winner: str) -> list[GamePayment]:
        prize, places = self.rules.money(self.rules.prize_units), self.places()
        worst_first = sorted((n for n in self.seats if n != winner), key=lambda n: -places[n])
        if self.rules.prize_from == "each":
            owed = dict.fromkeys(worst_first, prize.coins)
        else:
            owed = shares(prize.coins, worst_first)
        return [GamePayment(n, winner, self._money(c), PRIZE(money=prize)) for n, c in owed.items()]

    def _pay_in(self, outcome: Outcome, name: str, units: int, why: Reason) -> None:
        money = self.rules.money(units)
        self.pay(outcome, name, None, money, why)
        self.paid_in = {**self.paid_in, name: self.paid_in.get(name, 0) + money.coins}

    def _money(self, coins: int) -> Money:
        return Money(coins, self.rules.currency)


@dataclass(frozen=True)
class BuyBack(PlayerMove):
    """A player who is out pays to come back, on the highest total of those who are in."""

    TYPE = "buy_back"
    LABEL = N_("Buy-back")
    BRINGS_IN = True

    def describe(self) -> Reason:
        return BUYS(name=self.player)

    def check(self, state: GameState) -> None:
        assert isinstance(state, BuliState)
        state.require_playing(self.player)
        bar = (
            STILL_IN(name=self.player)
            if state.is_in(self.player)
            else state.why_no_buy_back(self.player)
        )
        if bar:
            raise Illegal(bar, "player", self.player)

    def play(self, state: GameState, outcome: Outcome) -> None:
        name = self.player
        assert isinstance(state, BuliState)
        total = state.worst_total
        state.bring_in(name, total)
        state.bought = {**state.bought, name: state.bought.get(name, 0) + 1}
        state.over = False
        outcome.announce("buy_back", self.LABEL, name, BUYS_ON(name=name, total=total), "return")
        state.charge_joining_fee(outcome, name)


def why_no_buy_back(
    rules: BuliRules, *, players_in: int, bought: int, threw_in: bool, stopped: bool
) -> Reason | None:
    """What keeps an out player from buying back, or None if they may."""
    if stopped:
        return STOPPED()
    if rules.max_buy_backs is not None and bought >= rules.max_buy_backs:
        return USED_UP(count=rules.max_buy_backs) if rules.max_buy_backs else NOT_PLAYED()
    if players_in < 2 and not (threw_in or rules.last_chance):
        return TOO_LATE()
    if players_in >= MOST_PLAYERS:
        return TABLE_FULL(most=MOST_PLAYERS)
    return None
