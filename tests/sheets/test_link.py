"""A game in a link: it comes back whole, it fits, and a bad link is told why."""

import json
import random
import re
import zlib
from base64 import b64encode
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from scorekeeper.ledger.combining import combine
from scorekeeper.ledger.excerpts import excerpt_of
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.table_copy import Log
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets import link, table_file
from scorekeeper.sheets.link import packing
from tests.evenings import evening
from tests.games import buli, call, finish, yaniv
from tests.sheets.linked_games import (
    ADDRESS,
    HEBREW,
    HUNGARIAN,
    STARTED,
    evening_excerpt,
    settled,
    table_of,
)
from tests.sheets.long_games import SAMPLES
from tests.web.junk import spoiled_json

SAMPLE = (SAMPLES / "link-format-1.txt").read_text(encoding="utf-8").strip()
LETTERS = SAMPLE.split(".")[-2]


def contents(table):
    """Its file, with the payments in one order, and those made at once timed to the second."""
    payments = {
        own: replace(each, at=each.at.replace(microsecond=0)) if each.during else each
        for own, each in sorted(table.payments.items())
    }
    return json.loads(table_file.write(replace(table, payments=payments)))


def only_game(table):
    return excerpt_of(table, next(iter(table.games)))


def cause(text):
    with pytest.raises(Refusal) as caught:
        link.read(text)
    return caught.value.reason.phrase.code


def linked(file):
    return f"#game1.{packing.pack(json.dumps(file))}.end"


def test_a_link_of_format_1_reads_as_it_always_has():
    found = link.read(SAMPLE)
    assert table_file.write(found.table) == (SAMPLES / "link-format-1.table.json").read_bytes()
    assert found.table.sender.since == STARTED - timedelta(days=7)
    assert found.owed == found.table.balances()["HUF"] != {}


@pytest.mark.parametrize("names", [HEBREW, HUNGARIAN], ids=["he", "hu"])
@pytest.mark.parametrize(("game", "paid"), [("yaniv", False), ("buli", False), ("buli", True)])
def test_thirty_hands_of_six_fit_and_come_back_whole(game, paid, names):
    for seed in range(5):
        sent = evening_excerpt(seed, game, names, paid=paid)
        assert len(url := link.write(sent, ADDRESS)) <= 2000
        assert contents(link.read(url).table) == contents(sent.table)
        # Nothing that a chat app takes for formatting or for the end of a link, and no long word.
        assert re.fullmatch(r"[A-Za-z0-9+/.-]+", url.partition("#")[2])
        assert not re.search(r"[A-Za-z0-9+/]{201}", url)


@pytest.mark.parametrize("seed", range(40))
def test_any_game_comes_back_whole_and_its_backup_then_adds_nothing(seed, monkeypatch):
    monkeypatch.setattr(link, "LONGEST_LINK", 10_000)
    rng = random.Random(seed)
    table = settled(table_of(evening(seed), rng), rng)
    ((own, game),) = table.games.items()
    note = rng.choice(["#1 @ 5", '"a":12,', "2027-02-30T10:00:00", "2027-02-03T24:00:00", "\\@.5"])
    table = replace(table, games={own: replace(game, note=note)})
    found = link.read(link.write(only_game(table), ADDRESS))
    assert contents(found.table) == contents(table)
    later = combine(found.table, table, lambda _: None, datetime.now(UTC))
    assert not later.questions and not later.has_changes


def test_a_longer_game_has_no_link():
    assert link.write(evening_excerpt(0, "buli", HEBREW, 70), ADDRESS) is None


def test_a_payment_goes_with_the_games_that_it_can_have_settled():
    def played(own, hour, game, hand):
        """It starts at that hour, has a hand an hour later and another after two, and ends."""
        stamps = ((STARTED + timedelta(hours=hour + n)).isoformat() for n in (1, 2))
        game = game.extend([*(hand | {"at": at} for at in stamps), {"type": "end"}])
        return own, replace(
            first, id=own, log=Log.of(game), started=STARTED + timedelta(hours=hour)
        )

    def paid(own, hour, during=None, currency="HUF"):
        at = STARTED + timedelta(hours=hour)
        return own, Payment(own, at, currency, bela, anna, 1, None, during)

    table = table_of(buli(), random.Random(0))
    (first,), (anna, bela, _) = table.games.values(), table.people
    rummy = finish("Anna", "rummy", None, 12, 23)
    games = dict([played("one", 0, buli(), rummy), played("two", 10, buli(), rummy)])
    games |= [played("yaniv", 3, yaniv(), call("Anna", 5, 12, 23))]
    payments = [
        *(paid("after yaniv", 6), paid("after rematch", 10.5), paid("during two", 11.5)),
        *(paid("later", 99), paid("at once", 50, "one"), paid("euros", 6, currency="EUR")),
    ]
    table = replace(table, games=games, payments=dict(payments))
    assert {own: list(excerpt_of(table, own).table.payments) for own in games} == {
        "one": ["after yaniv", "after rematch", "during two", "at once"],
        "two": ["during two", "later"],
        "yaniv": [],
    }


@pytest.mark.parametrize(
    "text",
    [
        f"[20:31] Anna: Buli #3, I won!\n\n{SAMPLE}. See you on Friday https://a.test/#top",
        SAMPLE.replace("https://example.org/scorekeeper/", "http://192.168.1.5:8000/"),
        "https://l.example/?u=" + quote(SAMPLE, safe=""),
        SAMPLE[:200] + "\r\n" + SAMPLE[200:],
        f"\u200f<{SAMPLE}>\u200e",
        f"{SAMPLE[:300]}… Sorry, again: {SAMPLE}",
    ],
    ids=["in a message", "another host", "through a redirector", "wrapped", "marked", "again"],
)
def test_a_link_is_found_however_it_was_passed_on(text):
    assert contents(link.read(text).table) == contents(link.read(SAMPLE).table)


def test_a_link_cut_anywhere_says_so():
    begins = SAMPLE.index("#game1.") + len("#game1.")
    for length in range(len(SAMPLE)):
        expected = "link.cut_short" if length >= begins else "link.no_game"
        assert cause(SAMPLE[:length]) == cause(f"{SAMPLE[:length]}… Read more") == expected


def test_a_changed_or_lost_letter_is_noticed():
    whole = packing.unpack(LETTERS)
    # The last letter has bits to spare.
    for place in (n for n, letter in enumerate(LETTERS[:-1]) if letter != "-"):
        for other in ("", "B" if LETTERS[place] == "A" else "A"):
            spoilt = LETTERS[:place] + other + LETTERS[place + 1 :]
            try:
                # A changed back-reference may point to the same text elsewhere.
                assert packing.unpack(spoilt) == whole
            except Refusal as refusal:
                assert refusal.reason.phrase.code == "link.damaged"


def test_a_newer_link_says_so_whatever_it_holds():
    assert cause("https://a.test/#game2.anything") == "link.newer"


def test_a_bomb_is_refused_without_being_unpacked(monkeypatch):
    bomb, unpacked = b64encode(zlib.compress(b" " * 50_000_000)).decode(), []

    class Watched:
        def __init__(self, real=zlib.decompressobj, **options):
            self.real = real(**options)

        def decompress(self, *given):
            unpacked.append(self.real.decompress(*given))
            return unpacked[-1]

    monkeypatch.setattr(zlib, "decompressobj", Watched)
    assert cause(f"#game1.{bomb}.end") == "link.too_large"
    assert sum(map(len, unpacked)) == packing.LARGEST_UNPACKED + 1
    assert cause("x" * link.LONGEST_TEXT + SAMPLE) == "link.too_large"


@pytest.mark.parametrize(
    "more", [{"deleted": [{"id": "theirs"}]}, {"seasons": [{"id": "s"}]}, {"games": []}]
)
def test_a_link_brings_nothing_that_only_a_backup_may(more):
    file = json.loads(packing.unpack(LETTERS))
    assert link.read(linked(file)).game.label == "Final"
    assert cause(linked(file | more)) == "link.not_read"


def test_junk_inside_a_sound_link_is_only_ever_refused():
    rng, refused = random.Random(0), 0
    for _ in range(1500):
        try:
            link.read(linked(spoiled_json(rng, json.loads(packing.unpack(LETTERS)))))
        except Refusal:
            refused += 1
    assert refused > 1000
