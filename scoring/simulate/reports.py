"""Simulated breast pathology reports, with the statuses that a registry coded for them. No patient is behind them."""

from collections.abc import Sequence
from random import Random

import pandas as pd

from scoring.reports.generated import MIX, write_reports
from scoring.reports.statuses import MARKERS, NEGATIVE, NOT_STATED, POSITIVE


def simulate_reports(
    count: int = 400, seed: int = 0, languages: Sequence[str] = MIX, miscoded: float = 0.04
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A registry's table with some statuses miscoded, and what each report truly says."""
    random, written = Random(seed), write_reports(count, seed, languages, fillers=4)

    def coded(status: str) -> str:
        if status == NOT_STATED:
            return random.choice(["", "", POSITIVE, NEGATIVE])
        return status if random.random() >= miscoded else NEGATIVE if status == POSITIVE else POSITIVE

    truth = pd.DataFrame([one.statuses for one in written], columns=list(MARKERS))
    truth.insert(0, "report_id", [f"R{number:06d}" for number in range(1, count + 1)])
    table = truth[["report_id"]].assign(text=[one.text for one in written])
    return table.assign(**{marker: list(map(coded, truth[marker])) for marker in MARKERS}), truth
