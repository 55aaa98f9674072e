"""A hand that is shown as saved stays saved, and one that cannot be saved stays on screen."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.playing import Phone
from tests.browser.pocket.test_features import download, import_file

pytestmark = pytest.mark.slow

REFUSE_WRITES = """() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => { throw new DOMException("", "SecurityError"); };
    self.allowWrites = () => (IDBObjectStore.prototype.put = put);
}"""


# Python starts only when the page asks the worker for something, so this holds it back.
HOLD_PYTHON_BACK = """
    const asked = new Promise((resolve) => (window.letPythonStart = resolve));
    const [{ fetch }, { send }] = [window, XMLHttpRequest.prototype];
    window.fetch = (...given) => asked.then(() => fetch(...given));
    XMLHttpRequest.prototype.send = function (body) {
        asked.then(() => send.call(this, body));
    };
"""


@pytest.mark.parametrize("shown_as", ["saved", "kept"])
def test_a_hand_outlives_a_browser_that_is_killed_straight_after_save(killable, pocket, shown_as):
    phone = Phone(pocket.install(killable.start()), pocket, has_touch=False)
    phone.start().type_hand("Anna", "512238")
    # The draft is on the disk by then, and must not come back.
    phone.page = killable.restart()
    if shown_as == "kept":
        phone.page.add_init_script(HOLD_PYTHON_BACK)
    phone.go().save()
    if shown_as == "kept":
        expect(phone.page.get_by_text("Kept on this phone")).to_be_visible()
    else:
        phone.shows(0, 12, 23, 8)
    killable.kill()

    phone.page = killable.start()
    pocket.context = phone.page.context
    expect(phone.go().page.locator("#board")).to_have_attribute("data-version", "1")
    phone.shows(0, 12, 23, 8)
    assert (phone.typed(), phone.stored().version) == (["", "", "", ""], 1)


def test_it_reopens_on_the_scoreboard_and_takes_a_hand_before_python_is_up(phone, pocket):
    phone.start().hand("Anna", "512238")
    board, context = phone.page.url, phone.page.context
    pocket.wait_for_opening_pages(phone.page)
    other = context.new_page()
    phone.page.close()
    pocket.stop_worker(other)

    phone.page = other
    other.add_init_script(HOLD_PYTHON_BACK)
    other.goto(f"{pocket.url}/")
    assert other.url == board
    phone.shows(0, 12, 23, 8)
    phone.type_hand("Béla", "3101010")
    assert phone.typed() == ["10", "3", "10", "10"]
    typed_at = other.evaluate("Date.now()")
    phone.save()
    other.evaluate("letPythonStart()")
    expect(other.locator("#board")).to_have_attribute("data-version", "2")
    phone.shows(10, 12, 33, 18)
    assert pocket.marks(other)["pyodide:loading"] > typed_at


def test_it_reopens_on_the_scoreboard_when_closed_straight_after_save(phone, pocket):
    phone.start().hand("Anna", "512238")
    board, other = phone.page.url, phone.page.context.new_page()
    pocket.outdate_opening_pages(phone.page)
    phone.page.close()
    pocket.stop_worker(other)

    phone.page = other
    other.goto(f"{pocket.url}/")
    expect(other.get_by_text("Starting up…")).to_be_visible()
    other.wait_for_url(board)
    phone.shows(0, 12, 23, 8)


def test_a_hand_after_the_worker_was_stopped_is_saved_once(phone, pocket):
    phone.start().type_hand("Anna", "512")
    pocket.stop_worker(phone.page)
    phone.keys("238")
    phone.save()
    expect(phone.page.locator("#board")).to_have_attribute("data-version", "1")
    phone.shows(0, 12, 23, 8)
    assert phone.stored().version == 1


def test_two_tabs_keep_one_score(phone, pocket):
    phone.start()
    other = Phone(phone.page.context.new_page(), pocket)
    other.game_id = phone.game_id
    other.go().hand("Anna", "512238")
    phone.shows(0, 12, 23, 8)
    phone.page.wait_for_timeout(500)
    phone.hand("Béla", "3101010")
    other.shows(10, 12, 33, 18)

    # Both write at once, each to a game of its own.
    other.page.goto(pocket.url + "/new?game=yaniv")
    new_games = """async (tab) => {
        const home = `${document.getElementById("outbox").dataset.root}/`;
        const csrf_token = await (await fetch(`${home}csrf`)).text();
        window.made = Promise.all([1, 2, 3, 4, 5].map((n) => {
            const body = new URLSearchParams(
                { csrf_token, key: tab + n, name0: "Anna", name1: "Béla", limit: 200 });
            return fetch(`${home}new?game=yaniv`, { method: "POST", body }).then(({ url }) => url);
        }));
    }"""
    for tab, page in enumerate((phone.page, other.page)):
        page.evaluate(new_games, f"tab{tab}")
    boards = {board for page in (phone.page, other.page) for board in page.evaluate("made")}
    assert len(boards) == 10
    assert phone.stored().version == 2
    for board in boards:
        other.game_id = board.rsplit("/", 1)[1]
        assert other.stored().names == phone.stored().names[:2]


def test_a_worker_never_writes_over_what_it_has_not_seen(phone, pocket):
    """As when an old version's worker finishes a request after the new one has started."""
    phone.start().hand("Anna", "512238")
    earlier = pocket.stored_database()
    phone.hand("Béla", "3101010")
    pocket.replace_database(phone.page, earlier)
    phone.page.goto(phone.server.url + "/language/hu")
    phone.go().shows(0, 12, 23, 8)
    assert phone.stored().version == 1


def test_a_full_store_says_so_and_keeps_the_hand_until_there_is_room(phone, pocket):
    page = phone.start().page
    page.set_viewport_size({"width": 390, "height": 664})
    phone.hand("Anna", "512238")
    devtools, origin = page.context.new_cdp_session(page), f"http://{urlsplit(page.url).netloc}"
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    # Chromium goes by the room that it last saw, for half a minute.
    page.wait_for_timeout(31_000)
    phone.type_hand("Béla", "3101417")
    phone.save()
    expect(page.get_by_text("This phone’s storage is full, so")).to_be_visible()
    expect(page.locator("#outbox li")).to_contain_text("17")
    expect(page.locator("#outbox li")).to_be_in_viewport(ratio=1)
    phone.shows(0, 12, 23, 8)
    assert phone.stored().version == 1
    assert page.evaluate("fetch(`${location.href}/sheet.json`).then(({ ok }) => ok)")

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    expect(page.locator("#board")).to_have_attribute("data-version", "2")
    phone.shows(17, 12, 33, 22)
    assert phone.stored().version == 2


def test_a_store_that_refuses_says_so_and_no_game_is_half_made(phone, pocket):
    page, worker = phone.page, phone.page.context.service_workers[-1]
    page.goto(f"{pocket.url}/new?game=yaniv")
    page.fill("#name0", "Anna")
    page.fill("#name1", "Béla")
    worker.evaluate(REFUSE_WRITES)
    phone.tap(page.locator("#new-game .primary"))
    expect(page.get_by_text("The browser refused to store that")).to_be_visible()
    worker.evaluate("void allowWrites()")
    page.goto(f"{pocket.url}/")
    expect(page.get_by_text("Carry on")).to_have_count(0)
    phone.start().hand("Anna", "512238")
    assert phone.stored().version == 1


# Python hands its reply over through this, after the write and before anything is stored.
CRASH_ONCE = """() => {
    const fromEntries = Object.fromEntries;
    Object.fromEntries = (entries) => {
        if (entries instanceof Headers) {
            self.posting = entries.has("x-shape");
        } else if (self.posting) {
            Object.fromEntries = fromEntries;
            console.error = () => (self.crashed = true);
            throw new WebAssembly.RuntimeError("Out of bounds memory access");
        }
        return fromEntries(entries);
    };
}"""


def test_when_python_crashes_it_starts_again_and_the_request_counts_once(phone):
    page = phone.start().page
    phone.hand("Anna", "512239")
    [worker] = page.context.service_workers
    worker.evaluate(CRASH_ONCE)
    phone.press("Undo")
    phone.shows(0, 0, 0, 0)
    assert worker.evaluate("self.crashed") and phone.stored().version == 2


BREAK_PYTHON = """() => {
    const { instantiateStreaming } = WebAssembly;
    console.error = () => {};
    WebAssembly.instantiateStreaming = () => Promise.reject(new RangeError("Out of memory"));
    self.mendPython = () => (WebAssembly.instantiateStreaming = instantiateStreaming);
}"""


def test_when_python_cannot_start_its_games_are_saved_and_a_server_restores_them(
    phone, pocket, server, new_page, tmp_path
):
    page = phone.start().page
    phone.hand("Anna", "512238")
    pocket.wait_for_opening_pages(page)
    page.goto("about:blank")
    pocket.stop_worker(page)
    page.goto(f"{pocket.url}/static/css/base.css")
    page.context.service_workers[-1].evaluate(BREAK_PYTHON)
    phone.go().shows(0, 12, 23, 8)
    expect(page.get_by_text("Scorekeeper could not start")).to_be_visible()
    file = download(page, page.get_by_role("button", name="Save my games"), tmp_path)

    at_the_club = Phone(other := new_page(), server)
    import_file(other, server.url, file)
    at_the_club.tap(other.locator("main .button.primary"))
    at_the_club.tap(other.locator("main a[href*='/g/']").first)
    at_the_club.shows(0, 12, 23, 8)

    page.context.service_workers[-1].evaluate("void mendPython()")
    expect(page.locator("#contact")).to_be_hidden()
    phone.tap("Try again")
    expect(page.get_by_text("Scorekeeper could not start")).to_be_hidden()
    phone.hand("Béla", "3101010")
    phone.shows(10, 12, 33, 18)
