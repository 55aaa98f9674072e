"""Every export that can be imported comes back as the same game."""

import io

import pytest
from openpyxl import load_workbook

from scorekeeper.ledger.winnings import winnings
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import Choice
from scorekeeper.sheets.files import read_file
from scorekeeper.words import LANGUAGES, words_in
from tests.evenings import evening
from tests.games import adjust, buli, call, correct, entry, finish, paper, void, yaniv
from tests.sheets.long_games import STARTED, exported, ids_for, sample

SHEETS = pytest.mark.parametrize("to", ["csv", "xlsx"])
EVERY_FORMAT = pytest.mark.parametrize("to", ["csv", "xlsx", "json"])
EVERY_LANGUAGE = pytest.mark.parametrize("language", LANGUAGES)
PAID_IN_PLAY = buli(
    finish("Anna", "rummy", None, 12, 30, paid=True), finish("Béla", "knock", 9, 2, 9)
)


def outcome(game):
    """Entry numbers differ, since a sheet leaves the amendments out."""
    return game.summary() | {"flagged": None, "rules": game.rules, "won": winnings(game)}


def owed(imported):
    table = imported.as_table("salt", STARTED)
    return {
        currency: {table.people[who].name: coins for who, coins in each.items()}
        for currency, each in table.balances().items()
    }


def assert_comes_back(game, to, language="en"):
    imported = read_file(exported(game, to, language))
    assert outcome(imported.game) == outcome(game)
    assert imported.warnings == ()
    assert imported.started.date() == STARTED.date()
    return imported.game


@pytest.mark.parametrize("seed", range(0, 120, 20))
def test_evenings_come_back_from_every_format(seed):
    languages = list(LANGUAGES)
    for number in range(seed, seed + 20):
        game, language = evening(number), languages[number % len(languages)]
        assert_comes_back(game, "csv" if number % 4 else "xlsx", language)
        assert assert_comes_back(game, "json").to_json() == game.to_json()


@SHEETS
@EVERY_LANGUAGE
@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_every_type_of_entry_comes_back_in_every_language(game_type, language, to):
    back = assert_comes_back(sample(game_type), to, language)
    assert [line.hand for line in back.lines if line.hand] == [1, 2, 3, 4, 5]


@EVERY_LANGUAGE
@pytest.mark.parametrize("game_type", GAME_TYPES.values(), ids=GAME_TYPES)
def test_every_choice_of_every_house_rule_comes_back(game_type, language):
    for key, rule in game_type.rules.declared().items():
        choices = list(rule.values.labels) if isinstance(rule.values, Choice) else []
        for value in choices + [None] * bool(getattr(rule.values, "none", None)):
            if value != rule.default:
                assert_comes_back(
                    Game.start(game_type.key, ["A", "B"], {key: value}), "csv", language
                )


@EVERY_LANGUAGE
@pytest.mark.parametrize("game_type", GAME_TYPES.values(), ids=GAME_TYPES)
def test_every_way_to_end_or_miss_a_hand_has_its_own_word(game_type, language):
    say = words_in(language).gettext
    for labels in (
        game_type.hand.finish_choices(game_type.rules()).values(),
        game_type.hand.ABSENCES.values(),
    ):
        assert len(set(map(say, labels))) == len(labels)


@SHEETS
@EVERY_LANGUAGE
@pytest.mark.parametrize(
    ("currency", "unit"), [("HUF", 1000), ("EUR", 100_050), ("KWD", 1234), ("JPY", 1_000_000)]
)
def test_money_comes_back_to_the_coin(currency, unit, language, to):
    owed = {"Anna": -unit, "Béla": unit, "Csaba": 0}
    game = buli(
        paper(0, 0, 0, balances=owed),
        finish("Anna", "rummy", None, 12, 30, paid=True),
        unit=unit,
        currency=currency,
    )
    assert_comes_back(game, to, language)


@SHEETS
def test_a_hand_whose_caller_a_correction_put_out_is_still_flagged(to):
    game = yaniv(
        call("Béla", 10, 5, 20),
        call("Anna", 5, 3, 20),
        correct(1, call("Béla", 45, 5, 20)),
        limit=40,
    )
    assert game.summary()["flagged"] == [2]
    assert assert_comes_back(game, to).summary()["flagged"] == [2]


@SHEETS
def test_a_player_whose_joining_was_struck_out_still_decides_a_hand(to):
    game = yaniv(entry("join", "Dana"), call("Anna", 5, 9, 9, 2), void(1))
    back = assert_comes_back(game, to)
    assert back.summary()["totals"] == {"Anna": 35, "Béla": 9, "Csaba": 9}
    assert back.names == game.names


@EVERY_FORMAT
def test_what_an_old_file_paid_during_play_is_not_billed_again(to):
    """It has no ids, so no table's file will bring its payments."""
    assert owed(read_file(exported(PAID_IN_PLAY, to))) == {
        "HUF": {"Anna": -1, "Béla": 2, "Csaba": -1}
    }


@EVERY_FORMAT
def test_a_table_s_game_brings_what_was_won_and_no_payments(to):
    game = PAID_IN_PLAY.add(
        {"type": "paid", "amounts": {"Anna": 1, "Csaba": -1}, "currency": "HUF"}
    )
    imported = read_file(exported(game, to, ids=ids_for(game)))
    assert not imported.as_table("salt", STARTED).payments
    assert owed(imported) == {"HUF": {"Anna": 3, "Csaba": -3}}


@EVERY_FORMAT
@EVERY_LANGUAGE
@pytest.mark.parametrize("own", ["1e5", "1e5-00ff00-123456"], ids=["game", "version"])
@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_ids_come_back_in_every_language(game_type, own, language, to):
    game = sample(game_type)
    imported = read_file(exported(game, to, language, ids := ids_for(game, own)))
    assert (imported.ids, imported.warnings) == (ids, ())
    assert outcome(imported.game) == outcome(game)


@EVERY_FORMAT
def test_a_game_of_no_table_is_given_no_ids(to):
    assert read_file(exported(sample("buli"), to)).ids is None


@SHEETS
@pytest.mark.parametrize("seed", range(0, 40, 20))
def test_everyone_who_played_in_an_evening_keeps_their_id(seed, to):
    for game in map(evening, range(seed, seed + (20 if to == "csv" else 5))):
        ids = ids_for(game)
        back = read_file(exported(game, to, ids=ids)).ids.people
        assert back.items() <= ids.people.items()
        assert back.keys() >= set(game.state.seats)


ODD_NAMES = ["=1+1", "+36", "-x", "@a", "'=a", "'Tis", "007", 'a;b,"c"', "A: total", "<r>&</r>"]


@SHEETS
def test_any_name_or_reason_comes_back_as_typed(to):
    game = Game.start("yaniv", [*ODD_NAMES, "_x0041_", "Sits out"], {"limit": None})
    for name in game.names:
        game = game.add(adjust(name, -3) | {"reason": name})
        game = game.add({"type": "hand", "caller": name, "totals": dict.fromkeys(game.names, 5)})
    assert assert_comes_back(game, to).entries == game.entries
    assert read_file(exported(game, to, ids=ids_for(game))).ids == ids_for(game)


def test_a_csv_holds_no_formula_and_keeps_negative_numbers():
    game = Game.start("yaniv", ["=1+1", "נועה"]).add(adjust("=1+1", -7) | {"reason": "@SUM(A1)"})
    data = exported(game, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    text = data.decode("utf-8-sig")
    assert ",'=1+1: reported," in text
    assert ",Adjustment,'@SUM(A1),-7,-7,-7,,,,'=1+1 gets" in text


def test_a_hungarian_csv_has_semicolons_and_decimal_commas():
    assert ";-1,50;" in exported(sample("buli"), "csv", "hu").decode()


@EVERY_LANGUAGE
def test_a_workbook_has_real_numbers_text_for_names_and_a_frozen_header(language):
    game = Game.start("yaniv", ["=1+1", "נועה"]).add(adjust("=1+1", -7) | {"reason": "=2+2"})
    page = load_workbook(io.BytesIO(exported(game, "xlsx", language))).active
    assert [cell.value for cell in page[5]][2:6] == ["=2+2", -7, -7, -7]
    assert "f" not in {cell.data_type for row in page for cell in row}
    assert page["C3"].value.date() == STARTED.date()
    assert page.freeze_panes == "B2"
    assert bool(page.sheet_view.rightToLeft) == words_in(language).rtl
    assert page["D5"].alignment.readingOrder == 1


def test_a_negative_number_keeps_its_order_in_a_hebrew_note():
    assert "\u200e−7\u200e" in exported(yaniv(adjust("Anna", -7)), "csv", "he").decode()


def test_a_sheet_tells_the_events_the_rulings_and_the_old_values():
    text = exported(sample("yaniv"), "csv").decode()
    for told in (
        "Assaf! \u200eנועה\u200e held 4.",
        "Béla lands exactly on 200 and goes back to 0.",
        "The joker stands for 8♣.",
        "Dani is now called Dana.",
        "It was: Béla calls: Béla 3, Anna 9,",
        "Assaf penalty: 30",
    ):
        assert told in text
