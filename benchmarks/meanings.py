"""How many meanings the proposal finds, how many it invents, and how long it takes: `python benchmarks/meanings.py`."""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table, timed

from scoring.records.proposal import propose

sys.path.append(str(Path(__file__).resolve().parents[1]))

from tests.scoring.records.proposal import comparing, countries, held_out
from tests.scoring.records.proposal.invented import invented
from tests.scoring.records.proposal.population import population
from tests.scoring.records.proposal.tables import as_table, proposed, without_headers

SEEDS = range(3)
INVENTED_SEEDS = range(1000, 1300)
POPULATIONS = {
    "all sites, 1,500 records": {"rows": 1500},
    "breast only, 600": {"rows": 600, "only": "C50"},
    "bowel only, 600": {"rows": 600, "only": "C18|C19|C20"},
    "all sites, 60": {"rows": 60},
}
HEADERS = {"as written": pd.DataFrame.copy, "`v1`, `v2`, …": without_headers}


def read(source: object) -> pd.DataFrame:
    return pd.read_csv(source, dtype=str, keep_default_na=False)


def layout_files() -> Iterator[list[object]]:
    for name in comparing.LAYOUT_FILES:
        for headers, rename in HEADERS.items():
            settings = proposed(rename(read(SHARED_DATA / f"layouts/{name}.csv")))
            yield [name, headers, *map(len, comparing.compare(settings, comparing.truth_of_layout_file(name)))]


def simulated_layouts(writers: list[object]) -> Iterator[list[object]]:
    for name, options in POPULATIONS.items():
        populations = [population(seed=seed, **options) for seed in SEEDS]
        for headers, rename in HEADERS.items():
            counts = [_counts(writer, tumours, rename) for tumours in populations for writer in writers]
            yield [name, headers, *np.sum(counts, axis=0)]


def _counts(writer: object, tumours: pd.DataFrame, rename: object) -> list[int]:
    frame, truth = countries.written(writer, tumours)
    frame = rename(frame)
    settings = proposed(frame)
    return [*map(len, comparing.compare(settings, truth)), len(comparing.misread_codings(frame, settings, tumours))]


def invented_layouts() -> Iterator[list[object]]:
    tables = map(invented, INVENTED_SEEDS)
    counts = [list(map(len, comparing.compare_invented(proposed(frame), fields))) for frame, fields, _ in tables]
    yield [len(counts), *np.sum(counts, axis=0)]


def other_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    for pattern in ("hospital/*.csv", "visits/mimic3-demo/*.gz", "visits/eicu.csv.gz", "observations/*.gz"):
        yield from ((str(path.relative_to(SHARED_DATA)), read(path)) for path in sorted(SHARED_DATA.glob(pattern)))
    with zipfile.ZipFile(SHARED_DATA / "omop/synthea27.zip") as archive:
        yield from ((f"omop/{name}", read(archive.open(name))) for name in archive.namelist() if name.endswith(".csv"))


def meanings_elsewhere() -> Iterator[list[object]]:
    for name, frame in other_tables():
        found = [proposed(rename(frame)).columns[: frame.shape[1]] for rename in HEADERS.values()]
        yield [name, *(", ".join(f"{c.name}: {c.meaning}" for c in each if c.meaning) or "none" for each in found)]


def wide_table(rows: int = 100_000, columns: int = 300) -> pd.DataFrame:
    """A registry's columns, and beside them flags, codes, counts, measurements, dates, ids and notes in turn."""
    random = np.random.default_rng(0)
    frame = countries.written(countries.england, population(rows))[0].astype(str)
    days = pd.date_range("2015-01-01", periods=3000).strftime("%d.%m.%Y")
    kinds = [
        ["0", "1"],
        list("123459"),
        ["yes", "no", "unknown", ""],
        [f"K{number}" for number in range(400)],
        [str(number) for number in range(60)],
        [f"{number / 10}" for number in range(3000)],
        list(days),
        ["A", "B", "C", "", ""],
        [f"{number:09}" for number in range(rows)],
        [f"seen again after {number} days" for number in range(5000)],
    ]
    kinds = [pd.array(values, dtype="str") for values in kinds]
    for position in range(columns - frame.shape[1]):
        values = kinds[position % len(kinds)]
        frame = frame.assign(**{f"item_{position}": values.take(random.integers(len(values), size=rows))}).copy()
    return frame


def main() -> None:
    counts = ["Found", "Missed", "Wrong"]
    print_table(["File in layouts/", "Headers", *counts], layout_files())
    for title, writers in (("Simulated layouts", countries.WRITERS), ("Held-out layouts", held_out.WRITERS)):
        print_table([title, "Headers", *counts, "Codings misread"], simulated_layouts(writers))
    print_table(["Layouts invented at random", "Found", "Missed", "Wrong meanings and codes"], invented_layouts())
    print_table(["No registry's table", *(f"Meanings, headers {name}" for name in HEADERS)], meanings_elsewhere())
    table = as_table(wide_table())
    _, seconds = timed(lambda: propose(table), repeats=3)
    print_table(["Work", "CPU seconds"], [["Proposal for 100,000 records of 300 columns", f"{seconds:.1f}"]])


if __name__ == "__main__":
    main()
