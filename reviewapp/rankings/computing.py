"""A ranking's items, scores and reasons as they are stored."""

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.population import Population
from reviewapp.rankings.models import STORED_ROWS, Ranking
from scoring.detector import Detector, Explanation
from scoring.messages import Message
from scoring.progress import Progress
from scoring.ranker import Ranker

_ENCODER = msgspec.json.Encoder(enc_hook=lambda value: value.outline() if isinstance(value, Message) else value.item())
"""Gives `Message.to_json`, several times as fast."""


class ExtractRanker(Ranker):
    """Ranks the items of a ranking's extract, or of its population."""

    def __init__(self, ranking: Ranking, detector: Detector) -> None:
        self.data = ExtractData.of(ranking.extract, ranking.settings)
        rows = Population.from_json(ranking.population).rows(self.data) if ranking.population else None
        super().__init__(self.data.dataset, detector, rows)

    def table(self, scores: np.ndarray, progress: Progress) -> pd.DataFrame:
        """The items in rank order. Only the first `STORED_ROWS` have `fields` and a `reason`."""
        order = self.order(scores)
        explanations = self.explanations(order[:STORED_ROWS], progress)
        rows = self.rows[order]
        table = self.data.items[["source_id", "site"]].iloc[rows].reset_index(drop=True)
        return table.assign(row=rows, score=scores[order]).join(stored_form(explanations))


def stored_form(explanations: list[Explanation]) -> pd.DataFrame:
    distinct = {id(each.reason): each.reason for each in explanations}
    texts = {key: _ENCODER.encode(reason).decode() for key, reason in distinct.items()}
    return pd.DataFrame(
        {
            "fields": pd.Series([list(each.fields) for each in explanations], dtype=object),
            "reason": [texts[id(each.reason)] for each in explanations],
        }
    )
