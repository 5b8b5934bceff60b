"""The detectors of observations on real intensive-care values, against reference ranges that none of them sees.

python benchmarks/observations.py [--large]
"""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table, timed

from scoring.observations.columns import ROLES
from scoring.observations.measures import measures
from scoring.observations.ranges import Ranges, read_ranges
from scoring.observations.robust import RobustDetector
from scoring.observations.super_encoder import SuperEncoder
from scoring.observations.table import parse_observations
from scoring.reading import read_table

FOLDER = SHARED_DATA / "observations"
SLIPS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "× 10": lambda values: values * 10,
    "÷ 10": lambda values: values / 10,
}
UNIT_SLIPS = {"Weight": 2.20462, "Creatinine": 88.42, "Height": 1 / 2.54}
PLANTED_SHARE = 0.005


def load() -> tuple[pd.DataFrame, Ranges]:
    if not FOLDER.exists():
        raise SystemExit(f"This benchmark reads {FOLDER}, which is not here.")
    table = read_table(FOLDER / "physionet2012_set_a.csv.gz")
    return parse_observations(table, ROLES.propose(table.frame))[0].data, Ranges(read_ranges(FOLDER / "ranges.csv"))


def outside(data: pd.DataFrame, ranges: Ranges) -> np.ndarray:
    found = np.zeros(len(data), bool)
    for measure, rows in measures(data):
        found[rows] = ranges.of(measure).excludes(data["value"].to_numpy()[rows])
    return found


def robust_bases(data: pd.DataFrame) -> np.ndarray:
    return np.asarray(RobustDetector().fit(data).assess(data).details["basis"], str)


def peers(data: pd.DataFrame) -> dict[str, np.ndarray]:
    from sklearn.ensemble import IsolationForest

    def tukey(values: pd.Series, reach: float) -> pd.Series:
        first, third = values.quantile([0.25, 0.75])
        return ~values.between(first - reach * (third - first), third + reach * (third - first))

    def forest(values: pd.Series) -> np.ndarray:
        distinct, positions = np.unique(values, return_inverse=True)
        return IsolationForest(random_state=0).fit(values.to_numpy()[:, None]).predict(distinct[:, None])[positions] < 0

    methods = {
        "Tukey fences, 1.5 IQR": lambda values: tukey(values, 1.5),
        "Tukey fences, 3.5 IQR": lambda values: tukey(values, 3.5),
        "z-score over 3": lambda values: (values - values.mean()).abs() > 3 * values.std(),
        "Isolation forest": forest,
    }
    by_code = data.groupby("code", observed=True)["value"]
    return {name: by_code.transform(method).to_numpy(bool) for name, method in methods.items()}


def youden(codes: pd.Series, flagged: np.ndarray, out: np.ndarray) -> pd.Series:
    rates = pd.Series(flagged).groupby([codes.to_numpy(), out]).mean().unstack()
    return (rates[True] - rates[False]).dropna()


def against_ranges(data: pd.DataFrame, out: np.ndarray, flags: dict[str, np.ndarray]) -> Iterator[list[object]]:
    clean, not_zero = ~data["code"].isin(data["code"][out]).to_numpy(), data["value"].to_numpy() != 0
    for name, flagged in flags.items():
        figures = []
        for kept in (np.ones(len(data), bool), not_zero):
            figures.append(f"{youden(data['code'][kept], flagged[kept], out[kept]).mean():.4f}")
            figures.append(f"{out[kept & flagged].mean():.3f} of {(kept & flagged).sum():,}")
        yield [name, *figures, f"{flagged[clean].sum():,}"]


def by_half(data: pd.DataFrame, ranges: Ranges) -> Iterator[list[object]]:
    for name, rest in (("Even ids", 0), ("Odd ids", 1)):
        half = data[data["patient"].astype(int) % 2 == rest].reset_index(drop=True)
        flagged = np.isin(robust_bases(half), ["distribution", "placeholder"])
        yield from against_ranges(half, outside(half, ranges), {f"`robust`, {name.lower()} alone": flagged})


def seeds(data: pd.DataFrame, out: np.ndarray) -> Iterator[list[object]]:
    for name, trim in (("`super-encoder`", 0.01), ("without trimming", 0)):
        encoders = [SuperEncoder(trim=trim, random_state=seed).fit(data) for seed in range(5)]
        results = pd.concat([youden(data["code"], one.flagged(data), out) for one in encoders], axis=1)
        yield [name, *(f"{row.min():.4f}" for _, row in results.sort_index().iterrows())]


def planted(data: pd.DataFrame, ranges: Ranges, out: np.ndarray) -> Iterator[list[object]]:
    """Slips that leave a value inside its range, which the ranges could never find."""
    rng = np.random.default_rng(0)
    changes = {name: change(data["value"]) for name, change in SLIPS.items()}
    changes["Unit"] = data["value"] * data["code"].astype(str).map(UNIT_SLIPS)
    for name, slipped in changes.items():
        stays = ~outside(data.assign(value=slipped), ranges) & ~out & (slipped > 0).to_numpy()
        chosen = stays & (rng.random(len(data)) < PLANTED_SHARE)
        changed = data.assign(value=data["value"].mask(chosen, slipped.round(2)))
        flags = [RobustDetector().fit(changed).flagged(changed), SuperEncoder().fit(changed).flagged(changed)]
        flags.append(peers(changed)["Tukey fences, 3.5 IQR"])
        yield [name, chosen.sum(), *(f"{f[chosen].mean():.0%} ({(f & ~chosen & ~out).sum():,})" for f in flags)]


def speeds(data: pd.DataFrame, sizes: list[int]) -> Iterator[list[object]]:
    rates = data[data["code"] == "HR"].astype({"patient": int})
    for size in sizes:
        positions = np.arange(size)
        many = rates.take(positions % len(rates)).reset_index(drop=True)
        many["patient"] += 10**6 * (positions // len(rates))
        seconds = [
            timed(lambda detector=detector, many=many: detector.fit(many).anomaly_score(many))[1]
            for detector in (SuperEncoder(), RobustDetector())
        ]
        seconds.append(timed(lambda many=many: pyod(many[["value"]].to_numpy()))[1])
        yield [f"{size:,}", *(f"{each:.2f}" for each in seconds)]


def pyod(values: np.ndarray) -> np.ndarray:
    """The same 1 → 1 → 1 network on a 1% sample, with batches far larger than its default, to its advantage."""
    from pyod.models.auto_encoder import AutoEncoder

    sample = np.random.default_rng(0).choice(values, len(values) // 100)
    options = {"hidden_activation_name": "tanh", "batch_norm": False, "dropout_rate": 0, "verbose": 0}
    encoder = AutoEncoder(hidden_neuron_list=[1], batch_size=min(1_024, len(sample)), **options).fit(sample)
    return encoder.decision_function(values, batch_size=65_536)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="Also time 7 million values.")
    large = parser.parse_args().large
    everything, ranges = load()
    ranged = everything["code"].map(lambda code: bool(ranges.of((code.casefold(), "")))).to_numpy(bool)
    data, others = everything[ranged].reset_index(drop=True), everything[~ranged].reset_index(drop=True)
    out, bases = outside(data, ranges), robust_bases(data)
    flags = {
        "`robust`": np.isin(bases, ["distribution", "placeholder"]),
        "`robust`, with flags from neighbours": bases != "",
        "`super-encoder`": SuperEncoder().fit(data).flagged(data),
    }
    header = ["Mean J", "Flags out of range"]
    print_table(
        ["Method", *header, *(f"{name}, no zeros" for name in header), "Flags on clean codes"],
        [*against_ranges(data, out, flags | peers(data)), *by_half(data, ranges)],
    )
    print_table(["J, worst of five seeds", *sorted(data["code"][out].unique())], seeds(data, out))
    print_table(
        [
            "Slip",
            "Planted",
            *(f"{name}: found (other flags in range)" for name in ("`robust`", "`super-encoder`", "Tukey 3.5")),
        ],
        planted(data, ranges, out),
    )
    counts = pd.Series(robust_bases(others)).value_counts().drop("")
    print_table(["Values of codes without a range", *counts.index], [[f"{len(others):,}", *counts]])
    pyod(data[["value"]].to_numpy()[:10_000])
    sizes = [70_000, 700_000, *([7_000_000] if large else [])]
    print_table(["Values", "`super-encoder`, CPU s", "`robust`, CPU s", "PyOD, CPU s"], speeds(everything, sizes))


if __name__ == "__main__":
    main()
