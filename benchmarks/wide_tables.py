"""What unrelated columns cost `conflict`, in precision and in time. All records and faults are simulated.

The added columns are like those of a NAACCR export: most are nearly constant or nearly empty, and some hold codes or
numbers. With `--blocks`, so many runs of ten of them go loosely together, as the items of one topic do.
Precision is the mean of the seeds. Times are CPU seconds to fit, score and explain, on one thread.
"""

import argparse

import numpy as np
import pandas as pd
from common import print_table, timed
from threadpoolctl import threadpool_limits

from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.simulate.registry import simulate_registry

TOP = 300
BLOCK = 10
FOLLOWING_SHARE = 0.7


def unrelated_column(records: int, random: np.random.Generator) -> pd.Categorical:
    kind = random.choice(["sparse", "skewed", "codes", "number"], p=[0.4, 0.35, 0.15, 0.1])
    if kind == "number":
        return pd.Categorical(random.lognormal(3, 0.7, records).astype(int).astype(str))
    size = random.integers(10, 60) if kind == "codes" else random.integers(2, 9)
    codes = random.choice(size, records, p=random.dirichlet(np.full(size, 0.3 if kind == "skewed" else 1)))
    filled = random.random(records) < (random.uniform(0.002, 0.2) if kind == "sparse" else 1)
    return pd.Categorical.from_codes((codes + 1) * filled, ["", *(f"{code:02}" for code in range(size))])


def added_columns(records: int, count: int, blocks: int, random: np.random.Generator) -> pd.DataFrame:
    columns = [unrelated_column(records, random) for _ in range(count)]
    for position in range(min(count, BLOCK * blocks)):
        own, leading = columns[position], columns[position - position % BLOCK]
        following = leading.codes.astype(int) % len(own.categories)
        codes = np.where(random.random(records) < FOLLOWING_SHARE, following, own.codes)
        columns[position] = pd.Categorical.from_codes(codes, own.categories)
    return pd.DataFrame({f"item{position}": column for position, column in enumerate(columns)})


def measured(records: int, added: int, blocks: int, seed: int) -> tuple[float, float, float]:
    table, truth = simulate_registry(records, seed)
    unrelated = added_columns(records, added, blocks, np.random.default_rng(seed))
    table = Table(pd.concat([table, unrelated], axis="columns"), np.arange(records), Report("CSV"))
    dataset, importing = timed(lambda: RecordDataset.load({"records.csv": table}, {}))
    detector = RecordDataset.build_detector("conflict", {}, dataset.settings, seed)
    data = dataset.detector_data(detector)
    assessment, ranking = timed(lambda: detector.fit(data).assess(data))
    top = np.argsort(-assessment.scores, kind="stable")[:TOP]
    return (truth["implausible"].to_numpy()[top] == "1").mean(), ranking, importing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=20_000)
    parser.add_argument("--added", type=int, nargs="+", default=[0, 384, 784])
    parser.add_argument("--blocks", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=5)
    asked = parser.parse_args()

    def row(added: int) -> list[object]:
        runs = [measured(asked.records, added, asked.blocks, seed) for seed in range(asked.seeds)]
        precision, *seconds = np.mean(runs, axis=0)
        return [added, f"{precision:.3f}", *(f"{each:.1f}" for each in seconds)]

    with threadpool_limits(1):
        header = ["Unrelated columns", f"Precision, top {TOP}", "Seconds to rank", "Seconds to propose settings"]
        print_table(header, map(row, asked.added))


if __name__ == "__main__":
    main()
