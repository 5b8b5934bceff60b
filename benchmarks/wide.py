"""Times the steps whose cost grows with a table's width, on simulated records with unrelated columns. Needs Linux.

    python benchmarks/wide.py [ranking] [worklist] [study] [settings] [--scale FACTOR]

Each step runs in a fresh process on SQLite, so its peak memory is its own, and its CPU seconds include the libraries
that it is the first to load. `--scale 0.1` takes a tenth of the rows. The study's wait is in wall time.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from common import forget_peak, in_fresh_process, peak_megabytes, print_table, timed
from scale import signed_in, start_embedded
from unrelated_columns import with_unrelated

from scoring.simulate.registry import simulate_registry

SEED = 7
TOP = 300
SAMPLE_SHARE = 0.2
"""Each of the study's three samples has this share of the records."""
VERDICTS = 100
OTHER_STUDY_ITEMS = 3_000
PAUSE_SECONDS = 0.05

Row = list[str]


def cost(step: str, work: Callable[[], Any]) -> tuple[Any, Row]:
    forget_peak()
    result, seconds = timed(work)
    return result, [step, f"{seconds:.{1 if seconds > 1 else 2}f}", f"{peak_megabytes() / 1000:.2f}", ""]


def write_records(path: Path, rows: int, columns: int) -> None:
    import pyarrow as pa
    from pyarrow import csv

    records, truth = simulate_registry(rows, SEED)
    records = with_unrelated(records, columns - records.shape[1], SEED)
    csv.write_csv(pa.Table.from_pandas(records, preserve_index=False), path, csv.WriteOptions(quoting_style="none"))
    truth.to_parquet(path.with_name("truth.parquet"))


class Installation:
    """A data folder with one wide extract. Each step is a method, which returns its rows of the table."""

    def __init__(self, path: Path) -> None:
        start_embedded(path.with_name("data"))
        from reviewapp.accounts.models import Site, User
        from reviewapp.extracts.models import Extract

        self.path = path
        self.person, _ = User.objects.get_or_create(username="manager", is_admin=True, is_analyst=True, is_expert=True)
        self.person.sites.set(Site.objects.all())
        self.extract: Any = Extract.objects.order_by("pk").first()

    def import_records(self) -> list[Row]:
        from reviewapp.extracts.services import import_file

        return [cost("Import", partial(import_file, actor=self.person, path=self.path, name="Wide"))[1]]

    def rank(self) -> list[Row]:
        import pandas as pd

        from reviewapp.rankings.selectors import read_scores
        from tests.pipeline import make_ranking

        detector = self.extract.kind.best_detector(self.extract)
        ranking, row = cost("The default ranking", partial(make_ranking, self.person, self.extract, detector))
        top = read_scores(ranking, ["row"])["row"][:TOP]
        precision = (pd.read_parquet(self.path.with_name("truth.parquet"))["implausible"][top] == "1").mean()
        return [[*row[:-1], f"{precision:.3f} of the top {TOP} are faulty; {ranking.job.queue} queue"]]

    def open_worklist(self) -> list[Row]:
        from reviewapp.review.worklists.services import start_worklist
        from tests.working import run_jobs

        def work() -> None:
            worklist = start_worklist(actor=self.person, extract=self.extract, ranking=self.extract.rankings.get())
            run_jobs()
            worklist.refresh_from_db()
            assert worklist.is_open

        return [cost("Open a worklist", work)[1]]

    def rank_for_study(self) -> list[Row]:
        from tests.pipeline import make_extract, make_ranking, make_study, simulated

        # The rules are the quickest ranking. Most records tie in it, so two seeds give two different samples.
        for seed in (1, 2):
            make_ranking(self.person, self.extract, "rules", seed=seed)
        records = simulated(OTHER_STUDY_ITEMS)[0]
        other = make_extract(self.person, records.assign(record_id="other-" + records["record_id"]))
        make_study(self.person, other, [], name="Other", random_size=OTHER_STUDY_ITEMS)
        return []

    def draw_study(self) -> list[Row]:
        from tests.pipeline import make_study

        size = round(self.extract.item_count * SAMPLE_SHARE)
        rankings = list(self.extract.rankings.all())
        draw = partial(make_study, self.person, self.extract, rankings, top_size=size, random_size=size)
        here, there = get_context("spawn").Pipe()
        expert = get_context("spawn").Process(target=judge_until_told, args=(self.path, there), daemon=True)
        expert.start()
        there.close()
        here.recv()
        study, row = cost(f"Draw a study of 3 × {size:,}", draw)
        here.send("stop")
        wait = f"another study’s expert waited at most {here.recv() * 1000:,.0f} ms"
        return [[*row[:-1], f"{study.items.count():,} items; {wait}"]]

    def read_study(self) -> list[Row]:
        from reviewapp.review.models import Study
        from reviewapp.review.studies.services import close_study
        from tests.pipeline import judge
        from tests.working import run_jobs

        def close(study: Any) -> None:
            close_study(actor=self.person, study=study)
            run_jobs()

        # The other study goes first, so that no time includes loading a template.
        for study in Study.objects.order_by("pk"):
            judge(self.person, study, count=VERDICTS)
            rows = self._visits("Its progress page", "review:study", study)
            rows.append(cost("Close it", partial(close, study))[1])
            rows += self._visits("Its shift page", "dashboard:shift", study)
        return rows

    def read_settings(self) -> list[Row]:
        from tests.pipeline import make_extract

        self._visits("", "extracts:settings", make_extract(self.person))
        return self._visits("The settings page", "extracts:settings", self.extract)

    def _visits(self, page: str, route: str, subject: Any) -> list[Row]:
        """The first visit, and if that starts a job, the job and the visit after it."""
        from django.urls import reverse

        from reviewapp.jobs.models import Job
        from tests.working import run_jobs

        def visit(step: str) -> Row:
            response, row = cost(step, partial(client.get, reverse(route, args=[subject.public_id])))
            assert response.status_code == 200
            return [*row[:-1], f"{len(response.content) / 1000:,.0f} kB"]

        client = signed_in(self.person)
        rows = [visit(page)]
        if Job.objects.filter(state=Job.State.QUEUED).exists():
            rows += [cost(f"{page}: its job", run_jobs)[1], visit(f"{page}: after the job")]
        return rows


def judge_until_told(path: Path, pipe: Any) -> None:
    """Sends the longest wall time of a verdict with its next item."""
    expert = Installation(path).person
    from reviewapp.review.models import Study
    from tests.pipeline import judge

    verdict = partial(judge, expert, Study.objects.get(name="Other"), count=1)
    verdict()
    pipe.send("ready")
    longest = 0.0
    while not pipe.poll(PAUSE_SECONDS):
        start = time.perf_counter()
        assert verdict()
        longest = max(longest, time.perf_counter() - start)
    pipe.send(longest)


CASES = {
    "ranking": (20_000, 800, [Installation.rank]),
    "worklist": (100_000, 800, [Installation.rank, Installation.open_worklist]),
    "study": (100_000, 300, [Installation.rank_for_study, Installation.draw_study, Installation.read_study]),
    "settings": (300, 5_000, [Installation.read_settings]),
}
FEWEST_ROWS = 300


def run_step(path: Path, step: Callable[[Installation], list[Row]]) -> list[Row]:
    return step(Installation(path))


def measure(cases: list[str], scale: float) -> Iterator[Row]:
    for case in cases:
        rows, columns, steps = CASES[case]
        rows = max(round(rows * scale), FEWEST_ROWS)
        with tempfile.TemporaryDirectory(prefix="plausibly-wide-") as folder:
            path = Path(folder, "records.csv")
            in_fresh_process(write_records, path, rows, columns)
            for step in (Installation.import_records, *steps):
                yield from ([f"{rows:,} × {columns:,}", *row] for row in in_fresh_process(run_step, path, step))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help="default: all")
    parser.add_argument("--scale", type=float, default=1)
    asked = parser.parse_args()
    if unknown := set(asked.cases) - CASES.keys():
        sys.exit(f"No such case: {', '.join(unknown)}. Choose from: {', '.join(CASES)}.")
    print_table(["Records", "Step", "CPU s", "Peak GB", "Remark"], measure(asked.cases or list(CASES), asked.scale))
