"""Whatever a file holds, an import gives a game that every export can write, or a refusal."""

import io
import json
import random
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorekeeper import Refusal, explain
from scorekeeper.ledger.combining import combine
from scorekeeper.ledger.table_copy import PersonCopy, TableCopy
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.sheets import limits, table_file
from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.reading import read_any
from scorekeeper.sheets.text import in_full
from scorekeeper.words import words_in
from tests.sheets.long_games import STARTED, exported, ids_for, sample
from tests.sheets.test_edited_sheets import as_csv, as_xlsx, rows_of

pytestmark = pytest.mark.slow

ODD_CELLS = [
    *("", "-", "0", "-1", "²", "٣", "1e99", "9" * 5000, "1.000", "NaN", "(!)", "\0", '"', ":"),
    *("%(x)s", "#0", "#99 Anna", "=1", "9999-12-31", "1/1/1", "99999", "Limit: ²", "Stake: 1e30"),
    *("Hand (!)", "Seats (!)", "Paid", "Rule change", "From paper (!)", "Money on paper", "Zed"),
]
ODD_VALUES = [
    *(None, True, -1, 0, 10**20, 1.5, "", "Anna", "Zed", "\ud800", "%(x)s", "x" * 999, "hand"),
    *([], {}, [[]], {"Anna": None}, {"Zed": 3}, {"\ud800": 1}, "0001-01-01T00:00+23:00"),
]
ODD_IDS = [
    *("#", "#/", "#/ Anna", "#000", "#000 Anna", "#001 Anna", "#000/001 Anna", "#001/000 Béla"),
    *("#1e5", "#2026", "#1e5/2026", "#2026/1e5", "#1e5/1e5", "#12/1e5", "#1e5-00ff00", "#1e5-"),
    *("#2026-00ff00", "#1e5/000", "#2026 Dana", "#" + "a" * 41, "#İ", "Game id", "Table id"),
]


def survives(data):
    try:
        imported = read_file(data)
    except Refusal as refusal:
        assert explain(refusal).encode()
        return False
    assert in_full(Sheet.of(imported.game, imported.started), words_in()).encode()
    assert all(words_in().say(warning).encode() for warning in imported.warnings)
    assert read_file(exported(imported.game, "json")).game.summary() == imported.game.summary()
    if imported.ids:
        assert_a_table_can_hold(imported)
    return True


def assert_a_table_can_hold(imported):
    """Whatever its ids say, it is refused or each player is a person, in a file that reads."""
    table, theirs = TableCopy("home", "Home"), imported.as_table("salt", STARTED)
    for _ in range(2):
        try:
            combined = combine(table, theirs, lambda _question: None, STARTED)
        except Refusal as refusal:
            assert not table.games and re.search("are two people|is used twice", explain(refusal))
            return
        assert not combined.open_questions
        table = read_any(table_file.write(combined.table))
        [game] = table.games.values()
        assert len(set(game.people.values())) == len(table.people) == len(imported.game.names)


def refusal_of(data):
    with pytest.raises(Refusal) as caught:
        read_file(data)
    return explain(caught.value)


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return out.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def damaged(rng, data):
    start = rng.randrange(len(data))
    return data[:start] + rng.randbytes(rng.randint(0, 3)) + data[start + rng.choice([1, 9, 999]) :]


@given(st.sampled_from([b"", b"{", b"PK\3\4", b"\xff\xfe", b"Entry,Details\n"]), st.binary())
def test_random_bytes(start, rest):
    assert not survives(start + rest)


@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_sheets_with_junk_in_their_cells(game_type, rounds=120):
    rng, ours = random.Random(game_type), rows_of(sample(game_type))
    cells = [cell for row in ours for cell in row if cell]
    outcomes = set()
    for _ in range(rounds):
        rows = [list(row) for row in ours]
        for _ in range(rng.randint(1, 3)):
            row = rng.choice(rng.choice([rows, rows[:24]]))
            row[rng.choice([0, 1, 1, 2, 2, 3, 5, 6, 9])] = rng.choice(
                rng.choice([ODD_CELLS, cells])
            )
            if rng.random() < 0.2:
                rows.insert(rng.randrange(24), rows.pop(rng.randrange(24)))
        outcomes.add(survives(as_csv(rows)))
    assert outcomes == {True, False}


@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_game_files_with_junk_in_their_fields(game_type, rounds=150):
    rng, ours = random.Random(game_type), exported(sample(game_type), "json")
    outcomes = set()
    for _ in range(rounds):
        holder = data = json.loads(ours)
        if rng.random() < 0.8:
            holder = rng.choice(data["entries"])
            holder["flagged"] = rng.random() < 0.3 or None
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.7):
                break
            holder = holder[key]
        holder[key] = rng.choice(ODD_VALUES)
        outcomes.add(survives(json.dumps(data).encode()))
    assert outcomes == {True, False}


def test_sheets_with_junk_in_their_id_rows(rounds=200):
    rng, game = random.Random(1), sample("buli")
    ours, outcomes = rows_of(game, ids=ids_for(game)), set()
    assert [row[1] for row in ours[-2:]] == ["Game id", "Table id"]
    for _ in range(rounds):
        rows = [list(row) for row in ours]
        for _ in range(rng.randint(1, 3)):
            row = rows[rng.choice([-2, -2, -1])]
            row[rng.choice([1, 2, 2, 2, 3, 3, 4, 6, 9])] = rng.choice(
                rng.choice([ODD_CELLS, ODD_IDS, ODD_IDS])
            )
        outcomes.add(survives(as_csv(rows)))
    assert outcomes == {True, False}


def test_game_files_with_junk_in_their_ids(rounds=300):
    rng, game = random.Random(1), sample("buli")
    ours, outcomes = exported(game, "json", ids=ids_for(game)), set()
    # Ids that the file uses for something else get furthest.
    used = ["1e5", "1e5-00ff00", "2026", "000", "001", "12", "3", "1e3"]
    for _ in range(rounds):
        data = json.loads(ours)
        ids, person = data["ids"], rng.choice(list(data["ids"]["people"].values()))
        holder, keys = rng.choice(
            [
                (data, ["ids"]),
                (ids, list(ids)),
                (ids["people"], [*game.names, "ANNA", "Zed", ""]),
                (person, ["id", "id", "name", "other_names", "renamed"]),
                (ids["merged"], [*used, "", "É"]),
            ]
        )
        holder[rng.choice(keys)] = rng.choice(rng.choice([ODD_VALUES, used]))
        outcomes.add(survives(json.dumps(data).encode()))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("game", "anna"), [("000", "a"), ("home", "a"), ("g", "1e5"), ("g", "home")]
)
def test_an_id_that_the_table_uses_for_something_else_does_not_spoil_its_file(game, anna):
    played = sample("buli")
    first = ids_for(played)._replace(merged={})
    people = {name: PersonCopy(f"x{each.id}", name) for name, each in first.people.items()}
    second = first._replace(game=game, people=people | {"Anna": PersonCopy(anna, "Anna")})
    table, answers = TableCopy("home", "Home"), {"person": "new", "alike": "both"}
    for ids in (first, second):
        theirs = read_file(exported(played, "json", ids=ids)).as_table("salt", STARTED)
        with suppress(Refusal):
            table = combine(table, theirs, lambda asked: answers.get(asked.kind), STARTED).table
    assert read_any(table_file.write(table)).games


@pytest.mark.parametrize("to", ["csv", "json", "xlsx"])
def test_damaged_files(to, rounds=40):
    rng, ours = random.Random(to), exported(sample("buli"), to, ids=ids_for(sample("buli")))
    assert not all([survives(damaged(rng, ours)) for _ in range(rounds)])  # noqa: C419


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_workbooks_with_a_damaged_part(rounds=40):
    rng, parts = random.Random(1), parts_of(exported(sample("buli"), "xlsx"))
    names = rng.choices(list(parts), k=rounds)
    outcomes = {survives(zipped(parts | {name: damaged(rng, parts[name])})) for name in names}
    assert False in outcomes


def test_each_limit_is_named():
    assert "5 MB" in refusal_of(b" " * (limits.LARGEST_FILE + 1))
    assert "16 MB unpacked" in refusal_of(zipped({"a": bytes(limits.LARGEST_UNPACKED + 1)}))
    assert "20 levels" in refusal_of(b"[" * 21 + b"]" * 21)
    assert "20 levels" in refusal_of(b"[" * 100_000)
    assert "20 worksheets" in refusal_of(as_xlsx(*[[]] * 20))
    header = ["Entry", "Details"]
    for rows in ([header, *[["x"]] * limits.MOST_ROWS], [header + ["x"] * limits.MOST_COLUMNS]):
        assert "10000 rows and 200 columns" in refusal_of(as_csv(rows))
    assert "200 columns" in refusal_of(as_xlsx([header + ["x"] * limits.MOST_COLUMNS]))


@pytest.mark.parametrize(
    ("element", "most"),
    [
        (b"<xf/>", limits.MOST_FORMATTING),
        (b"<si/>", limits.MOST_TEXTS),
        (b"<c/>", limits.MOST_CELLS),
    ],
)
def test_a_small_workbook_of_countless_elements_is_refused_unparsed(element, most):
    assert "too much formatting" in refusal_of(zipped({"xl/styles.xml": element * (most + 1)}))


@pytest.mark.parametrize("row", [b'<row r="1"/>', b"<row/>", b'<row\nr="2"></row>'])
def test_repeated_empty_rows_count_towards_the_limit(row):
    parts = parts_of(exported(sample("buli"), "xlsx"))
    name = "xl/worksheets/sheet1.xml"
    parts[name] = parts[name].replace(b"</sheetData>", row * 590_000 + b"</sheetData>")
    assert "10000 rows" in refusal_of(zipped(parts))


def test_a_workbook_is_read_only_if_its_unpacked_size_can_be_known():
    parts = parts_of(exported(sample("buli"), "xlsx"))
    assert survives(zipped(parts))
    assert not survives(zipped(parts, zipfile.ZIP_BZIP2))
    strings = parts["xl/sharedStrings.xml"].replace(b"<sst", b'<!DOCTYPE s [<!ENTITY a "a">]><sst')
    assert not survives(zipped(parts | {"xl/sharedStrings.xml": strings}))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.3", "of another kind"),
        (b"name,score\nAnna,3", "no row has the headings Entry and Details"),
        (b'{"format": 1,\n "game"}', "line 2, column 8"),
        (b'// ours\n{"format": 1}', "line 1, column 1"),
        (b'{"game": "buli", "game": "yaniv"}', "the field game twice"),
        (b'{"format": NaN}', "the number NaN"),
        (b'{"format": 2}', "format 2"),
        (b'{"format": 1, "game": "buli", "players": ["A", "B"], "started": 3}', "field started"),
    ],
)
def test_a_file_of_the_wrong_kind_is_told_why(data, message):
    assert message in refusal_of(data)
