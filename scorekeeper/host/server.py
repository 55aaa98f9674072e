"""Runs the app in granian, with one worker process that does not outlive its parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flask import Flask
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from scorekeeper.host.daily_backup import DailyBackups
from scorekeeper.host.gateway import Gateway
from scorekeeper.host.port import wait_until_listening
from scorekeeper.web.app import create_app
from scorekeeper.web.settings import Settings
from scorekeeper.words import LANGUAGES, words_in

# Granian counts idle connections against this, and every phone keeps one open.
CONNECTIONS = 4096

# The frame of every page, and the standings. Compiling all the templates takes seconds.
_FIRST_TEMPLATES = ("base.html", "parts/", "standings/")


class _Interruptible(threading.Event):
    """An event whose wait Ctrl+C can end, which it cannot on Windows before Python 3.14."""

    def wait(self, timeout: float | None = None) -> bool:
        while timeout is None and not super().wait(0.25):
            pass
        return super().wait(timeout)


def run(settings: Settings, when_ready: Callable[[], None]) -> None:
    """Serve until interrupted. `when_ready` is called on a thread once the port answers."""
    _allow_enough_open_files()
    server = Granian(
        "scorekeeper",
        address=settings.host,
        port=settings.port,
        interface=Interfaces.ASGINL,
        websockets=False,
        backlog=CONNECTIONS,
        backpressure=CONNECTIONS,
        workers_kill_timeout=2,
        respawn_failed_workers=True,
        # No access log: it would hold every link that is opened.
        log_access=False,
        log_level=LogLevels.error,
    )
    server.main_loop_interrupt = _Interruptible()
    if sys.platform != "win32":
        # Granian takes a closed terminal as a call to reload, and would keep the port, unseen.
        under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        on_hangup = signal.SIG_IGN if under_nohup else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hangup))

    def announce() -> None:
        wait_until_listening(settings.host, settings.port)
        when_ready()

    server.on_startup(threading.Thread(target=announce, daemon=True).start)
    # A forked worker shares our modules until its collector touches them, and so copies 27 MB.
    gc.freeze()
    server.serve(target_loader=partial(_start_worker, settings), wrap_loader=False)


def _start_worker(settings: Settings) -> Gateway:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # A save lets go of the interpreter at every query. Beside a PDF it would wait 5 ms each time.
    sys.setswitchinterval(0.001)
    app = create_app(settings)
    _warm_up(app)
    if settings.data_folder and settings.daily_backups:
        DailyBackups(app.extensions["store"], settings.data_folder, settings.daily_backups).start()
    return Gateway(app, app.extensions["store"], settings.subpath)


def _die_with_parent() -> None:
    """End the worker as soon as its parent has gone, so that it never keeps the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        # Nothing to tidy: a write is either committed or was never acknowledged.
        os._exit(1)


def _allow_enough_open_files() -> None:
    """Raise the limit on open files, which is 1,024, or 256 on macOS. Each phone takes one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _warm_up(app: Flask) -> None:
    """Load now what the first visitor after a restart would otherwise wait for."""
    for name in app.jinja_env.list_templates(
        filter_func=lambda name: name.startswith(_FIRST_TEMPLATES)
    ):
        app.jinja_env.get_template(name)
    for language in LANGUAGES:
        words_in(language)
