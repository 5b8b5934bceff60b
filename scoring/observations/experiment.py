"""Estiri's experiment: every configuration of the super-encoder on every code, against reference ranges."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd

from scoring.evaluation.ranks import MOST_FOR_BERGMANN_HOMMEL, RankComparison, compare_ranks
from scoring.observations.measures import FEWEST_VALUES, measures, name_of, numbers_in
from scoring.observations.ranges import Range, Ranges
from scoring.observations.robust import RobustDetector
from scoring.observations.super_encoder import Features, SuperEncoder, input_count
from scoring.progress import Progress, no_progress, part_of

SAMPLES = (0.01, 0.05, 0.1, 1.0)
MARGINS = (0.01, 0.05, 0.1)
ROBUST = RobustDetector.name
PAPERS_BEST = "value-1-1%-1%"


class Trial(NamedTuple):
    """One configuration on one measure. The `ROBUST` detector has no features, architecture, sample or margin."""

    measure: str
    configuration: str
    features: str
    architecture: str
    sample: str
    margin: str
    outside: int
    outside_flagged: int
    inside: int
    inside_flagged: int


class Comparison(NamedTuple):
    names: list[str]
    mean_j: list[float]
    measures: int
    ranks: RankComparison


def run_trials(
    data: pd.DataFrame, ranges: Ranges, seed: int = 0, part: tuple[int, int] = (0, 1), progress: Progress = no_progress
) -> list[Trial]:
    """Try every configuration on the measures with a range, or on one worker's `part` (which, of how many)."""
    ranged = [(rows, one) for measure, rows in measures(data) if (one := ranges.of(measure))]
    share = sorted(ranged, key=lambda pair: -len(pair[0]))[part[0] :: part[1]]
    feature_sets = [names for names in get_args(Features) if all(name in data for name in names.split("+"))]
    trials: list[Trial] = []
    for done, (rows, reference) in enumerate(share):
        if len(rows) >= FEWEST_VALUES:
            step = part_of(progress, done / len(share), (done + 1) / len(share))
            trials += _trials(data.take(rows), reference, feature_sets, seed, step)
    return trials


def _trials(
    own: pd.DataFrame, reference: Range, feature_sets: Sequence[Features], seed: int, progress: Progress
) -> Iterator[Trial]:
    # Whether "<0.5" is inside a range is not known.
    exact = numbers_in(own, "bound", 0) == 0
    outside = reference.excludes(numbers_in(own, "value"))

    def counts(flagged: np.ndarray) -> list[int]:
        groups = (exact & outside, exact & ~outside)
        return [int(np.count_nonzero(rows)) for group in groups for rows in (group, group & flagged)]

    name = name_of(own, 0)
    yield Trial._make([name, ROBUST, "", "", "", "", *counts(RobustDetector().fit(own).flagged(own))])
    networks = [(features, depth) for features in feature_sets for depth in range(1, input_count(features) + 1)]
    for done, ((features, depth), sample) in enumerate(product(networks, SAMPLES)):
        encoder = SuperEncoder(features=features, depth=depth, sample=sample, random_state=seed)
        errors = encoder.fit(own).anomaly_score(own)
        for margin in MARGINS:
            levels = [f"{features}-{depth}", f"{sample:.0%}", f"{margin:.0%}"]
            yield Trial._make([name, "-".join(levels), features, *levels, *counts(errors >= margin)])
        progress((done + 1) / (len(networks) * len(SAMPLES)))


def rated(trials: Sequence[Sequence]) -> pd.DataFrame:
    """The trials with `sensitivity`, `specificity` and Youden's `j`: NaN where no value is outside, or none inside."""
    table = pd.DataFrame(trials, columns=list(Trial._fields))
    sensitivity = table["outside_flagged"] / table["outside"].where(table["outside"] > 0)
    specificity = 1 - table["inside_flagged"] / table["inside"].where(table["inside"] > 0)
    return table.assign(sensitivity=sensitivity, specificity=specificity, j=sensitivity + specificity - 1)


def by_factor(table: pd.DataFrame, factor: str) -> Comparison | None:
    """Compares the levels of `features`, `architecture`, `sample` or `margin`, each by its mean J on each measure."""
    return _compared(table[table["configuration"] != ROBUST], factor)


def best_configurations(table: pd.DataFrame) -> Comparison | None:
    """Compare the nine configurations with the highest mean J."""
    best = table.groupby("configuration", sort=False)["j"].mean().dropna().nlargest(MOST_FOR_BERGMANN_HOMMEL)
    return _compared(table[table["configuration"].isin(best.index)], "configuration")


def _compared(table: pd.DataFrame, factor: str) -> Comparison | None:
    """Compare two or more levels by rank. Measures are the blocks, since one measure's trials are not independent."""
    means = table.pivot_table("j", index="measure", columns=factor, sort=False).dropna()
    if min(means.shape) < 2:
        return None
    return Comparison(list(means), means.mean().tolist(), len(means), compare_ranks(means.to_numpy().round(12)))
