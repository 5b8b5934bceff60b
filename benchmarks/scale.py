"""Takes simulated records through the product's own jobs, and prints each step's CPU seconds and peak memory.

    python benchmarks/scale.py [ROWS ...]

Without arguments: 100,000 and a million. One process does all the steps of a size in turn, as a worker does. Peak
memory is read from /proc, so this runs on Linux.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from common import forget_peak, in_fresh_process, peak_megabytes, print_table, timed

from reviewapp.startup import start_django
from scoring.simulate.registry import simulate_registry

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests.running import plain_environment

SIMULATED_AT_ONCE = 1_000_000


def write_records(path: Path, rows: int) -> None:
    import pyarrow as pa
    from pyarrow import csv

    with path.open("wb") as file:
        for seed, start in enumerate(range(0, rows, SIMULATED_AT_ONCE)):
            records = simulate_registry(min(SIMULATED_AT_ONCE, rows - start), seed)[0]
            records["record_id"] += f"-{seed}"
            options = csv.WriteOptions(include_header=not start)
            csv.write_csv(pa.Table.from_pandas(records, preserve_index=False), file, options)


def steps(path: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    from django.urls import reverse

    from reviewapp.accounts.models import User
    from reviewapp.extracts.models import Extract
    from reviewapp.extracts.services import import_file
    from reviewapp.review.worklists.services import start_worklist
    from tests.pipeline import make_ranking, make_study
    from tests.working import run_jobs

    manager = User.objects.create(username="manager", is_admin=True, is_analyst=True)
    client = signed_in(manager)

    def open_worklist() -> None:
        worklist = start_worklist(actor=manager, extract=extract, ranking=best)
        run_jobs()
        worklist.refresh_from_db()
        assert worklist.is_open

    def show(route: str, row: Any) -> None:
        assert client.get(reverse(route, args=[row.public_id])).status_code == 200

    yield "Import", partial(import_file, actor=manager, path=path, name="Registry")
    extract = Extract.objects.get()
    for name in extract.kind.detectors:
        yield f"Rank with `{name}`", partial(make_ranking, manager, extract, name)
    best = extract.rankings.get(detector=extract.kind.best_detector(extract))
    drawn_from = [best, extract.rankings.get(detector="fpof")]
    yield "Draw a study", partial(make_study, manager, extract, drawn_from, top_size=300, random_size=300)
    yield "Open a worklist", open_worklist
    show("rankings:list", extract)
    yield "Show a ranking's page", partial(show, "rankings:ranking", best)
    yield "Show the findings", partial(show, "findings:list", extract)


def start_embedded(data_dir: Path) -> None:
    """Make this process one of the product's, on a new database."""
    from django.core.management import call_command

    environment = plain_environment()
    os.environ.clear()
    os.environ.update(environment)
    start_django(data_dir)
    call_command("migrate", verbosity=0)


def signed_in(person: Any) -> Any:
    from django.test import Client

    client = Client(headers={"Host": "localhost"})
    client.force_login(person)
    return client


def measure(path: Path) -> dict[str, str]:
    start_embedded(path.with_name("data"))
    measured = {}
    for name, step in steps(path):
        forget_peak()
        _, seconds = timed(step)
        measured[name] = f"{seconds:.{1 if seconds > 1 else 2}f} s, {peak_megabytes() / 1000:.2f} GB"
        print(f"{name}: {measured[name]}", file=sys.stderr)
    return measured


def at_size(rows: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory(prefix="plausibly-scale-") as folder:
        path = Path(folder, "records.csv")
        in_fresh_process(write_records, path, rows)
        return in_fresh_process(measure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    sizes = {rows: at_size(rows) for rows in parser.parse_args().rows}
    names = next(iter(sizes.values()))
    header = ["Step", *(f"{rows:,} records" for rows in sizes)]
    print_table(header, ([name, *(measured[name] for measured in sizes.values())] for name in names))


if __name__ == "__main__":
    main()
