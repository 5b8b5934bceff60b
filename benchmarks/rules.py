"""What the built-in rules add to `conflict`, and what they flag in real records: `python benchmarks/rules.py`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import SHARED_DATA, Labelled, labelled, print_table, timed

from scoring.order import most_suspicious_first
from scoring.reading import read_table
from scoring.records import prepare
from scoring.records.combined import CombinedDetector
from scoring.records.proposal import propose
from scoring.records.rules import RuleDetector
from scoring.records.settings import RecordSettings
from scoring.simulate.registry import simulate_registry

SEEDS = range(3)


def as_proposed(path: Path) -> tuple[pd.DataFrame, RecordSettings]:
    table = read_table(path)
    settings = propose(table)
    stored = prepare.stored(table.frame, settings)
    return prepare.cleaned(stored, settings, list(stored)), settings


def as_uploaded(records: pd.DataFrame) -> tuple[pd.DataFrame, RecordSettings]:
    with TemporaryDirectory() as folder:
        records.to_csv(path := Path(folder, "records.csv"), index=False)
        return as_proposed(path)


def precision_row(name: str, table: Labelled, top: int) -> list[object]:
    data, settings = as_uploaded(table.records)
    faulty = table.implausible
    by_rules = RuleDetector(settings=settings).fit(data).anomaly_score(data)
    found = []
    for seed in SEEDS:
        combined = CombinedDetector(settings=settings, random_state=seed).fit(data).anomaly_score(data)
        orders = [most_suspicious_first(each, np.arange(len(data)), seed) for each in (combined - by_rules, combined)]
        found.append([faulty[order[:count]].mean() for count in (top, faulty.sum()) for order in orders])
    flagged = by_rules >= 1
    caught = f"{faulty[flagged].sum():,} of {flagged.sum():,}"
    return [name, f"{faulty.sum():,}", caught, top, *(f"{share:.2f}" for share in np.mean(found, axis=0))]


def real_alarms() -> Iterator[list[object]]:
    data, settings = as_proposed(SHARED_DATA / "tcga/pancancer.csv")
    detector = RuleDetector(settings=settings).fit(data)
    for weight, hits in zip(detector.weights_, detector.rule_book().apply(data), strict=True):
        if len(hits.rows):
            yield [hits.reason, len(hits.rows), f"{weight:.1f}"]


def main() -> None:
    tables = [
        ("own simulator", Labelled(*simulate_registry()), 300),
        ("simulated-registry", labelled("simulated-registry"), 300),
        ("tcga/planted.csv", labelled("tcga/planted.csv"), 200),
    ]
    precisions = [f"`{name}`, top {size}" for size in ("k", "F") for name in ("conflict", "combined")]
    print_table(
        ["Data", "Faults F", "Faulty, of those failing a rule", "k", *precisions], (precision_row(*t) for t in tables)
    )
    print_table(["Rule failed in tcga/pancancer.csv", "Records", "Weight"], real_alarms())
    data, settings = as_uploaded(simulate_registry(1_000_000)[0])
    _, seconds = timed(lambda: RuleDetector(settings=settings).fit(data).anomaly_score(data))
    print_table(["Work", "CPU seconds"], [["`rules`, fit and score, a million records", f"{seconds:.1f}"]])


if __name__ == "__main__":
    main()
