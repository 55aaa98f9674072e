"""Every screen, in each of its states, and how a phone gets there in any language."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from scorekeeper.web import device, language
from tests.browser import other_phones
from tests.browser.playing import Phone, module
from tests.browser.sample_table import MERGED_FILE, PAID_FILE, PARTED_FILE, TABLE_FILE
from tests.browser.scene import MELDS, SIX, hand
from tests.sheets.long_games import SAMPLES
from tests.sheets.test_homemade import HOME_SHEETS, workbook

LINK = (SAMPLES / "link-format-1.txt").read_text(encoding="utf-8")
# What the server of these screens is started with.
FLAGS = ("--club-password", "sesame")
PHONE = {"width": 360, "height": 640}
FORGET_EVERYTHING = f"""async () => {{
    const outboxStore = await {module("outbox_store")};
    await outboxStore.change((state) => ({{ ...state, games: {{}} }}));
    localStorage.clear(), sessionStorage.clear();
}}"""


@dataclass(frozen=True)
class Screen:
    name: str
    # With the names of `Scene.ids` in braces. `spare` is a new game each time.
    path: str
    # What is on the page once it is in this state.
    shows: str = "h1"
    then: Callable[[Phone], object] | None = None
    who: str = "keeper"


def tapping(*selectors):
    return lambda phone: [phone.page.locator(each).first.click() for each in selectors]


def typing(*typed):
    return lambda phone: phone.type_hand(*typed)


def saving(*typed):
    return lambda phone: (phone.type_hand(*typed), phone.save())


def correcting(keys):
    return lambda phone: (phone.keys(keys), phone.save())


def counting(phone):
    phone.type_hand("Anna", "5#")
    phone.count("K 7 JK A")


def checking_cards(phone):
    phone.type_hand("Anna", "")
    phone.tap(phone.page.locator(".finishes [data-key=pick]"))
    phone.pick("7H 8H 9H 5S 5C 5D JC QC KC 4D")


def buying_back_offline(phone):
    phone.page.context.set_offline(True)
    phone.tap(phone.page.locator("#arrivals summary").first)


def overtake(phone):
    phone.type_hand("Anna", "52123")
    game_id = phone.page.url.rsplit("/", 1)[1]
    phone.scene.store.entries.append(game_id, hand(SIX, 0, 5, 12, 23), seen=0, key="first")


def conflict(phone):
    overtake(phone)
    phone.save()


def queue_offline(phone):
    phone.page.context.set_offline(True)
    phone.page.wait_for_selector("#contact .notice")
    saving("Anna", "51223")(phone)


def posting(form, **fields):
    """Posts a form as a browser without JavaScript does, with these fields changed."""
    script = """(form, fields) => {
        for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
        form.submit();
    }"""

    def post(phone):
        with phone.page.expect_navigation():
            phone.page.locator(form).evaluate(script, fields)

    return post


def giving_password(password):
    def give(phone):
        posting("#new-game", name0="Al", name1="Bo")(phone)
        posting("#club-password", club_password=password)(phone)

    return give


def importing(name, content):
    def choose(phone):
        phone.page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})
        phone.page.locator("main .primary").click()

    return choose


def opening(link):
    def paste(phone):
        phone.page.locator("#link").fill(link)
        phone.page.locator("#paste button").click()

    return paste


def asking(*kinds):
    """Selects a page with a question of each of these kinds."""
    return "main" + "".join(f":has(.question [name^={kind}-])" for kind in kinds)


GAMES, HANDS, DOWN, LONG = (
    (HOME_SHEETS / f"{name}.csv").read_bytes()
    for name in ("evenings", "hands", "names_down", "long")
)
LATER = GAMES.replace(b"70,85", b"70,58") + b"5,9/5/24,3,A,1,2,,,\n"
WORKBOOK = workbook(
    יניב=[["Al", "נועה"], ["Y", "35 (A)"], [4, "1O"], *([n, 3] for n in range(60))],
    Summary=[["Player", "Wins"], ["Al", 1], ["נועה", 0]],
)
DATABASE = (Path(__file__).parent / "pocket/samples/0004.db").read_bytes()
SAMPLE = (SAMPLES / "buli-format-1.json").read_bytes()
OLD_HAND = {"lead": "0", "t0": "5", "t1": "9", "seen": "0"}
SCREENS = [
    Screen("home, first visit", "/", ".hero > .hint", who="stranger"),
    Screen("home", "/"),
    Screen("new yaniv", "/new?game=yaniv", who="stranger"),
    Screen("new buli", "/new?game=buli", who="stranger"),
    Screen(
        "new buli, house rules open",
        "/new?game=buli&table={table}",
        "details[open] .field",
        tapping("#summary"),
    ),
    Screen("new game, refused", "/new", ".error", posting("#new-game", name0="Al", name1="Al")),
    Screen(
        "the same table?", "/new", "#familiar", posting("#new-game", name0="anna", name1="Bela")
    ),
    Screen(
        "the club's password, wrong",
        "/new",
        "#password-error",
        giving_password("a guess"),
        who="stranger",
    ),
    Screen(
        "new game, too many names",
        "/new?game=buli",
        "#too-many:not([hidden])",
        posting("#new-game", **{f"name{n}": f"{SIX[0]} {n}" for n in range(7)}),
    ),
    Screen(
        "new game, our own way",
        "/new?game=yaniv",
        ".chip:has([value=own]:checked)",
        lambda phone: (phone.page.fill("#limit", "120"), phone.page.click("#summary")),
    ),
    Screen("board, no hand yet", "/g/{unplayed}"),
    Screen("board of two", "/g/{two}"),
    Screen("board of four", "/g/{halved}", ".event.drop"),
    Screen("board of six", "/g/{yaniv}", ".event"),
    Screen("board of twelve", "/g/{twelve}"),
    Screen("board, buy-back offered", "/g/{buli}", ".offer button"),
    Screen("board, watching", "/g/{buli}", who="watcher"),
    Screen("board, seated", "/g/{yaniv}", "#report", typing("נועה", "4"), who="player"),
    Screen("board, seated, at rest", "/g/{yaniv}", ".own-hand", who="player"),
    Screen("menu open", "/g/{buli}", ".menu nav", tapping(".menu summary")),
    Screen("keypad", "/g/{yaniv}", "#preview p", typing("Anna", "54>182030")),
    Screen("keypad, many go out", "/g/{buli}", ".goes-out", typing("Anna", "70805060", "rummy")),
    Screen("keypad of two", "/g/{two}", "#preview p", typing("Anna", "25>", "rummy")),
    Screen("counter", "/g/{yaniv}", "#counter output", counting),
    Screen("a digit too many", "/g/{unplayed}", "[data-stopped=too-high]", typing("Anna", "557")),
    Screen("the finisher's cards", "/g/{two}", ".verdict", checking_cards),
    Screen("buying back offline", "/g/{buli}", "#arrivals [open]", buying_back_offline),
    Screen("choosing a finish", "/g/{buli}", ".choosing", typing("Anna", "")),
    Screen("refused hand", "/g/{unplayed}", ".fault .button", saving("Anna", "912")),
    Screen("refused hand, plain", "/g/{unplayed}", ".error", posting("#hand", lead="0", t0="9")),
    Screen("overtaken while typing", "/g/{spare}", "#stale", overtake),
    Screen("conflict", "/g/{spare}", ".versions", conflict),
    Screen(
        "conflict, plain",
        "/g/{two}",
        ".versions",
        posting("#hand", way="rummy", **OLD_HAND | {"t0": ""}),
    ),
    Screen("offline queue", "/g/{spare}", "#outbox li", queue_offline),
    Screen("all in", "/g/{spare}", "#all-in", other_phones.all_in),
    Screen("a sent figure differs", "/g/{spare}", "[data-sent]", other_phones.disagreement),
    Screen("two calls", "/g/{spare}", "#report-news .notice", other_phones.two_calls),
    Screen("own figure, sent", "/g/{spare}", "#own-figure", other_phones.own_figure),
    Screen("own figure, changed", "/g/{spare}", "#report .again", other_phones.changing_own_figure),
    Screen("own figure, set aside", "/g/{spare}", ".set-aside", other_phones.figure_set_aside),
    Screen("own figure, waiting", "/g/{spare}", "[data-note=figure]", other_phones.figure_waiting),
    Screen(
        "a waiting hand, changed", "/g/{spare}", "#mending", other_phones.changing_a_waiting_hand
    ),
    Screen("a newcomer offline", "/g/{spare}", ".seat.new", other_phones.joining_offline),
    Screen("queue stopped", "/g/{spare}", "#decision .error", other_phones.stopped_queue),
    Screen("queue before a join", "/g/{spare}", ".order", other_phones.before_a_join),
    Screen("late figure", "/g/{spare}", ".versions", other_phones.late_figure),
    Screen("queue lined up", "/g/{spare}", ".order", other_phones.line_up),
    Screen("queue to hand on", "/g/{spare}", ".hand-on", other_phones.shut_out),
    Screen("queue handed on", "/g/{unplayed}/handed-on?seen=0&key=k&lead=0&t0=5&t1=12", ".order"),
    Screen("result", "/g/{won}", ".winner"),
    Screen("result, with a bill", "/g/{paying}", ".bill"),
    Screen("result, buy-back offered", "/g/{reopenable}", ".reopen"),
    Screen("big screen", "/g/{buli}/big"),
    Screen("big screen, turned", "/g/{twelve}/big?turned=1", ".turned"),
    Screen("sheet, empty", "/g/{unplayed}/sheet", ".empty"),
    Screen("sheet of yaniv", "/g/{yaniv}/sheet"),
    Screen("sheet of buli", "/g/{buli}/sheet"),
    Screen("sheet of twelve", "/g/{twelve}/sheet"),
    Screen("sheet, flagged", "/g/{flagged}/sheet", ".flagged"),
    Screen("correcting a hand", "/g/{yaniv}/entry/1?player=2", "#preview p"),
    Screen("a hand explained", "/g/{buli}/entry/1", who="watcher"),
    Screen("a pinned ruling", "/g/{buli}/entry/2", ".ruling"),
    Screen(
        "a correction has consequences",
        "/g/{won}/entry/1?player=0",
        ".consequences",
        correcting("9"),
    ),
    Screen("players and rules", "/g/{unplayed}/players"),
    Screen("from paper", "/g/{unplayed}/add/paper"),
    Screen("ending the game", "/g/{yaniv}/add/end"),
    Screen("joining", "/g/{yaniv}/add/join"),
    Screen("changing seats", "/g/{yaniv}/add/seats"),
    Screen("adjusting, refused", "/g/{yaniv}/add/adjust", ".error", posting("main form")),
    Screen("changing the rules", "/g/{yaniv}/add/rules"),
    Screen("log", "/g/{yaniv}/log", ".amends"),
    Screen("chart", "/g/{yaniv}/chart", ".chart"),
    Screen("export", "/g/{buli}/export"),
    Screen("import, refused", "/import", ".error", importing("notes.csv", b"a,b")),
    Screen("a game's link", "/link", ".link-sheet", opening(LINK), "stranger"),
    Screen("a game's link, who is who", "/link?table={club}", "#people select", opening(LINK)),
    Screen("a game's link, cut short", "/link", "#link-error", who="stranger"),
    Screen("import preview", "/import", "main table", importing("game.json", SAMPLE), "stranger"),
    Screen(
        "import preview, who is who",
        "/import?table={club}",
        "#people details[open] select",
        importing("game.json", SAMPLE),
    ),
    Screen(
        "a table's file", "/import", ".felt .figures", importing("t.json", TABLE_FILE), "stranger"
    ),
    Screen(
        "a table's file, with questions",
        "/import?table={sample}",
        asking("parted", "described", "alike", "deleted_here", "deleted_there"),
        importing("t.json", PARTED_FILE),
        who="watcher",
    ),
    Screen(
        "a table's file, the same cash?",
        "/import?table={sample}",
        asking("paid") + ":has([value=once] + * .hint):has([value=theirs] + * .hint)",
        importing("t.json", PAID_FILE),
        who="watcher",
    ),
    Screen(
        "a table's file, whose payment?",
        "/import?table={sample}",
        asking("whose", "parties"),
        importing("t.json", MERGED_FILE),
        who="watcher",
    ),
    Screen("a phone's database", "/import", ".rescued", importing("saved.db", DATABASE)),
    Screen("home-made games", "/import?table={club}", "#people select", importing("a.csv", GAMES)),
    Screen(
        "home-made hands", "/import", "#understood table", importing("a.csv", HANDS), "stranger"
    ),
    Screen(
        "home-made, names down", "/import", ".opens-column", importing("a.csv", DOWN), "stranger"
    ),
    Screen(
        "home-made, names in a column",
        "/import",
        ".names-role",
        importing("a.csv", LONG),
        "stranger",
    ),
    Screen(
        "home-made, in doubt",
        "/import",
        ".asks",
        importing("a.csv", b",Eilat,Haifa\nAl,5,8\nBo,9,3"),
        "stranger",
    ),
    Screen("home-made workbook", "/import", ".as-fault", importing("a.xlsx", WORKBOOK), "stranger"),
    Screen(
        "a later version of a sheet",
        "/import?table={family}",
        ".difference del",
        importing("b.csv", LATER),
    ),
    Screen("past results and imports", "/t/{family}/past", ".imports"),
    Screen("correcting a past result", "/t/{family}/past/{result}", ".past-row"),
    Screen(
        "deleting past results",
        "/t/{family}/past?all=1",
        "[name=confirmed] ~ .danger",
        tapping("#past .danger"),
    ),
    Screen("taking an import back", "/t/{family}/imports/{import}/delete", ".result-line"),
    Screen("table, with an import", "/t/{family}", ".imports"),
    Screen("past result, which table", "/past", ".or-table"),
    Screen(
        "the same person?",
        "/past?table={club}",
        "#same-person",
        posting("#past-result", name0="Gergo", total0="4", name1="Maya", total1="9"),
    ),
    Screen("past result", "/past?table={club}", ".past-row"),
    Screen("past result, refused", "/past", ".error", posting("main form", total0="x")),
    Screen(
        "past result, there already?",
        "/past?table={club}",
        asking("alike"),
        posting("#past-result", game="yaniv", name0="Ana", total0="40", name1="Maya", total1="9"),
    ),
    Screen("picture of yaniv", "/g/{yaniv}/picture", ".picture img"),
    Screen("picture of buli", "/g/{buli}/picture", ".picture img"),
    Screen("picture of standings", "/t/{club}/picture?period=all", ".picture img"),
    Screen("referee, unasked", "/referee/yaniv", ".quarrels"),
    Screen("referee, cards", "/g/{yaniv}/referee?text=8h+8s+8d", ".verdicts"),
    Screen("referee, both", "/referee/yaniv?text=can+I+take+the+6h+from+5h+6h+7h", ".chosen"),
    Screen("referee, words", "/g/{buli}/referee?text=can+I+buy+back", ".in-short"),
    Screen("referee, in doubt", "/referee/yaniv?text=I+have+2h+3h+and+he+has+4h", ".unsure"),
    Screen(
        "referee, a twist", "/referee/yaniv?text=I+already+threw,+can+I+call+with+ah+2s", ".settled"
    ),
    Screen("referee, which cards", "/referee/yaniv?text=2+joker", ".readings"),
    Screen(
        "referee, false call",
        "/g/{yaniv}/referee?text=Anna+called+with+9+by+mistake",
        ".settled form",
    ),
    Screen("referee, no rummy", "/referee/buli?text=qh+kh+ah+as+2s+3s+4s+5c+5d+5s", ".more"),
    Screen(
        "referee, faulty meld",
        "/referee/buli?text=" + quote("5H 6H JK/9S 9D JK/7H 7H 7S/2D"),
        ".fault",
    ),
    Screen("showdown", "/referee/yaniv?q=showdown&caller=AS+4H&others=2C+3D/23", ".ruling"),
    Screen("melds refused", "/g/{buli}/referee?q=melds&cards=" + quote(MELDS), ".fault"),
    Screen(
        "best discard",
        "/referee/buli?q=discard&cards=4H+5H+6H+9S+9D+9C+JC+QC+JK+2D+KS",
        ".ruling",
    ),
    Screen("buy-back ruling", "/g/{buli}/referee?q=buy_back&about=Béla", ".ruling"),
    Screen(
        "card picker", "/referee/buli?q=melds&cards=7H+8H", ".picked button", tapping("[data-pick]")
    ),
    Screen("lesson", "/rules/yaniv", ".lesson"),
    Screen("rules of yaniv", "/rules/yaniv?text=Assaf"),
    Screen(
        "rules of buli",
        "/g/{buli}/rules",
        ".contents nav",
        tapping(".forward summary", ".sources summary", ".contents summary"),
    ),
    Screen("money of a game", "/g/{buli}/money", ".transfers"),
    # A debt is named by its people's ids. Without them, this address leads to the bill.
    Screen("one debt", "/g/{buli}/money/debt", "main input[inputmode]", tapping("a.debt")),
    Screen("money of a table", "/t/{table}/money", ".transfers"),
    Screen("a payment struck out", "/t/{sample}/money", ".paid del", who="watcher"),
    Screen("another payment", "/t/{table}/money/other", "[name=currency]:not([type=hidden])"),
    Screen("standings of twelve", "/t/{club}/standings?game=buli&period=all", ".records"),
    Screen("standings by average", "/t/{club}/standings?game=yaniv&by=average", ".records"),
    Screen("standings, empty", "/t/{empty}/standings", ".empty"),
    Screen("a player", "/t/{club}/standings/{anna}?game=yaniv&period=all", ".form svg"),
    Screen("seasons", "/t/{club}/seasons", ".champion"),
    Screen("renaming a season", "/t/{club}/seasons/{season}"),
    Screen("merging people", "/t/{club}/merge/people?person={guest}", "main form"),
    Screen("merging, which table", "/t/{club}/merge", ".list"),
    Screen("merging tables", "/t/{club}/merge?other={table}", "#people select"),
    Screen("club night", "/t/{club}/big", "#tonight"),
    Screen("club night, a round", "/t/{drawn}/big", "#round"),
    Screen("club night, after the final", "/t/{decided}/big", "#final"),
    Screen("picture of a final", "/t/{decided}/picture?period=tonight", ".picture img"),
    Screen("a club's names", "/new/club"),
    Screen("drawing games", "/t/{club}/draw", ".fates"),
    Screen("drawing buli again", "/t/{drawn}/draw?game=buli", ".fates [value=replace]"),
    Screen("picking a seat between rounds", "/t/{decided}/seat", ".chairs"),
    Screen("starting a final", "/t/{club}/final", ".finalists"),
    Screen("details of a game", "/g/{won}/details"),
    Screen("table", "/t/{table}", "#name", tapping("#settings summary")),
    Screen("table, empty", "/t/{empty}", ".empty"),
    Screen("picking a seat", "/g/{yaniv}/seat"),
    Screen("picking a seat at a club", "/g/{running}/seat", ".chairs + h2"),
    Screen("sharing", "/t/{table}/share", ".trouble ol", tapping(".trouble summary")),
    Screen("replacing a link", "/t/{table}/share/players/replace"),
    Screen("deleting a game", "/g/{yaniv}/delete"),
    Screen("deleting a table", "/t/{table}/delete"),
    Screen("host page", "{host}", ".qr"),
    Screen("wrong address", "/g/{yaniv}", ".mishap", who="stranger"),
    Screen("not allowed", "/g/{yaniv}/players", ".mishap", who="watcher"),
    Screen("stale form", "/new", "form.mishap", posting("#new-game", csrf_token="old")),
    Screen("no connection", "/offline"),
]


class Visitor(Phone):
    """One tab that goes from screen to screen."""

    def __init__(self, page, server, scene):
        super().__init__(page, server)
        self.scene = scene
        self._devtools = page.context.new_cdp_session(page)
        self.resize(**PHONE)

    def resize(self, width, height, text=16):
        """`text` is the size that a reader sets in the browser, in pixels."""
        self._devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text}})
        self.page.set_viewport_size({"width": width, "height": height})

    def open(self, screen, code):
        page, url = self.page, self.server.url
        if page.url.startswith(url):
            page.evaluate(FORGET_EVERYTHING)
        page.context.set_offline(False)
        cookies = {device.COOKIE: self.scene.devices[screen.who], language.COOKIE: code}
        page.context.clear_cookies()  # or a spare cookie would bring the last role along
        page.context.add_cookies([{"name": k, "value": v, "url": url} for k, v in cookies.items()])
        ids = self.scene.ids | {"host": self.server.host_page.removeprefix(url)}
        if "{spare}" in screen.path:
            ids["spare"] = self.scene.spare_game()
        page.goto(url + screen.path.format(**ids))
        if screen.then:
            screen.then(self)
        page.wait_for_selector(screen.shows)
        page.wait_for_load_state()
        return page
