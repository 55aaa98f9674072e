"""The rows of a sheet that hold the permanent ids of its game, its table and its people.

A cell is `#` and every id of one record, so that no spreadsheet takes it for a number. A player's
cell ends with their name.
"""

import re
from collections.abc import Sequence

from scorekeeper.ledger.ids import GAME_ID, ID, base_id
from scorekeeper.ledger.table_copy import GameIds, PersonCopy
from scorekeeper.rules.names import same_name, spelling_key
from scorekeeper.sheets.grid.rows import InputRow
from scorekeeper.sheets.ids import checked, read_id


def read_ids(game_row: InputRow, table_row: InputRow, names: Sequence[str]) -> GameIds:
    merged: dict[str, str] = {}

    def own_id(text: str, pattern: re.Pattern[str] = ID) -> str:
        own, *former = text.lower().removeprefix("#").split("/")
        merged.update(dict.fromkeys(map(read_id, former), base_id(own)))
        return read_id(own, pattern)

    with table_row.locating_errors():
        table = own_id(table_row.details)
    with game_row.locating_errors():
        game, people = own_id(game_row.details, GAME_ID), {}
        for heading, text in game_row.figures.items():
            ids, _, written = text.partition(" ")
            # Under another heading the column is someone else's, whom the id must not bill.
            name = same_name(heading, names)
            if name and spelling_key(written) == spelling_key(heading):
                people[name] = PersonCopy(own_id(ids), name)
        return checked(GameIds(game, table, people, merged))
