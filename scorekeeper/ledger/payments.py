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
    """`by` is who marked it. One that is undone stays on record, and counts for nothing.

    `during` is the permanent id of the game that recorded it, at a table that pays as it goes.
    One that was undone as the same cash as others has the id of one of those in `double_of`.
    One that was undone together with its entry has that entry's digest in `went_with`.
    Where a rename has made both parties one person, `renamed` says which was someone else.
    """

    id: str
    at: datetime
    currency: str
    payer: Party
    payee: Party
    coins: int
    by: str | None = None
    during: str | None = None
    undone: datetime | None = None
    undone_by: str | None = None
    double_of: str | None = None
    went_with: str | None = None
    renamed: str | None = None

    @property
    def transfer(self) -> Transfer[Party]:
        return Transfer(self.payer, self.payee, self.coins)

    @property
    def people(self) -> list[str]:
        return [party for party in (self.payer, self.payee) if party]

    @property
    def is_self_payment(self) -> bool:
        """Are its parties one person, with no rename that could be undone?"""
        return self.payer == self.payee and not self.renamed

    def with_people(self, ids: Mapping[str, str]) -> Self:
        """With other ids for its people. Whoever `ids` leaves out stays as they are."""
        payer, payee = (who and ids.get(who, who) for who in (self.payer, self.payee))
        same = (payer, payee) == (self.payer, self.payee)
        return self if same else replace(self, payer=payer, payee=payee)

    def undone_like(self, other: "Payment") -> Self:
        """Undone when, by whom and why the other was."""
        return replace(
            self,
            undone=other.undone,
            undone_by=other.undone_by,
            double_of=other.double_of,
            went_with=other.went_with,
        )

    def restored(self) -> Self:
        return replace(self, undone=None, undone_by=None, double_of=None, went_with=None)

    def after_seat_change(self, game_id: str, old: str, new: str, *, last_game: bool) -> Self:
        """As it stands once a seat in this game turns out to have been `new`'s and not `old`'s.

        What was paid at once goes with the seat. So does the rest, where `old` has no other game.
        """
        game = base_id(game_id)
        if old not in self.people or not (last_game or self.during == game):
            return self
        if self.renamed and self.during == game:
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
    """What each person gets; negative where they pay."""
    return sum_amounts(
        {person: signed}
        for payer, payee, coins in transfers
        for person, signed in ((payer, -coins), (payee, coins))
        if person
    )


def transfers_for(amounts: Mapping[str, int]) -> Plan[Party]:
    """The fewest transfers that give each their amount. Any sum over zero is the kitty's to pay."""
    parties: dict[Party, int] = dict(amounts.items())
    return fewest_transfers(parties | {None: -sum(amounts.values())})
