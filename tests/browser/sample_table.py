"""The sample table, and files of it that ask every kind of question.

The watcher's phone keeps it, which has no table of its own otherwise.
"""

from dataclasses import replace
from datetime import timedelta

from scorekeeper.ledger.table_copy import Log
from scorekeeper.play.importing import Import
from scorekeeper.sheets import table_file
from scorekeeper.sheets.reading import read_any
from tests.sheets.long_games import SAMPLES

TABLE_FILE = (SAMPLES / "table-format-1.json").read_bytes()
_SAMPLE = read_any(TABLE_FILE)
_BULI, _YANIV = _SAMPLE.games.values()
_PART, _SLIP, _CASH = _SAMPLE.payments.values()
[_PAPER] = _SAMPLE.results.values()
_SPRING = [*_SAMPLE.seasons.values()][-1]


def _by_id(*records):
    return {record.id: record for record in records}


def _played_on(points):
    hand = {"type": "hand", "caller": "Anna", "totals": {"Anna": 2, "Béla": points, "נועה": 9}}
    return replace(_YANIV, log=Log.of(_YANIV.log.game().add(hand)))


_OURS = replace(
    _SAMPLE,
    games=_by_id(_BULI, _played_on(12)),
    payments=_by_id(_PART, replace(_SLIP, by="נועה", undone_by="Szentgyörgyi Zsuzsanna"), _CASH),
    merged={},
    deleted={"gone"},
)
# Played on, labelled and deleted otherwise than at the table, with a result typed in at both.
PARTED_FILE = table_file.write(
    replace(
        _OURS,
        games=_by_id(
            replace(_BULI, label="Cup"),
            _played_on(21),
            replace(_YANIV, id="gone", started=_YANIV.started - timedelta(weeks=1)),
        ),
        results=_by_id(replace(_PAPER, id="again")),
        seasons={},
        deleted={_SPRING.id},
    )
)
# Each payment was marked there too: one with the same sum, and one with another.
PAID_FILE = table_file.write(
    replace(
        _OURS,
        payments=_by_id(
            replace(_PART, id="again", at=_PART.at + timedelta(minutes=5)),
            replace(_CASH, id="more", at=_CASH.at + timedelta(days=1), coins=25, during=None),
        ),
    )
)
# Béla was merged into Anna there, although they have played together, and a payment has
# another payer.
_ANNA, _BELA, _NOA = (_YANIV.people[name] for name in ("Anna", "Béla", "נועה"))
MERGED_FILE = table_file.write(
    replace(
        _OURS,
        people={own: person for own, person in _OURS.people.items() if own != _BELA},
        games={},
        results={},
        payments=_by_id(
            *(replace(_PART, id=own, payer=_NOA, payee=_ANNA) for own in ("whose", _PART.id))
        ),
        merged={_BELA: _ANNA},
    )
)


def sample_table(store, device):
    adding = Import(store, None, _OURS, lambda _question: None, device=device, key="sample")
    assert adding.save()
    return adding.table_id
