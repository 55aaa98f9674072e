"""A phone at the table, as a test drives it. It counts its taps."""

from playwright.sync_api import expect

from scorekeeper.store import Role, Store

FOUR = ("Anna", "Béla", "Csaba", "Dana")
KEYS = {"<": "erase", ">": "next"}


class Phone:
    def __init__(self, page, server):
        self.page, self.server, self.taps = page, server, 0

    def tap(self, target):
        """Tap a locator, or the link, button or choice with this name."""
        if isinstance(target, str):
            named = {"name": target, "exact": True}
            by_role = self.page.get_by_role
            target = by_role("button", **named).or_(by_role("link", **named))
            target = target.or_(by_role("radio", **named)).first
        target.tap()
        self.taps += 1

    def start(self, game="yaniv", names=FOUR, **rules):
        self.page.goto(self.server.url)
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
            token = store.links(store.game(self.game_id).table_id, role)[role]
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

    def keys(self, keys):
        """Digits and `+`; `<` erases and `>` moves on."""
        for key in keys:
            self.tap(self.page.locator(f'.keys [data-key="{KEYS.get(key, key)}"]'))

    def type_hand(self, leader, keys, way=None):
        self.tap(self.seat(leader).locator(".who"))
        if way:
            self.tap(self.page.locator(f"#hand [name=way][value={way}]"))
        self.keys(keys)

    def save(self):
        self.tap(self.page.locator("#save"))

    def hand(self, leader, keys, way=None):
        """Type and save a hand, and wait until the board shows it."""
        board = self.page.locator("#board")
        version = int(board.get_attribute("data-version"))
        self.type_hand(leader, keys, way)
        self.save()
        expect(board).to_have_attribute("data-version", str(version + 1))

    def press(self, button):
        """Tap a button that appeared with the last save."""
        self.page.wait_for_timeout(450)  # sooner than this it is taken for a double tap on Save
        with self.page.expect_navigation():
            self.tap(button)

    def shows(self, *totals):
        expect(self.page.locator("#board .total")).to_have_text(
            [str(total).replace("-", "−") for total in totals], timeout=10_000
        )

    def typed(self):
        return [field.input_value() for field in self.page.locator("#hand .typed").all()]

    def stored(self):
        with Store.open(self.server.database_url) as store:
            return store.game(self.game_id).game
