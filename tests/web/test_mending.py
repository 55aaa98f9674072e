"""Mending a game leads where the table meant it to."""

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.sheets.files import read_file, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import words_in
from tests.games import (
    PLAYERS,
    buli,
    by_name,
    call,
    change_rules,
    correct,
    entry,
    finish,
    money,
    paper,
    totals,
    yaniv,
)
from tests.web.forms import submit
from tests.web.money_pages import text


def dana_now_out(second_hand):
    first, corrected = (call("Anna", 3, 10, 10, held) for held in (25, 35))
    return yaniv(paper(10, 10, 10, 170), first, second_hand, correct(2, corrected), players=PLAYERS)


@pytest.mark.parametrize("action", ["/keep", "/entry/3"])
@pytest.mark.parametrize(
    ("hand", "scored"),
    [
        (call("Dana", 20, 15, 30, 4), [30, 35, 50, 205]),
        (call("Anna", 5, 15, 30, 4), [45, 35, 50, 205]),
    ],
)
def test_a_flagged_hand_is_kept_as_it_was_played(client, table, action, hand, scored):
    url, game = table(dana_now_out(hand))
    assert (game().summary()["flagged"], totals(game())) == ([3], scored)
    page = client.get(f"{url}/entry/3")
    target = action if action == "/keep" else ""
    assert [submit(client, page, target).status_code for _ in range(2)] == [303, 303]
    assert (game().summary()["flagged"], totals(game()), game().version) == ([], scored, 5)
    assert "Keep it as it was played" not in client.get(f"{url}/entry/3").text
    for to in ("json", "csv"):
        assert totals(read_file(write_file(Sheet.of(game()), to, words_in())).game) == scored


def dana_now_in():
    first, corrected = (call("Anna", 3, 10, 10, held) for held in (35, 25))
    second = call("Anna", 5, 15, 30)
    return yaniv(paper(10, 10, 10, 170), first, second, correct(2, corrected), players=PLAYERS)


@pytest.mark.parametrize("flagged", [dana_now_out(call("Anna", 5, 15, 30, 4)), dana_now_in()])
def test_keeping_a_hand_is_not_told_as_a_correction(client, table, flagged):
    url, game = table(flagged)
    submit(client, f"{url}/entry/3", "/keep")
    for page, corrections in (("", 0), ("/entry/3", 0), ("/log", 1)):
        shown = client.get(url + page).text
        assert "Kept as it was played" in shown
        assert (shown.count("Corrected to"), shown.count("Before:")) == (corrections, corrections)
    stored = Game.from_json(game().to_json())
    told = words_in().say(Sheet.of(stored).corrections()[-1])
    assert "Kept as it was played" in told and told.count("Béla") == 1

    submit(client, url, "/undo")
    shown = client.get(f"{url}/entry/3").text
    assert "No longer kept as it was played" in shown and "Before:" not in shown
    submit(client, url, "/undo")
    assert words_in().say(game().records[-1].describe(game().rules)).startswith("Kept")


def test_a_correction_cannot_deal_in_someone_who_was_out_and_did_not_play(client, table):
    url, _ = table(yaniv(paper(0, 0, 210), call("Anna", 3, 10)))
    assert "is out" in submit(client, f"{url}/entry/2", t2="9").text


def test_paper_a_second_time_corrects_the_first(client, table):
    url, game = table(yaniv())
    blank = client.get(f"{url}/add/paper")
    submit(client, blank, totals0="10", totals1="20", totals2="210")
    assert client.get(f"{url}/add/paper").location == f"{url}/entry/1"
    assert (
        submit(client, blank, totals0="10", totals1="20", totals2="21", seen="1").status_code == 303
    )
    assert (totals(game()), game().summary()["out"]) == ([10, 20, 21], [])


def test_paper_a_second_time_takes_back_a_kis_buli():
    game = buli(paper(10, 60, 60), kis_buli="side").add(paper(10, 6, 60))
    assert (game.summary()["kis_buli_winner"], money(game)) == (None, [-1, -1, -1])


def test_a_rule_changed_from_the_next_hand_can_then_hold_from_the_start(client, table):
    url, game = table(yaniv(call("Anna", 5, 4, 9), change_rules("next", penalty=20)))
    assert submit(client, f"{url}/add/rules", **{"from": "start"}).status_code == 303
    assert totals(game()) == [25, 0, 9]


def test_another_currency_keeps_every_figure_and_says_so_first(client, table):
    url, game = table(buli())
    typed = {f"totals{n}": "0" for n in range(3)} | {"balances0": "6", "balances1": "-6"}
    submit(client, f"{url}/add/paper", balances2="0", **typed)
    asked = submit(client, f"{url}/add/rules", currency="EUR")
    assert all(said in asked.text for said in ("no exchange rate", "6\u00a0Ft", "€6.00", "€1.00"))
    assert game().rules.currency == "HUF"
    submit(client, asked)
    assert (game().rules.unit, money(game())) == (100, [600, -600, 0])
    assert 'value="6.00"' in client.get(f"{url}/entry/1").text


@pytest.mark.parametrize(
    ("named", "says"), [({}, "name no currency"), ({"currency": "EUR"}, "no whole sum")]
)
def test_a_currency_that_would_misread_the_paper_is_refused(client, table, named, says):
    opening = paper(0, 0, 0, balances=by_name(650, -650, 0), **named)
    url, _ = table(buli(opening, currency="EUR", unit=100))
    assert says in submit(client, f"{url}/add/rules", currency="HUF", unit="1").text


def test_a_pinned_ruling_does_not_flip_unnoticed(client, table):
    url, game = table(yaniv(entry("ruling", question="call", asked={"cards": "2 4"})))
    asked = submit(client, f"{url}/add/rules", call_limit="5")
    assert "Yes: it is worth 6" in asked.text and "No: it is worth 6" in asked.text
    assert game().version == 1


def test_a_stored_ruling_on_text_that_is_now_refused_still_opens():
    game = yaniv(entry("ruling", question="call", asked={"cards": "had 5"}))
    assert game.summary()["flagged"] == [1]


@pytest.mark.parametrize(
    ("typed", "says"), [("had 5", "not a card"), ("sat", "not a card"), ("Jack", "is a player")]
)
def test_a_word_is_no_total(client, table, typed, says):
    url, game = table(yaniv(players=["Anna", "Jack"]))
    assert says in submit(client, f"{url}/add/hand", lead="0", t0="5", t1=typed).text
    submit(client, f"{url}/add/hand", lead="0", t0="5", t1="3*10")
    assert totals(game()) == [0, 30]


@pytest.mark.parametrize(
    ("typed", "held"),
    [("3*10", 30), ("KH KS KD 5", 5), ("JK JK 5", 0), ("4h 5h 6h 9s 9d 9c K", 10)],
)
def test_a_buli_hand_counts_only_what_is_loose(client, table, typed, held):
    url, game = table(buli())
    submit(client, url, "/hand", lead="0", way="rummy", t1=typed, t2="9")
    assert totals(game()) == [-10, held, 9]


def test_a_buli_newcomer_hears_of_the_fee_before_and_after(client, table):
    url, _ = table(buli())
    page = client.get(f"{url}/add/join")
    assert "Joining costs" in page.text and "3\u00a0Ft" in page.text
    submit(client, page, player="Dana")
    assert "into the kitty" in client.get(url).text


def test_two_apostrophes_are_one_name_but_a_stored_game_may_hold_both(client, table):
    assert "already playing" in submit(client, "/new", name0="O'Neil", name1="O’Neil").text
    file = yaniv().to_json() | {"players": ["O'Neil", "O’Neil", "ג'ני"]}
    both = Game.from_json(file).extend([entry("join", "ג׳ני")])
    url, _ = table(both)
    assert len(both.state.seats) == 4
    for to in ("json", "csv", "xlsx"):
        again = read_file(write_file(Sheet.of(both), to, words_in())).game
        assert again.state.seats == both.state.seats
    assert "already playing" in submit(client, f"{url}/add/join", player="o`neil").text
    assert client.post(f"{url}/rematch").status_code == 303


@pytest.mark.parametrize("typed", [{}, {"limit": "150"}])
def test_one_of_several_earlier_changes_can_hold_from_the_start(client, table, typed):
    later = change_rules("next", penalty=20, call_limit=5)
    url, game = table(yaniv(call("Anna", 7, 4, 9), later))
    assert 'name="earlier" value="penalty"' in client.get(f"{url}/add/rules").text
    submit(client, f"{url}/add/rules", earlier="penalty", **{"from": "start"}, **typed)
    assert totals(game()) == [27, 0, 9]


RUMMY = finish("Anna", "rummy", None, 12, 23)


def two_stakes(currency, first, second):
    return buli(RUMMY, change_rules("next", unit=second), RUMMY, currency=currency, unit=first)


def from_start(client, page, **typed):
    return submit(client, page, **typed, **{"from": "start"})


@pytest.mark.parametrize(
    ("was", "now", "says"),
    [
        ("EUR", "CHF", ["€1.00 becomes CHF1.00", "€5.00 becomes CHF5.00", "€24.00 becomes CHF24"]),
        ("HUF", "EUR", ["100 Ft becomes €1.00", "500 Ft becomes €5.00", "2,400 Ft becomes €24.00"]),
    ],
)
def test_another_currency_keeps_each_hands_stake(client, table, was, now, says):
    url, game = table(two_stakes(was, 100, 500))
    asked = from_start(client, f"{url}/add/rules", currency=now, unit="5")
    shown = " ".join(text(asked.text).split())
    assert [figures for figures in says if figures not in shown] == []
    submit(client, asked)
    assert (game().rules.currency, money(game())[0]) == (now, 2400)


@pytest.mark.parametrize(
    ("played", "currency", "stake", "way_out"),
    [
        (two_stakes("EUR", 100, 500), "HUF", "5", "one stake from the start"),
        (two_stakes("HUF", 1, 5), "EUR", "5", "one stake from the start"),
        (two_stakes("HUF", 0, 5), "EUR", "5", "one stake from the start"),
        (buli(RUMMY, change_rules("next", unit=5)), "EUR", "5", "one stake from the start"),
        (two_stakes("EUR", 100, 500), "USD", "6", "Leave the stake as it is"),
    ],
)
def test_a_currency_that_would_lose_a_hands_stake_is_refused(
    client, table, played, currency, stake, way_out
):
    url, game = table(played)
    refused = from_start(client, f"{url}/add/rules", currency=currency, unit=stake)
    assert (refused.status_code, game().version) == (422, played.version)
    assert way_out in refused.text.partition('id="currency-error"')[2].partition("</p>")[0]


def test_with_one_stake_from_the_start_the_currency_can_change(client, table):
    url, game = table(two_stakes("HUF", 1, 5))
    from_start(client, f"{url}/add/rules", earlier="unit")
    submit(client, from_start(client, f"{url}/add/rules", currency="EUR"))
    assert (game().rules.currency, money(game())[0]) == ("EUR", 4000)
