"""Format 1 stays readable, and its page stays true. Never rewrite a sample: add another."""

import dataclasses
import doctest
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import scorekeeper
from scorekeeper.cli import main
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.log.records import STAMPS
from scorekeeper.rules.log.replay import AMENDMENTS
from scorekeeper.sheets.files import read_file
from tests.games import call, refusal, yaniv
from tests.sheets.long_games import SAMPLES, STARTED, sample

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "game-file.md").read_text(
    encoding="utf-8"
)
EVERY_GAME_TYPE = pytest.mark.parametrize("game_type", GAME_TYPES.values(), ids=GAME_TYPES)

RESULTS = {
    "yaniv": {"totals": {"Anna": 123, "Béla": 14, "נועה": 79, "Dana": 102}, "winners": ["Béla"]},
    "buli": {
        "totals": {"Anna": 73, "Béla": 49, "נועה": 13, "Dana": 36},
        "money": {"Anna": -250, "Béla": -350, "נועה": 700, "Dana": -100},
        "kis_buli_winner": "נועה",
    },
}


@EVERY_GAME_TYPE
def test_the_sample_has_every_type_of_entry_and_comes_back_whole(game_type):
    data = (SAMPLES / f"{game_type.key}-format-1.json").read_bytes()
    game, started, *_ = read_file(data)
    assert {entry["type"] for entry in game.entries} == {*game_type.moves, *AMENDMENTS}
    assert game.to_json()["entries"] == json.loads(data)["entries"]
    assert started == STARTED
    assert game.summary() | RESULTS[game_type.key] == game.summary()


def test_without_a_start_the_first_stamp_dates_the_game():
    data = json.dumps(sample("yaniv").to_json()).encode()
    assert read_file(data).started.isoformat() == "2026-03-01T19:32:00+00:00"


def test_a_flagged_entry_is_kept_where_a_plain_one_is_refused():
    without_csaba = call("Anna", 5, 12)
    assert refusal(yaniv(), without_csaba).player == "Csaba"
    game = yaniv(without_csaba | {"flagged": True})
    assert scorekeeper.Game.from_json(game.to_json()).summary()["flagged"] == [1]


def test_the_page_s_file_scores_as_the_page_says():
    file, printed = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
    scored = CliRunner().invoke(main, ["score", "-", "--json"], input=file)
    assert json.loads(scored.stdout) == json.loads(printed)


def test_the_page_s_python_runs():
    examples = doctest.DocTestParser().get_doctest(PAGE, {}, "game-file.md", None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted
    assert not results.failed


@EVERY_GAME_TYPE
def test_the_page_names_every_entry_field_rule_and_offered_name(game_type):
    fields = {
        f.name for move in game_type.moves.values() for f in dataclasses.fields(move) if f.compare
    }
    names = {
        *game_type.moves,
        *AMENDMENTS,
        *STAMPS,
        *game_type.questions,
        *sample(game_type.key).summary(),
    }
    for name in (names | fields | set(scorekeeper.__all__)) - {"from_start"}:  # written as `from`
        assert re.search(rf"`{name}[`(]", PAGE), name
    for key, value in game_type.rules().to_json().items():
        assert f"`{key}` (`{json.dumps(value)}`)" in PAGE
