"""A currency's decimals are ours, whatever Babel's version says."""

import hashlib
from itertools import product
from string import ascii_uppercase

import pytest

from scorekeeper.rules.amounts import read_coins
from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money, coin_digits, is_currency
from scorekeeper.rules.reasons import Refusal
from scorekeeper.words import LANGUAGES, words_in
from tests.games import buli, change_rules, correct, finish, money, refusal, undo, void

# How 1,234,500 coins are written.
SUMS = {
    "RSD": "12,345.00",
    "COP": "1,234,500",
    "IDR": "1,234,500",
    "JPY": "1,234,500",
    "KWD": "1,234.500",
    "EUR": "12,345.00",
    "HUF": "1,234,500",
}


@pytest.fixture(params=["as installed", "other decimals"])
def any_babel(request, monkeypatch):
    if request.param == "other decimals":
        monkeypatch.setattr("babel.numbers.get_currency_precision", lambda currency: 1)


@pytest.mark.usefixtures("any_babel")
@pytest.mark.parametrize(("currency", "figure"), SUMS.items())
def test_a_sum_is_shown_and_read_with_our_decimals(currency, figure):
    money = Money(1_234_500, currency)
    assert f"{money.amount:,f}" == figure
    for language in LANGUAGES:
        shown = words_in(language).money(money)
        written = figure.translate(str.maketrans(",.", "\u00a0,")) if language == "hu" else figure
        assert written in shown
        assert sum(map(str.isdigit, shown)) == 7
        assert read_coins(shown, currency) == money.coins


@pytest.mark.parametrize("currency", ["CNX", "XAD"])
def test_a_currency_that_only_some_babels_know_is_accepted(currency):
    assert Game.start("buli", ["Al", "Bo"], {"currency": currency}).state.currency == currency


@pytest.mark.parametrize("currency", ["ZZZ", "eur", ""])
def test_any_other_code_is_refused(currency):
    with pytest.raises(Refusal):
        Game.start("buli", ["Al", "Bo"], {"currency": currency})


def test_no_currency_is_dropped_or_changes_its_coin():
    """Stored sums rest on this table. Change the digest only to add a code."""
    codes = filter(is_currency, map("".join, product(ascii_uppercase, repeat=3)))
    table = " ".join(f"{code}{coin_digits(code)}" for code in codes)
    assert hashlib.sha256(table.encode()).hexdigest()[:16] == "923749e7b0254ee7"


RUMMY = finish("Anna", "rummy", None, 12, 23)
TO_EUROS = change_rules("start", currency="EUR", unit=500)


def test_a_stored_change_of_currency_scores_as_it_did_and_can_be_undone():
    game = buli(RUMMY, change_rules("next", unit=5), RUMMY, TO_EUROS)
    assert money(game)[0] == 4000
    assert money(game.add(undo(4)))[0] == 24


@pytest.mark.parametrize(
    "amendment", [void(1), undo(1), correct(1, change_rules("start", currency="JPY", unit=5))]
)
def test_no_amendment_reads_a_later_stake_in_other_coins(amendment):
    game = buli(TO_EUROS, RUMMY, change_rules("next", unit=1000), RUMMY)
    assert "€5.00 and €10.00" in words_in().say(refusal(game, amendment).reason)


def test_a_currency_with_the_same_coins_can_be_corrected_before_a_later_stake():
    game = buli(TO_EUROS, RUMMY, change_rules("next", unit=1000), RUMMY)
    corrected = game.add(correct(1, change_rules("start", currency="USD", unit=200)))
    assert money(corrected)[0] == 4800


def test_a_stake_that_nothing_was_played_for_does_not_hold_the_currency_back():
    assert money(buli(change_rules("next", unit=5), RUMMY).add(TO_EUROS))[0] == 2000
