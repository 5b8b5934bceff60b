"""Fits a ranking's detector, scores its items and puts them in order."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.population import Population
from reviewapp.rankings.models import STORED_ROWS, Ranking
from scoring.detector import Detector, Explanation
from scoring.messages import Message
from scoring.order import item_keys, most_suspicious_first
from scoring.progress import Progress

SCORED_AT_ONCE = 200_000
EXPLAINED_AT_ONCE = 20_000
_ENCODER = msgspec.json.Encoder(
    enc_hook=lambda value: {"key": value.key, "values": value.values} if isinstance(value, Message) else value.item()
)
"""Gives `Message.to_json`, several times as fast."""


class Ranker:
    """A detector and the items that it ranks. A position counts among these items, and a row within the extract."""

    def __init__(self, ranking: Ranking, detector: Detector) -> None:
        self.detector = detector
        self.data = data = ExtractData.of(ranking.extract, ranking.settings)
        if ranking.population:
            self.rows = Population.from_json(ranking.population).rows(data)
            self.items = data.items.iloc[self.rows]
        else:
            self.rows, self.items = np.arange(len(data.items)), data.items

    def inputs(self, positions: np.ndarray) -> Any:
        return self.data.kind.take(self._whole, self.rows[positions])

    def fit(self, labels: pd.Series | None, progress: Progress) -> None:
        is_whole = len(self.rows) == len(self.data.items)
        self.detector.fit(self._whole if is_whole else self.inputs(self._everyone), labels, progress=progress)

    def batches(self, size: int, progress: Progress) -> Iterator[np.ndarray]:
        return _batches(self._everyone, self.items["group"].to_numpy(), size, progress)

    def scores(self, progress: Progress) -> np.ndarray:
        scores = np.empty(len(self.rows))
        for batch in self.batches(SCORED_AT_ONCE, progress):
            scores[batch] = self.detector.anomaly_score(self.inputs(batch))
        return scores

    def table(self, scores: np.ndarray, progress: Progress) -> pd.DataFrame:
        """The items in rank order. Only the first `STORED_ROWS` have `fields` and a `reason`."""
        order = most_suspicious_first(scores, item_keys(self.items), self.detector.random_state)
        explanations = self._explanations(order[:STORED_ROWS], progress)
        table = self.items[["source_id", "site"]].iloc[order].reset_index(drop=True)
        return table.assign(row=self.rows[order], score=scores[order]).join(stored_form(explanations))

    def _explanations(self, positions: np.ndarray, progress: Progress) -> list[Explanation]:
        groups, explained = self.items["group"], dict[int, Explanation]()
        with_their_groups = np.flatnonzero(groups.isin(groups.iloc[positions]))
        for batch in _batches(with_their_groups, groups.to_numpy(), EXPLAINED_AT_ONCE, progress):
            explained.update(zip(batch.tolist(), self.detector.explain(self.inputs(batch)), strict=True))
        return [explained[position] for position in positions.tolist()]

    @cached_property
    def _whole(self) -> Any:
        return self.data.kind.detector_data(self.detector, self.data)

    @property
    def _everyone(self) -> np.ndarray:
        return np.arange(len(self.rows))


def _batches(positions: np.ndarray, groups: np.ndarray, size: int, progress: Progress) -> Iterator[np.ndarray]:
    """About `size` positions at a time, never splitting a group."""
    by_group = positions[np.argsort(groups[positions], kind="stable")]
    keys = groups[by_group]
    batches = np.split(by_group, np.unique(np.searchsorted(keys, keys[::size]))[1:])
    for done, batch in enumerate(batches, 1):
        yield np.sort(batch)
        progress(done / len(batches))


def stored_form(explanations: list[Explanation]) -> pd.DataFrame:
    distinct = {id(reason): reason for _, reason in explanations}
    texts = {key: _ENCODER.encode(reason).decode() for key, reason in distinct.items()}
    return pd.DataFrame(
        {
            "fields": pd.Series([list(fields) for fields, _ in explanations], dtype=object),
            "reason": [texts[id(reason)] for _, reason in explanations],
        }
    )
