"""What the default ranking finds in real tables, in wide ones, and where nothing relates.

Faults are planted or simulated, and a table's own errors count as false alarms. Each figure is the mean of five seeds,
on one thread. The hospital's times include the proposal of settings. `read` prints the first records of the real
tables, to be read one by one. `scale` runs only if asked for.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import real_table_faults as faults
from common import SHARED_DATA, labelled, print_table, timed
from threadpoolctl import threadpool_limits
from unrelated_columns import with_unrelated

from scoring import score_files
from scoring.ranker import Ranker
from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.simulate.registry import simulate_all_sites

FOSP, PANCANCER, HOSPITAL = "fosp/colorectal.csv.gz", "tcga/pancancer.csv", "hospital/dirty.csv"
FOSP_FAULTS = {
    "a code against another": faults.against_pairs(
        ("EC", "ECGRUP"), ("IBGE", "DRS"), ("IBGE", "RRAS"), ("ULTINFO", "obito_geral"), ("TRATHOSP", "NENHUM")
    ),
    "a number against its class": faults.against_pairs(("IDADE", "FAIXAETAR")),
    "a term against its sum": faults.other_value(
        "CONSDIAG", "TRATCONS", "DIAGTRAT", "ULTICONS", "ULTIDIAG", "ULTITRAT"
    ),
}
TOPS = {"simulated-registry": (300, 900), "tcga/planted.csv": (200,)}
Figures = dict[str, float]


def read(path: str) -> pd.DataFrame:
    return pd.read_csv(SHARED_DATA / path, dtype=str, keep_default_na=False)


def imported(records: pd.DataFrame) -> RecordDataset:
    """With the settings that an upload proposes."""
    return RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})


def fitted(dataset: RecordDataset, seed: int, method: str = "combined") -> Ranker:
    ranker = Ranker(dataset, dataset.build_detector(method, {}, dataset.settings, seed))
    ranker.fit()
    return ranker


def ranked(dataset: RecordDataset, seed: int, method: str = "combined") -> tuple[Ranker, np.ndarray]:
    ranker = fitted(dataset, seed, method)
    return ranker, ranker.order(ranker.scores())


def found(name: str, planted: faults.Planted, top: int, seed: int, method: str = "combined") -> Figures:
    ranker, order = ranked(imported(planted.records), seed, method)
    is_found = planted.kinds.index.isin(order[:top])
    rows = planted.kinds.index[is_found].to_numpy()
    named = [each.fields[0] in planted.columns[row] for row, each in zip(rows, ranker.explanations(rows), strict=True)]
    shares = pd.Series(is_found).groupby(planted.kinds.to_numpy(), sort=False).mean()
    return {f"{name}: {kind}": share for kind, share in shares.items()} | {f"{name}: field named first": np.mean(named)}


def hospital(seed: int) -> Figures:
    dirty = read(HOSPITAL)
    is_wrong = dirty.to_numpy() != read("hospital/clean.csv").to_numpy()
    (_, order), seconds = timed(lambda: ranked(imported(dirty), seed))

    def flagged_cells() -> list[tuple[int, int]]:
        ranker = fitted(imported(dirty), seed, "relations")
        by_row = ranker.detector.faults(ranker.inputs(ranker.rows))
        return [(row, dirty.columns.get_loc(fault.fields[0])) for row, each in by_row.items() for fault in each]

    cells, seconds_for_cells = timed(flagged_cells)
    return {
        "hospital: precision in the top 300 rows": is_wrong.any(axis=1)[order[:300]].mean(),
        "hospital: CPU seconds": seconds,
        "hospital, `relations`: F1 over cells": 2
        * sum(is_wrong[cell] for cell in cells)
        / (len(cells) + is_wrong.sum()),
        "hospital, `relations`: CPU seconds": seconds_for_cells,
    }


def fosp(seed: int) -> Figures:
    return found("fosp, 120 planted, top 200", faults.plant(read(FOSP), FOSP_FAULTS, 40, seed), 200, seed)


def typos(seed: int) -> Figures:
    return found("pancancer, 100 typos, top 250", faults.plant(read(PANCANCER), faults.TYPOS, 25, seed), 250, seed)


def dates(seed: int) -> Figures:
    clean, _ = simulate_all_sites(20_000, 100 + seed, faulty_share=0, duplicate_share=0)
    planted = faults.plant(clean, faults.DATE_FAULTS, 50, seed)
    telling = planted._replace(kinds=planted.kinds[faults.contradicts(planted.records)[planted.kinds.index]])
    name, top = "Dates that contradict something, top 2 × their number", 2 * len(telling.kinds)
    return found(name, telling, top, seed) | found("The same with `relations` alone", telling, top, seed, "relations")


def wide(seed: int) -> Figures:
    figures = {}
    for path, tops in TOPS.items():
        case = labelled(path)
        tables = {
            path: case.records,
            f"{path} + 384 unrelated columns": with_unrelated(case.records, 384, seed),
            f"{path} + 384, of which 200 in blocks": with_unrelated(case.records, 384, seed, blocks=20),
        }
        for name, records in tables.items():
            dataset, importing = timed(partial(imported, records))
            (_, order), ranking = timed(partial(ranked, dataset, seed))
            figures |= {f"{name}: precision in the top {top}": case.implausible[order[:top]].mean() for top in tops}
            for step, seconds in {"to rank": ranking, "to import and rank": importing + ranking}.items():
                figures[f"{name}: CPU seconds {step}"] = seconds
                if name != path:
                    figures[f"{name}: times as long {step}"] = seconds / figures[f"{path}: CPU seconds {step}"]
    return figures


def chance(seed: int) -> Figures:
    tables = {path: read(path) for path in (FOSP, PANCANCER, HOSPITAL)}
    tables["all sites"] = simulate_all_sites(5_000, seed)[0]
    tables["784 columns more"] = with_unrelated(tables["all sites"], 784, seed)
    figures = {}
    for name, table in tables.items():
        parts = (faults.shuffled(table.sample(min(size, len(table)), random_state=seed), seed) for size in (60, 10**5))
        rankers = (fitted(imported(part), seed, "relations") for part in parts)
        relations = (each for ranker in rankers for each in ranker.detector.relations_)
        figures[f"Shuffled, {name}: relations between columns"] = sum(len(each.columns) > 1 for each in relations)
    return figures


def scale(seed: int) -> Figures:
    narrow = simulate_all_sites(20_000, seed)[0]
    tables = {
        "1,000,000 records": simulate_all_sites(10**6, seed)[0],
        "20,000 records of 800 columns": with_unrelated(narrow, 800 - narrow.shape[1], seed),
    }
    figures = {}
    for name, table in tables.items():
        ranker = fitted(imported(table), seed, "relations")
        figures[f"`relations`, {name}: CPU seconds to fit"] = timed(ranker.fit)[1]
        figures[f"`relations`, {name}: CPU seconds to score"] = timed(ranker.scores)[1]
    return figures


def print_first_records() -> None:
    for path in (FOSP, PANCANCER):
        first = score_files(SHARED_DATA / path)[:40]
        first = first.assign(fields=first["fields"].str.replace("|", ", "))
        print_table([path, "Row", "Fields", "Reason"], first[["rank", "id", "fields", "reason"]].to_numpy())


def means(part: Callable[[int], Figures], seeds: int) -> Iterator[list[str]]:
    for name, values in pd.DataFrame(map(part, range(seeds))).items():
        yield [str(name), f"{values.mean():.3f} ({values.min():.2f} to {values.max():.2f})"]


PARTS = {part.__name__: part for part in (hospital, fosp, typos, dates, wide, chance, scale)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*PARTS, "read"]
    usual = [name for name in names if name != "scale"]
    parser.add_argument("--only", nargs="+", choices=names, default=usual, help="Run these parts.")
    parser.add_argument("--seeds", type=int, default=5)
    args = parser.parse_args()
    with threadpool_limits(1):
        chosen = [PARTS[name] for name in args.only if name in PARTS]
        if chosen:
            print_table(["Measure", "Mean (range)"], (row for part in chosen for row in means(part, args.seeds)))
        if "read" in args.only:
            print_first_records()
