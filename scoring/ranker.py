"""Takes a data set and a detector to scores, reasons and an order, for the command, a job and a replay alike."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from scoring.dataset import Dataset
from scoring.detector import Assessment, Detector, Explanation
from scoring.order import most_suspicious_first
from scoring.partners import Partners
from scoring.progress import Progress, no_progress

SCORED_AT_ONCE = 200_000
EXPLAINED_AT_ONCE = 50_000
"""A job can be cancelled between two batches, and explaining takes longer than scoring."""
MOST_EXPLANATIONS_KEPT = 100_000
"""Up to so many items, the explanations that come with the scores are kept, which saves a second pass."""


class Ranker:
    """A detector and the items that it ranks: those in the rising `rows` of the data set, or else all.

    A position counts among the ranked items, and a row within the data set. A batch never splits a group.
    """

    def __init__(self, dataset: Dataset, detector: Detector, rows: np.ndarray | None = None) -> None:
        self.dataset = dataset
        self.detector = detector
        self._all_inputs = dataset.detector_data(detector)
        self.rows = np.arange(len(self._all_inputs)) if rows is None else rows
        self._explained: dict[int, Explanation] = {}

    def fit(self, labels: pd.Series | None = None, progress: Progress = no_progress) -> None:
        self._explained.clear()
        self.detector.fit(self.inputs(np.arange(len(self.rows))), labels, progress=progress)

    @cached_property
    def partners(self) -> Partners:
        """They are found among all the data set's items, ranked or not."""
        return self.dataset.partners(self.detector)

    def inputs(self, positions: np.ndarray) -> Any:
        """The detector's data for the items at these rising positions."""
        if len(positions) == len(self._all_inputs):
            return self._all_inputs
        return self.dataset.take(self._all_inputs, self.rows[positions])

    def batches(self, size: int, progress: Progress, positions: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """Split the rising positions, by default all, into batches of about `size`."""
        positions = np.arange(len(self.rows)) if positions is None else positions
        batches = [positions] if len(positions) <= size else _split_between_groups(positions, self._groups, size)
        for done, batch in enumerate(batches, 1):
            yield batch
            progress(done / len(batches))

    def assessments(self, progress: Progress = no_progress) -> Iterator[tuple[np.ndarray, Assessment]]:
        """Score and explain every item. Yields the positions and the assessment of each batch."""
        for batch in self.batches(self.dataset.assessed_at_once or len(self.rows), progress):
            yield batch, self.partners.assessment(self.rows[batch], self._assess(batch))

    def _assess(self, positions: np.ndarray) -> Assessment:
        own = self.detector.assess(self.inputs(positions)).with_fields_renamed(self.dataset.columns_of_inputs())
        if len(self.rows) <= MOST_EXPLANATIONS_KEPT:
            self._explained.update(zip(positions.tolist(), own.item_explanations(), strict=True))
        return own

    def scores(self, progress: Progress = no_progress) -> np.ndarray:
        """Score every item, for a ranking that explains only its first ones."""
        return self.varied(self.partners.scores(self.rows, self.own_scores(progress)), self.partners)

    def varied(self, scores: np.ndarray, partners: Partners) -> np.ndarray:
        """All items' scores, which these partners have raised, changed so that no one cause fills the first places."""
        if not (variety := self.detector.variety):
            return scores

        def causes_of(positions: np.ndarray) -> list[str]:
            causes = [
                each.cause if variety.narrow else each.cause or "".join(each.fields[:1])
                for each in self.explanations(positions)
            ]
            places, paired = partners.among(self.rows[positions])
            for place, rule, weight in zip(places.tolist(), paired["rule"], paired["weight"], strict=True):
                causes[place] = rule if weight >= scores[positions[place]] else causes[place]
            return causes

        notable = np.flatnonzero(scores >= variety.notable)
        order = most_suspicious_first(scores[notable], self._tie_keys[notable], self.detector.random_state)
        return variety.varied(scores, notable[order], causes_of)

    def cause_numbers(self, scores: np.ndarray, explanations: Sequence[Explanation]) -> np.ndarray:
        """For each of these items, a number that it shares with those that one answer may settle with it, or 0."""
        if not ((variety := self.detector.variety) and variety.narrow):
            return np.zeros(len(scores), np.int32)
        causes = pd.Series([each.cause or None for each in explanations], dtype=object)
        return pd.factorize(causes.where(scores >= variety.notable))[0].astype(np.int32) + 1

    def own_scores(self, progress: Progress = no_progress) -> np.ndarray:
        """The detector's scores, which no partner has raised."""
        scores = np.empty(len(self.rows))
        for batch in self.batches(SCORED_AT_ONCE, progress):
            scores[batch] = self.detector.anomaly_score(self.inputs(batch))
        return scores

    def own_scores_with_explanations(self, progress: Progress = no_progress) -> np.ndarray:
        """`own_scores` for a ranking that explains every item. The same pass finds what `explanations` then gives."""
        scores = np.empty(len(self.rows))
        for batch in self.batches(self.dataset.assessed_at_once or EXPLAINED_AT_ONCE, progress):
            scores[batch] = self._assess(batch).scores
        return scores

    def explanations(self, positions: np.ndarray, progress: Progress = no_progress) -> list[Explanation]:
        """The detector's explanations of the items at these positions, each with the rest of its group as context."""
        if unexplained := [position for position in positions.tolist() if position not in self._explained]:
            groups, columns = pd.Index(self._groups), self.dataset.columns_of_inputs()
            with_their_groups = np.flatnonzero(groups.isin(groups[unexplained]))
            for batch in self.batches(EXPLAINED_AT_ONCE, progress, with_their_groups):
                explained = (each.with_fields_renamed(columns) for each in self.detector.explain(self.inputs(batch)))
                self._explained.update(zip(batch.tolist(), explained, strict=True))
        return [self._explained[position] for position in positions.tolist()]

    def order(self, scores: np.ndarray) -> np.ndarray:
        """The positions, most suspicious first."""
        return most_suspicious_first(scores, self._tie_keys, self.detector.random_state)

    def own_ranks(self, own_scores: np.ndarray) -> np.ndarray:
        """Each item's rank where no partner is shown. One that has a partner and no score of its own is passed over."""
        has_partner = np.isin(self.rows, self.partners.table.index)
        varied = self.varied(own_scores, Partners.none())
        return self.order(np.where(has_partner & (own_scores <= 0), -np.inf, varied)).argsort() + 1

    @cached_property
    def _tie_keys(self) -> np.ndarray:
        return self.dataset.tie_keys()[self.rows]

    @property
    def _groups(self) -> np.ndarray:
        return self.dataset.items["group"].to_numpy()[self.rows]


def _split_between_groups(positions: np.ndarray, groups: np.ndarray, size: int) -> list[np.ndarray]:
    by_group = positions[np.argsort(groups[positions], kind="stable")]
    keys = groups[by_group]
    return [np.sort(batch) for batch in np.split(by_group, np.unique(np.searchsorted(keys, keys[::size]))[1:])]
