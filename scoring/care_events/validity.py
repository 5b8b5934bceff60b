"""How well flags agree with what the charts say."""

from typing import NamedTuple, Self

import numpy as np

from scoring.evaluation.intervals import Share, exact_share
from scoring.messages import translatable

MEASURES = {
    "sensitivity": translatable("Sensitivity"),
    "specificity": translatable("Specificity"),
    "ppv": translatable("PPV"),
    "npv": translatable("NPV"),
    "accuracy": translatable("Accuracy"),
}
_CURVE_STEPS = 200


class Counts(NamedTuple):
    """The confusion table of flags against recurrences."""

    found: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, flagged: np.ndarray, recurred: np.ndarray) -> Self:
        from sklearn.metrics import confusion_matrix

        if not len(recurred):
            return cls(0, 0, 0, 0)
        return cls(*confusion_matrix(recurred, flagged, labels=[True, False]).ravel().tolist())

    def shares(self) -> dict[str, Share]:
        """The `MEASURES`, with exact intervals."""
        found, missed, false_alarms, cleared = self
        return {
            "sensitivity": exact_share(found, found + missed),
            "specificity": exact_share(cleared, cleared + false_alarms),
            "ppv": exact_share(found, found + false_alarms),
            "npv": exact_share(cleared, cleared + missed),
            "accuracy": exact_share(found + cleared, sum(self)),
        }

    def f_score(self, beta: float = 1) -> float:
        """The harmonic mean of PPV and sensitivity, with the second counting `beta` times as much."""
        from sklearn.metrics import fbeta_score

        # One patient stands for each cell of the table, weighted by its count.
        recurred, flagged = [True, True, False, False], [True, False, True, False]
        return float(fbeta_score(recurred, flagged, beta=beta, sample_weight=list(self))) if self.found else 0


def after_review(flagged: np.ndarray, disputed: np.ndarray, recurred: np.ndarray) -> np.ndarray:
    """The combined method's answers, if a chart that is read gives the truth."""
    return np.where(disputed, recurred, flagged)


def reading_curve(
    flagged: np.ndarray, disputed: np.ndarray, risk: np.ndarray, recurred: np.ndarray
) -> list[tuple[int, int]]:
    """Charts read and patients classed rightly: the disputed are read first, then the likeliest to be wrong."""
    wrong = (flagged != recurred)[np.lexsort((-np.where(flagged, 1 - risk, risk), ~disputed))]
    right = len(wrong) - wrong.sum() + np.append(0, wrong.cumsum())
    read = np.union1d(np.linspace(0, len(wrong), _CURVE_STEPS + 1).astype(int), [disputed.sum()])
    return list(zip(read.tolist(), right[read].tolist(), strict=True))
