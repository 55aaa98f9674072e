import json

import pytest
from click.testing import CliRunner

from scorekeeper.cli import main


def run(*args, lines=None):
    return CliRunner().invoke(main, ["referee", *args], input=lines, catch_exceptions=False)


def objects(*args, lines=None, status=0):
    result = run(*args, "--json", lines=lines)
    assert result.exit_code == status
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_melds_and_throws(rows):
    for row in rows("melds.tsv"):
        (said,) = objects(row["game"], row["cards"])
        kind = said["throw"] if row["game"] == "yaniv" else said["declared"][0]["kind"]
        assert kind == (row["kind"] or None), row


def test_yaniv():
    run_, total, unsure = objects("yaniv", lines="kőr ász, 2h, joker\nK 5 A\r\n2 3 4")
    assert (run_["total"], run_["may_call"], run_["throw"]) == (3, True, "run")
    assert (run_["cards"], run_["jokers"]) == (["AH", "2H", "JK"], ["3H"])
    assert (total["total"], total["may_call"], total["throw"]) == (16, False, None)
    assert unsure["throw"] is None
    assert "suit" in unsure["reason"]


def test_ten_buli_cards():
    assert objects("buli", "4h5h6h 9s9d9c jc qc * 2d") == [
        {
            "cards": ["4H", "5H", "6H", "9S", "9D", "9C", "JC", "QC", "JK", "2D"],
            "deadwood": 2,
            "melds": [["4H", "5H", "6H"], ["9C", "9D", "9S"], ["JC", "QC", "JK"]],
            "loose": ["2D"],
            "finish": "knock",
        }
    ]


def test_declared_melds():
    part, whole = objects("buli", lines="7H 8H 9H / 5S 5S 5D\n4H 5H 6H 7H; 7S 7D; JC QC KC 10C")
    assert [(g["cards"], g["legal"], g["kind"]) for g in part["declared"]] == [
        (["7H", "8H", "9H"], True, "run"),
        (["5S", "5S", "5D"], False, None),
    ]
    assert "5♠ twice" in part["declared"][1]["reason"]
    assert "deadwood" not in part
    assert (whole["declared_deadwood"], whole["deadwood"], whole["finish"]) == (14, 0, "rummy")


def test_eleven_cards():
    (said,) = objects("buli", *["4H", "5H", "6H", "9S", "9D", "9C", "JC", "QC", "JK", "2D", "KS"])
    assert (said["discard"], said["finish"]) == ("KS", "knock")


def test_house_rules():
    rules = ["--rule", "ace_in_runs=low_or_high", "--rule", "limit=null", "--rule", "call_limit=20"]
    (said,) = objects("yaniv", *rules, "--rule", 'landing={"200": 150}', "QS * AS")
    assert (said["throw"], said["may_call"]) == ("run", True)


def test_an_illegal_throw_is_a_ruling_that_names_its_rule():
    result = run("yaniv", "8d jk")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "No: a joker is not wild in a set" in result.stdout
    assert "our reading]" in result.stdout


def test_a_bad_line_is_named_and_the_rest_are_still_ruled_on():
    lines = b"\xef\xbb\xbf7h\n7h 7h\nbanana\n\n\xff\n" + b"2 " * 9000 + b"\n8h\n"
    said = objects("yaniv", lines=lines, status=2)
    assert ["error" in line for line in said] == [False, True, True, True, True, True, False]
    assert "line 3: “banana” is not a card" in run("yaniv", lines=lines).stderr


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (["poker", "7h"], "poker"),
        (["yaniv", "--rule", "colour=red", "7h"], "colour"),
        (["yaniv", "--rule", "decks=3", "7h"], "decks"),
        (["yaniv", "--rule", "decks", "7h"], "KEY=VALUE"),
        (["buli", "K 5 A"], "suit"),
        (["buli", "AS 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS"], "12 cards"),
    ],
)
def test_bad_input(args, named):
    result = run(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert named in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_standard_input_is_read_as_windows_saves_it(encoding):
    said = objects("yaniv", lines="kőr 10\r\n7♥ 7♠\r\n".encode(encoding))
    assert [each["total"] for each in said] == [10, 14]
