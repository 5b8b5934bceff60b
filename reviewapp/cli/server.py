"""The embedded web server, which `serve` and `demo` share."""

import argparse
import signal
import socket
import threading
import webbrowser
from contextlib import suppress

from django.conf import settings
from waitress.server import BaseWSGIServer, create_server

from reviewapp.cli.link import public_address
from reviewapp.cli.supervisor import supervised_workers
from reviewapp.data_folder import USUAL_PORT, note_port
from reviewapp.startup import web_application
from scoring.messages import InputError

HOST = "127.0.0.1"
THREADS = 16


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=port, metavar="N", help=f"(default: the first free one from {USUAL_PORT})")
    parser.add_argument("--no-browser", action="store_true", help="do not open the browser")


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def listening(wanted: int | None) -> socket.socket:
    if wanted is None:
        for candidate in range(USUAL_PORT, USUAL_PORT + 20):
            with suppress(OSError):
                return socket.create_server((HOST, candidate))
    try:
        return socket.create_server((HOST, wanted or 0))
    except OSError:
        raise InputError("Port %(port)s is in use or closed to you. Choose another --port.", port=str(wanted)) from None


def serve(listener: socket.socket, link_purpose: str, link_path: str | None, *, open_browser: bool) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    server = _create_server(listener)
    note_port(settings.DATA_DIR, listener.getsockname()[1])
    address = public_address()
    # Set for SIGINT too, since a shell makes its background commands ignore it.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), supervised_workers(), listener:
        print(f"Plausibly is running at {address}/", f"Data folder: {settings.DATA_DIR}", sep="\n")
        if link_path:
            print(link_purpose, address + link_path, sep="\n  ")
        print("Stop with Ctrl-C.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address + (link_path or "/")], daemon=True).start()
        server.run()
    print("Stopped.")


def _create_server(listener: socket.socket) -> BaseWSGIServer:
    from reviewapp.web.middleware import LARGEST_UPLOAD

    return create_server(
        web_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=LARGEST_UPLOAD,
        # Django reads a proxy's headers only where PLAUSIBLY_URL says that there is one.
        clear_untrusted_proxy_headers=False,
    )
