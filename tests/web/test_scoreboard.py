"""The scoreboard answers what people ask."""

import re

import pytest

from scorekeeper.play.scoreboard import coming_hand, player_scores, read_aloud
from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money
from scorekeeper.words import words_in

say = words_in().say
NAMES = ["Anna", "Béla", "Csaba", "Dana"]


def call(*totals, **more):
    return {
        "type": "hand",
        "caller": "Anna",
        "totals": dict(zip(NAMES, totals, strict=False)),
        **more,
    }


def scores(game, state=None):
    found = player_scores(game, state or game.state).values()
    return [
        (s.total, s.leads, s.last_points, (note := s.out or s.hint) and say(note)) for s in found
    ]


def test_who_leads_what_each_got_and_what_would_land_them():
    game = Game.start("yaniv", NAMES, {"limit": 60})
    assert not any(leads for _, leads, _, _ in scores(game))
    game = game.extend([call(3, 40, 12, 30), call(2, 25, 9, sat_out=["Dana"])])
    assert scores(game) == [
        (0, True, 0, None),
        (65, False, 25, "Out in hand 2"),
        (21, False, 9, None),
        (30, False, None, "Exactly 30 resets you"),
    ]
    assert scores(game, game.lines[2].before)[1] == (40, False, 40, "Exactly 20 resets you")


def test_each_way_out_is_told():
    penalty = {"type": "adjust", "player": "Béla", "points": 300, "reason": "cheating"}
    left = [{"type": "leave", "player": name} for name in NAMES]
    game = Game.start("yaniv", NAMES).extend([left[3], call(1, 8, 9), penalty, left[2]])
    notes = [note for *_, note in scores(game)]
    assert notes == [None, "Out after hand 1", "Left after hand 1", "Out before the first hand"]


def test_buli_shows_each_balance_and_a_fixed_game_its_length():
    hand = {"type": "hand", "finisher": "Anna", "finish": "rummy", "totals": {"Béla": 12}}
    buli = Game.start("buli", NAMES[:2]).add(hand)
    balances = [score.balance for score in player_scores(buli, buli.state).values()]
    assert balances == [Money(2, "HUF"), Money(-2, "HUF")]
    assert say(coming_hand(buli)) == "Buli, hand 2"
    assert (
        say(coming_hand(Game.start("yaniv", NAMES, {"ending": "hands"}))) == "Yaniv, hand 1 of 10"
    )


@pytest.mark.parametrize(("held", "said"), [(20, "20 is the limit"), (30, "30 is over 20")])
def test_going_out_is_said_as_a_player_would(held, said):
    hand = {"type": "hand", "finisher": "Anna", "finish": "rummy", "totals": {"Béla": held}}
    story = Game.start("buli", NAMES[:2], {"limit": 20}).add(hand).lines[-1].story
    assert f"Béla is out: {said}." in map(say, story)


def test_a_hand_shows_its_cards_before_any_keypad(store, client):
    game = Game.start("yaniv", NAMES[:2]).extend([call(3, cards={"Béla": "KS 7H"}), call(3, 9)])
    url = f"/g/{store.games.create(None, game, device=client.device, key='k').id}/entry"
    page = client.get(f"{url}/1?player=0").text
    assert page.index("king of spades") < page.index('id="hand"') and "data-open=" not in page
    assert 'data-open="t0"' in client.get(f"{url}/2?player=0").text


def test_every_list_of_places_says_why_126_ranks_above_105(store, client):
    hands = [call(3, 50, 50), call(3, 26, 50), call(3, 9, 5), call(3, 41)]
    game = Game.start("yaniv", NAMES[:3], {"limit": 101}).extend(hands)
    assert game.state.totals == {"Anna": 0, "Béla": 126, "Csaba": 105}
    url = f"/g/{store.games.create(None, game, device=client.device, key='k').id}"
    for path in ("", "/sheet", "/chart", "/export", "/picture"):
        page = re.sub(
            "<[^>]*>|[\u2066-\u2069]", "", client.get(url + path).text.split('id="result"')[-1]
        )
        assert re.findall(r"Out in hand (\d)", page)[:2] == ["4", "3"], path


def test_the_paper_form_gives_its_hint_once_and_the_players_page_offers_a_seat(store, client):
    stored = store.games.create(None, Game.start("buli", NAMES), device=client.device, key="k")
    assert client.get(f"/g/{stored.id}/add/paper").text.count("Minus for money lost") == 1
    assert "Pick my seat" in client.get(f"/g/{stored.id}/players").text
    store.people.take_seat(client.device, stored.table_id, "Anna", stored.id)
    assert "Change my seat" in client.get(f"/g/{stored.id}/players").text


def test_an_absence_is_named_in_passing():
    game = Game.start("yaniv", NAMES[:3]).add(call(3, 9, sat_out=["Csaba"]))
    assert say(game.lines[-1].move.describe()) == "Anna calls: Anna 3, Béla 9 and Csaba (sat out)."


def row(game, name):
    """What a player's row says beside their total."""
    score = player_scores(game, game.state)[name]
    stamps = [say(stamp.jump) if stamp.jump else stamp.label for stamp in score.stamps]
    rest = (score.last_points, score.hint, score.balance, score.offer and score.offer.price)
    return stamps + [say(fact) for fact in rest if fact is not None]


def from_paper(game, totals, **rules):
    opening = {"type": "paper", "totals": dict(zip(NAMES, totals, strict=False))}
    return Game.start(game, NAMES[: len(totals)], rules).add(opening)


@pytest.mark.parametrize(
    ("landing", "total", "stamp", "label"),
    [
        ("halve_100s", 75, "100 → 50", "Halved"),
        ("reset", 175, "200 → 0", "Reset"),
        ("minus_25", 125, "150 → 125", "Drop"),
    ],
)
def test_a_landing_shows_as_its_jump_and_under_its_own_name(landing, total, stamp, label):
    game = from_paper("yaniv", (0, total), landing=landing).add(call(3, 25))
    assert row(game, "Béla") == [stamp]
    assert [event.label for event in game.lines[-1].events] == [label]


def test_an_assaf_is_stamped_on_its_victim_until_the_next_hand():
    game = Game.start("yaniv", NAMES[:3]).add(call(5, 4, 20))
    assert [row(game, name) for name in NAMES[:3]] == [["Assaf", "35"], ["0"], ["20"]]
    game = game.add({"type": "adjust", "player": "Csaba", "points": 7, "reason": "misdeal"})
    assert [row(game, name) for name in NAMES[:3]] == [["Assaf", "35"], ["0"], ["Adjustment", "7"]]
    assert row(game.add(call(3, 9, 9)), "Anna") == ["0"]


@pytest.mark.parametrize(
    ("rules", "total", "hint"),
    [
        ({}, 0, None),
        ({}, 159, None),
        ({}, 160, "Exactly 40 resets you"),
        ({"landing": "none"}, 170, "30 to spare"),
        ({"landing": "halve_50s"}, 0, None),
        ({"landing": "halve_50s"}, 38, "Exactly 12 halves you"),
        ({"limit": 20}, 0, None),
        ({"limit": None}, 500, None),
    ],
)
def test_the_limit_is_mentioned_once_it_matters(rules, total, hint):
    found = from_paper("yaniv", (total, 0), **rules).state.distance_hint("Anna")
    assert (found and say(found)) == hint


def test_a_buli_row_has_one_figure_beside_its_total_and_last_hand():
    totals = {"Béla": 12, "Csaba": 70, "Dana": 104}
    hand = {"type": "hand", "finisher": "Anna", "finish": "rummy", "totals": totals}
    game = Game.start("buli", NAMES, {"unit": 10}).add(hand)
    assert [row(game, name) for name in NAMES[1:]] == [
        ["12", "−20\xa0Ft"],
        ["70", "29 to spare"],
        ["Out", "104", "30\xa0Ft"],
    ]
    assert row(game.add({"type": "buy_back", "player": "Dana"}), "Dana") == ["104 → 70"]


def test_the_score_is_read_aloud_the_best_first():
    totals = {"Béla": 104, "Csaba": 2}
    hand = {"type": "hand", "finisher": "Anna", "finish": "rummy", "totals": totals}
    game = Game.start("buli", NAMES[:3]).add(hand)
    said = ["Anna, minus 10 points.", "Csaba, 2 points.", "Béla is out."]
    assert list(map(say, read_aloud(game.state))) == said
    assert say(read_aloud(game.add({"type": "end"}).state)[0]) == "Anna wins."


def test_a_result_says_when_its_bill_includes_other_games(store, client):
    hand = {"type": "hand", "finisher": "Anna", "finish": "rummy", "totals": {"Béla": 104}}
    game = Game.start("buli", NAMES[:2]).add(hand)
    first = store.games.create(None, game, device=client.device, key="a")
    assert "other games" not in client.get(f"/g/{first.id}").text
    store.games.create(first.table_id, game, device=client.device, key="b")
    assert "Includes the table’s other games." in client.get(f"/g/{first.id}").text
