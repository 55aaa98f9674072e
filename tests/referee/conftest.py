import csv

import pytest


@pytest.fixture
def rows(cases):
    def read(name):
        with (cases / name).open(encoding="utf-8") as lines:
            found = list(csv.DictReader(lines, delimiter="\t"))
        assert found
        return found

    return read
