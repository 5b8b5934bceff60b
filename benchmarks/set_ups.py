"""Both set-ups as processes that can be killed, with a PostgreSQL and a Redis of their own. Needs Linux."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psycopg

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests.running import PLAUSIBLY, PROGRAMS, Product, free_port, wait_until

# PostgreSQL refuses to run as root.
AS_POSTGRES: dict[str, Any] = {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}


def family(pid: int) -> list[int]:
    """A process and its descendants."""
    children: list[int] = []
    for listed in Path(f"/proc/{pid}").glob("task/*/children"):
        with suppress(OSError):
            children += map(int, listed.read_text().split())
    return [pid, *(member for child in children for member in family(child))]


def kill(pid: int) -> None:
    for member in family(pid):
        with suppress(ProcessLookupError):
            os.kill(member, signal.SIGKILL)


@dataclass
class SetUp:
    product: Product
    commands: dict[str, list[str]] = field(default_factory=dict)
    running: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    def start(self, name: str, *command: str) -> None:
        self.commands.setdefault(name, list(command))
        options = AS_POSTGRES if name == "PostgreSQL" else {}
        with self.product.log_file.open("a") as log:
            self.running[name] = subprocess.Popen(
                self.commands[name], env=self.product.environment, stdout=log, stderr=log, **options
            )

    def restart_the_dead(self) -> None:
        """What a service manager does."""
        for name, process in self.running.items():
            if process.poll() is not None:
                self.start(name)

    def is_ready(self) -> bool:
        self.restart_the_dead()
        return self.product.is_ready()

    def victims(self) -> dict[str, int]:
        pids = {name: process.pid for name, process in self.running.items()}
        for pid in family(pids["web"])[1:]:
            with suppress(OSError):
                words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
                if "--queue" in words:
                    pids[f"{words[words.index('--queue') + 1]} worker"] = pid
        return pids


@contextmanager
def set_up(name: str, data_dir: Path | None = None) -> Iterator[SetUp]:
    """`name` is "embedded" or "server"."""
    with tempfile.TemporaryDirectory(prefix="plausibly-set-up-") as scratch:
        folder, port = Path(scratch), str(free_port())
        data_dir = data_dir or folder / "data"
        environment = {key: value for key, value in os.environ.items() if key not in ("DATABASE_URL", "REDIS_URL")}
        environment |= {"PLAUSIBLY_DATA_DIR": str(data_dir), "PYTHONPATH": str(Path(__file__).resolve().parents[1])}
        running = SetUp(Product(f"http://127.0.0.1:{port}", data_dir, environment, folder / "log"))
        try:
            if name == "server":
                _start_server(running, folder, port)
            else:
                running.start("web", *PLAUSIBLY, "serve", "--port", port, "--no-browser")
            wait_until(running.is_ready)
            yield running
        except AssertionError:
            print(running.product.log[-6000:], file=sys.stderr)
            raise
        finally:
            for process in running.running.values():
                kill(process.pid)
                process.wait()


def _start_server(running: SetUp, folder: Path, port: str) -> None:
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    cluster, database_port, redis_port = folder / "postgres", str(free_port()), str(free_port())
    cluster.mkdir()
    if AS_POSTGRES:
        folder.chmod(0o711)
        shutil.chown(cluster, "postgres")
    initdb = [programs / "initdb", "-D", cluster, "-U", "plausibly", "-A", "trust", "-E", "UTF8", "--no-sync"]
    subprocess.run(initdb, check=True, capture_output=True, **AS_POSTGRES)
    running.start(
        "PostgreSQL", str(programs / "postgres"), "-D", str(cluster), "-h", "127.0.0.1", "-p", database_port, "-k", ""
    )
    running.start(
        "Redis", "redis-server", "--bind", "127.0.0.1", "--port", redis_port, "--save", "", "--dir", str(folder)
    )
    database = f"postgres://plausibly@127.0.0.1:{database_port}/postgres"
    running.product.environment |= {"DATABASE_URL": database, "REDIS_URL": f"redis://127.0.0.1:{redis_port}"}
    wait_until(lambda: _answers(database))
    running.product.run(*PLAUSIBLY, "migrate")
    running.start("web", *PROGRAMS["gunicorn"], "--config", "python:reviewapp.gunicorn", "--bind", f"127.0.0.1:{port}")
    running.start("short worker", *PLAUSIBLY, "worker", "--queue", "short", "--concurrency", "2")
    running.start("long worker", *PLAUSIBLY, "worker")


def _answers(database: str) -> bool:
    with suppress(psycopg.OperationalError), psycopg.connect(database):
        return True
    return False
