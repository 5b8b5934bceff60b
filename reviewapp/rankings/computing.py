"""A ranking's items, scores and reasons as they are stored."""

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.population import Population
from reviewapp.rankings.models import STORED_ROWS, Ranking
from scoring.detector import Assessment, Detector, Explanation
from scoring.messages import Message
from scoring.progress import Progress
from scoring.ranker import Ranker

_ENCODER = msgspec.json.Encoder(enc_hook=lambda value: value.outline() if isinstance(value, Message) else value.item())
"""Gives `Message.to_json`, several times as fast."""


class ExtractRanker(Ranker):
    """Ranks the items of a ranking's extract, or of its population."""

    def __init__(self, ranking: Ranking, detector: Detector) -> None:
        self.data = ExtractData.of(ranking.extract, ranking.settings)
        if ranking.settings_id == ranking.extract.settings_id:
            self.data.kind.recall(self.data, StoredIndex(ranking.extract))
        rows = Population.from_json(ranking.population).rows(self.data) if ranking.population else None
        super().__init__(self.data.dataset, detector, rows)

    @property
    def lists_every_item(self) -> bool:
        return len(self.rows) <= STORED_ROWS

    def table(self, own_scores: np.ndarray, progress: Progress) -> pd.DataFrame:
        """The items in rank order. Only the first `STORED_ROWS` have `fields`, `reason`, `proposed` and a `cause`.

        If any item has a partner, each also has the `own_score` and `own_rank` that it would have without one.
        """
        scores = self.varied(self.partners.scores(self.rows, own_scores), self.partners)
        order = self.order(scores)
        rows, listed = self.rows[order], order[:STORED_ROWS]
        own = Assessment.of(own_scores[listed], self.explanations(listed, progress))
        explanations = self.partners.assessment(self.rows[listed], own).item_explanations()
        table = self.data.items[["source_id", "site"]].iloc[rows].reset_index(drop=True)
        table = table.assign(row=rows, score=scores[order]).join(stored_form(explanations))
        causes = self.cause_numbers(own.scores, own.item_explanations())
        table["cause"] = np.pad(causes, (0, len(table) - len(causes)))
        if not len(self.partners.among(rows)[0]):
            return table
        table = table.assign(own_score=own_scores[order], own_rank=self.own_ranks(own_scores)[order])
        return table.join(self._paired(self.rows[listed], own))

    def _paired(self, rows: np.ndarray, own: Assessment) -> pd.DataFrame:
        """By their places in `rows`, what the items with a partner are suspected of as a pair, and on their own."""
        places, paired = self.partners.among(rows)
        of_pair = stored_form([Explanation((), each.suspicion) for each in self.partners.describe(paired)])
        of_item = stored_form([own.explanations[number] for number in own.explanation_of[places]])
        table = of_item[["fields", "reason"]].add_prefix("own_").assign(pair_reason=of_pair["reason"]).set_axis(places)
        return table.join(paired.set_axis(places).astype({"partner": "Int64"}).add_prefix("pair_"))


def stored_form(explanations: list[Explanation]) -> pd.DataFrame:
    """Of two values that are proposed for one field, the first counts."""
    distinct = {id(each.reason): each.reason for each in explanations}
    texts = {key: _ENCODER.encode(reason).decode() for key, reason in distinct.items()}
    return pd.DataFrame(
        {
            "fields": pd.Series([list(each.fields) for each in explanations], dtype=object),
            "reason": [texts[id(each.reason)] for each in explanations],
            "proposed": [_ENCODER.encode(dict(each.proposed[::-1])).decode() for each in explanations],
        }
    )
