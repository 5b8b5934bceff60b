"""Measures the detectors for visits.

python benchmarks/visits.py precision [--methods cooccurrence gnn blend]
python benchmarks/visits.py precision --files MIMIC/{ADMISSIONS,DIAGNOSES_ICD,PRESCRIPTIONS,LABEVENTS}.csv.gz
python benchmarks/visits.py history
python benchmarks/visits.py scale [--visits 15000 30000 60000]
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
from common import SHARED_DATA, cost_of, print_table, timed

from scoring.runner import load_files
from scoring.simulate.visits import HOSPITAL, simulate_visits
from scoring.visits.gnn import GraphNetwork, HistoryVariant
from scoring.visits.graph import Nodes
from scoring.visits.kind import VisitDataset
from scoring.visits.planting import plant
from scoring.visits.table import JUDGED, Visits, as_categories
from scoring.writing import write_csv

EICU = SHARED_DATA / "visits"
PLANTINGS = {"uniform": 1, "by_frequency": 0}
"""The `rarity` that suits each way of drawing the planted codes."""
PLANTED_SHARE = 0.05


def precisions(scores: np.ndarray, wrong: np.ndarray, types: pd.Series) -> list[float]:
    """For diagnoses and for medications: the share of planted ones among as many top scores as were planted."""
    found = []
    for name in JUDGED:
        of_type = (types == name).to_numpy()
        found.append(wrong[of_type][np.argsort(-scores[of_type], kind="stable")[: wrong[of_type].sum()]].mean())
    return found


def pair(figures: list[float] | np.ndarray) -> str:
    return " / ".join(f"{figure:.3f}" for figure in figures)


def planted(clean: Visits, rarity: int, seed: int) -> tuple[Visits, np.ndarray]:
    known = Nodes.of(clean.rows)
    _, visits, nodes = known.place(clean)
    counts = np.bincount(nodes, minlength=len(known.all))
    weights = (counts > 0) * counts ** (1.0 - rarity)
    nodes, wrong = plant(visits, nodes, known.types, weights, PLANTED_SHARE, np.random.default_rng(seed))
    codes = clean.rows["code"].to_numpy(object)
    codes[clean.items] = np.array([node.code for node in known.all], object)[nodes]
    return replace(clean, rows=clean.rows.assign(code=as_categories(pd.Series(codes)))), wrong


def supplied(name: str) -> tuple[Visits, np.ndarray]:
    data = load_files(EICU / f"eicu_planted_{name}.csv.gz", kind="visits", choices={"id": "id"}).visits
    truth = pd.read_csv(EICU / f"eicu_planted_{name}_truth.csv.gz", dtype={"id": str}, index_col="id")
    return data, truth["implausible"][data.column("id").astype(str)].to_numpy(bool)


def precision_rows(args: argparse.Namespace) -> Iterator[list[object]]:
    clean = load_files(*args.files or [EICU / "eicu.csv.gz"], kind="visits").visits
    for name, rarity in PLANTINGS.items():
        cases = [planted(clean, rarity, seed) for seed in args.seeds] + ([] if args.files else [supplied(name)])
        for method in args.methods:
            detector, figures, seconds = VisitDataset.detectors[method](rarity=rarity), [], []
            for data, wrong in cases:
                scores, spent = timed(lambda data=data, detector=detector: detector.fit(data).anomaly_score(data))
                figures.append(precisions(scores, wrong, data.column("type")))
                seconds.append(spent)
            each = ", ".join(map(pair, figures))
            yield [name.replace("_", " "), method, pair(np.mean(figures, axis=0)), each, f"{np.mean(seconds):.0f}"]


def history_rows(args: argparse.Namespace) -> Iterator[list[object]]:
    table, truth = simulate_visits(args.visits[0] if args.visits else 8_000, args.seeds[0], planted=PLANTED_SHARE)
    data = Visits.of(table.assign(day=table["date"].astype("datetime64[s]").astype(int) / 86_400))
    wrong, first, types = truth["implausible"].to_numpy(bool), truth["first"].to_numpy(), data.column("type")
    for history in get_args(HistoryVariant):
        for gate in (False, True) if history != "none" else (False,):
            scores = GraphNetwork(history=history, gate=gate).fit(data).anomaly_score(data)
            split = [pair(precisions(scores[part], wrong[part], types[part])) for part in (first, ~first)]
            yield [history, "yes" if gate else "no", *split]


def scale_rows(args: argparse.Namespace) -> Iterator[list[object]]:
    """The whole command, from CSV to CSV, in a process of its own."""
    for visits in args.visits or [3_750, 7_500]:
        with tempfile.TemporaryDirectory() as folder:
            source, out = Path(folder, "visits.csv"), Path(folder, "out.csv")
            edges, truth = _write_simulated(source, visits)
            for method in args.methods:
                command = ["score", source, "--kind", "visits", "--method", method, "--id", "id", "--out", out]
                seconds, cpu_seconds, peak = cost_of([sys.executable, "-m", "reviewapp.cli", *command])
                result = pd.read_csv(out, usecols=["id", "score", "type"])
                figures = precisions(result["score"].to_numpy(), truth[result["id"]].to_numpy(bool), result["type"])
                cost = [f"{seconds:.0f}", f"{cpu_seconds:.0f}", f"{peak:.2f}"]
                yield [f"{visits:,}", f"{edges:,}", method, *cost, pair(figures)]


def _write_simulated(path: Path, visits: int) -> tuple[int, pd.Series]:
    table, truth = simulate_visits(visits, scale=HOSPITAL)
    with path.open("wb") as file:
        write_csv(table, file)
    return len(table), truth["implausible"].set_axis(truth["id"].astype(int))


TABLES = {
    "precision": (precision_rows, ["Planted", "Method", "Mean precision", "Each planting", "CPU seconds"]),
    "history": (history_rows, ["History", "Gate", "First visits", "Later visits"]),
    "scale": (scale_rows, ["Visits", "Edges", "Method", "Seconds", "CPU seconds", "Peak GiB", "Precision"]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=TABLES, nargs="?", default="precision")
    parser.add_argument("--methods", nargs="+", choices=VisitDataset.detectors, default=[VisitDataset.default_detector])
    parser.add_argument("--files", nargs="+", type=Path, help="Plant faults in these files instead of eICU.")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2], help="One for each fresh planting.")
    parser.add_argument("--visits", nargs="+", type=int, help="How many to simulate.")
    arguments = parser.parse_args()
    rows, header = TABLES[arguments.table]
    print("Precision at the number planted, for diagnoses / medications.\n")
    print_table(header, rows(arguments))
