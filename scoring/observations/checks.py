"""What is found in values beyond their measure's model, and how that joins the model's scores and reasons."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.messages import Message


class Reason(NamedTuple):
    message: Message
    basis: str = ""
    """What a flag rests on, such as the distribution or the neighbours."""
    histogram: str = ""
    """The histogram of the value's measure, where the value can be placed in it as it is written."""
    cause: str = ""
    """What the values of one systematic fault share. A value that is odd only beside its neighbours has none."""
    meant: str = ""
    """The value without the slip that the message names."""


class Finding(NamedTuple):
    rows: np.ndarray
    level: float
    """The least score of these values, in thresholds."""
    basis: str = ""
    message: Message | None = None
    cause: str = ""
    replaces: bool = False
    """Whether it explains a flag better than the reason that the value has. Otherwise both are given."""


@dataclass
class Assessing:
    """The scores of some values so far. Without `reasons`, nothing is worded."""

    threshold: float
    scores: np.ndarray
    reasons: list[Reason] | None
    reason_of: np.ndarray

    def add(self, finding: Finding) -> None:
        own = self.scores[finding.rows]
        # Among the values of one finding, the less usual come first.
        raised = finding.level * self.threshold + np.minimum(own, self.threshold) / 10
        self.scores[finding.rows] = np.maximum(own, raised)
        if finding.message is None or self.reasons is None:
            return
        for earlier, rows in self._by_reason(finding.rows):
            gives_both = earlier.basis and not finding.replaces
            message = Message("%(sentences)s", sentences=[finding.message, *([earlier.message] if gives_both else [])])
            meant = earlier.meant if gives_both else ""
            self._give(rows, Reason(message, finding.basis, earlier.histogram, finding.cause, meant))

    def introduce(self, rows: np.ndarray, sentence: Message, *, is_as_written: bool) -> None:
        """Begin the reasons of these values with a sentence on how they were read."""
        for earlier, own in self._by_reason(rows):
            message = Message("%(sentences)s", sentences=[sentence, earlier.message])
            reason = earlier._replace(message=message)
            self._give(own, reason if is_as_written else reason._replace(histogram="", meant=""))

    def _by_reason(self, rows: np.ndarray) -> list[tuple[Reason, np.ndarray]]:
        if self.reasons is None:
            return []
        rows = rows[np.argsort(self.reason_of[rows], kind="stable")]
        numbers, starts = np.unique(self.reason_of[rows], return_index=True)
        return list(zip((self.reasons[number] for number in numbers), np.split(rows, starts[1:]), strict=False))

    def _give(self, rows: np.ndarray, reason: Reason) -> None:
        assert self.reasons is not None
        self.reason_of[rows] = len(self.reasons)
        self.reasons.append(reason)
