"""What an analyst reads of a ranking. Each look and each download leaves an audit row."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import get_language, override
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.kinds import Presented
from reviewapp.extracts.storage import read_in_parts
from reviewapp.rankings.models import STORED_ROWS, Ranking
from reviewapp.rankings.selectors import require_ready, scores_at
from reviewapp.rankings.shown import read_shown
from reviewapp.web.text import said
from scoring.messages import InputError
from scoring.writing import write_csv

VIEWED = Action("ranking.viewed", _("Viewed ranked items"), shows_scores=True)
DOWNLOADED = Action("ranking.downloaded", _("Downloaded a ranking"), shows_scores=True)


@dataclass(frozen=True)
class Filter:
    site: str = ""
    field: str = ""
    """One of the item's suspect fields."""
    source_id: str = ""
    column: str = ""
    value: str = ""
    """The value in `column`, in any case. Empty stands for missing."""


class RankedItem(NamedTuple):
    rank: int
    row: int
    source_id: str
    site: str
    score: float
    fields: list[str]
    reason: dict[str, Any]
    values: list[Presented]


class Selection:
    """The items of a ranking that a filter keeps. Ranks are unique, so paging shows each item once."""

    def __init__(self, ranking: Ranking, wanted: Filter) -> None:
        require_ready(ranking)
        self.ranking = ranking
        self._kept = self._kept_by(wanted)
        self.count = int(np.count_nonzero(self._kept))
        self.listed: list[int] = (np.flatnonzero(self._kept[:STORED_ROWS]) + 1).tolist()
        """The ranks that can be browsed."""

    def items(self, actor: User, ranks: Sequence[int]) -> list[RankedItem]:
        if not ranks:
            return []
        ranking, positions = self.ranking, [rank - 1 for rank in ranks]
        scores = scores_at(ranking, positions)
        shown = read_shown(ranking, positions, scores["row"].to_numpy())
        stored = scores[["row", "source_id", "site", "score", "fields", "reason"]].itertuples(index=False)
        self._record(VIEWED, actor, len(ranks))
        return [
            RankedItem._make([rank, *plain, json.loads(reason), ranking.extract.kind.present(one, ranking.settings)])
            for rank, (*plain, reason), one in zip(ranks, stored, shown, strict=True)
        ]

    def download(self, actor: User) -> StreamingHttpResponse:
        self._record(DOWNLOADED, actor, self.count)
        disposition = content_disposition_header(as_attachment=True, filename=f"ranking-{self.ranking.detector}.csv")
        headers = {"Content-Type": "text/csv", "Content-Disposition": disposition}
        return StreamingHttpResponse(self._csv(get_language()), headers=headers)

    def _csv(self, language: str | None) -> Iterator[bytes]:
        start = 0
        for part in read_in_parts(self.ranking.scores_path, ["source_id", "score", "fields", "reason", "site"]):
            kept = np.flatnonzero(self._kept[start : start + len(part)])
            with override(language):
                write_csv(_downloaded(part.take(kept), kept + start + 1), text := BytesIO())
            yield text.getvalue().partition(b"\n")[2] if start else text.getvalue()
            start += len(part)

    def _kept_by(self, wanted: Filter) -> np.ndarray:
        kept = np.ones(self.ranking.item_count, bool)
        if wanted.site:
            kept &= self._where("site", lambda sites: pc.equal(sites, wanted.site))
        if wanted.source_id:
            kept &= self._where("source_id", lambda ids: pc.equal(ids, wanted.source_id))
        if wanted.field:
            kept &= self._where("fields", partial(_contain, wanted.field))
        if wanted.column:
            holders = self._holders(wanted.column, wanted.value)
            kept &= self._where("row", lambda rows: holders[rows])
        elif wanted.value:
            raise InputError("Choose the column in which to look for the value.")
        return kept

    def _where(self, column: str, test: Callable[[pa.Array], Any]) -> np.ndarray:
        return np.concatenate([test(part[column]) for part in read_in_parts(self.ranking.scores_path, [column])])

    def _holders(self, column: str, value: str) -> np.ndarray:
        index = StoredIndex(self.ranking.extract, self.ranking.settings)
        if column not in index.columns:
            raise InputError("The extract has no column “%(column)s” to filter by.", column=column)
        values = index.attributes([column])[column]
        return values.isin(
            [known for known in values.cat.categories if known.casefold() == value.casefold()]
        ).to_numpy()

    def _record(self, action: Action, actor: User, count: int) -> None:
        action.record(actor, self.ranking, source=self.ranking.extract.source, items=count)


def _contain(field: str, lists: pa.Array) -> np.ndarray:
    found = np.zeros(len(lists), bool)
    found[pc.list_parent_indices(lists).filter(pc.equal(lists.flatten().cast(pa.string()), field))] = True
    return found


def _downloaded(scores: pa.RecordBatch, ranks: np.ndarray) -> pd.DataFrame:
    codes, reasons = pd.factorize(scores["reason"].to_pandas().fillna(""))
    table = {
        "id": scores["source_id"].to_pandas(),
        "rank": ranks,
        "score": scores["score"].to_pandas(),
        "fields": pc.binary_join(scores["fields"].cast(pa.list_(pa.string())), "|").to_pandas(),
        "reason": pd.Categorical([reason and said(json.loads(reason)) for reason in reasons]).take(codes),
        "site": scores["site"].to_pandas(),
    }
    return pd.DataFrame(table)
