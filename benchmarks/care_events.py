"""The trees on TCGA by repeated cross-validation, and time and memory by the number of events.

python benchmarks/care_events.py [--large]
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from common import SHARED_DATA, cost_of, print_table
from sklearn.metrics import f1_score

from scoring.care_events.cart import FOLDS, Cart
from scoring.care_events.growing import AIMS
from scoring.care_events.published import figure_1
from scoring.care_events.validity import MEASURES, Counts, after_review
from scoring.runner import load_files
from scoring.simulate.care_events import simulate_care_events

SEEDS = range(100, 120)
RESAMPLES = 2_000
EVENTS_EACH = 20


def tcga() -> pd.DataFrame:
    files = [SHARED_DATA / "care-events" / name for name in ("patients.csv", "events.csv")]
    if not files[0].exists():
        raise SystemExit(f"This benchmark reads {files[0]}, which is not here.")
    return load_files(*files, kind="care-events").indicators


def cross_validated(cart: Cart, data: pd.DataFrame, aim: str) -> np.ndarray:
    answers = np.array([trees[aim].tree.answers(data)[0] for trees in cart.trees_[:FOLDS]])
    return answers[cart.folds(data), np.arange(len(data))]


def mean_f1(flags: np.ndarray, recurred: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean F1 score of the repeats in `flags`, for each row of weights."""
    # The repeats are scored at once, as the labels of a multilabel problem, which needs two or more.
    predicted = np.tile(flags.T, 2 if len(flags) == 1 else 1)
    true = np.broadcast_to(recurred[:, None], predicted.shape)
    return np.array([f1_score(true, predicted, average="macro", sample_weight=row) for row in weights])


def accuracy_rows(flags: dict[str, np.ndarray], recurred: np.ndarray) -> Iterator[list[str]]:
    """The interval resamples patients, with their cross-validated answers held fixed."""
    size = len(recurred)
    weights = np.vstack([np.ones(size), np.random.default_rng(0).multinomial(size, np.ones(size) / size, RESAMPLES)])
    scores = {name: mean_f1(repeats, recurred, weights) for name, repeats in flags.items()}
    for name, repeats in flags.items():
        counts = [Counts.of(flagged, recurred) for flagged in repeats]
        shares = [np.mean([each.shares()[measure].value or 0 for each in counts]) for measure in MEASURES]
        f1, gain = [each.f_score() for each in counts], scores[name] - scores["`published`"]
        low, high = np.quantile(gain[1:], [0.025, 0.975])
        spread = f" ({min(f1):.3f} to {max(f1):.3f})" if len(f1) > 1 else ""
        difference = f"{gain[0]:+.3f} ({low:+.3f} to {high:+.3f})" if gain.any() else "–"
        yield [name, *(f"{share:.3f}" for share in shares), f"{np.mean(f1):.3f}{spread}", difference]


def on_tcga() -> None:
    data = tcga()
    recurred, carts = data["known"].to_numpy() == 1, [Cart(random_state=seed).fit(data) for seed in SEEDS]
    trees = {aim: np.array([cross_validated(cart, data, aim) for cart in carts]) for aim in AIMS}
    disputed = trees["sensitivity"] != trees["ppv"]
    flags = {
        "`published`": figure_1().answers(data)[0][None],
        "`published`, `mastectomy_from=365`": figure_1(mastectomy_from=365).answers(data)[0][None],
        **{f"`cart`, `aim={aim}`": repeats for aim, repeats in trees.items()},
        f"Combined, {disputed.mean():.1%} of charts read": after_review(trees["ppv"], disputed, recurred),
    }
    header = ["Method", *MEASURES.values(), "F1 (range)", "F1 less `published` (95% interval)"]
    print_table(header, accuracy_rows(flags, recurred))
    shares = [0, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    curves = [np.interp(shares, *(np.array(cart.account_.curve).T / len(data))) for cart in carts]
    accuracy = [f"{value:.3f}" for value in np.mean(curves, axis=0)]
    print_table(["Charts read", *(f"{share:.0%}" for share in shares)], [["Accuracy", *accuracy]])


def write_cohort(size: int, folder: Path) -> None:
    """Some events are repeated to reach the count, and all are shuffled, which costs the reader most."""
    patients, events, _ = simulate_care_events(size)
    rows = np.random.default_rng(0).permutation(EVENTS_EACH * size) % len(events)
    patients.to_csv(folder / "patients.csv", index=False)
    pyarrow.csv.write_csv(pa.Table.from_pandas(events).take(rows), folder / "events.csv")


def scale_rows(sizes: list[int]) -> Iterator[list[str]]:
    for size in sizes:
        with TemporaryDirectory() as name:
            # A child's peak memory starts at its parent's, so the tables are made elsewhere.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_cohort, size, Path(name)).result()
            for method in ("published", "cart"):
                files = [f"{name}/patients.csv", f"{name}/events.csv", "--out", f"{name}/out.csv"]
                command = [sys.executable, "-m", "reviewapp.cli", "score", "--kind", "care-events", "--method", method]
                _, cpu_seconds, peak = cost_of([*command, *files])
                yield [f"{size:,}", f"{EVENTS_EACH * size:,}", f"`{method}`", f"{cpu_seconds:.1f}", f"{peak:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="Also score 250,000 and a million patients.")
    sizes = [50_000, *([250_000, 1_000_000] if parser.parse_args().large else [])]
    on_tcga()
    print_table(["Patients", "Events", "Method", "CPU seconds", "Peak GiB"], scale_rows(sizes))


if __name__ == "__main__":
    main()
