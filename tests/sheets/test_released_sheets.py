"""A sheet that any release wrote stays readable, however its labels are reworded since."""

import pytest

from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.grid import labels
from tests.sheets.long_games import SAMPLES, STARTED, sample
from tests.sheets.test_round_trip import outcome, owed

# Rows that only told the reader something. The samples have them.
NO_LONGER_WRITTEN = {("row", "unsettled")}
# As the releases that wrote the samples billed them.
OWED = {
    "buli": {"EUR": {"Anna": -250, "Béla": -150, "נועה": 650, "Dana": -100}},
    "yaniv": {"EUR": {"Anna": 150, "Béla": -150}},
}


@pytest.fixture
def reworded(monkeypatch):
    """As if no label were worded as it used to be."""
    codes = {group: dict.fromkeys(found, ()) for group, found in labels.written_today().items()}
    monkeypatch.setattr(labels, "written_today", lambda: codes)
    labels._codes.cache_clear()
    yield
    labels._codes.cache_clear()


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/*-??.*")), ids=lambda path: path.name)
def test_a_released_sheet_is_read_without_todays_wording(path, reworded):
    imported = read_file(path.read_bytes())
    assert outcome(imported.game) == outcome(sample(path.name.split("-")[0]))
    assert owed(imported) == OWED[path.name.split("-")[0]]
    assert imported.started.date() == STARTED.date()
    assert imported.warnings == ()


def each(groups):
    return {(g, code, text) for g in groups for code in groups[g] for text in groups[g][code]}


def test_every_label_that_is_written_today_is_kept():
    assert not each(labels.written_today()) - each(labels.kept()), "python -m tools.keep_labels"


def test_every_kept_label_still_means_what_it_did():
    for group, code, text in each(labels.kept()):
        assert labels.code_of(group, text) == code
        assert code in labels.written_today()[group] or (group, code) in NO_LONGER_WRITTEN
