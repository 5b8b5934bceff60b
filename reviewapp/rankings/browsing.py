"""What an analyst reads of a ranking. Each look and each download leaves an audit row."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import get_language, override
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex, is_from
from reviewapp.extracts.kinds import Presented
from reviewapp.extracts.population import cleaned_spellings
from reviewapp.extracts.storage import read_in_parts
from reviewapp.rankings.models import LISTED_COLUMNS, ListedExplanation, ListedItem, Ranking
from reviewapp.rankings.selectors import read_listed, read_scores, require_ready
from reviewapp.rankings.shown import read_shown
from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.writing import write_csv

VIEWED = Action("ranking.viewed", _("Viewed ranked items"), shows_scores=True, shows_records=True)
DOWNLOADED = Action("ranking.downloaded", _("Downloaded a ranking"), shows_scores=True, shows_records=True)


@dataclass(frozen=True)
class Filter:
    site: str = ""
    field: str = ""
    """One of the item's suspect fields."""
    source_id: str = ""
    column: str = ""
    value: str = ""
    """The value in `column`, in any case, as the file has it or as it is cleaned. Empty stands for missing."""


class RankedItem(NamedTuple):
    rank: int
    row: int
    source_id: str
    site: str
    score: float
    fields: list[str]
    reason: dict[str, Any]
    values: list[Presented]


def filter_columns(ranking: Ranking) -> list[str]:
    """The ranking's attributes, without the columns that were hidden since and their parts."""
    withheld = ranking.extract.kind.withheld(ranking.settings)
    columns = StoredIndex(ranking.extract, ranking.settings).columns
    return [name for name in columns if not is_from(name, withheld)]


class Selection:
    """The items of a ranking that a filter keeps. Ranks are unique, so paging shows each item once."""

    def __init__(self, ranking: Ranking, wanted: Filter) -> None:
        require_ready(ranking)
        self.ranking = ranking
        self.covered = ranking.listed_count if wanted.field else ranking.item_count
        """How many of the first items the filter looks at. Suspect fields are known only for the listed ones."""
        self.count = self.covered
        self.listed: Sequence[int] = range(1, ranking.listed_count + 1)
        """The ranks that can be browsed."""
        self._kept = np.broadcast_to(True, ranking.item_count)
        if wanted != Filter():
            self._kept = self._kept_by(wanted)
            self.count = int(np.count_nonzero(self._kept))
            self.listed = (np.flatnonzero(self._kept[: ranking.listed_count]) + 1).tolist()

    @property
    def covers_all(self) -> bool:
        return self.covered == self.ranking.item_count

    def items(self, actor: User, ranks: Sequence[int], core: set[str] | None = None) -> list[RankedItem]:
        """The items with these ranks. With `core`, they show only those fields and the suspect ones of any item."""
        if not ranks:
            return []
        ranking = self.ranking
        listed = read_listed(ranking, ranks)
        fields = None if core is None else core.union(*listed["fields"])
        shown = read_shown(ranking, [rank - 1 for rank in ranks], listed["row"].to_numpy(), fields)
        self._record(VIEWED, actor, len(ranks), listed["source_id"])
        return [
            RankedItem._make([*plain, json.loads(reason), ranking.extract.kind.present(one, ranking.settings)])
            for (*plain, reason), one in zip(listed.itertuples(index=False), shown, strict=True)
        ]

    def download(self, actor: User) -> StreamingHttpResponse:
        listed = read_listed(self.ranking)[self._kept[: self.ranking.listed_count]]
        self._record(DOWNLOADED, actor, self.count, listed["source_id"] if len(listed) == self.count else None)
        name = f"ranking-{self.ranking.detector}{'' if self.covers_all else f'-first-{self.covered}'}.csv"
        disposition = content_disposition_header(as_attachment=True, filename=name)
        headers = {"Content-Type": "text/csv", "Content-Disposition": disposition}
        return StreamingHttpResponse(self._csv(listed, get_language()), headers=headers)

    def _csv(self, listed: pd.DataFrame, language: str | None) -> Iterator[bytes]:
        yield _csv_lines(pa.Table.from_pandas(listed), listed["rank"].to_numpy(), language)
        for start, part in self._unlisted(LISTED_COLUMNS):
            kept = np.flatnonzero(self._kept[start : start + len(part)])
            yield _csv_lines(part.take(kept), kept + start + 1, language).partition(b"\n")[2]

    def _kept_by(self, wanted: Filter) -> np.ndarray:
        kept = np.zeros(self.ranking.item_count, bool)
        kept[: self.covered] = True
        if equal_to := {name: value for name in ("site", "source_id") if (value := getattr(wanted, name))}:
            kept &= self._listed_among(self._listed_items.filter(**equal_to).values_list("rank", flat=True))
            for start, part in self._unlisted(list(equal_to)):
                matches = [pc.equal(part[name], value) for name, value in equal_to.items()]
                kept[start : start + len(part)] = np.all(matches, axis=0)
        if wanted.field:
            kept &= self._listed_among(self._ranks_suspected_of(wanted.field))
        if wanted.column:
            rows = read_scores(self.ranking, ["row"])["row"].to_numpy()
            kept &= self._holders(wanted.column, wanted.value)[rows]
        elif wanted.value:
            raise InputError("Choose the column in which to look for the value.")
        return kept

    @property
    def _listed_items(self) -> QuerySet[ListedItem]:
        return ListedItem.objects.filter(listing=self.ranking.listing_id)

    def _listed_among(self, ranks: Iterable[int]) -> np.ndarray:
        """For each item, whether it has one of these ranks."""
        among = np.zeros(self.ranking.item_count, bool)
        among[np.fromiter(ranks, int) - 1] = True
        return among

    def _ranks_suspected_of(self, field: str) -> list[int]:
        explanations = ListedExplanation.objects.filter(listing=self.ranking.listing_id).values_list("number", "fields")
        naming = {number for number, fields in explanations if field in msgspec.json.decode(fields)}
        return [rank for rank, number in self._listed_items.values_list("rank", "explanation") if number in naming]

    def _unlisted(self, columns: list[str]) -> Iterator[tuple[int, pa.RecordBatch]]:
        """The covered items that only the file has, in parts, each with the position of its first item."""
        first, end = self.ranking.listed_count, 0
        for part in read_in_parts(self.ranking.scores_path, columns) if self.covered > first else ():
            start, end = end, end + len(part)
            if end > first:
                yield max(start, first), part.slice(max(first - start, 0))

    def _holders(self, column: str, value: str) -> np.ndarray:
        if column not in filter_columns(self.ranking):
            raise InputError("The extract has no column “%(column)s” to filter by.", column=column)
        cleaned = StoredIndex(self.ranking.extract, self.ranking.settings).attributes([column])[column]
        data = ExtractData.of(self.ranking.extract, self.ranking.settings)
        return cleaned.isin(cleaned_spellings(data, cleaned, [value])).to_numpy()

    def _record(self, action: Action, actor: User, count: int, record_ids: pd.Series | None) -> None:
        action.record(actor, self.ranking, source=self.ranking.extract.source, record_ids=record_ids, items=count)


def _csv_lines(scores: pa.Table | pa.RecordBatch, ranks: np.ndarray, language: str | None) -> bytes:
    """These scores as CSV, with a header line."""
    codes, reasons = pd.factorize(scores["reason"].to_pandas().fillna(""))
    with override(language):
        sentences = pd.Categorical([reason and render_message(json.loads(reason)) for reason in reasons])
    table = {
        "id": scores["source_id"].to_pandas(),
        "rank": ranks,
        "score": scores["score"].to_pandas(),
        "fields": pc.binary_join(scores["fields"].cast(pa.list_(pa.string())), "|").to_pandas(),
        "reason": sentences.take(codes),
        "site": scores["site"].to_pandas(),
    }
    write_csv(pd.DataFrame(table), text := BytesIO())
    return text.getvalue()
