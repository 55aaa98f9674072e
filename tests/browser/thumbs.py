"""A player with habits, who knows what was really played and answers the app's questions by it."""

import re
from typing import NamedTuple

from playwright.sync_api import expect

from tests.browser.playing import Phone, finish_key

NAMES = ("Anna", "Béla", "Csaba")


class Played(NamedTuple):
    ended_by: str
    way: str | None
    totals: dict[str, int]
    buys_back: str | None = None  # who went out in it, and came straight back


class Thumb(Phone):
    def __init__(self, page, server, name, chance, hands, diary):
        super().__init__(page, server)
        self.name, self.chance, self.hands, self.diary = name, chance, hands, diary
        self.online = True
        self.always_next = chance.random() < 0.5

    def note(self, what):
        self.diary.append(f"{self.name}: {what}")

    def now_and_then(self, how_often):
        return self.chance.random() < how_often

    def hit(self, target):
        """One tap, or by a slip two."""
        if self.now_and_then(0.3):
            self.note(f"double-taps {target}")
            self.double_tap(target, self.chance.randint(80, 400))
        else:
            self.tap(target)

    def set_online(self, online):
        self.note("has a network" if online else "loses the network")
        self.online = online
        self.page.context.set_offline(not online)

    def wander_off(self):
        if self.now_and_then(0.5):
            self.note("reloads")
            self.page.reload()
        else:
            self.note("looks at the rules and goes back")
            self.press("Referee")
            self.page.go_back()

    def take_seat(self, name):
        self.go("/seat").press(self.page.get_by_role("button", name=name))
        self.page.wait_for_selector("#report", state="attached")

    def type_figure(self, name, total, *, may_wander):
        if 12 <= total <= 20 and self.now_and_then(0.3):
            self.note(f"counts {total} for {name}")
            self.keys("#")
            self.count(f"K {total - 10}")
            self.keys("#")
            return
        keys = str(total)
        if self.now_and_then(0.2):
            keys = f"{self.chance.randint(1, 7)}<{keys}"
        self.note(f"types {keys} for {name}")
        cut = self.chance.randint(1, len(keys))
        self.keys(keys[:cut])
        if may_wander and self.now_and_then(0.12):
            self.wander_off()
        self.keys(keys[cut:])
        if self.always_next or "active" in self.field(name).get_attribute("class"):
            self.hit(self.page.locator("[data-key=next]"))

    def say_who_ended(self, hand):
        self.hit(self.seat(hand.ended_by).locator(".who"))
        if hand.way:
            self.hit(self.page.locator(finish_key(hand.way)))

    def type_whole(self, hand, *, may_wander):
        """Clockwise from who ended it, leaving what the form holds already."""
        held = dict(zip(NAMES, self.typed(), strict=True))
        self.say_who_ended(hand)
        first = NAMES.index(hand.ended_by)
        for name in NAMES[first:] + NAMES[:first]:
            if name in hand.totals and not held[name]:
                self.type_figure(name, hand.totals[name], may_wander=may_wander)

    def submit(self, button):
        self.hit(button)
        expect(self.page.locator("#hand.entering")).to_have_count(0)

    def save_whole(self):
        self.note("saves")
        self.submit(self.page.locator("#save"))

    def send(self):
        self.note("sends")
        # The last to send sees the whole hand, and Save.
        self.submit(self.page.locator(".send .primary:visible").last)

    def type_own(self, total, seat=None, *, may_wander=False):
        self.tap_field(seat or self.name)
        self.type_figure(self.name, total, may_wander=may_wander)

    def send_own(self, hand, *, calls=True):
        if hand.ended_by == self.name and calls:
            self.say_who_ended(hand)
            if self.name in hand.totals:
                self.type_figure(self.name, hand.totals[self.name], may_wander=True)
        elif self.name in hand.totals:
            self.type_own(hand.totals[self.name], may_wander=True)
        else:
            return
        self.send()

    def mend_last_hand(self, name, total):
        self.note(f"changes the waiting figure of {name} to {total}")
        self.hit(self.page.locator("#outbox [data-change]").last)
        self.tap_field(name)
        self.keys(str(total))
        self.save_whole()

    def buy_back(self, name, *, offered):
        self.note(f"buys {name} back")
        if offered:
            with self.page.expect_navigation():
                self.hit(self.page.locator(".seat .offer button"))
            return
        arrivals = self.page.locator("#arrivals")
        self.tap(arrivals.locator("summary").first)
        self.tap(arrivals.get_by_role("radio", name=name))
        self.hit(arrivals.locator("[open] button"))
        expect(self.page.locator("#outbox li").last).to_contain_text("Buy-back")

    def has_figure_waiting(self):
        return self.page.locator("[data-note=figure]").is_visible()

    def answer(self):
        """Answer the question that is showing. False if there is none that has a true answer."""
        decision = self.page.locator("#decision:visible")
        if decision.locator(".order").count():
            places = [self._place(each) for each in decision.locator(".hand-figures").all()]
            late = next((n for n in range(1, len(places)) if places[n] < places[n - 1]), None)
            if late is None:
                button = decision.get_by_role("button", name="Save in this order")
            else:
                rows = decision.locator(".order li")
                earlier = rows.nth(late).get_by_role("button", name="It came earlier")
                button = earlier.or_(rows.nth(late - 1).get_by_role("button", name="It came later"))
        elif decision.locator("[data-rival]").count():
            saved, mine = (self._place(each) for each in decision.locator(".hand-figures").all())
            said = "Both happened: " + ("mine came first" if mine < saved else "add mine")
            button = decision.get_by_role("button", name=said)
        else:
            return False
        if not button.count():
            return False
        self.note(f"answers {button.first.inner_text()}")
        with self.page.expect_response("**/hand"):
            self.hit(button.first)
        return True

    def save_all_in(self):
        """False if no complete set waits here."""
        if not self.page.locator("#all-in:visible").count():
            return False
        self.note("saves what all have sent")
        with self.page.expect_response("**/hand"):
            self.hit("All in: Save")
        return True

    def _place(self, figures):
        """Where in the game these figures were played. A buy-back follows its hand."""
        totals = {name: int(n) for name, n in re.findall(r"(\w+)\s(\d+)", figures.text_content())}
        if not totals:
            return next(n for n, hand in enumerate(self.hands) if hand.buys_back) + 0.5
        return [hand.totals for hand in self.hands].index(totals)
