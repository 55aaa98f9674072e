"""The game of two that these tests play, and how its copies meet."""

import pytest

from tests.games import buli, entry, finish
from tests.sheets.long_games import exported

PAIR = ("Anna", "Béla")
NEW = buli(players=PAIR, unit=10)
ANNA, BELA = finish("Anna", "rummy", None, 12), finish("Béla", "rummy", 30, None)
END = entry("end")
OWES_20, OWES_40 = ["Béla pays Anna 20 Ft"], ["Béla pays Anna 40 Ft"]
every_format = pytest.mark.parametrize("to", ["json", "csv", "xlsx"])


def swap(one, other, **answers):
    return one.read(other.file, **answers) + other.read(one.file, **answers)


def without_ids(*moves, to="csv"):
    """A file as the command writes it, or an earlier release."""
    return exported(NEW.extend(moves), to)
