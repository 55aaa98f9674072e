"""Payments: who paid whom, how much and when. They belong to the table, and to no game."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from scorekeeper.ledger.ids import base_id
from scorekeeper.ledger.transfers import Plan, Transfer, fewest_transfers

# A person's id. None is cash that lies in the middle of the table, as upgraded data may have it.
Party = str | None
PAYER, PAYEE = "payer", "payee"
Transfers = tuple[Transfer[Party], ...]
# By currency, then by person.
Balances = dict[str, dict[str, int]]


@dataclass(frozen=True, slots=True)
class Payment:
    """Cash that one person handed to another.

    An undone payment stays on record, so that other copies hear of it, but counts for nothing.
    """

    id: str
    at: datetime
    currency: str
    payer: Party
    payee: Party
    coins: int
    # The name of whoever marked it.
    by: str | None = None
    # The base id of the game that recorded it, at a table that pays as it goes.
    during: str | None = None
    undone: datetime | None = None
    undone_by: str | None = None
    # If a merge undid it as the same cash as other payments, the id of one of those.
    double_of: str | None = None
    # If it was undone together with its entry, a digest of the log up to that entry.
    went_with: str | None = None
    # If a rename has made both parties one person, which was someone else: PAYER or PAYEE.
    renamed: str | None = None

    @property
    def transfer(self) -> Transfer[Party]:
        return Transfer(self.payer, self.payee, self.coins)

    @property
    def people(self) -> list[str]:
        """The payer and the payee, without the kitty."""
        return [party for party in (self.payer, self.payee) if party]

    @property
    def is_self_payment(self) -> bool:
        """Are payer and payee one person for good, and not just by a rename that can be undone?"""
        return self.payer == self.payee and not self.renamed

    def with_people(self, ids: Mapping[str, str]) -> Self:
        """Return the payment with its people's ids replaced. Whoever `ids` leaves out is kept."""
        payer, payee = (who and ids.get(who, who) for who in (self.payer, self.payee))
        same = (payer, payee) == (self.payer, self.payee)
        return self if same else replace(self, payer=payer, payee=payee)

    def undone_like(self, other: "Payment") -> Self:
        """Return the payment with the other's record of being undone: when, by whom and why."""
        return replace(
            self,
            undone=other.undone,
            undone_by=other.undone_by,
            double_of=other.double_of,
            went_with=other.went_with,
        )

    def restored(self) -> Self:
        """Return the payment as it was before it was undone."""
        return replace(self, undone=None, undone_by=None, double_of=None, went_with=None)

    def after_seat_change(self, game_id: str, old: str, new: str, *, last_game: bool) -> Self:
        """Return the payment as it stands once a seat in a game passes from `old` to `new`.

        That happens when a rename shows that the seat was someone else's. What was paid during the
        game goes with the seat. So do the other payments of `old`, if this was their `last_game`.
        """
        game = base_id(game_id)
        if old not in self.people or not (last_game or self.during == game):
            return self
        if self.renamed and self.during == game:
            # The rename that made the two parties one person is being taken back.
            payer, payee = (new, old) if self.renamed == PAYER else (old, new)
            return replace(self, payer=payer, payee=payee, renamed=None)
        renamed = {self.payee: PAYER, self.payer: PAYEE}.get(new, self.renamed)
        # From now on it is the seat's, so that undoing the rename takes it back.
        return replace(self.with_people({old: new}), during=game, renamed=renamed)


def sum_amounts(amounts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """Sum amounts by person, leaving out those whose sum is zero."""
    sums: Counter[str] = Counter()
    for each in amounts:
        sums.update(each)
    return {person: coins for person, coins in sums.items() if coins}


def negated(amounts: Mapping[str, int]) -> dict[str, int]:
    return {person: -coins for person, coins in amounts.items()}


def net_received(transfers: Iterable[Transfer[Party]]) -> dict[str, int]:
    """Return what each person gets from these transfers, less what they pay."""
    return sum_amounts(
        {person: signed}
        for payer, payee, coins in transfers
        for person, signed in ((payer, -coins), (payee, coins))
        if person
    )


def transfers_for(amounts: Mapping[str, int]) -> Plan[Party]:
    """Return the fewest transfers that give each person their amount.

    If the amounts do not add up to zero, the kitty (None) pays or takes the difference.
    """
    parties: dict[Party, int] = dict(amounts.items())
    return fewest_transfers(parties | {None: -sum(amounts.values())})
