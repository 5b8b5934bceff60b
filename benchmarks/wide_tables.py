"""What unrelated columns cost `conflict`, in precision and in time. All records and faults are simulated.

The added columns are like those of a NAACCR export. With `--blocks`, so many runs of ten go loosely together.
Precision is the mean of the seeds. Times are CPU seconds to fit, score and explain, on one thread.
"""

import argparse

import numpy as np
from common import print_table, timed
from threadpoolctl import threadpool_limits
from unrelated_columns import with_unrelated

from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.simulate.registry import simulate_registry

TOP = 300


def measured(records: int, added: int, blocks: int, seed: int) -> tuple[float, float, float]:
    table, truth = simulate_registry(records, seed)
    table = Table(with_unrelated(table, added, seed, blocks), np.arange(records), Report("CSV"))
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
