"""Kills the product's processes while people work, and checks that nothing is lost. It fails if anything is.

    python -m benchmarks.faults [--short] [--only SET-UP] [--fault FAULT]

Needs Linux, PostgreSQL's and Redis's programs, and root for the full disk, which is a small tmpfs.
"""

import argparse
import os
import random
import resource
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import requests

from benchmarks.common import print_table
from benchmarks.faults.people import Team, inside
from benchmarks.set_ups import SetUp, kill, set_up
from tests.running import PLAUSIBLY, Product, wait_until

DELETED_MARK = "departed"
BETWEEN_CHORES_SECONDS = 60

Row = list[object]


def checked(name: str, fault: str, product: Product, acknowledged: list[str], *, settled: bool = True) -> Row:
    state = inside(product, "state()")
    stored = Counter(state["notes"])
    lost, twice = len(set(acknowledged) - set(stored)), sum(count > 1 for count in stored.values())
    unclear = [failure for failure in state["failures"] if "unexpected" in failure]
    wrong = [
        lost,
        twice,
        state["judged_too_often"],
        state["broken_results"],
        settled and state["jobs_unfinished"],
        unclear,
    ]
    if any(wrong) or not acknowledged:
        raise SystemExit(f"{name}, {fault}: {wrong} of {len(acknowledged)} verdicts\n{product.log[-6000:]}")
    return [
        name,
        fault,
        len(acknowledged),
        lost,
        twice,
        state["judged_too_often"],
        state["jobs_done"],
        len(state["failures"]),
    ]


def wait_for_jobs(running: SetUp) -> None:
    wait_until(
        lambda: running.is_ready() and not time.sleep(3) and not inside(running.product, "state()")["jobs_unfinished"]
    )


def kill_at_random(running: SetUp, kills: int) -> Counter[str]:
    killed: Counter[str] = Counter()
    while killed.total() < kills:
        time.sleep(random.uniform(1, 4))
        victims = running.victims()
        name = min(victims, key=lambda name: (killed[name], random.random()))
        kill(victims[name])
        killed[name] += 1
        time.sleep(random.uniform(0.2, 1))
        wait_until(running.is_ready)
    return killed


def backup_restored(name: str, running: SetUp, team: Team) -> Row:
    before = list(team.acknowledged)
    with tempfile.TemporaryDirectory() as folder:
        running.product.run(*PLAUSIBLY, "backup", f"{folder}/backup.zip")
        copy = replace(running.product, environment=running.product.environment | {"DATABASE_URL": ""})
        copy.environment["PLAUSIBLY_DATA_DIR"] = f"{folder}/data"
        copy.run(*PLAUSIBLY, "restore", f"{folder}/backup.zip")
        return checked(name, "Backup during review, restored", copy, before, settled=False)


def starve_worker(running: SetUp, team: Team) -> None:
    extract = team.upload(200_000)["id"]
    worker = running.victims()["long worker"]
    in_use = int(Path(f"/proc/{worker}/statm").read_text().split()[0]) * resource.getpagesize()
    resource.prlimit(worker, resource.RLIMIT_AS, (in_use, resource.RLIM_INFINITY))
    job = team.call("POST", f"extracts/{extract}/rankings/", json={"detector": "autoencoder"})["job"]
    wait_until(lambda: running.is_ready() and team.call("GET", f"jobs/{job['id']}/")["state"] in ("done", "failed"))
    with suppress(ProcessLookupError):
        resource.prlimit(worker, resource.RLIMIT_AS, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    if team.ended(job)["state"] == "failed":
        kill(worker)
        wait_until(lambda: running.is_ready() and running.victims().get("long worker", worker) != worker)
        assert team.ended(team.call("POST", f"jobs/{job['id']}/retry/"))["state"] == "done"


def drill(name: str, experts: int, kills: int, *, short: bool) -> Iterator[Row]:
    with set_up(name) as running:
        team = Team(running.product, experts, items=1_000 if short else 10_000)
        with team.at_work(importing=True):
            killed = kill_at_random(running, kills)
            if not short:
                yield backup_restored(name, running, team)
        inside(running.product, "send_every_job_twice()")
        wait_for_jobs(running)
        fault = "Killed: " + ", ".join(f"{victim} {times}×" for victim, times in sorted(killed.items()))
        yield checked(name, f"{fault}; then each message twice", running.product, team.acknowledged)
        if not short:
            with team.at_work(importing=False):
                starve_worker(running, team)
            wait_for_jobs(running)
            yield checked(name, "Worker out of memory", running.product, team.acknowledged)


@contextmanager
def small_disk() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m,mode=700", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def full_disk(name: str) -> Row:
    """The data folder's disk. On the server that is where the files lie; embedded, the database too."""
    with small_disk() as disk, set_up(name, disk / "data") as running:
        team = Team(running.product, experts=10, items=1_000)
        with team.at_work(importing=True):
            time.sleep(6)
            with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
                while True:
                    ballast.write(bytes(2**16))
            time.sleep(15)
            (disk / "ballast").unlink()
            so_far = len(team.acknowledged)
            wait_until(lambda: running.is_ready() and len(team.acknowledged) > so_far + 10)
        wait_for_jobs(running)
        assert team.upload(1_000)["state"] == "imported"
        return checked(name, "Disk full for 15 s", running.product, team.acknowledged)


def freeze_holding_a_lock(worker: int, team: Team) -> None:
    """Stop the worker again and again, until an expert's request is told that other work holds it up."""
    headers = {"Authorization": f"Bearer {team.cast['experts'][0]}"}
    while True:
        time.sleep(random.uniform(0.05, 0.15))
        os.kill(worker, signal.SIGSTOP)
        if requests.post(f"{team.address}/api/reviews/{team.cast['review']}/next/", headers=headers).status_code == 503:
            return
        os.kill(worker, signal.SIGCONT)


def frozen_worker(name: str) -> Row:
    with set_up(name) as running:
        team = Team(running.product, experts=10, items=5_000, worklist=True)
        wait_until(lambda: "short worker" in running.victims())
        with team.at_work(importing=False):
            freeze_holding_a_lock(running.victims()["short worker"], team)
            so_far, slowest = len(team.acknowledged), 0.0
            while len(team.acknowledged) < so_far + 30:
                health = requests.get(f"{team.address}/healthz", timeout=20)
                health.raise_for_status()
                slowest = max(slowest, health.elapsed.total_seconds())
                time.sleep(0.5)
        wait_for_jobs(running)
        fault = f"Short worker frozen with a lock; slowest /healthz {slowest:.1f} s"
        return checked(name, fault, running.product, team.acknowledged)


def deletion(name: str) -> Row:
    """One source's extract goes while it is reviewed, ranked and drawn from. Another source's study goes on."""
    with set_up(name) as running:
        product = running.product
        staying = Team(product, experts=5, items=1_000)
        leaving = Team(product, experts=10, items=10_000, worklist=True, mark=DELETED_MARK)
        extract = leaving.cast["extract"]
        traces = partial(inside, product, f"traces({extract!r}, {DELETED_MARK!r})")
        assert traces()
        with staying.at_work(importing=False), leaving.at_work(importing=False):
            leaving.wait_for_verdicts(30)
            ranking = leaving.call("POST", f"extracts/{extract}/rankings/", json={})
            leaving.call("POST", f"extracts/{extract}/studies/", json={"name": "Study", "rankings": [ranking["id"]]})
            job = partial(leaving.call, "GET", f"jobs/{ranking['job']['id']}/")
            wait_until(lambda: job()["state"] != "queued")
            leaving.delete_extract()
            assert job()["state"] == "cancelled"
            staying.wait_for_verdicts(30)
        assert not staying.server_errors + leaving.server_errors, staying.server_errors + leaving.server_errors
        assert staying.rank(staying.upload(1_000)["id"], "fpof")["state"] == "done"
        # What a job wrote before it noticed is left to a chore, which runs once a minute.
        deadline = time.monotonic() + 2 * BETWEEN_CHORES_SECONDS
        while left := traces():
            assert time.monotonic() < deadline, f"left of the deleted extract: {left}"
            time.sleep(10)
        wait_for_jobs(running)
        fault = f"Another extract deleted, with {len(leaving.acknowledged)} verdicts and running jobs; nothing left"
        return checked(name, fault, product, staying.acknowledged)


FURTHER_FAULTS = {"frozen-worker": frozen_worker, "deletion": deletion, "full-disk": full_disk}


def rows(names: list[str], faults: list[str], *, short: bool) -> Iterator[Row]:
    for name in names:
        for fault in faults:
            if fault == "kills":
                yield from drill(name, experts=10 if short else 50, kills=5 if short else 50, short=short)
            elif fault != "full-disk" or os.geteuid() == 0:
                yield FURTHER_FAULTS[fault](name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--short", action="store_true", help="10 experts and 5 kills for each set-up, and no other fault"
    )
    parser.add_argument("--only", choices=["embedded", "server"])
    every_fault = ["kills", *FURTHER_FAULTS]
    parser.add_argument("--fault", choices=every_fault, action="append", help="default: all")
    arguments = parser.parse_args()
    faults = arguments.fault or (["kills"] if arguments.short else every_fault)
    header = [
        "Set-up",
        "Fault",
        "Verdicts acknowledged",
        "Lost",
        "Stored twice",
        "Items judged too often",
        "Jobs done",
        "Jobs failed, with a reason",
    ]
    names = [arguments.only] if arguments.only else ["embedded", "server"]
    print_table(header, rows(names, faults, short=arguments.short))
