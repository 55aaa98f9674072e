import random
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from scorekeeper.ledger.results import Result, in_order, past_result
from scorekeeper.ledger.seasons import Evening, Season, in_season, latest_evening
from scorekeeper.ledger.standings import (
    champions,
    head_to_head,
    recent_form,
    standings,
    table_records,
)
from scorekeeper.ledger.table_copy import GameCopy, Log
from scorekeeper.rules.reasons import Refusal
from tests.games import buli, by_name, call, entry, finish, yaniv


def result_of(game):
    return GameCopy("", Log.of(game), None, {name: name for name in game.names}).result


def past(*totals, day=None):
    return past_result("yaniv", by_name(*totals), day)


def table(results, **how):
    return [(s.player, s.rank, s.games, s.wins, s.points) for s in standings(results, **how)]


def test_a_point_for_each_player_behind_and_a_half_for_each_level():
    assert table([past(10, 10, 30, -5), past(1, 2)]) == [
        ("Dana", 1, 1, 1, 3),
        ("Anna", 2, 2, 1, 2.5),
        ("Béla", 3, 2, 0, 1.5),
        ("Csaba", 4, 1, 0, 0),
    ]


def test_equals_share_a_rank_and_a_shared_first_place_is_a_win():
    assert table([past(7, 7, 9)]) == [
        ("Anna", 1, 1, 1, 1.5),
        ("Béla", 1, 1, 1, 1.5),
        ("Csaba", 3, 1, 0, 0),
    ]
    assert champions([past(7, 7, 9)]) == ["Anna", "Béla"]
    assert champions([]) == []


def test_by_points_a_game_a_guest_can_lead():
    results = [past(1, 2), past(1, 2), past(2, 3, 1)]
    assert [row[:2] for row in table(results)] == [("Anna", 1), ("Csaba", 2), ("Béla", 3)]
    assert [row[0] for row in table(results, by_average=True)] == ["Csaba", "Anna", "Béla"]


def test_every_pair_in_a_game_shares_out_one_point():
    rng = random.Random(13)
    results = [past(*rng.choices(range(4), k=rng.randint(2, 4))) for _ in range(200)]
    pairs = sum(len(r.places) * (len(r.places) - 1) / 2 for r in results)
    assert sum(row.points for row in standings(results)) == pairs
    for row in standings(results):
        met = head_to_head(results, row.player)
        assert row.points == sum(each.ahead + each.level / 2 for each in met)


def test_given_places_outrank_totals():
    result = past_result("buli", by_name(126, 105, 40), places=by_name(1, 2, 1))
    assert result.places == by_name(1, 3, 1)


@pytest.mark.parametrize(
    ("totals", "places"), [((5,), ()), ((5, 6), (1,)), ((5, 10**12), ())], ids=str
)
def test_a_past_result_that_cannot_be_is_refused(totals, places):
    with pytest.raises(Refusal):
        past_result("yaniv", by_name(*totals), places=by_name(*places))


def test_a_game_is_placed_by_who_lasted_and_counts_only_once_finished():
    game = yaniv(call("Anna", 1, 41, 39), limit=40)
    assert result_of(game) is None
    assert result_of(yaniv(entry("end"))) is None
    result = result_of(game.add(call("Anna", 1, None, 50)))
    assert (result.totals, result.places) == (by_name(0, 41, 89), by_name(1, 3, 2))


def test_net_money_adds_up_by_currency():
    played = finish("Anna", "rummy", None, 12, 23), entry("end")
    games = buli(*played), buli(*played), buli(*played, currency="EUR")
    assert standings(map(result_of, games))[0].tally.money == {"HUF": 8, "EUR": 4}


def test_head_to_head_knows_who_assafed_whom():
    hands = call("Anna", 5, 4, 4), call("Anna", 5, 3, 4), call("Béla", 2, 6, 30), entry("end")
    result = result_of(yaniv(*hands)).renamed({"Anna": "a"})
    met = {each.rival: each for each in head_to_head([result, past(1, 1)], "Béla")}
    assert (met["a"].assafs_given, met["a"].assafs_taken, met["a"].ahead) == (2, 1, 1)
    assert (met["Csaba"].assafs_given, met["Csaba"].behind, met["Anna"].level) == (0, 1, 1)


def test_records():
    hands = call("Béla", 45, 1, 9), call("Anna", 1, 50, 50), entry("end")
    results = [past(1, 2), past(None, 3, 4), result_of(yaniv(*hands)), past(5, 1), past(9, 1)]
    records = {key: record[:2] for key, record in table_records(results).items()}
    assert records == {
        "streak": (2, ["Anna", "Béla"]),
        "comeback": (45, ["Anna"]),
        "lowest": (1, ["Anna", "Béla"]),
        "longest": (2, ["Anna"]),
    }
    assert table_records([]) == {}


def test_form_is_the_share_of_rivals_beaten_lately():
    results = [past(1, 2), past(None, 1, 2), past(2, 1, 3), past(4, 1, 2, 3)]
    assert recent_form(results, "Anna", 2) == [1, 0.75, 0.25]


def at(day, hour):
    return datetime(2026, 3, day, hour, tzinfo=timezone(timedelta(hours=-5)))


def played(started):
    return Result("yaniv", {}, {}, started.date(), started)


def test_a_season_runs_until_the_next_and_the_first_takes_the_undated():
    seasons = [Season("1", ""), Season("2", "Spring", at(6, 21)), Season("3", "Cup", at(9, 0))]
    old = [past(1, 2), past(1, 2, day=date(2026, 3, 5)), played(at(6, 20))]
    spring = [played(at(6, 21)), past(1, 2, day=date(2026, 3, 8)), played(at(8, 23))]
    cup = [past(1, 2, day=date(2026, 3, 9))]
    results = in_order(cup + spring[::-1] + old[::-1])
    assert [in_season(results, seasons, each) for each in seasons] == [old, spring, cup]


def test_an_evening_runs_past_midnight():
    starts = [at(5, 23), at(6, 19), at(6, 22), at(7, 1).astimezone(UTC)]
    evening = latest_evening(starts, [date(2026, 3, 6)])
    assert evening == Evening(date(2026, 3, 6), at(6, 19), max(starts))
    assert [evening.holds(played(each)) for each in starts] == [False, True, True, True]
    assert evening.holds(past(1, 2, day=date(2026, 3, 6))) and not evening.holds(past(1, 2))
    assert latest_evening(starts, [date(2026, 3, 13)]) == Evening(date(2026, 3, 13))
    assert latest_evening([]) is None
