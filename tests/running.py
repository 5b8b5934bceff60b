"""The real product, as processes on a temporary folder, and a browser to use it with."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
import redis
import yaml
from playwright.sync_api import sync_playwright

PLAUSIBLY = [sys.executable, "-m", "reviewapp.cli"]
PROGRAMS = {"plausibly": PLAUSIBLY, "gunicorn": [sys.executable, "-m", "gunicorn"], "python": [sys.executable]}
SERVICES = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_text())["services"]
ON_SERVER = bool(os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL"))
PATIENCE = 180
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@dataclass
class Product:
    address: str
    """Without a closing slash."""
    data_dir: Path
    environment: dict
    log_file: Path
    link: str = ""
    """The link that the product printed: to make the first admin, or to enter the demo."""
    processes: list = field(default_factory=list)

    @property
    def log(self):
        return self.log_file.read_text()

    def run(self, *command):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def python(self, code):
        """Run code on the product's own database, and return what it prints."""
        return self.run(sys.executable, "-c", f"from reviewapp.startup import start_django; start_django()\n{code}")

    def start(self, *command):
        with self.log_file.open("a") as log:
            self.processes.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()
            process.wait()

    def is_ready(self):
        assert all(process.poll() is None for process in self.processes), self.log
        with suppress(OSError), urllib.request.urlopen(f"{self.address}/healthz", timeout=2):
            return True
        return False


@contextmanager
def running_product(command=None, **variables):
    """Start `plausibly serve`, or what Compose runs where DATABASE_URL and REDIS_URL are set.

    With a `command` ("serve" or "demo"), start that in either case. Keywords become environment variables.
    """
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="plausibly-running-")))
        port = free_port()
        environment = plain_environment()
        environment["PLAUSIBLY_DATA_DIR"] = str(folder / "data")
        if ON_SERVER:
            environment["DATABASE_URL"] = stack.enter_context(fresh_database())
            environment["REDIS_URL"] = stack.enter_context(_fresh_redis())
        product = Product(f"http://127.0.0.1:{port}", folder / "data", environment | variables, folder / "log")
        stack.callback(product.stop)
        if command or not ON_SERVER:
            options = ["--port", str(port), "--data-dir", str(product.data_dir), "--no-browser"]
            product.start(*PLAUSIBLY, command or "serve", *options)
        else:
            _start_compose_commands(product, port)
        wait_until(product.is_ready)
        product.link = product.address + re.search(r"/\w+/link/\S+", product.log)[0]
        yield product


def _start_compose_commands(product, port):
    product.environment["GUNICORN_CMD_ARGS"] = f"--bind 127.0.0.1:{port}"
    product.log_file.write_text(product.run(*outside_container(SERVICES["migrate"]["command"])))
    for service in ("web", "worker", "short-worker"):
        product.start(*outside_container(SERVICES[service]["command"]))


def outside_container(command):
    return [*PROGRAMS[command[0]], *command[1:]]


@contextmanager
def fresh_database():
    server, name = urlsplit(os.environ["DATABASE_URL"]), f"plausibly_{uuid4().hex}"
    with psycopg.connect(server._replace(path="/postgres").geturl(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield server._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _fresh_redis():
    """Claims an empty one of Redis's numbered databases, so that products that run at once keep their jobs apart."""
    for number in range(1, 16):
        url = urlsplit(os.environ["REDIS_URL"])._replace(path=f"/{number}").geturl()
        with redis.from_url(url) as database:
            if database.dbsize() == 0 and database.set("claimed-by-a-test", 1, nx=True):
                try:
                    yield url
                finally:
                    database.flushdb()
                return
    pytest.fail("Redis has no empty database among 1 to 15")


def plain_environment():
    """This process's variables, without those that would lead the product to someone's real data."""
    leading = ("PLAUSIBLY_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "DJANGO_")
    return {name: value for name, value in os.environ.items() if not name.startswith(leading)}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


@pytest.fixture
def product():
    with running_product() as started:
        yield started
        print(started.log)


@pytest.fixture
def browser():
    """Lasts one test: while Playwright's event loop runs, Django refuses to use the database in this thread."""
    if CHROMIUM is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
