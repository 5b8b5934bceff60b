"""The built-in rules against CanReg5, on real records, in a ranking and for speed: `python benchmarks/rules.py`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import SHARED_DATA, Labelled, labelled, print_table, timed

from scoring import score_files
from scoring.order import most_suspicious_first
from scoring.reading import read_table
from scoring.records import prepare
from scoring.records.combined import CombinedDetector
from scoring.records.conflict import ConflictDetector
from scoring.records.proposal import propose
from scoring.records.rules import RuleBook, RuleDetector
from scoring.records.settings import RecordSettings
from scoring.simulate.registry import simulate_all_sites

SEEDS = range(3)
FIRST = 10
CASES = SHARED_DATA.parent / "cases/records"
FAILING_CASES = ("obds_pathology_metastasis", "obds_clinical_tnm", "naaccr_dead_before", "naaccr_certificate_only")

WE_PASS = {
    "site_morphology": "Rare but described, such as small cell carcinoma outside the lung or melanoma of the mouth",
    "sex_morphology": "Endometrioid tumours, which also occur at an unknown site",
    "grade": "Tumours of the brain, and ductal or urothelial ones in situ, have grades",
    "basis": "Imaging can name a glioblastoma or a schwannoma",
    "age_site": "Rhabdomyosarcomas, lymphomas and benign tumours occur in children at any site",
    "age_site_morphology": "The same, and neuroendocrine tumours of the small bowel",
    "age_morphology": "Burkitt lymphoma in adults, and tumours that are not malignant",
}
CANREG_PASSES = {
    "site-morphology": "A type of one organ in another, such as lepidic carcinoma in the thyroid",
    "age-tumour": "Carcinomas in small children, and acinar carcinoma of the prostate under 40",
    "morphology-behaviour": "Benign lymphomas and leukaemias, and sarcomas in situ",
    "site-in-situ": "In situ in a lymph node",
    "grade-morphology": "A cell line that the lymphoma or myeloma does not have",
    "sex-morphology": "A tumour of the other sex's organs at an ill-defined site",
}


def as_proposed(path: Path) -> tuple[pd.DataFrame, RecordSettings]:
    table = read_table(path)
    settings = propose(table)
    stored = prepare.stored(table.frame, settings)
    return prepare.cleaned(stored, settings, list(stored)), settings


def as_uploaded(records: pd.DataFrame) -> tuple[pd.DataFrame, RecordSettings]:
    with TemporaryDirectory() as folder:
        records.to_csv(path := Path(folder, "records.csv"), index=False)
        return as_proposed(path)


def canreg() -> None:
    """The tables were revised after reading the differences in the odd rows, so the even rows are the fair measure."""
    data = pd.read_csv(SHARED_DATA / "registry-checks/canreg5_answers.csv.gz", dtype=str, keep_default_na=False)
    theirs = data.pop("failed").str.partition(":")[0]
    records, settings = as_uploaded(data)
    ours = pd.Series("", data.index)
    for hits in reversed(list(RuleBook(settings).apply(records))):
        ours.iloc[hits.rows] = hits.rule.key
    flagged, is_theirs = ours != "", theirs != ""
    halves = {"Odd, read": data.index % 2 == 0, "Even, held out": data.index % 2 == 1}
    print_table(
        ["Rows", "Of those that CanReg5 flags, we flag", "Of those that it passes, we flag"],
        ([name, *(share(flagged[rows & among]) for among in (is_theirs, ~is_theirs))] for name, rows in halves.items()),
    )
    missed, extra = theirs[is_theirs & ~flagged].value_counts(), ours[flagged & ~is_theirs].value_counts()
    print_table(["Only CanReg5 flags", "Records", "Mostly"], ([k, n, WE_PASS.get(k, "")] for k, n in missed.items()))
    print_table(["Only we flag", "Records", "Mostly"], ([k, n, CANREG_PASSES.get(k, "")] for k, n in extra.items()))


def share(flags: pd.Series) -> str:
    return f"{flags.mean():.3f} ({flags.sum():,} of {len(flags):,})"


def cases() -> None:
    def rows() -> Iterator[list[object]]:
        named = score_files(CASES / "known_answers.csv", method="rules", id_column="case")
        is_right = (named["score"] > 0) == named["id"].str.startswith("fails")
        yield ["known_answers.csv", f"{is_right.sum()} of {len(named)}"]
        first = score_files(CASES / "no_rule_ran.csv")["id"].head(2)
        yield ["no_rule_ran.csv", set(first) == {1, 2}]
        for path in sorted(CASES.glob("*.xml")):
            fails = score_files(path, method="rules")["score"].max() > 0
            yield [path.name, fails == (path.stem in FAILING_CASES)]

    print_table(["Case", "Right"], rows())


def layouts() -> None:
    def rows() -> Iterator[list[object]]:
        for name, errors in pd.read_csv(SHARED_DATA / "layouts/errors.csv", dtype=str).groupby("layout"):
            ranks = score_files(SHARED_DATA / f"layouts/{name}.csv").set_index("id")["rank"]
            best = [min(ranks[int(row)] for row in listed.split("|")) for listed in errors["rows"]]
            yield [name, f"{sum(rank <= FIRST for rank in best)} of {len(best)}", ", ".join(map(str, best))]

    print_table(["Layout", f"Errors among the first {FIRST}", "Their ranks"], rows())


def precision_row(name: str, table: Labelled, top: int) -> list[object]:
    data, settings = as_uploaded(table.records)
    faulty = table.implausible
    by_rules = RuleDetector(settings=settings).fit(data).anomaly_score(data)
    found = []
    for seed in SEEDS:
        detectors = (kind(settings=settings, random_state=seed) for kind in (ConflictDetector, CombinedDetector))
        scores = (detector.fit(data).anomaly_score(data) for detector in detectors)
        orders = [most_suspicious_first(each, np.arange(len(data)), seed) for each in scores]
        found.append([faulty[order[:count]].mean() for count in (top, faulty.sum()) for order in orders])
    flagged = by_rules >= 1
    caught = f"{faulty[flagged].sum():,} of {flagged.sum():,}"
    return [name, f"{faulty.sum():,}", caught, top, *(f"{share:.2f}" for share in np.mean(found, axis=0))]


def precision() -> None:
    tables = [
        ("own simulator", Labelled(*simulate_all_sites()), 300),
        ("simulated-registry", labelled("simulated-registry"), 300),
        ("tcga/planted.csv", labelled("tcga/planted.csv"), 200),
    ]
    precisions = [f"`{name}`, top {size}" for size in ("k", "F") for name in ("conflict", "combined")]
    print_table(
        ["Data", "Faults F", "Faulty, of those failing a rule", "k", *precisions], (precision_row(*t) for t in tables)
    )


def real() -> None:
    for name in ("tcga/pancancer.csv", "fosp/colorectal.csv.gz"):
        data, settings = as_proposed(SHARED_DATA / name)
        failed = (hits for hits in RuleBook(settings).apply(data) if len(hits.rows))
        print_table([f"Rule failed in {name}", "Records"], ([hits.reason, len(hits.rows)] for hits in failed))


def speed() -> None:
    """Without the rules on pairs, which benchmarks/duplicates.py times."""
    data, settings = as_uploaded(simulate_all_sites(1_000_000)[0])
    book = RuleBook(settings)
    failures, seconds = timed(lambda: sum(len(hits.rows) for hits in book.apply(data)))
    print_table(
        ["Records", "Rules", "Failures", "CPU seconds", "Records a second"],
        [[f"{len(data):,}", len(book.built_in), f"{failures:,}", f"{seconds:.1f}", f"{len(data) / seconds:,.0f}"]],
    )


PARTS = {part.__name__: part for part in (canreg, cases, layouts, precision, real, speed)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
