"""Times an import of simulated records through the API, beside Label Studio, and measures peak memory.

    python benchmarks/importing.py [--no-peer]

Label Studio gets a virtual environment of its own below benchmarks/.peers, made on the first run. Memory and CPU
time are read from /proc, so this runs on Linux.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import requests
from common import peak_megabytes, print_table
from label_studio_peer import VERSION, running_label_studio
from set_ups import family

from scoring.simulate.registry import simulate_registry

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests.running import running_product

TOKEN = """
from reviewapp.accounts.models import User
from reviewapp.accounts.services.tokens import make_token
print(make_token(actor=User.objects.create(username="admin", is_admin=True, is_analyst=True), name="benchmark"))
"""


class Server(NamedTuple):
    pid: int
    imports: Callable[[Path], int]
    """Sends a file, waits until it is imported, and returns the number of items."""


@contextmanager
def plausibly() -> Iterator[Server]:
    with running_product("serve") as product, requests.Session() as api:
        api.headers["Authorization"] = f"Bearer {product.python(TOKEN).strip()}"

        def imports(path: Path) -> int:
            with path.open("rb") as file:
                upload = api.post(f"{product.address}/api/uploads/", {"preview": False}, files={"file": file}).json()
            while upload["state"] == "working":
                time.sleep(0.05)
                upload = api.get(f"{product.address}/api/uploads/{upload['id']}/").json()
            return api.get(f"{product.address}/api/extracts/{upload['id']}/").json()["item_count"]

        yield Server(product.processes[0].pid, imports)


@contextmanager
def label_studio() -> Iterator[Server]:
    with running_label_studio() as (pid, address, api):

        def imports(path: Path) -> int:
            project = api.post(f"{address}/api/projects/", json={"title": path.stem}).json()["id"]
            with path.open("rb") as file:
                return api.post(f"{address}/api/projects/{project}/import", files={"file": file}).json()["task_count"]

        yield Server(pid, imports)


def proc_files(pid: int, name: str) -> list[str]:
    return [Path(f"/proc/{member}/{name}").read_text() for member in family(pid)]


def cpu_seconds(pid: int) -> float:
    stats = [stat.rpartition(")")[2].split() for stat in proc_files(pid, "stat")]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def measured(name: str, server: Server, size: int, repeats: int) -> list[str]:
    wall, cpu = [], []
    with tempfile.TemporaryDirectory() as folder:
        # A small file first, so that no tool is timed while it starts.
        for seed, rows in enumerate([100, *[size] * repeats]):
            path = Path(folder, f"records-{seed}.csv")
            simulate_registry(rows, size + seed)[0].to_csv(path, index=False)
            start, spent = time.perf_counter(), cpu_seconds(server.pid)
            if server.imports(path) != rows:
                raise SystemExit(f"{name} did not import every record.")
            wall.append(time.perf_counter() - start)
            cpu.append(cpu_seconds(server.pid) - spent)
    peaks = list(map(peak_megabytes, proc_files(server.pid, "status")))
    figures = [f"{median(wall[1:]):.2f}", f"{median(cpu[1:]):.2f}", f"{max(peaks):,.0f}", f"{sum(peaks):,.0f}"]
    return [name, f"{size:,}", *figures]


def rows(with_peer: bool) -> Iterator[list[str]]:
    with plausibly() as server:
        yield measured("Plausibly", server, 100_000, repeats=3)
    with plausibly() as server:
        yield measured("Plausibly", server, 1_000_000, repeats=1)
    if with_peer:
        with label_studio() as server:
            yield measured(f"Label Studio {VERSION}", server, 100_000, repeats=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--no-peer", action="store_true", help="leave Label Studio out")
    header = ["Tool", "Records", "Seconds", "CPU seconds", "Peak MB, largest process", "Peak MB, all processes"]
    print_table(header, rows(not parser.parse_args().no_peer))
