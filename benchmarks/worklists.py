"""Measures what each kind's worklist finds in 300 verdicts, against its ranking alone, on planted faults.

python benchmarks/worklists.py [--kinds observations visits care-events reports] [--seeds 3]

`detection.py` does the same for tumour records. A table's own faults count as false alarms, unless a case says more.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table

from scoring.dataset import Dataset
from scoring.replay import Pool, known_answers
from scoring.reports.statuses import MARKERS, NEGATIVE, NOT_STATED, POSITIVE, contradicts
from scoring.runner import load_files
from scoring.simulate.care_events import simulate_care_events
from scoring.simulate.reports import simulate_reports

VERDICTS = 300
WRONG_ANSWERS = 0.1
STAYS = 1_000


class Case(NamedTuple):
    tables: list[pd.DataFrame]
    truth: pd.DataFrame
    """As `plausibly replay` takes it."""
    id_column: str = ""


def shared(path: str) -> pd.DataFrame:
    return pd.read_csv(SHARED_DATA / path, dtype=str, keep_default_na=False)


def by_row(wrong: np.ndarray | pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"id": np.arange(1, len(wrong) + 1), "implausible": np.asarray(wrong, int)})


def icu_values(seed: int, *, by_stay: bool) -> Case:
    """Decimal slips in the ICU values of some stays. Values outside the silver standard's ranges are left out."""
    random, table = np.random.default_rng(seed), shared("observations/physionet2012_set_a.csv.gz")
    table = table[table["patient_id"].isin(random.choice(table["patient_id"].unique(), STAYS, replace=False))]
    ranges = pd.read_csv(SHARED_DATA / "observations/ranges.csv", index_col="code").reindex(table["code"])
    values = table["value"].astype(float).to_numpy()
    kept = ~((values < ranges["low"].to_numpy()) | (values > ranges["high"].to_numpy()))
    table, values = table[kept], values[kept]
    if by_stay:
        series = table.groupby(["patient_id", "code"]).ngroup().to_numpy()
        factors = np.ones(len(table))
        for code in random.choice(table["code"].unique(), 6, replace=False):
            own = np.unique(series[table["code"] == code])
            factors[np.isin(series, random.permutation(own)[:7])] = random.choice([0.1, 10, 1000])
    else:
        factors = np.where(random.random(len(table)) < VERDICTS / len(table), random.choice([0.1, 10], len(table)), 1)
    return Case([table.assign(value=(values * factors).round(4))], by_row(values * factors != values))


def eicu(planting: str) -> Case:
    name = f"visits/eicu_planted_{planting}"
    return Case([shared(f"{name}.csv.gz")], shared(f"{name}_truth.csv.gz"), "id")


def eicu_with_wrong_mappings(seed: int) -> Case:
    """Eight codes are each written for another in 40 entries, as by a faulty interface."""
    random, table = np.random.default_rng(seed), shared("visits/eicu.csv.gz")
    medications = table["code"][table["type"] == "medication"].value_counts()
    meant, written = random.choice(medications.index[medications.between(40, 200)], (2, 8), replace=False)
    codes = table["code"].to_numpy(object, copy=True)
    for right, wrong in zip(meant, written, strict=True):
        codes[random.choice(np.flatnonzero(table["code"] == right), 40, replace=False)] = wrong
    return Case([table.assign(code=codes)], by_row(codes != table["code"]))


def simulated_patients(seed: int, *, stray_code: bool) -> Case:
    """No recurrence is recorded. With `stray_code`, a sixth of the others have a late check-up coded as radiation."""
    patients, events, truth = simulate_care_events(3_000, seed, labelled=0)
    if stray_code:
        clear = patients[truth["recurrence"] == 0].sample(frac=1 / 6, random_state=seed)
        stray = {"patient_id": clear["patient_id"], "date": clear["last_contact_date"], "event": "Radiotherapy"}
        events = pd.concat([events, pd.DataFrame(stray)])
    return Case([patients, events], truth.rename(columns={"recurrence": "implausible"}))


def tcga_patients(seed: int) -> Case:
    """The recorded recurrences are withheld, and are what is to be found."""
    patients = shared("care-events/patients.csv")
    truth = pd.DataFrame({"id": patients["patient_id"], "implausible": (patients.pop("recurrence") == "1").astype(int)})
    return Case([patients, shared("care-events/events.csv")], truth)


def simulated_reports(seed: int, *, misread_template: bool) -> Case:
    """With `misread_template`, a sixth of the reports get an addendum in words that the reader does not know."""
    table, stated = simulate_reports(2_500, seed)
    if misread_template:
        was_positive = np.flatnonzero((stated["pr"] == POSITIVE) & (table["pr"] == POSITIVE))[::3]
        table.loc[was_positive, "text"] += "\nOn review, the second stain of the panel has turned out the other way."
        stated.loc[was_positive, "pr"] = table.loc[was_positive, "pr"] = NEGATIVE
    rows = [
        (name, marker, int(contradicts(status, "" if coded == NOT_STATED else coded)))
        for marker in MARKERS
        for name, status, coded in zip(table["report_id"], stated[marker], table[marker], strict=True)
    ]
    return Case([table], pd.DataFrame(rows, columns=["id", "marker", "implausible"]), "report_id")


CASES: dict[str, dict[str, Callable[[int], Case]]] = {
    "observations": {
        "ICU values, scattered slips": lambda seed: icu_values(seed, by_stay=False),
        "ICU values, six codes in seven stays each": lambda seed: icu_values(seed, by_stay=True),
    },
    "visits": {
        "eICU, uniform": lambda seed: eicu("uniform"),
        "eICU, by frequency": lambda seed: eicu("by_frequency"),
        "eICU, eight wrong mappings": eicu_with_wrong_mappings,
    },
    "care-events": {
        "TCGA, recurrences withheld": tcga_patients,
        "Simulated": lambda seed: simulated_patients(seed, stray_code=False),
        "Simulated, a stray code": lambda seed: simulated_patients(seed, stray_code=True),
    },
    "reports": {
        "Simulated, 4% miscoded": lambda seed: simulated_reports(seed, misread_template=False),
        "The same, with a misread addendum": lambda seed: simulated_reports(seed, misread_template=True),
    },
}


def loaded(kind: str, case: Case) -> tuple[Dataset, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.csv") for number in range(len(case.tables))]
        for table, path in zip(case.tables, paths, strict=True):
            table.to_csv(path, index=False)
        dataset = load_files(*paths, kind=kind, choices={"id": case.id_column} if case.id_column else {})
    return dataset, known_answers(case.truth, dataset.item_names(by_id=bool(case.id_column)))


def found(kind: str, case: Case, seed: int) -> list[int]:
    """The faults in all, and those found by the ranking, the worklist, and the worklist that is misled."""
    dataset, wrong = loaded(kind, case)
    pool = Pool.ranked(dataset, dataset.best_detector(), seed)
    slips = np.random.default_rng(seed + 1).random(len(wrong)) < WRONG_ANSWERS
    orders = pool.rows[:VERDICTS], pool.play(wrong, VERDICTS), pool.play(wrong ^ slips, VERDICTS)
    return [wrong.sum(), *(wrong[rows].sum() for rows in orders)]


def table_rows(kinds: list[str], seeds: range) -> Iterator[list[object]]:
    for kind in kinds:
        for name, case in CASES[kind].items():
            means = np.mean([found(kind, case(seed), seed) for seed in seeds], axis=0)
            yield [kind, name, *(f"{mean:,.0f}" for mean in means)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    header = ["Kind", "Case", "Faults", "Ranking", "Worklist", f"With {WRONG_ANSWERS:.0%} of answers wrong"]
    print_table(header, table_rows(args.kinds, range(args.first_seed, args.first_seed + args.seeds)))


if __name__ == "__main__":
    main()
