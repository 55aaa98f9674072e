"""Amendments share one replay, and a log past the bound is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.yaniv.hand import YanivHand
from tests.games import adjust, call, change_rules, correct, entry, undo, void, yaniv

HANDS = [call("Anna", n % 3, 2, 1 + n % 4) for n in range(100)]
OTHER = call("Béla", 3, 1, 2)


@pytest.fixture
def played(monkeypatch):
    hands, play = [], YanivHand.play
    monkeypatch.setattr(YanivHand, "play", lambda *args: (hands.append(1), play(*args)))
    return hands


@pytest.mark.parametrize(
    ("limit", "amendments"),
    [
        (1000, [correct(1, OTHER)] * 30),
        (1000, [correct(n, OTHER) for n in range(1, 100, 3)]),
        (1000, [correct(n, OTHER) for n in range(99, 0, -3)]),
        (1000, [void(n) for n in range(1, 100, 3)]),
        (1000, [change_rules("start", penalty=n) for n in range(10)]),
        (None, [correct(1, OTHER), correct(100, OTHER), OTHER] * 15),
        (None, [entry("rename", "Anna", to="Ann"), entry("rename", "Ann", to="Anna")] * 15),
    ],
)
def test_amendments_cost_at_most_three_times_the_game(played, limit, amendments):
    yaniv(*HANDS, *amendments, limit=limit, penalty=0)
    assert len(played) <= 3 * len(HANDS)


@pytest.mark.parametrize(
    "amendment", [correct(1, OTHER), void(1), change_rules("start", penalty=1)]
)
def test_too_many_are_refused_without_scoring_them(played, amendment):
    file = yaniv(limit=None).to_json() | {"entries": HANDS * 19 + [amendment] * 60}
    with pytest.raises(Refusal) as refused:
        Game.from_json(file)
    assert refused.value.reason.facts["why"].code == "replay.too_amended"
    assert len(played) <= 1900 + 60


numbers, held = st.integers(1, 12), st.integers(0, 7)
moves = st.one_of(
    st.builds(call, st.sampled_from(["Anna", "Béla"]), held, held, st.integers(0, 50)),
    st.builds(call, st.just("Anna"), held, st.integers(0, 50)),
    st.builds(call, st.just("Csaba"), held, st.integers(0, 50), held),
    st.builds(adjust, st.just("Béla"), st.integers(-20, 60)),
    st.builds(entry, st.sampled_from(["leave", "join"]), st.just("Csaba")),
    st.builds(
        lambda since, rules: change_rules(since, **rules),
        st.sampled_from(["start", "next"]),
        st.sampled_from([{"limit": None}, {"limit": 60}, {"call_limit": 5}, {"ending": "hands"}]),
    ),
)
entries = st.one_of(
    moves,
    st.builds(correct, numbers, moves),
    st.builds(lambda n, move: {"type": "insert", "before": n, "with": move}, numbers, moves),
    st.builds(void, numbers),
    st.builds(undo, numbers),
)


@given(st.lists(entries, min_size=20, max_size=40), st.sampled_from([None, 80]))
def test_a_log_read_at_once_is_the_log_written_entry_by_entry(log, limit):
    game = yaniv(*HANDS[:4], limit=limit, hand_count=7)
    for each in log:
        file = game.to_json()
        try:
            game = game.add(each)
        except Refusal:
            with pytest.raises(Refusal):
                Game.from_json(file | {"entries": [*file["entries"], each]})
    again = Game.from_json(game.to_json())
    assert [(line.after.totals, line.flags) for line in again.lines] == [
        (line.after.totals, line.flags) for line in game.lines
    ]
