"""The server set-up's web process: `gunicorn --config python:reviewapp.gunicorn`."""

from typing import Any

from reviewapp.data_folder import chosen_folder, note_port, private_folder
from reviewapp.settings.environment import whole_number

wsgi_app = "reviewapp.wsgi:application"
workers = whole_number("WEB_CONCURRENCY", 2)
# With threads, a slow upload neither holds up other requests nor runs into the time-out.
worker_class = "gthread"
threads = 8
timeout = 120
control_socket_disable = True


def when_ready(server: Any) -> None:
    address = server.LISTENERS[0].getsockname()
    # A Unix socket has no port.
    if isinstance(address, tuple):
        note_port(private_folder(chosen_folder()), address[1])
