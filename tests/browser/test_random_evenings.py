"""Three phones play a known game with random habits, slips, double taps, reloads and outages.

The log must end as that game, with nothing left on any phone. `EVENINGS=100-150` plays those
seeds; a failure prints what each phone did.
"""

import os
import random
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from tests.browser.playing import module
from tests.browser.thumbs import NAMES, Played, Thumb

FIRST, LAST = map(int, os.environ.get("EVENINGS", "1-4").split("-"))
HANDS = 5
QUIET = f"""(changes) => {{
    // What is waited for must answer at once, and an import does not.
    if (!window.gamesWaiting)
        return void {module("outbox")}.then((it) => (gamesWaiting = it.games));
    return document.getElementById("board").dataset.changeCount >= changes && (
        document.querySelector("#decision:not([hidden])")
        || (!gamesWaiting().length && !document.querySelector("[inert]")));
}}"""


def known_game(chance, game_type):
    """No two hands share a figure, so that each can be told from the rest.

    In buli one hand puts a player out, and the others are too small to.
    """
    held, heavy = chance.sample(range(8, 21), 2 * HANDS), chance.randrange(HANDS - 1)
    for place, call in enumerate(chance.sample(range(8), HANDS)):
        ended_by = chance.choice(NAMES)
        totals = {name: held.pop() for name in NAMES if name != ended_by}
        if game_type == "yaniv":
            yield Played(ended_by, None, {ended_by: call} | totals)
        elif place == heavy:
            out = chance.choice(list(totals))
            yield Played(ended_by, "rummy", totals | {out: 110}, out)
        else:
            yield Played(ended_by, chance.choice(["rummy", "suit_flush"]), totals)


class Evening:
    def __init__(self, seed, new_page, killable, server, store):
        self.server, self.store, self.killable, self.diary = server, store, killable, []
        chance = self.chance = random.Random(seed)
        game_type, players_may_save = chance.choice(["yaniv", "buli"]), chance.random() < 0.7
        self.hands = list(known_game(chance, game_type))
        rules = {"limit": 1000} if game_type == "yaniv" else {"below_zero": False}
        game = Game.start(game_type, NAMES, rules)
        self.stored = store.games.create(None, game, device="d" * 32, key=str(seed))
        store.tables.change(self.stored.table_id, players_may_save=players_may_save)
        self.game_id, self.up = self.stored.id, True
        pages = [killable.start(), new_page(), new_page()]
        self.phones = [
            Thumb(page, server, name, chance, self.hands, self.diary)
            for page, name in zip(pages, NAMES, strict=True)
        ]
        self.keeper = self.phones[0]
        self.keeper.has_touch = False
        for phone, role in zip(self.phones, (Role.KEEPER, Role.PLAYER, Role.PLAYER), strict=True):
            phone.follow(self, role).take_seat(phone.name)
        self.keeper.page = killable.restart()
        self.keeper.go()
        self.savers = self.phones if players_may_save else self.phones[:1]

    def slip(self, what, how_often):
        if self.chance.random() >= how_often:
            return False
        self.diary.append(f"slip: {what}")
        return True

    def reaches(self, phone):
        return self.up and phone.online

    def play(self):
        restart_at = self.chance.randrange(2 * HANDS)
        for place, hand in enumerate(self.hands):
            self.diary.append(f"-- hand {place + 1}: {hand}")
            if place == restart_at:
                self.diary.append("the server stops")
                self.server.stop()
                self.up = False
            for phone in self.phones:
                if self.chance.random() < (0.2 if phone.online else 0.5):
                    phone.set_online(not phone.online)
            self.settle()
            if all(map(self.reaches, self.phones)) and self.chance.random() < 0.8:
                # A player whom the hand has put out has no Send.
                late = self.chance.random() < 0.35 and not hand.buys_back
                (self.one_is_late if late else self.each_sends)(hand)
                typists = self.savers[:1]
            else:
                typists = self.enter_whole(hand)
            if hand.buys_back:
                self.buy_back(typists, hand.buys_back)
            self.settle()
            if not self.up and self.chance.random() < 0.5:
                self.start_server()
        self.start_server()
        for phone in self.chance.sample(self.phones, 3):
            phone.set_online(True)
            self.settle()

    def start_server(self):
        if not self.up:
            self.diary.append("the server starts")
            self.server.start()
            self.up = True

    def each_sends(self, hand):
        if self.slip("a wrong seat", 0.3):
            stray, owner = self.chance.sample(self.phones, 2)
            stray.take_seat(owner.name)
            stray.type_own(30, owner.name)
            stray.send()
            self.settle()
            for phone in (stray, owner):
                phone.take_seat(phone.name)
            self.settle()
        phones = self.chance.sample(self.phones, 3)
        if phones[0].name != hand.ended_by and self.slip("a wrong figure, sent again", 0.4):
            phones[0].type_own(33)
            phones[0].send()
            self.settle()
        forgets, hands = self.slip("a forgotten call", 0.4), len(self.in_log())
        for phone in phones:
            if len(self.in_log()) == hands:
                phone.send_own(hand, calls=not forgets)
                self.settle()
        if forgets:
            phones[0].say_who_ended(hand)
            phones[0].send()

    def one_is_late(self, hand):
        """The scorekeeper saves the hand while a player types, or cannot send, their figure."""
        player = next(each for each in self.phones[1:] if each.name != hand.ended_by)
        total, cut_off = hand.totals[player.name], self.slip("a figure with no contact", 0.4)
        if cut_off:
            player.set_online(False)
        player.type_own(total)
        if cut_off:
            player.send()
        self.keeper.type_whole(hand, may_wander=True)
        self.keeper.save_whole()
        self.settle()
        if not cut_off and self.slip("a retyped figure", 1):
            player.type_own(total)
            player.send()

    def enter_whole(self, hand):
        free = [phone for phone in self.savers if not phone.has_figure_waiting()]
        typists = self.chance.sample(free, min(len(free), self.chance.randint(1, 2)))
        typos = {}
        for phone in typists:
            typed = hand
            if not self.reaches(phone) and self.slip("a typo during an outage", 0.4):
                typos[phone] = next(name for name in hand.totals if name != hand.ended_by)
                typed = hand._replace(totals=hand.totals | {typos[phone]: 49})
            phone.type_whole(typed, may_wander=self.reaches(phone))
        for phone in typists:
            if self.reaches(phone) and self.chance.random() < 0.2:
                self.lose_a_reply(phone)
            phone.save_whole()
            if phone in typos:
                phone.mend_last_hand(typos[phone], hand.totals[typos[phone]])
        cut_off = self.up and not self.keeper.online and self.keeper in typists
        if cut_off and self.slip("a killed browser", 0.7):
            expect(self.keeper.page.get_by_text("Kept on this phone")).to_be_visible()
            self.killable.kill()
            self.keeper.page, self.keeper.online = self.killable.start(), True
            self.keeper.go()
        return typists

    def buy_back(self, typists, name):
        self.settle()
        for phone in typists:
            if not self.reaches(phone):
                self.slip("a buy-back during an outage", 1)
                phone.buy_back(name, offered=False)
            elif not self.store.games.get(self.game_id).game.state.is_in(name):
                phone.buy_back(name, offered=True)
                self.settle()

    def lose_a_reply(self, phone):
        def lose(route):
            url = route.request.url.replace("laptop.test", "127.0.0.1")
            with suppress(Error):
                route.fetch(url=url, headers=route.request.all_headers())
            route.abort()

        phone.note("will lose a reply")
        phone.page.route("**/hand", lose, times=1)

    def settle(self):
        """Until every phone that can has sent what it holds, had its answers and seen the news."""
        phones = list(filter(self.reaches, self.phones))
        while True:
            changes = self.change_count()
            for phone in phones:
                phone.page.wait_for_load_state()
                phone.page.evaluate(f"{module('outbox_store')}.then((it) => it.settled())")
                phone.page.wait_for_function(QUIET, arg=changes)
            # While hands still arrive, a question may be withdrawn as it is being read.
            if changes == self.change_count() and not any(
                phone.answer() or phone.save_all_in() for phone in phones
            ):
                return

    def change_count(self):
        return self.store.games.get(self.game_id).change_count

    def in_log(self):
        hands = []
        for move in (line.move for line in self.store.games.get(self.game_id).game.lines[1:]):
            if move.TYPE == "hand":
                hands.append(
                    Played(move.ended_by, getattr(move, "finish", None), dict(move.totals))
                )
            else:
                assert not hands[-1].buys_back
                hands[-1] = hands[-1]._replace(buys_back=move.player)
        return hands

    def left_over(self):
        """What any phone still shows of a hand that is not saved, or asks about."""
        shown = ":is(#decision, #outbox, #hand.entering, #own-figure, #board .notice):visible"
        return [
            text for phone in self.phones for text in phone.page.locator(shown).all_inner_texts()
        ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_the_log_ends_as_the_game_that_was_played(seed, new_page, killable, server):
    with Store.open(server.database_url) as store:
        evening = Evening(seed, new_page, killable, server, store)
        try:
            evening.play()
        finally:
            evening.start_server()
            print(*evening.diary, sep="\n")
        assert (evening.in_log(), evening.left_over()) == (evening.hands, [])
