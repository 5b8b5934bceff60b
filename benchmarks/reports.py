"""Statuses read from real and generated reports: python benchmarks/reports.py [--scale] [--embeddings CHOICE]"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table, timed

from scoring.hashing import hash_texts
from scoring.reports.detector import ReportDetector
from scoring.reports.generated import LANGUAGES
from scoring.reports.kind import REPORTS_TABLE, ReportDataset
from scoring.reports.measures import class_f1, roc, weighted_f1
from scoring.reports.mentions import scanned
from scoring.reports.statuses import MARKERS, NEGATIVE, POSITIVE, STATUSES
from scoring.reports.table import detector_items
from scoring.reports.trained import Cnn
from scoring.runner import load_files
from scoring.simulate.reports import simulate_reports

REAL = SHARED_DATA / "reports" / "tcga_breast_reports.csv.gz"
SENTENCES = Path(__file__).with_name("report_sentences")
"""Invented and model-labelled. A line has the `SIGNS` of ER, PR and HER2, and then the report."""
SIGNS = dict(zip("+-?.", STATUSES, strict=True))
SET_ASIDE_SEED = 2019
DECIDED = [POSITIVE, NEGATIVE]
# The generator writes none of these.
UNSEEN = {
    "values": (["–51%", "–81%"], ["+0%", "+0"]),
    "English words": (["plus", "affirmative", "abundant", "favourable"], ["minus", "nil", "void", "missing"]),
    "Bulgarian words": (["плюс", "потвърден", "наличен", "обилен"], ["минус", "нулев", "отсъства", "беден"]),
}

Detectors = dict[str, ReportDetector]


def real_items() -> pd.DataFrame:
    reports = load_files(REAL, kind="reports").frames[REPORTS_TABLE]
    aside = Random(SET_ASIDE_SEED).sample(range(len(reports)), len(reports) // 3)
    items = detector_items(reports)
    named = [any(item.marker in each.markers for each in scanned(item.text).mentions) for item in items.itertuples()]
    return items.assign(aside=np.isin(items.index // len(MARKERS), aside), named=named)


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def real_rows(detectors: Detectors, items: pd.DataFrame) -> Iterator[list[str]]:
    for (name, detector), marker in product(detectors.items(), MARKERS):
        own = items[(items["marker"] == marker) & items["coded"].isin(DECIDED)].reset_index(drop=True)
        own = own.join(detector.extract(own).astype({"status": str}))
        answered, named = own[own["status"].isin(DECIDED)], own[own["named"]]
        decided, all_named, everything = ((part["coded"], part["status"]) for part in (answered, named, own))
        shares = [f"{len(answered) / len(part):.2f} ({len(answered)} of {len(part)})" for part in (named, own)]
        figures = [weighted_f1(*decided), *class_f1(*decided)[:2], weighted_f1(*all_named), weighted_f1(*everything)]
        yield [name, marker.upper(), *map(figure, figures[:3]), *shares, *map(figure, figures[3:])]


def calibration_error(right: np.ndarray, confidence: np.ndarray, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps = np.bincount((confidence * bins).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(right))


def calibration_rows(detectors: Detectors, items: pd.DataFrame) -> Iterator[list[str]]:
    """A tenth of the decided codes are reversed, and the ranking is asked for as many items."""
    decided = items["coded"].isin(DECIDED)
    flipped = decided & (np.random.default_rng(0).random(len(items)) < 0.1)
    miscoded = items.assign(
        coded=items["coded"].mask(flipped, items["coded"].map({POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}))
    )
    for name, detector in detectors.items():
        read = detector.extract(items).astype({"status": str})
        answered = decided & read["status"].isin(DECIDED)
        right, confidence = (read["status"] == items["coded"])[answered], read["confidence"][answered]
        first = np.argsort(-detector.anomaly_score(miscoded), kind="stable")[: (flipped & items["named"]).sum()]
        figures = [confidence.mean(), right.mean(), calibration_error(right.to_numpy(), confidence.to_numpy())]
        yield [name, *map(figure, figures), f"{flipped.iloc[first].sum()} of {len(first)}"]


def generated_rows(detectors: Detectors) -> Iterator[list[str]]:
    for language in LANGUAGES:
        table, truth = simulate_reports(300, seed=1, languages=[language])
        items = detector_items(truth.assign(text=table["text"], key=hash_texts(table["text"])))
        statuses = [detector.extract(items)["status"] for detector in detectors.values()]
        yield [language, *(figure(weighted_f1(items["label"], read)) for read in statuses)]


def unseen_rows(detectors: Detectors) -> Iterator[list[str]]:
    frames = [
        "PR {}",
        "ER 90%, PR: {}, HER2 1+",
        "ЕР негативен; ПР {}; Ki-67 20%",
        "Grade 2. Progesterone receptor {}.",
    ]
    for trial, (positive, negative) in UNSEEN.items():
        cases = [(frame.format(value), value in positive) for value in positive + negative for frame in frames]
        items = pd.DataFrame(cases, columns=["text", "is_positive"]).assign(marker="pr")
        true, cells = np.where(items["is_positive"], POSITIVE, NEGATIVE), []
        for detector in detectors.values():
            read = detector.extract(items)
            curve = roc(items["is_positive"].to_numpy(), read["positive"].to_numpy())
            cells.append(f"{weighted_f1(true, read['status']):.2f} / {curve.area:.2f}")
        yield [trial, *cells]


def sentence_rows(detectors: Detectors) -> Iterator[list[str]]:
    """A sentence is right if all three of its markers are."""
    for half in ("seen", "unseen"):
        lines = (SENTENCES / f"{half}.txt").read_text("utf-8").splitlines()
        cases = [line.replace("\\n", "\n").replace("\\t", "\t").split(" ", 1) for line in lines]
        rows = [
            (text, marker, SIGNS[sign]) for signs, text in cases for marker, sign in zip(MARKERS, signs, strict=True)
        ]
        items = pd.DataFrame(rows, columns=["text", "marker", "label"], dtype=object)
        for name, detector in detectors.items():
            read = detector.extract(items)
            wrong = read["status"].astype(str) != items["label"]
            counts = [each.groupby(items["text"]).any().sum() for each in (wrong, wrong & (read["confidence"] > 0.8))]
            yield [half, name, f"{len(cases) - counts[0]} of {len(cases)}", str(counts[1])]


def reports_a_second(detector: ReportDetector, texts: list[str], count: int) -> str:
    """Each copy of a real report is numbered, so that none is remembered."""
    copies = [f"{number} {texts[number % len(texts)]}" for number in range(count)]
    detector.read_.clear()
    items = pd.DataFrame({"text": copies, "marker": "er"}, dtype=object)
    return f"{count / timed(lambda: detector.extract(items))[1]:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", action="store_true", help="Also read 10,000 and 100,000 reports.")
    parser.add_argument("--embeddings", default="", help="Run only cnn, with these pretrained embeddings.")
    arguments, items = parser.parse_args(), real_items()
    detectors = (
        {"cnn": Cnn(embeddings=arguments.embeddings)}
        if arguments.embeddings
        else {name: method() for name, method in ReportDataset.detectors.items()}
    )
    seconds = {name: timed(lambda each=each: each.fit(items))[1] for name, each in detectors.items()}

    header = [
        "Method",
        "Marker",
        "F1",
        "Positive",
        "Negative",
        "Answered, of named",
        "Of all labelled",
        "Strict F1, named",
        "Strict F1, all",
    ]
    for title, part in {
        "Set aside": items[items["aside"]],
        "Seen in development": items[~items["aside"]],
        "All": items,
    }.items():
        print(f"{title}: {len(part) // len(MARKERS)} real reports\n")
        print_table(header, real_rows(detectors, part))
    print_table(
        ["Method", "Mean confidence", "Accuracy", "Calibration error", "Miscodings at the top"],
        calibration_rows(detectors, items),
    )
    print_table(["Generated text, weighted F1", *detectors], generated_rows(detectors))
    print_table(["Invented sentences", "Method", "Right", "Wrong at over 80%"], sentence_rows(detectors))
    networks = {name: each for name, each in detectors.items() if name in ("cnn", "bigru")}
    without = {
        f"{name}, no polarity": type(each)(**each.get_params() | {"polarity": False}).fit(items)
        for name, each in networks.items()
    }
    print_table(["Unseen, F1 / AUC", *detectors, *without], unseen_rows(detectors | without))
    sizes, texts = [1_000, 10_000, 100_000] if arguments.scale else [1_000], items["text"].unique().tolist()
    rows = (
        [name, f"{seconds[name]:.1f}", *(reports_a_second(each, texts, size) for size in sizes)]
        for name, each in detectors.items()
    )
    print_table(["Method", "CPU seconds to fit", *(f"Reports a second, of {size:,}" for size in sizes)], rows)


if __name__ == "__main__":
    main()
