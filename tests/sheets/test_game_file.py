"""Format 1 stays readable, and its page stays true. Never rewrite a sample: add another."""

import json

import pytest

import scorekeeper
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.log.game_log import AMENDMENTS
from scorekeeper.sheets.files import read_file
from tests.games import call, refusal, yaniv
from tests.sheets.long_games import SAMPLES, STARTED, sample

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
