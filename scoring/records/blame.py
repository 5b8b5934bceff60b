"""From a weight of blame for each cell to the suspect fields and a reason for each record."""

from collections.abc import Callable

import numpy as np

from scoring.detector import Explanation
from scoring.messages import Message
from scoring.records.encoding import Vocabulary
from scoring.values.distinct import distinct_rows

MOST_FIELDS = 3
NONE = -1


def suspects(blame: np.ndarray, better: np.ndarray) -> np.ndarray:
    """For each record: the columns with at least half the worst one's blame, then the worst one's `better` code."""
    worst = np.argsort(-blame, axis=1, kind="stable")[:, :MOST_FIELDS]
    weights = np.take_along_axis(blame, worst, axis=1)
    named = np.where((weights > 0) & (weights >= weights[:, :1] / 2), worst, NONE)
    return np.hstack([named, np.take_along_axis(better, worst[:, :1], axis=1)])


def explanations(
    suspect_rows: np.ndarray, vocabulary: Vocabulary, reason: Callable[[str | None, str | None], Message]
) -> list[Explanation]:
    """Word the rows of `suspects`. `reason` gets the worst field and a better value for it, or None for either."""
    distinct, positions = distinct_rows(suspect_rows)
    columns = vocabulary.columns
    distinct_explanations = []
    for *named, better in distinct.tolist():
        fields = tuple(columns[column] for column in named if column != NONE)
        value = vocabulary.values[fields[0]][better] if fields and better != NONE else None
        distinct_explanations.append(Explanation(fields, reason(fields[0] if fields else None, value)))
    return [distinct_explanations[position] for position in positions.tolist()]
