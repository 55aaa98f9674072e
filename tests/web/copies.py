"""A phone with its own copy of a table, which imports and merges through the pages."""

import html
import re
from itertools import count

from scorekeeper.play.league import League
from scorekeeper.play.paying import Books
from scorekeeper.play.saving import Submission, save_entry
from scorekeeper.play.visits import GameVisit
from scorekeeper.store import Role
from tests.web.forms import form_of
from tests.web.money_pages import paid, text, transfers, upload

KEYS = map(str, count())


def questions(page):
    """By field, the choices of each question on the page that is answered with a tap."""
    found = {}
    for name, value in re.findall(r'type="radio" name="(\w+-\w{12})" value="(\w+)"', page.text):
        found.setdefault(name, []).append(value)
    return found


def who_is_who(page):
    """By the name in the file, its field and the value for each name at the table."""
    found = re.findall(r'<label for="(person-\w+)">(.*?)</label>(.*?)</select>', page.text, re.S)
    option = re.compile(r'<option value="(\w+)"[^>]*>(.*?)</option>')
    return {
        text(name): (field, {html.unescape(n): value for value, n in option.findall(options)})
        for field, name, options in found
    }


def keep(phone, page, action="/import", **answers):
    """Tap Import until it is kept, answering each kind of question as given or by a function.

    Gives the last response, and the kinds of question that were asked.
    """
    asked = []
    for _ in range(20):
        if page.status_code == 303:
            return page, asked
        url, fields = form_of(page, action)
        open_ones = {key: each for key, each in questions(page).items() if key not in fields}
        assert open_ones or page.status_code == 200 or "gets has changed" in page.text, text(
            page.text
        )
        for key in open_ones:
            asked.append(kind := key.partition("-")[0])
            assert kind in answers, text(page.text)
            fields[key] = answers[kind](page, key) if callable(answers[kind]) else answers[kind]
            assert fields[key] in open_ones[key], open_ones[key]
        for name, (field, choices) in who_is_who(page).items():
            if chosen := answers.get("who", lambda *_: None)(name, choices):
                fields[field] = choices[chosen]
        page = phone.post(url, data=fields | {"keep": "1"}, csrf=False)
    raise AssertionError(text(page.text))


class Side:
    """`id` is empty until the phone has a table."""

    def __init__(self, store, phone, name=None):
        self.store, self.phone = store, phone
        self.id = store.tables.create(name, phone.device).id if name else ""

    def start(self, game, *moves):
        """Start the game and play it, as the pages would. Gives its address."""
        stored = self.store.games.create(self.id, game, device="", key=next(KEYS))
        self.play(stored.id, *moves)
        return stored.id

    def play(self, game_id, *moves):
        for move in moves:
            stored = self.store.games.get(game_id)
            visit = GameVisit(self.store.tables.get(self.id), Role.KEEPER, None, None, stored)
            save_entry(self.store, visit, move, Submission(stored.game.version, next(KEYS), True))

    def export(self, game_id, to="json"):
        return self.phone.get(f"/g/{game_id}/sheet.{to}").data

    def preview(self, data):
        return upload(self.phone, data, self.id)

    def read(self, data, **answers):
        """Import a file. Gives the kinds of question that were asked."""
        _, asked = keep(self.phone, self.preview(data), **answers)
        self.id = self.id or self.store.tables.of_device(self.phone.device)[0].id
        return asked

    def merge(self, other, **answers):
        self.phone.join(other.id, Role.KEEPER)
        page = self.phone.get(f"/t/{self.id}/merge?other={other.id}")
        return keep(self.phone, page, other.id, **answers)[1]

    def add_result(self, totals, **more):
        """Type a past result in. Gives the answer, which may be a page with a question."""
        url, fields = form_of(self.phone.get(f"/past?table={self.id}"))
        fields = {key: value for key, value in fields.items() if not key.startswith("name")}
        for row, (name, total) in enumerate(totals.items()):
            fields |= {f"name{row}": name, f"total{row}": str(total)}
        return self.phone.post(url, data=fields | more, csrf=False)

    @property
    def file(self):
        return self.phone.get(f"/t/{self.id}/table.json").data

    @property
    def money(self):
        return f"/t/{self.id}/money"

    @property
    def games(self):
        """Their addresses, the oldest first."""
        return [game.id for game in reversed(self.store.games.of_table(self.id))]

    @property
    def people(self):
        return {person.name: person.id for person in self.store.people.of_table(self.id)}

    @property
    def owed(self):
        return sorted(transfers(self.phone, self.money))

    @property
    def paid(self):
        return sorted(paid(self.phone, self.money + "?all=1"))

    @property
    def balances(self):
        books = Books.load(self.store, self.id)
        return {c: {books.names[p]: n for p, n in owed.items()} for c, owed in books.owed.items()}

    @property
    def standings(self):
        league = League.load(self.store, self.id)
        return {
            game: sorted(
                [league.names[row.player], row.rank, row.games, row.wins, row.points]
                for row in league.standings(game, "all").rows
            )
            for game in league.game_types
        }

    @property
    def contents(self):
        """All that a player could notice, with no ids."""
        games = map(self.store.games.get, self.games)
        return {
            "people": sorted((p.name, p.games) for p in self.store.people.of_table(self.id)),
            "games": sorted(
                str([g.game.summary(), g.label, g.note, g.started.date()]) for g in games
            ),
            "standings": self.standings,
            "seasons": [(s.name, s.starts) for s in self.store.seasons.of_table(self.id)],
            "balances": self.balances,
            "paid": self.paid,
        }


def assert_in_step(one, other):
    """Both hold the same, and reading each other's files again asks and changes nothing."""
    before = one.contents
    for reader, writer in ((one, other), (other, one)):
        assert "already has everything" in text(reader.preview(writer.file).text)
        assert reader.read(writer.file) == [] and reader.contents == before
