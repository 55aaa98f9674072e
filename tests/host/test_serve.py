"""`scorekeeper serve`: what it says, what it refuses, and how it ends."""

import os
import signal
import sys
import webbrowser
from contextlib import redirect_stdout
from dataclasses import replace
from http.client import HTTPConnection
from types import SimpleNamespace

import click
import ifaddr
import pytest
import segno
from click.testing import CliRunner

from scorekeeper.cli import main
from scorekeeper.host.welcome import HOST_PAGE_FILE, announce_host_page, banner, welcome
from scorekeeper.web import addresses
from scorekeeper.web.settings import Settings

SETTINGS = Settings("", data_location="/home/anna/scores.db", host_key="sesame")


@pytest.fixture
def adapters(monkeypatch):
    def pretend(*pairs):
        found = [SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=ip)]) for n, ip in pairs]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    return pretend


def status_of(server, path):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("GET", path)
    status = connection.getresponse().status
    connection.close()
    return status


def test_the_wifi_address_comes_first_and_loopback_never(adapters):
    adapters(
        ("lo", "127.0.0.1"),
        ("docker0", "172.17.0.1"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        ("eth1", "169.254.3.3"),
        ("eth0", "10.1.1.5"),
        ("wlan0", ("fe80::1", 0, 3)),
        ("Intel(R) Wi-Fi 6 AX201", "10.0.0.8"),
    )
    assert addresses.network_addresses() == ["10.0.0.8", "10.1.1.5", "192.168.56.1", "172.17.0.1"]


def test_start_up_prints_the_address_its_code_and_the_data(adapters):
    adapters(("wlan0", "192.168.1.7"))
    said = click.unstyle(banner(SETTINGS))
    assert "Phones on the same network: http://192.168.1.7:8000" in said
    assert "Data: /home/anna/scores.db" in said
    # Each character is two modules, one above the other, inside a border of two.
    lines = [line[4:-2] for line in said.splitlines() if "█" in line][1:]
    drawn = [[int(c in dark) for c in line] for line in lines for dark in (" ▄", " ▀")]
    code = [list(row) for row in segno.make_qr("http://192.168.1.7:8000").matrix]
    assert drawn[: len(code)] == code


@pytest.mark.parametrize(
    ("changes", "warned"),
    [
        ({}, True),
        ({"public_url": "http://scores.test"}, True),
        ({"public_url": "https://scores.test"}, False),
        ({"host": "127.0.0.1"}, False),
    ],
)
def test_start_up_warns_where_phones_will_use_plain_http(adapters, changes, warned):
    adapters(("wlan0", "192.168.1.7"))
    assert ("a Wi-Fi that you trust" in banner(replace(SETTINGS, **changes))) == warned


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminal")
@pytest.mark.parametrize(("session", "printed"), [(4242, True), (1, False)])
def test_a_terminal_gets_the_secret_unless_it_is_a_containers(
    monkeypatch, tmp_path, session, printed
):
    screen, terminal = os.openpty()
    with os.fdopen(screen), os.fdopen(terminal, "w") as out, redirect_stdout(out):
        monkeypatch.setattr(os, "getsid", lambda _process: session)
        line = announce_host_page(replace(SETTINGS, data_folder=tmp_path))
    assert ("http://127.0.0.1:8000/host/sesame" in line) == printed
    assert (tmp_path / HOST_PAGE_FILE).exists() != printed


@pytest.mark.parametrize(
    ("flags", "base"),
    [
        ([], "http://127.0.0.1:{}"),
        (["--host-page", "--public-url", "https://scores.test/club"], "https://scores.test/club"),
    ],
)
def test_a_log_names_the_private_file_that_holds_the_secret(start_server, flags, base):
    server = start_server(*flags)
    file, said = server.data / HOST_PAGE_FILE, server.log.read_text(encoding="utf-8")
    start, key = file.read_text().strip().split("/host/")
    assert start == base.format(server.port)
    assert status_of(server, f"/host/{key}") == 303
    assert str(file) in said and key not in said
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0


def test_an_earlier_starts_address_is_deleted(tmp_path):
    welcome(replace(SETTINGS, data_folder=tmp_path), browser=False)
    assert (tmp_path / HOST_PAGE_FILE).exists()
    welcome(replace(SETTINGS, data_folder=tmp_path, host_key=None), browser=False)
    assert not (tmp_path / HOST_PAGE_FILE).exists()


def test_a_secret_that_cannot_be_filed_is_still_not_logged(tmp_path, capsys):
    (tmp_path / HOST_PAGE_FILE).mkdir()
    welcome(replace(SETTINGS, data_folder=tmp_path), browser=False)
    said = capsys.readouterr().out
    assert "cannot write its address" in said and "sesame" not in said


def test_with_no_network_there_is_no_code(adapters):
    adapters(("lo", "127.0.0.1"))
    assert "on no network" in banner(SETTINGS)
    assert "█" not in banner(SETTINGS)


@pytest.mark.parametrize(
    ("platform", "variables", "wanted", "opens"),
    [
        ("linux", ["DISPLAY"], True, True),
        ("linux", ["DISPLAY"], False, False),
        ("linux", [], True, False),
        ("win32", [], True, True),
        ("darwin", ["SSH_TTY"], True, False),
    ],
)
def test_the_browser_opens_unless_headless(monkeypatch, platform, variables, wanted, opens):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSH_TTY", "SSH_CONNECTION", "CI"):
        monkeypatch.setenv(name, "1" if name in variables else "")
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    system = SimpleNamespace(platform=platform, stdout=None)
    monkeypatch.setattr("scorekeeper.host.welcome.sys", system)
    welcome(SETTINGS, browser=wanted)
    assert opened == ["http://127.0.0.1:8000/host/sesame"] * opens


@pytest.mark.parametrize(
    "url", ["scores.test", "https://scores.test/a;b", "http://localhost", "https://a:b", "http://["]
)
def test_a_public_url_that_phones_cannot_use_is_refused(url):
    result = CliRunner().invoke(main, ["serve", "--public-url", url])
    assert result.exit_code == 2
    assert "Give the address that phones open" in result.stderr


def test_a_club_password_of_spaces_is_refused():
    result = CliRunner().invoke(main, ["serve", "--club-password", "  "])
    assert result.exit_code == 2
    assert "more than spaces" in result.stderr


def test_a_damaged_database_is_a_message(tmp_path, monkeypatch):
    monkeypatch.delenv("SCOREKEEPER_DATABASE_URL", raising=False)
    (tmp_path / "scorekeeper.db").write_bytes(b"not a database" * 100)
    flags = ["--host", "127.0.0.1", "--port", "0", "--data", str(tmp_path)]
    result = CliRunner().invoke(main, flags)
    assert result.exit_code == 2
    assert "damaged" in result.stderr


def test_a_port_is_not_shared_and_is_freed_when_the_parent_is_killed(server, tmp_path):
    assert status_of(server, "/health") == 200
    flags = ["--host", "127.0.0.1", "--port", str(server.port), "--data", str(tmp_path)]
    second = CliRunner().invoke(main, flags)
    assert second.exit_code == 2
    assert f"Port {server.port} is in use" in second.stderr
    server.stop()
    assert not server.answers()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no hang-up signal")
def test_a_public_host_logs_no_secret_and_stops_when_its_terminal_closes(start_server):
    server = start_server("--public-url", "https://scores.test/")
    assert status_of(server, "/j/s3cret") == 404
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        pytest.skip("the tests run under nohup, which the server respects")
    server.process.send_signal(signal.SIGHUP)
    assert server.process.wait(20) == 0
    said = server.log.read_text(encoding="utf-8")
    assert "Phones: https://scores.test\n" in said
    assert "/host/" not in said
    assert "s3cret" not in said
