"""How many of the top-ranked records hold a known fault, for each detector and for the worklist that learns.

All faults are simulated or planted. Each figure is the mean of five seeds, on one thread. The whole run takes about
a quarter of an hour; `--only timing` takes about a minute.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from common import SHARED_DATA, Labelled, labelled, print_table, timed
from detectors import SEEDS, fpof, pyod
from threadpoolctl import threadpool_limits

from scoring import Autoencoder, ConflictDetector
from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.replay import Pool
from scoring.simulate.planting import FAULTS, plant
from scoring.simulate.registry import simulate_registry

VERDICTS = 900
PRESCRIPTION_COLUMNS = ["drug_type", "drug", "prod_strength", "dose_unit_rx", "form_unit_disp", "route"]
Figures = dict[str, float]


def imported(records: pd.DataFrame) -> RecordDataset:
    """The records as an upload would store them."""
    return RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})


def binned(records: pd.DataFrame) -> pd.DataFrame:
    return imported(records).variables().astype(str)


def ranking_figures(case: Labelled, top: int, pool: Pool) -> Figures:
    hits = np.flatnonzero(case.implausible[pool.rows[:top]])
    planted = case.truth["fields"].str.split("|").to_numpy()[pool.rows]
    named = [any(name in planted[hit] for name in pool.fields[hit][:1]) for hit in hits]
    return {"`conflict`": len(hits) / top, "`conflict` names a planted field first": float(np.mean(named or [0]))}


def peer_figures(case: Labelled, top: int, seed: int) -> Figures:
    data = binned(case.records)
    paper = Autoencoder(random_state=seed, **Autoencoder.PAPER).fit(data).anomaly_score(data)
    scores = {"FindFPOF": fpof(data), "The paper's autoencoder": paper, "PyOD": pyod(data, seed)}
    return {name: case.implausible[np.argsort(-score, kind="stable")[:top]].mean() for name, score in scores.items()}


def replay_figures(case: Labelled, pool: Pool, seed: int, name: str) -> Figures:
    truth, fields = case.implausible == 1, case.truth["fields"]
    rows = pool.play(truth, VERDICTS)
    misled = pool.play(truth ^ (np.random.default_rng(seed).random(len(truth)) < 0.1), VERDICTS)
    met, faulty = (set("|".join(named[named != ""]).split("|")) for named in (fields.iloc[rows], fields))
    return {
        f"`{name}`, {VERDICTS} verdicts": truth[rows].mean(),
        f"`{name}`, share of the faulty fields met": len(met) / len(faulty),
        f"`{name}`, 10% of answers wrong": truth[misled].mean(),
    }


def figures(case: Labelled, top: int, seed: int, *, replay: bool) -> Figures:
    dataset = imported(case.records)
    conflict, combined = (Pool.ranked(dataset, method, seed) for method in ("conflict", "combined"))
    found = ranking_figures(case, top, conflict) | {"`combined`": case.implausible[combined.rows[:top]].mean()}
    found |= peer_figures(case, top, seed)
    if replay:
        found |= replay_figures(case, conflict, seed, "replay --no-rules")
        found |= replay_figures(case, combined, seed, "replay")
    return found


def summary(runs: list[Figures]) -> dict[str, str]:
    by_seed = defaultdict(list)
    for run in runs:
        for name, value in run.items():
            by_seed[name].append(value)
    return {name: f"{np.mean(seen):.3f} ({min(seen):.2f} to {max(seen):.2f})" for name, seen in by_seed.items()}


def targets() -> None:
    registry, planted = labelled("simulated-registry"), labelled("tcga/planted.csv")
    columns = {
        "`simulated-registry`, top 300": summary([figures(registry, 300, seed, replay=True) for seed in SEEDS]),
        "`tcga/planted.csv`, top 200": summary([figures(planted, 200, seed, replay=False) for seed in SEEDS]),
    }
    print_columns(columns)


def simulated() -> None:
    """Draws of the project's own simulator that were not used in development."""
    runs = [figures(Labelled(*simulate_registry(21_000, 100 + seed)), 300, seed, replay=True) for seed in SEEDS]
    print_columns({"Own simulator, new seeds, top 300": summary(runs)})


def print_columns(columns: dict[str, dict[str, str]]) -> None:
    measures = next(iter(columns.values()))
    rows = ([measure, *(column.get(measure, "") for column in columns.values())] for measure in measures)
    print_table(["Precision: mean (range)", *columns], rows)


def prescription_rows() -> Iterator[list[str]]:
    """MIMIC-III's demo prescriptions, on which the rule for twins was partly chosen. Each seed plants 200 faults."""
    path = SHARED_DATA / "visits/mimic3-demo/prescriptions.csv.gz"
    table = pd.read_csv(path, dtype=str, keep_default_na=False)[PRESCRIPTION_COLUMNS]
    for fault in FAULTS:
        runs = []
        for seed in SEEDS:
            case = Labelled(*plant(table, fault, 200, seed=seed))
            rarest = np.argsort(-fpof(binned(case.records)), kind="stable")[:100]
            found = ranking_figures(case, 100, Pool.ranked(imported(case.records), "conflict", seed))
            runs.append(found | {"FindFPOF": case.implausible[rarest].mean()})
        yield [fault, *summary(runs).values()]


def prescriptions() -> None:
    print_table(["Fault in prescriptions, top 100", "`conflict`", "Named first", "FindFPOF"], prescription_rows())


def timing() -> None:
    records = labelled("simulated-registry").records
    data = binned(records)
    pyod(data[:500], 0)
    _, ours = timed(lambda: ConflictDetector().fit(records).anomaly_score(records), 3)
    _, theirs = timed(partial(pyod, data, 0), 3)
    row = [f"{len(records):,}", f"{ours:.1f}", f"{theirs:.1f}"]
    print_table(["Records", "`conflict`, CPU seconds to fit and score", "PyOD's autoencoder"], [row])


PARTS = {"targets": targets, "timing": timing, "prescriptions": prescriptions, "simulated": simulated}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="Run one part.")
    chosen = parser.parse_args().only
    with threadpool_limits(1):
        for part in [PARTS[chosen]] if chosen else PARTS.values():
            part()
