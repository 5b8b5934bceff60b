"""Times each kind's features through each interface, on a small input and on ten times the usual size.

    python benchmarks/features.py [KIND...]

The data is simulated, with a seed that nothing was tuned to. Pages and the API are called through Django's test client
on SQLite, and jobs run in the same process, so a time leaves out the network and the queue. Needs Linux.
"""

import html
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from common import forget_peak, peak_megabytes, print_table

from reviewapp.startup import start_django
from scoring.simulate.care_events import simulate_care_events
from scoring.simulate.observations import simulate_observations
from scoring.simulate.registry import simulate_registry
from scoring.simulate.reports import simulate_reports
from scoring.simulate.visits import simulate_visits

sys.path.append(str(Path(__file__).resolve().parents[1]))

SEED, VERDICTS, SLOW_SECONDS = 4242, 10, 0.2
WARM_UP_SIZE = 60
CHART = r'<img src="(\?[^"]*)"'


class Input(NamedTuple):
    simulate: Callable[..., Any]
    tables: list[str]
    unit: str
    sizes: tuple[int, int]


INPUTS = {
    "records": Input(simulate_registry, ["tumours", "truth"], "records", (2_000, 210_000)),
    "observations": Input(simulate_observations, ["values"], "patients", (200, 20_000)),
    "visits": Input(simulate_visits, ["visits"], "visits", (500, 14_000)),
    "care-events": Input(simulate_care_events, ["patients", "events"], "patients", (600, 60_000)),
    "reports": Input(simulate_reports, ["reports"], "reports", (200, 10_000)),
}


class Stopwatch:
    def __init__(self) -> None:
        self.measured: dict[tuple[str, str], tuple[float, float]] = {}
        self.slow_routes: dict[str, float] = {}

    def __call__(self, feature: str, interface: str, work: Callable[[], Any], times: int = 1) -> Any:
        forget_peak()
        start = time.perf_counter()
        results = [work() for _ in range(times)]
        self.note(feature, interface, (time.perf_counter() - start) / times)
        return results[-1]

    def note(self, feature: str, interface: str, seconds: float) -> None:
        self.measured[feature, interface] = seconds, peak_megabytes()

    def command(self, feature: str, *words: object) -> None:
        # A child's own peak is read as it ends: the one that `wait4` gives starts from this process's size.
        code = "import sys; from reviewapp.cli import main; assert not main(); print(open('/proc/self/status').read())"
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", code, *map(str, words)], capture_output=True, text=True, check=True
        )
        self.measured[feature, "command"] = time.perf_counter() - start, peak_megabytes(done.stdout)


def without_pages(timed: Stopwatch, kind: str, paths: list[Path], truth: Path | None) -> None:
    from scoring import score_files

    out = paths[0].with_name("out.csv")
    timed.command("Read, score and explain", "score", "--kind", kind, "--out", out, *paths)
    timed("Read, score and explain", "Python", partial(score_files, *paths, kind=kind))
    if truth:
        options = ["--truth", truth, "--id", "record_id", "--budget", 300, "--out", out]
        timed.command("Replay 300 verdicts", "replay", *paths, *options)


class Team:
    """A manager and an expert, who take one kind's files through the whole job."""

    def __init__(self, kind: str) -> None:
        from django.test import Client

        from reviewapp.accounts.models import Site, User
        from reviewapp.extracts.kinds import KINDS

        self.kind = KINDS[kind]
        self.manager, self.expert = Client(headers={"Host": "localhost"}), Client(headers={"Host": "localhost"})
        self.manager.force_login(User.objects.create(username="manager", is_admin=True, is_analyst=True))
        self.expert.force_login(person := User.objects.create(username="expert", is_expert=True))
        person.sites.set(Site.objects.all())

    def work(self, timed: Stopwatch, paths: list[Path]) -> None:
        from tests.working import run_jobs

        def job(feature: str, path: str, **body: Any) -> str:
            return timed(feature, "API and job", partial(self.started, path, **body))

        with ExitStack() as stack:
            files = [stack.enter_context(path.open("rb")) for path in paths]
            extract = job("Import", "uploads/", file=files, kind=self.kind.name, preview=False)
        ranking = job("Rank", f"extracts/{extract}/rankings/")
        study = job("Draw a study", f"extracts/{extract}/studies/", name="Study", rankings=[ranking])
        self.judge(timed, study)
        job("Close it, store the report", f"studies/{study}/close/")
        worklist = job("Open a worklist", f"extracts/{extract}/worklists/", ranking=ranking)
        item = self.judge(timed, worklist)
        timed("Refill it", "job", run_jobs)
        ids = {"extract_id": extract, "ranking_id": ranking, "study_id": study, "worklist_id": worklist}
        self.read_everything(timed, ids | {"review_id": worklist, "item_id": item})

    def started(self, path: str, **body: Any) -> str:
        from tests.working import run_jobs

        as_json = {} if "file" in body else {"content_type": "application/json"}
        response = self.manager.post(f"/api/{path}", body, **as_json)
        assert response.status_code < 300, response.text
        run_jobs()
        return response.json()["id"]

    def judge(self, timed: Stopwatch, review: str) -> str:
        details = {name: field.choices[-1][0] for name, field in self.kind.detail_fields.items() if field.required}
        answers, desk = cycle(answer.code for answer in self.kind.answers[:2]), f"/reviews/{review}/"
        item = self.expert.post(f"/api{desk}next/").json()["item"]["id"]

        def through_the_page() -> None:
            nonlocal item
            verdict = {"answer": next(answers)} | {f"details.{name}": value for name, value in details.items()}
            page = self.expert.post(f"{desk}items/{item}/", verdict, headers={"Desk-Only": "1"})
            item = re.findall('data-item="(.*?)"', page.text)[0]

        def through_the_api() -> None:
            nonlocal item
            verdict = {"answer": next(answers), "details": details}
            url = f"/api{desk}items/{item}/verdict/"
            item = self.expert.put(url, verdict, content_type="application/json").json()["item"]["id"]

        timed("Verdict and next item", "page", through_the_page, VERDICTS)
        timed("Verdict and next item", "API", through_the_api, VERDICTS)
        return item

    def read_everything(self, timed: Stopwatch, ids: dict[str, str]) -> None:
        """Times each route's first answer, and then each chart that a page names."""
        from django.urls import reverse

        from tests.access.table import TABLE, all_routes
        from tests.working import run_jobs

        seconds: dict[str, dict[str, float]] = {"page": {}, "API": {}, "download": {}}
        charts = []
        forget_peak()
        for name, view, places in all_routes():
            if ":" in name and places.keys() <= ids.keys() and "GET" in TABLE[name]:
                client = self.expert if TABLE[name]["GET"] == "expert" else self.manager
                path = reverse(name, kwargs={place: ids[place] for place in places})
                response, taken = fetched(client, path)
                if response.status_code == 200:
                    interface = "download" if response.streaming else "API" if hasattr(view, "cls") else "page"
                    seconds[interface][name] = taken
                    if interface == "page":
                        charts += [path + html.unescape(query) for query in re.findall(CHART, response.text)]
                run_jobs()
        for interface, of_route in seconds.items():
            if interface != "download":
                timed.note("First read, median route", interface, median(of_route.values()))
                timed.slow_routes |= {name: taken for name, taken in of_route.items() if taken > SLOW_SECONDS}
            timed.note("First read, slowest route", interface, max(of_route.values()))
        for feature in ("First read, slowest chart", "The same again"):
            timed.note(feature, "page", max(fetched(self.manager, path)[1] for path in charts))


def fetched(client: Any, path: str) -> tuple[Any, float]:
    start = time.perf_counter()
    response = client.get(path)
    response.getvalue()
    return response, time.perf_counter() - start


def measure(kind: str) -> list[Stopwatch]:
    """A tiny input goes first and is not reported, so that no time includes loading a library or a template."""
    given, stopwatches = INPUTS[kind], []
    with tempfile.TemporaryDirectory() as folder:
        start_django(Path(folder, "data"))
        from reviewapp.cli.migrate import prepare

        prepare()
        team = Team(kind)
        for size in (WARM_UP_SIZE, *given.sizes):
            paths = {name: Path(folder, f"{name}-{size}.csv") for name in given.tables}
            for table, path in zip(given.simulate(size, SEED + size), paths.values(), strict=False):
                table.to_csv(path, index=False)
            truth = paths.pop("truth", None)
            stopwatches.append(timed := Stopwatch())
            if size != WARM_UP_SIZE:
                without_pages(timed, kind, list(paths.values()), truth)
            team.work(timed, list(paths.values()))
    return stopwatches[1:]


def cell(key: tuple[str, str], small: Stopwatch, large: Stopwatch) -> str:
    if key not in large.measured:
        return ""
    seconds = (f"{each.measured[key][0]:.{1 if each.measured[key][0] >= 1 else 2}f}" for each in (small, large))
    return f"{' → '.join(seconds)} ({large.measured[key][1]:,.0f})"


if __name__ == "__main__":
    kinds = sys.argv[1:] or list(INPUTS)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = dict(zip(kinds, pool.map(measure, kinds), strict=True))
    sizes = ["{:,} → {:,} {}".format(*INPUTS[kind].sizes, INPUTS[kind].unit) for kind in kinds]
    features = dict.fromkeys(key for _, large in results.values() for key in large.measured)
    print_table(
        ["Seconds, small → large (peak MB)", "Interface", *(f"`{kind}`" for kind in kinds)],
        [["Size", "", *sizes], *([*key, *(cell(key, *pair) for pair in results.values())] for key in features)],
    )
    slow = [
        [f"`{name}`", f"`{kind}`", f"{size:,}", f"{taken:.2f}"]
        for kind, pair in results.items()
        for size, timed in zip(INPUTS[kind].sizes, pair, strict=True)
        for name, taken in timed.slow_routes.items()
    ]
    print_table([f"Routes over {SLOW_SECONDS} s", "Kind", "Size", "Seconds"], slow)
