"""Granian, with one worker process that does not outlive its parent."""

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

from scorekeeper.host.port import wait_until_listening
from scorekeeper.web.app import create_app
from scorekeeper.web.settings import Settings

# Four would carry the load. But granian waits for a request's body without a timeout, so each
# phone that leaves the Wi-Fi half-way through a save holds a thread until it comes back.
THREADS = 12
# Granian counts idle connections against this, and every phone keeps one open.
CONNECTIONS = 4096


def run(settings: Settings, when_ready: Callable[[], None]) -> None:
    """Serve until interrupted. `when_ready` is called on a thread once the port answers."""
    _allow_enough_open_files()
    server = Granian(
        "scorekeeper",
        address=settings.host,
        port=settings.port,
        interface=Interfaces.WSGI,
        websockets=False,
        blocking_threads=THREADS,
        backlog=CONNECTIONS,
        backpressure=CONNECTIONS,
        workers_kill_timeout=2,
        respawn_failed_workers=True,
        # No access log: it would hold every link that is opened.
        log_access=False,
        log_level=LogLevels.error,
    )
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


def _start_worker(settings: Settings) -> Flask:
    threading.Thread(target=_die_with_parent, daemon=True).start()
    return create_app(settings)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        # Nothing to tidy: a write is either committed or was never acknowledged.
        os._exit(1)


def _allow_enough_open_files() -> None:
    """The usual limit is 1,024, or 256 on macOS, and each phone takes one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
