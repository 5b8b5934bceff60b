"""Evidence that spans items, such as a duplicate.

A detector's score depends only on its model and the item's group, so no detector gives this evidence. The data set
finds it once among all its items, and the `Ranker` adds it, whatever the batch, the population or the part.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation
from scoring.messages import Message

WORTH_SAYING = 2.5
"""Beside a weightier pair, an own score below this is no reason to show an item. It is half of a rule's warning."""


class Pairing(NamedTuple):
    """What is said of an item and its partner."""

    fields: tuple[str, ...]
    """The columns in which they differ."""
    suspicion: Message
    name: Message
    """Which item the partner is."""
    differences: Message


@dataclass(frozen=True)
class Partners:
    table: pd.DataFrame
    """By the `row` of each item with a partner: the weightiest `partner`'s row, the `rule`'s key and its `weight`."""
    describe: Callable[[pd.DataFrame], list[Pairing]]
    """Takes some rows of the table."""

    @classmethod
    def none(cls) -> Self:
        return cls(pd.DataFrame({"partner": np.empty(0, int), "rule": "", "weight": 0.0}), lambda table: [])

    def scores(self, rows: np.ndarray, own_scores: np.ndarray) -> np.ndarray:
        """These rows' scores, each raised to its pair's weight. A sum would let two doubts pass an error."""
        places, paired = self.among(rows)
        scores = own_scores.astype(float)
        scores[places] = np.maximum(own_scores[places], paired["weight"])
        return scores

    def assessment(self, rows: np.ndarray, own: Assessment) -> Assessment:
        """The assessment of the items in these rows, with their partners."""
        places, paired = self.among(rows)
        if not len(places):
            return own
        explanations, explanation_of = list(own.explanations), own.explanation_of.copy()
        for place, weight, pairing in zip(places.tolist(), paired["weight"], self.describe(paired), strict=True):
            explanations.append(_explained(pairing, weight, explanations[explanation_of[place]], own.scores[place]))
            explanation_of[place] = len(explanations) - 1
        scores = self.scores(rows, own.scores)
        return replace(own, scores=scores, explanations=explanations, explanation_of=explanation_of)

    def among(self, rows: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """The places in `rows` of the items that have a partner, and their rows of the table."""
        found = self.table.index.get_indexer(pd.Index(rows))
        return np.flatnonzero(found >= 0), self.table.iloc[found[found >= 0]]


def _explained(pairing: Pairing, weight: float, own: Explanation, own_score: float) -> Explanation:
    sentences = [pairing.suspicion, pairing.name, pairing.differences]
    if own_score < min(weight, WORTH_SAYING):
        return Explanation(pairing.fields, Message("%(text)s", text=sentences))
    if own_score >= weight:
        fields, sentences = (*own.fields, *pairing.fields), [own.reason, *sentences]
    else:
        fields, sentences = (*pairing.fields, *own.fields), [*sentences, own.reason]
    return Explanation(tuple(dict.fromkeys(fields)), Message("%(text)s", text=sentences), own.proposed)
