"""A phone at the table, as a test drives it. It counts its taps."""

import time
from contextlib import closing, suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from scorekeeper.store import Role, Store

FOUR = ("Anna", "Béla", "Csaba", "Dana")
KEYS = {"<": "erase", ">": "next", "#": "count"}


# A test outruns any thumb, even across a page load.
LOOK_FIRST = """async (target) => {
    target.scrollIntoViewIfNeeded?.();
    const last = JSON.parse(sessionStorage.lastTap ?? "null");
    const { x, y, width, height } = target.getBoundingClientRect();
    if (last && Math.hypot(x + width / 2 - last.x, y + height / 2 - last.y) < 35)
        await new Promise((done) => setTimeout(done, last.time + 470 - Date.now()));
}"""


def module(name):
    """JavaScript for a promise of the page's own `static/js/NAME.js`."""
    forms = """document.querySelector("script[src$='/forms.js']").src"""
    return f'import(new URL("{name}.js", {forms}))'


def look_at(target):
    """The locator, once a tap on it is no longer the second half of a double tap."""
    target.evaluate(LOOK_FIRST)
    return target


def as_read_aloud(page, selector):
    """The words of each element, without the arrows that a screen reader skips."""
    page.locator(".arrow").evaluate_all("(all) => all.forEach((arrow) => arrow.remove())")
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def finish_key(way):
    """Selects a finish, such as `rummy` or `knock 2`."""
    finish, _, total = way.partition(" ")
    return f'[data-way={finish}][value="{total}"]' if total else f".chip:has([value={finish}])"


class Finger:
    """Touches one spot. Each touch carries its time in ms, so a busy machine keeps the gaps."""

    def __init__(self, page, spot):
        self.devtools, self.spot = page.context.new_cdp_session(page), spot
        self.began = time.time()

    def press(self, ms):
        self._send("touchStart", [self.spot], ms)

    def lift(self, ms):
        self._send("touchEnd", [], ms)

    def close(self):
        self.devtools.detach()

    def _send(self, kind, points, ms):
        at = self.began + ms / 1000
        time.sleep(max(at - time.time(), 0))
        touch = {"type": kind, "touchPoints": points, "timestamp": at}
        # Chromium never answers a touch that reaches a page just as the next one replaces it.
        with suppress(PlaywrightTimeout):
            self.devtools.send("Input.dispatchTouchEvent", touch, timeout=5000)


class Phone:
    def __init__(self, page, server, has_touch=True):
        """Playwright cannot tap in a browser that it did not start."""
        self.page, self.server, self.has_touch, self.taps = page, server, has_touch, 0

    def control(self, target):
        """A locator, or the link, button or choice with this name, once the eye has found it."""
        if isinstance(target, str):
            named = {"name": target, "exact": True}
            by_role = self.page.get_by_role
            target = by_role("button", **named).or_(by_role("link", **named))
            target = target.or_(by_role("radio", **named)).first
        return look_at(target)

    def tap(self, target):
        self.touch(self.control(target))

    def touch(self, target):
        (target.tap if self.has_touch else target.click)()
        self.taps += 1

    def double_tap(self, target, gap=150):
        """Two touches on one spot, `gap` ms apart."""
        with self.finger_over(target) as finger:
            for ms in (0, gap):
                finger.press(ms)
                finger.lift(ms)

    def finger_over(self, target, across=0.5):
        """A finger for the spot that is this far across the target."""
        target = self.control(target)
        target.click(trial=True)
        box = target.bounding_box()
        spot = {"x": box["x"] + box["width"] * across, "y": box["y"] + box["height"] / 2}
        return closing(Finger(self.page, spot))

    def start(self, game="yaniv", names=FOUR, **rules):
        self.page.goto(f"{self.server.url}/")
        self.tap(self.page.locator(f".kinds a[href$={game}]"))
        expect(self.page.locator("#name0")).to_be_focused()
        self.page.wait_for_load_state()
        for name in names:
            self.page.keyboard.type(name)
            if name != names[-1]:
                self.page.keyboard.press("Enter")
        for key, value in rules.items():
            self.page.locator(f"#{key}").fill(str(value))
        self.tap(self.page.locator("#new-game .primary"))
        self.page.wait_for_url("**/g/*")
        self.game_id = self.page.url.rsplit("/", 1)[1]
        return self

    def follow(self, keeper, role=Role.PLAYER):
        """Open a link of the keeper's table, and its game."""
        self.game_id = keeper.game_id
        with Store.open(self.server.database_url) as store:
            token = store.links.of_table(store.games.get(self.game_id).table_id, role)[role]
        self.page.goto(f"{self.server.url}/j/{token}")
        return self.go()

    def go(self, path=""):
        self.page.goto(f"{self.server.url}/g/{self.game_id}{path}")
        return self

    def seat(self, name):
        return self.page.locator(
            f'#board .seat[data-name="{name}"], .mat .seat[data-name="{name}"]'
        )

    def field(self, name):
        return self.seat(name).locator(".typed")

    def tap_field(self, name):
        """Open a player's field. At rest there are none: only My hand, or a keyboard's focus."""
        field, own_hand = self.field(name), self.page.locator(".own-hand")
        if field.evaluate("(field) => getComputedStyle(field).clipPath === 'none'"):
            self.tap(field)
        elif own_hand.count() and own_hand.get_attribute("for") == field.get_attribute("id"):
            self.tap(own_hand)
        else:
            field.focus()

    def keys(self, keys):
        """Digits; `<` erases, `>` moves on, and `#` opens or closes the counter."""
        for place, key in enumerate(keys):
            button = self.page.locator(f'.keys [data-key="{KEYS.get(key, key)}"]')
            if place and key not in ">#":
                self.touch(button)
            else:
                self.tap(button)

    def type_hand(self, ended_by, keys, way=None):
        self.tap(self.seat(ended_by).locator(".who"))
        if way:
            self.tap(self.page.locator(finish_key(way)))
        self.keys(keys)

    def count(self, cards):
        """Tap these on the counter, which is open."""
        for card in cards.split():
            self.tap(self.page.locator(f'[data-key=card][value="{card}"]'))

    def pick(self, cards):
        """Tap these in the picker, which is open."""
        for card in cards.split():
            self.tap(self.page.locator(f'.pack [value="{card}"]').first)

    def save(self):
        self.tap(self.page.locator("#save"))

    def hand(self, ended_by, keys, way=None):
        """Type and save a hand, and wait until the board shows it."""
        board = self.page.locator("#board")
        version = int(board.get_attribute("data-version"))
        self.type_hand(ended_by, keys, way)
        self.save()
        expect(board).to_have_attribute("data-version", str(version + 1))
        self.wait_for_answer()

    def wait_for_answer(self):
        """Wait until Save's answer frees the form. A poll may bring the hand before that."""
        expect(self.page.locator("#hand[inert]")).to_have_count(0)

    def press(self, button):
        """Tap a button that appeared with the last save."""
        with self.page.expect_navigation():
            self.tap(button)

    def shows(self, *totals):
        expect(self.page.locator("#board .total")).to_have_text(
            [str(total).replace("-", "−") for total in totals], timeout=10_000
        )

    def typed(self):
        return [field.input_value() for field in self.page.locator("#hand .typed:enabled").all()]

    def stored(self):
        with Store.open(self.server.database_url) as store:
            return store.games.get(self.game_id).game
