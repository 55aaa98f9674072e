"""The club recipe in deploy/: its Caddyfile in front of the real server, and its other files."""

import configparser
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest

from scorekeeper.cli.serve import serve
from scorekeeper.host.polls import LONGEST_WAIT
from scorekeeper.store import Store
from scorekeeper.web.settings import Settings
from tests.missing import cannot_run

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
NAME = "scores.test"
# All that is added to the shipped Caddyfile: no public certificate, and nothing beyond loopback.
FOR_A_TEST = """
	local_certs
	skip_install_trust
	default_bind 127.0.0.1
	http_port {http}
	https_port {https}
"""


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


class Club:
    """The server, started as the recipe starts it, with Caddy in front."""

    def __init__(self, folder, start_server):
        self.http_port, self.port = free_ports(2)
        self.domain = f"{NAME}:{self.port}"
        flags = ["--trusted-proxies", "1", "--public-url", f"https://{self.domain}"]
        self.server = start_server(*flags, "--wrong-links-per-hour", "3")
        self.root_certificate = folder / "caddy/pki/authorities/local/root.crt"
        self.log = folder / "caddy.log"

        added = FOR_A_TEST.format(http=self.http_port, https=self.port)
        before, after = (DEPLOY / "Caddyfile").read_text(encoding="utf-8").split("\n{\n")
        (folder / "Caddyfile").write_text(f"{before}\n{{{added}{after}", encoding="utf-8")
        env = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        env |= {"DOMAIN": self.domain, "SCOREKEEPER_PORT": str(self.server.port)}
        with self.log.open("w") as log:
            command = [shutil.which("caddy"), "run", "--config", folder / "Caddyfile"]
            self.caddy = subprocess.Popen(command, env=env, stdout=log, stderr=log)

    def wait_for_certificate(self):
        deadline = time.monotonic() + 60
        while self.caddy.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if Phone(self).ask("/health").status == 200:
                    return
            time.sleep(0.1)
        pytest.fail(f"Caddy did not start:\n{self.log.read_text(encoding='utf-8')}")

    def stop_caddy(self):
        self.caddy.terminate()
        self.caddy.wait(30)


class Phone:
    """Keeps its cookies, and checks the certificate against Caddy's own authority."""

    def __init__(self, club, address="127.0.0.1"):
        self.club, self.address = club, address
        self.cookies, self.set_cookies = {}, []

    def ask(self, path, body=None, headers=()):
        tls = ssl.create_default_context(cafile=self.club.root_certificate)
        line = socket.create_connection(("127.0.0.1", self.club.port), 120, (self.address, 0))
        with closing(HTTPConnection(self.club.domain)) as connection:
            connection.sock = tls.wrap_socket(line, server_hostname=NAME)
            headers = {"Cookie": "; ".join(self.cookies.values()), **dict(headers)}
            connection.request("GET" if body is None else "POST", path, body, headers)
            reply = connection.getresponse()
            reply.text = reply.read().decode()
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.set_cookies.append(cookie)
            self.cookies[cookie.partition("=")[0]] = cookie.partition(";")[0]
        return reply

    def post(self, path, **form):
        body = urlencode(form | {"csrf_token": self.ask("/csrf").text})
        return self.ask(path, body, {"Content-Type": "application/x-www-form-urlencoded"})

    def start_game(self):
        self.ask("/new")
        reply = self.post("/new?game=yaniv", name0="Anna", name1="Béla", key="k" * 16)
        assert reply.status == 303, reply.text
        return reply.headers["Location"]

    def players_link(self, game):
        share = re.search(r'href="(/t/[\w-]+/share[^"]*)"', self.ask(game).text)[1]
        return re.search(r'[^"> ]+/j/[\w-]+', self.ask(share).text)[0]

    def poll(self, game):
        """Return the address of a poll that waits for the game's next change."""
        with Store.open(self.club.server.database_url) as store:
            seen = store.games.get(game.removeprefix("/g/")).change_count
        return f"{game}/poll?pulse={seen}&wait={LONGEST_WAIT}"


@pytest.fixture
def club(tmp_path, start_server):
    if not shutil.which("caddy"):
        cannot_run("there is no caddy on PATH")
    club = Club(tmp_path, start_server)
    try:
        club.wait_for_certificate()
        yield club
    finally:
        club.stop_caddy()


@pytest.mark.slow
def test_links_and_cookies_are_for_https_and_plain_http_leads_there(club):
    keeper, guest = Phone(club), Phone(club)
    game = keeper.start_game()
    link = keeper.players_link(game)
    assert link.startswith(f"https://{club.domain}/j/")
    assert guest.ask(link.partition(club.domain)[2]).status == 303
    page = guest.ask(game)
    assert page.status == 200 and "Strict-Transport-Security" in page.headers
    assert keeper.set_cookies and guest.set_cookies
    assert [c for c in keeper.set_cookies + guest.set_cookies if "; Secure" not in c] == []

    with closing(HTTPConnection("127.0.0.1", club.http_port, timeout=30)) as plain:
        plain.request("GET", "/new", headers={"Host": NAME})
        assert re.fullmatch(rf"https://{NAME}(:\d+)?/new", plain.getresponse().headers["Location"])


@pytest.mark.slow
def test_a_held_poll_runs_its_full_time_or_is_woken_by_a_hand(club):
    quiet, busy = Phone(club), Phone(club)
    quiet_game, game = quiet.start_game(), busy.start_game()
    with ThreadPoolExecutor() as threads:
        woken = threads.submit(busy.ask, busy.poll(game))
        full_time = threads.submit(quiet.ask, quiet.poll(quiet_game))
        with pytest.raises(TimeoutError):
            woken.result(1)
        busy.post(f"{game}/hand", seen=0, key="h" * 16, lead=0, t0=5, t1=23)
        assert woken.result().status == 200 and "23" in woken.result().text
        assert not full_time.done()
        assert full_time.result().status == 204


@pytest.mark.slow
def test_a_large_import_passes(club):
    phone = Phone(club)
    table = re.search(r'href="(/t/[\w-]+)', phone.ask(phone.start_game()).text)[1]
    # As large as a table's backup may be, and quick to read.
    file = phone.ask(f"{table}/table.json").text.encode().ljust(Settings("").room.most)
    body = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="t.json"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=cut"}
    headers["X-CSRFToken"] = phone.ask("/csrf").text
    reply = phone.ask("/import", body + file + b"\r\n--cut--\r\n", headers)
    assert reply.status == 200 and 'name="seen"' in reply.text, reply.text


@pytest.mark.slow
def test_each_visitor_counts_by_their_own_address_whatever_they_claim(club):
    guesser = Phone(club, "127.0.0.2")
    claims = [{"X-Forwarded-For": f"192.0.2.{n}"} for n in range(4)]
    assert [guesser.ask("/j/wrong", None, claim).status for claim in claims] == [404] * 3 + [429]
    assert Phone(club, "127.0.0.3").ask("/j/wrong").status == 404


@pytest.mark.slow
def test_no_secret_is_logged_even_when_the_server_is_down(club):
    phone = Phone(club)
    link = phone.players_link(phone.start_game())
    path = link.partition(club.domain)[2]

    def statuses():
        asked = [(path, {}), ("/host/sesame", {}), ("/health", {"Referer": link})]
        return [phone.ask(path, None, headers).status for path, headers in asked]

    assert statuses() == [303, 404, 200]
    club.server.stop()
    assert statuses() == [502] * 3
    club.stop_caddy()
    logged = club.log.read_text(encoding="utf-8") + club.server.log.read_text(encoding="utf-8")
    assert logged.count('"status":502') >= 3
    cookies = [cookie.partition("=")[2] for cookie in phone.cookies.values()]
    assert [s for s in (path.removeprefix("/j/"), "sesame", *cookies) if s in logged] == []


def test_the_units_command_is_one_that_serve_takes():
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(DEPLOY / "systemd/scorekeeper.service", encoding="utf-8")
    command = unit["Service"]["ExecStart"].replace("\\\n", " ").replace("${DOMAIN}", NAME)
    given = serve.make_context("serve", shlex.split(command)[2:]).params
    assert (given["host"], given["trusted_proxies"]) == ("127.0.0.1", 1)
    assert given["public_url"] == f"https://{NAME}"
    assert given["data"] == Path("/var/lib", unit["Service"]["StateDirectory"])


def test_every_setting_that_the_recipe_names_exists():
    files = [ROOT / "Dockerfile", *(file for file in DEPLOY.rglob("*") if file.is_file())]
    named = {
        name
        for file in files
        if file.name != ".env"
        for name in re.findall(r"SCOREKEEPER_[A-Z_]+", file.read_text(encoding="utf-8"))
    }
    known = {option.envvar for option in serve.params} | {"SCOREKEEPER_DATABASE_URL"}
    assert "SCOREKEEPER_PUBLIC_URL" in named
    assert named <= known
