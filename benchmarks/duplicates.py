"""The planted duplicates that are found, the cost, and what else is flagged: `python benchmarks/duplicates.py`."""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table, timed
from msgspec.structs import replace

from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.records.rules.families.pairs import DUPLICATE
from scoring.runner import load_files, score_files
from scoring.simulate.registry import simulate_all_sites

PLANTED_AMONG = 200_000
SIZES = (100_000, 1_000_000)
WIDE_BY = 170
NARROW = ["sex", "date_of_birth", "date_of_diagnosis", "topography", "morphology"]
UNPLANTED = (
    *("simulated-registry/records.csv", "registry-checks/canreg5_answers.csv.gz", "tcga/planted.csv"),
    *("tcga/breast_colorectal_prostate.csv", "tcga/pancancer.csv", "fosp/colorectal.csv.gz", "hospital/dirty.csv"),
)


def loaded(records: pd.DataFrame) -> RecordDataset:
    return RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})


def without_meanings(dataset: RecordDataset) -> RecordDataset:
    columns = tuple(replace(column, meaning="", role="clinical") for column in dataset.settings.columns)
    return RecordDataset(dataset.frames, replace(dataset.settings, columns=columns, coding=""))


def accuracy_rows(size: int) -> Iterator[list[object]]:
    records, truth = simulate_all_sites(size)
    originals = pd.Index(truth["id"]).get_indexer(truth["duplicate_of"])
    planted = {(int(originals[row]), int(row)) for row in np.flatnonzero(originals >= 0)}
    anonymous = loaded(records.drop(columns="patient_id"))
    for name, dataset in {
        "As simulated": loaded(records),
        "Without patients' ids": anonymous,
        "Nor meanings": without_meanings(anonymous),
        "Only sex, two dates, topography and morphology": loaded(records[NARROW]),
        "Without patients' ids and dates": loaded(records.filter(regex="^(?!date|patient)")),
    }.items():
        pairs = dataset.pairs
        called = set(pairs.loc[pairs["rule"] == DUPLICATE.key, ["first", "second"]].itertuples(index=False, name=None))
        right = len(called & planted)
        shares = f"{right / len(planted):.3f}", f"{right / len(called):.3f}" if called else "–"
        yield [name, len(planted), len(called), *shares, len(pairs) - len(called)]


def time_rows() -> Iterator[list[object]]:
    for size in SIZES:
        records = simulate_all_sites(size)[0]
        yield time_row(records)
        if size == SIZES[0]:
            rng = np.random.default_rng(0)
            more = {f"item_{n}": pd.Categorical(rng.zipf(2, size).clip(max=30).astype(str)) for n in range(WIDE_BY)}
            yield time_row(pd.concat([records, pd.DataFrame(more).astype(str)], axis=1))


def time_row(records: pd.DataFrame) -> list[object]:
    dataset = loaded(records)
    return [f"{len(records):,}", records.shape[1], f"{timed(lambda: dataset.pairs)[1]:.1f}"]


def layout_rows() -> Iterator[list[object]]:
    errors = pd.read_csv(SHARED_DATA / "layouts/errors.csv").query("error == 'registered twice'")
    for layout, rows in zip(errors["layout"], errors["rows"], strict=True):
        ranks = score_files(SHARED_DATA / f"layouts/{layout}.csv").set_index("id")["rank"]
        yield [layout, ", ".join(map(str, sorted(ranks[int(row)] for row in rows.split("|"))))]


def unplanted_rows() -> Iterator[list[object]]:
    for name in UNPLANTED:
        dataset = load_files(SHARED_DATA / name)
        yield [name, f"{len(dataset.items):,}", len(dataset.pairs)]


def main() -> None:
    header = ["Simulated records", "Planted", "Called duplicates", "Found", "Right", "Pairs under other rules"]
    print_table(header, accuracy_rows(PLANTED_AMONG))
    print_table(["Layout", "Ranks of the tumour that is registered twice"], layout_rows())
    print_table(["Table without planted duplicates", "Records", "Pairs"], unplanted_rows())
    if "--quick" not in sys.argv:
        print_table(["Records", "Columns", "CPU seconds"], time_rows())


if __name__ == "__main__":
    main()
