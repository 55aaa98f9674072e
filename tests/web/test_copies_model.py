"""Seeded seasons at two or three copies of a table, beside a small model of what really happened.

The model knows people by their first names, and games and payments by number. `SEASONS=1-200`
plays more of them.
"""

import os
import random
import re
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from itertools import count, permutations

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store.models import TableRow
from tests.marks import slow
from tests.web.copies import Side, assert_in_step
from tests.web.forms import submit
from tests.web.money_pages import text

PEOPLE = ("Anna", "Béla", "Csaba", "Dana", "נועה")
FIRST, LAST = map(int, os.environ.get("SEASONS", "1-4").split("-"))


def who(name):
    return name.split()[0]


def won_in(game):
    """Each player's money, with what they have put into a kitty that nobody has taken yet."""
    won, staked = Counter(game.summary()["money"]), Counter()
    for payment in (payment for line in game.lines for payment in line.payments):
        if payment.payer is None:
            staked.clear()
        elif payment.payee is None:
            staked[payment.payer] += payment.money.coins
    won.update({} if game.state.over else staked)
    return Counter({who(name): coins for name, coins in won.items()})


class Knowledge:
    """What one copy has heard of. A game is when it was last written, and what was won in it."""

    def __init__(self):
        self.games, self.deleted, self.payments, self.undone = {}, set(), {}, set()

    def learn(self, other):
        self.deleted |= other.deleted
        for number, game in other.games.items():
            self.games[number] = max(game, self.games.get(number, game), key=lambda g: g[0])
        self.games = {n: game for n, game in self.games.items() if n not in self.deleted}
        self.payments |= other.payments
        self.undone |= other.undone

    def balances(self):
        owed = Counter()
        for _, won in self.games.values():
            owed.update(won)
        for number in self.payments.keys() - self.undone:
            owed.subtract(self.payments[number])
        return {person: coins for person, coins in owed.items() if coins}


class Copy(Side):
    """A game's number is its limit, and a marked payment's number is its sum."""

    def __init__(self, store, phone, season):
        super().__init__(store, phone, "Fridays")
        self.season, self.rng, self.knows = season, season.rng, Knowledge()
        self.as_it_goes = self.rng.random() < 0.4
        store.tables.change(self.id, pays_as_it_goes=self.as_it_goes)

    @property
    def numbered(self):
        stored = [self.store.games.get(game) for game in self.games]
        found = {each.game.rules.get("limit"): each for each in stored}
        assert len(found) == len(stored), "a game counts twice"
        return found

    def write(self, number, move, *, at_once=False):
        with suppress(Refusal):
            self.play(self.numbered[number].id, move)
            self.wrote(number, at_once and self.as_it_goes)

    def wrote(self, number, at_once=False):
        now, won = next(self.season.clock), won_in(self.numbered[number].game)
        if at_once:
            self.knows.payments[now] = cash = won.copy()
            cash.subtract(self.knows.games[number][1])
        self.knows.games[number], self.season.latest[number] = (now, won), now

    def up_to_date(self):
        games = self.knows.games.items()
        return [number for number, (when, _) in games if when == self.season.latest[number]]

    def new_game(self):
        called = {who(name): name for name in self.store.payments.names(self.id).values()}
        players = [called.get(p, p) for p in self.rng.sample(PEOPLE, self.rng.randint(2, 4))]
        number, kis_buli = next(self.season.limits), self.rng.choice(["off", "side"])
        self.start(Game.start("buli", players, {"unit": 10, "limit": number, "kis_buli": kis_buli}))
        self.wrote(number)
        for _ in range(self.rng.choice([1, 2, 30])):
            self.hand(number)

    def hand(self, number=None):
        """Also at a copy that is behind, so that the game goes on in two places."""
        if not (number := number or self.rng.choice([*self.knows.games, None])):
            return
        state = self.numbered[number].game.state
        if state.over:
            return
        if state.out and self.rng.random() < 0.4 and number in self.up_to_date():
            self.write(number, {"type": "buy_back", "player": min(state.out)}, at_once=True)
        self.write(number, self.some_hand(self.numbered[number].game.state), at_once=True)

    def some_hand(self, state):
        finisher, *others = self.rng.sample(state.players_in, len(state.players_in))
        totals = {name: self.rng.randint(5, 60) for name in others}
        return {"type": "hand", "finisher": finisher, "finish": "rummy", "totals": totals}

    def correct(self):
        for number in self.rng.sample(self.up_to_date(), min(1, len(self.up_to_date()))):
            line = self.rng.choice([ln for ln in self.numbered[number].game.lines if ln.hand])
            hand = self.some_hand(line.before)
            self.write(number, {"type": "correct", "entry": line.number, "with": hand})

    def rename(self):
        for number in self.rng.sample(self.up_to_date(), min(1, len(self.up_to_date()))):
            name = self.rng.choice(self.numbered[number].game.names)
            new = f"{who(name)} {next(self.season.clock)}"
            self.write(number, {"type": "rename", "player": name, "to": new})

    def pay(self):
        if self.knows.games:
            (payer, one), (payee, other) = self.rng.sample(sorted(self.people.items()), 2)
            coins = 1000 + next(self.season.clock)
            form = {"payer": one, "payee": other, "amount": str(coins)}
            assert submit(self.phone, f"{self.money}/other", "other", **form).status_code == 303
            self.knows.payments[coins] = Counter({who(payer): -coins, who(payee): coins})

    def undo(self):
        marked = [p for p in self.store.payments.of_table(self.id) if not (p.during or p.undone)]
        for payment in self.rng.sample(marked, min(1, len(marked))):
            self.phone.post(f"{self.money}/undo", data={"mark": payment.id})
            self.knows.undone.add(payment.coins)

    def delete(self):
        if len(self.knows.games) > 1:
            number = self.rng.choice(list(self.knows.games))
            self.store.games.delete(self.numbered[number].id)
            del self.knows.games[number]
            self.knows.deleted.add(number)

    def export_a_file(self, to=None):
        to = to or self.rng.choice(["table", "table", "json", "csv", "xlsx"])
        if to == "table" or not self.knows.games:
            data, told = self.file, deepcopy(self.knows)
        else:
            number, told = self.rng.choice(list(self.knows.games)), Knowledge()
            data, told.games[number] = (
                self.export(self.numbered[number].id, to),
                self.knows.games[number],
            )
        self.season.files.append((data, told))

    def import_a_file(self, file=None):
        """Any file that was ever exported, however old. It answers truthfully."""
        if not self.season.files:
            return
        data, told = file or self.rng.choice(self.season.files[-6:])

        def newer(page, key):
            shown = text(page.text.partition(f'<h2 id="{key}">')[2].partition("In the file")[0])
            totals = re.findall(r"(\S+)(?: \d+)? (−?\d+)", shown.partition("hand")[2])
            (number,) = (
                number
                for number, stored in self.numbered.items()
                if number in told.games
                and totals
                == [(who(n), str(t).replace("-", "−")) for n, t in stored.game.state.totals.items()]
            )
            return "theirs" if told.games[number][0] > self.knows.games[number][0] else "ours"

        self.read(
            data,
            parted=newer,
            paid="both",
            deleted_here="ours",
            deleted_there="theirs",
            who=lambda name, ours: next((n for n in ours if who(n) == who(name)), "Someone new"),
        )
        self.knows.learn(told)

    def swap(self):
        self.rng.choice(self.season.copies).export_a_file()
        self.import_a_file(self.season.files[-1])

    def check(self, database):
        owed = Counter()
        for name, coins in self.balances.get("HUF", {}).items():
            owed[who(name)] += coins
        assert {person: n for person, n in owed.items() if n} == self.knows.balances()
        assert self.numbered.keys() == self.knows.games.keys()
        assert len(set(map(who, self.people))) == len(self.people), "someone is here twice"
        with database.reading() as session:
            assert len(self.file) <= session.get(TableRow, self.id).size


STEPS = ["new_game", "hand", "pay", "swap"] * 2 + ["swap", "correct", "rename", "undo", "delete"]
STEPS += ["export_a_file", "import_a_file"]


class Season:
    def __init__(self, store, phone, seed):
        self.rng, self.clock, self.limits = random.Random(seed), count(1), count(60)
        self.latest, self.files = {}, []
        self.copies = [Copy(store, phone(), self) for _ in range(2 + seed % 2)]


@pytest.mark.parametrize("seed", [FIRST, *slow(range(FIRST + 1, LAST + 1))])
def test_a_balance_is_winnings_less_real_payments_and_copies_agree(store, phone, seed):
    season = Season(store, phone, seed)
    for step in season.rng.choices(STEPS, k=45):
        copy = season.rng.choice(season.copies)
        getattr(copy, step)()
        copy.check(store._database)
    for writer, reader in [*permutations(season.copies, 2)] * 2:
        writer.export_a_file("table")
        reader.import_a_file(season.files[-1])
        reader.check(store._database)
    first, *others = season.copies
    for other in others:
        assert_in_step(first, other)
    before = first.contents
    assert first.merge(others[0]) == [] and first.contents == before
