"""The payments that went with a game's entries, written without their ids.

A table that pays as it goes has several for each hand, and their ids alone would fill a link. They
were made from the log, and can be made from it again. Their time is kept to the second.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from scorekeeper.ledger.ids import base_id
from scorekeeper.ledger.pay_as_you_go import log_digests, payment_id
from scorekeeper.ledger.table_copy import compact_json
from scorekeeper.sheets.imported import read_time

Json = dict[str, Any]

_OWN_FIELDS = ("id", "payer", "payee", "coins")
_SECOND = timedelta(seconds=1)


class EntryPayments:
    """Takes these payments out of a one-game table's file, and puts them back.

    Nothing is checked here, so the caller must catch whatever junk raises.
    """

    def __init__(self, file: Json) -> None:
        (game,) = file["games"]
        self._file, self._game, self._started = file, base_id(game["id"]), game["started"]
        self._entries = game["file"]["entries"]
        self._digests = log_digests(self._entries)
        self._people = [person["id"] for person in file["people"]]

    def take_out(self) -> list[Json]:
        """Take such payments out of the file, and return an item for each entry that had some."""
        together = defaultdict[bytes, list[Json]](list)
        for payment in self._file["payments"]:
            if payment.get("during") == self._game and {"payer", "payee"} <= payment.keys():
                together[compact_json(_shared(payment))].append(payment)
        items, taken, last = [], set[str](), 0
        for group in together.values():
            # They come in the order of play, so the entry is nearly always the next.
            for number in (*range(last + 1, len(self._entries) + 1), *range(last, 0, -1)):
                if ordered := self._as_made_by(number, group):
                    items.append({"step": number - last} | self._item(number, ordered))
                    taken.update(payment["id"] for payment in group)
                    last = number
                    break
        self._file["payments"] = [p for p in self._file["payments"] if p["id"] not in taken]
        return items

    def put_back(self, items: Sequence[Json]) -> None:
        """Add to the file the payments that `take_out` made these items of."""
        number = 0
        for item in items:
            number += item.pop("step")
            at = self._saved(number) + item.pop("after", 0) * _SECOND
            if len(paid := list(zip(*item.pop("paid"), strict=True))) > len(self._people):
                raise ValueError("An entry has fewer payments than players")
            for index, (payer, payee, coins) in enumerate(paid):
                own = self._id(number, item["currency"], index, coins)
                parties = {"payer": self._people[payer], "payee": self._people[payee]}
                facts = {"id": own, "at": at.isoformat(), "during": self._game, "coins": coins}
                self._file["payments"].append(item | parties | facts)

    def _item(self, number: int, ordered: Sequence[Json]) -> Json:
        shared, seat = _shared(ordered[0]), self._people.index
        del shared["during"]
        if after := (datetime.fromisoformat(shared.pop("at")) - self._saved(number)) // _SECOND:
            shared["after"] = after
        paid = ((seat(p["payer"]), seat(p["payee"]), p["coins"]) for p in ordered)
        # By column, since that repeats more often than a whole entry's payments do.
        return shared | {"paid": list(zip(*paid, strict=True))}

    def _as_made_by(self, number: int, group: Sequence[Json]) -> list[Json]:
        """Return the payments in the order that gave them their ids, if this entry made all."""
        ordered = []
        for index in range(len(group)):
            made = (
                p for p in group if p["id"] == self._id(number, p["currency"], index, p["coins"])
            )
            if not (payment := next(made, None)):
                return []
            ordered.append(payment)
        return ordered

    def _id(self, number: int, currency: str, index: int, coins: int) -> str:
        return payment_id(self._game, self._digests[number - 1], currency, index, coins)

    def _saved(self, number: int) -> datetime:
        stamp = read_time(self._entries[number - 1].get("at"))
        return (stamp or datetime.fromisoformat(self._started)).replace(microsecond=0)


def _shared(payment: Json) -> Json:
    return {field: value for field, value in payment.items() if field not in _OWN_FIELDS}
