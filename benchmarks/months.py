"""Times a source's month on a simulated registry of all sites: from the upload of additions to the open worklist.

    python benchmarks/months.py size [--records N] [--additions N]
    python benchmarks/months.py age [--records N] [--months N] [--verdicts N] [--detector NAME]

`size` adds new records to a large source. `age` keeps the source's size, sends a hundredth of its records again each
month with newer follow-up, and gives verdicts in between. All times are CPU seconds, on SQLite. The worklist needs
none of the other jobs, such as the check of quality.
"""

import argparse
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from common import forget_peak, peak_megabytes, print_table, timed
from scale import start_embedded

from scoring.simulate.registry import simulate_all_sites

SENT_AGAIN = 0.01
JOBS = {
    "extracts.read_upload": "Import",
    "rankings.rank": "Ranking",
    "rankings.score_part": "Ranking",
    "open_worklist": "Worklist",
}
OTHER = "Other jobs"
STEPS = [*dict.fromkeys(JOBS.values()), OTHER]


class Registry:
    """A source with a running worklist, and one person who has every role."""

    def __init__(self, folder: Path, records: pd.DataFrame, truth: pd.DataFrame, detector: str = "") -> None:
        from reviewapp.accounts.models import Site, User
        from reviewapp.review.worklists.services import start_worklist
        from tests.pipeline import make_extract, make_ranking
        from tests.working import run_jobs

        self.path = folder / "additions.csv"
        self.faulty = frozenset(truth["id"][truth["implausible"] == "1"])
        self.person = User.objects.create(username="manager", is_admin=True, is_analyst=True, is_expert=True)
        self.person.sites.set(Site.objects.all())
        extract = make_extract(self.person, records)
        self.source = extract.source
        ranking = make_ranking(self.person, extract, detector) if detector else None
        start_worklist(actor=self.person, extract=extract, ranking=ranking)
        run_jobs()

    def worklist(self) -> Any:
        from reviewapp.review.selectors import running_worklists

        worklist = running_worklists(self.source).get()
        assert worklist.is_open
        assert worklist.extract == self.source.newest_extract()
        return worklist

    def review(self, verdicts: int) -> None:
        from tests.pipeline import by_truth, judge

        assert len(judge(self.person, self.worklist(), by_truth(self.faulty), count=verdicts)) == verdicts

    def deliver(self, additions: pd.DataFrame) -> Counter[str]:
        """The CPU seconds of each step."""
        from django.core.files import File

        from reviewapp.extracts.services import start_upload
        from reviewapp.jobs.models import Job
        from reviewapp.jobs.running import run_job

        additions.to_csv(self.path, index=False)
        with self.path.open("rb") as file:
            send = partial(start_upload, actor=self.person, source=self.source, at_once=True, delivery="additions")
            upload, sending = timed(partial(send, files=[File(file)]))
        seconds: Any = Counter({"Import": sending})
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            seconds[JOBS.get(job.name, OTHER)] += timed(partial(run_job, job.pk))[1]
        assert self.worklist().extract.public_id == upload.public_id
        return seconds


def cells(seconds: Counter[str]) -> list[str]:
    return [f"{figure:.2f}" for figure in (*(seconds[step] for step in STEPS), seconds.total())]


def by_size(folder: Path, size: int, additions: int, verdicts: int) -> None:
    records, truth = simulate_all_sites(size + additions)
    registry = Registry(folder, records[:size], truth)
    registry.review(verdicts)
    new = records[size:].copy()
    del records, truth
    forget_peak()
    row = [f"{size:,}", f"{additions:,}", *cells(registry.deliver(new)), f"{peak_megabytes() / 1000:.2f}"]
    print_table(["Records", "Added", *STEPS, "In all", "Peak GB"], [row])


def by_age(folder: Path, size: int, months: int, verdicts: int, detector: str) -> None:
    records, truth = simulate_all_sites(size)
    registry, rows = Registry(folder, records, truth, detector), []
    living = records[(records["date_of_death"] == "") & (records["date_of_last_contact"] != "")]
    latest = pd.Timestamp(living["date_of_last_contact"].max())
    for month in range(2, months + 1):
        registry.review(verdicts)
        seen = living.sample(round(size * SENT_AGAIN), random_state=month)
        seconds = registry.deliver(seen.assign(date_of_last_contact=f"{latest + pd.Timedelta(days=month):%Y-%m-%d}"))
        print(f"Month {month}: {seconds.total():.2f} s", file=sys.stderr)
        if month in (2, 3, months) or not month % 12:
            rows.append([month, f"{(month - 1) * verdicts:,}", *cells(seconds)])
    print_table([f"Month, with {size:,} records", "Verdicts so far", *STEPS, "In all"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("question", choices=["size", "age"])
    parser.add_argument("--records", type=int, help="default: a million for size, 20,000 for age")
    parser.add_argument("--additions", type=int, default=10_000)
    parser.add_argument("--months", type=int, default=36)
    parser.add_argument("--verdicts", type=int, default=100, help="in each month")
    parser.add_argument("--detector", default="", help="for age; default: the recommended one")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="plausibly-months-") as folder:
        start_embedded(Path(folder, "data"))
        if args.question == "size":
            by_size(Path(folder), args.records or 1_000_000, args.additions, args.verdicts)
        else:
            by_age(Path(folder), args.records or 20_000, args.months, args.verdicts, args.detector)


if __name__ == "__main__":
    main()
