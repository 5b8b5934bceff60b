from uuid import UUID

import numpy as np
import pandas as pd
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from numpy.typing import ArrayLike

from reviewapp.accounts.models import User
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import require_unblinded
from reviewapp.extracts.storage import read_rows, read_table
from reviewapp.rankings.models import Ranking
from reviewapp.web.errors import StateError
from scoring.messages import InputError


def ranking_for(user: User, public_id: UUID) -> Ranking:
    ranking = get_object_or_404(_rankings().select_related("extract__source"), public_id=public_id)
    require_unblinded(user, ranking.extract.source)
    return ranking


def rankings_of(extract: Extract) -> QuerySet[Ranking]:
    return _rankings().filter(extract=extract).select_related("extract__source").order_by("-pk")


def read_scores(ranking: Ranking, columns: list[str] | None = None) -> pd.DataFrame:
    """Every item in rank order: `row`, `source_id`, `site`, `score`, `fields` (a list) and `reason` (JSON text).

    Past the first `STORED_ROWS`, the last two are empty.
    """
    require_ready(ranking)
    return _filled(read_table(ranking.scores_path, columns))


def scores_at(ranking: Ranking, positions: ArrayLike) -> pd.DataFrame:
    """These rows of `read_scores`, without reading the rest. A position is a rank less one."""
    require_ready(ranking)
    return _filled(read_rows(ranking.scores_path, positions).reset_index(drop=True))


def read_explained(ranking: Ranking) -> pd.DataFrame:
    """The rows of `read_scores` that have a reason: the first `STORED_ROWS`, and any to which the kind gave one."""
    require_ready(ranking)
    explained = np.flatnonzero(read_table(ranking.scores_path, ["reason"])["reason"].notna())
    return scores_at(ranking, explained)


def require_current_values(ranking: Ranking, extract: Extract) -> None:
    """The reasons of an older ranking may quote a column that is hidden now."""
    if ranking.settings_id != extract.settings_id and not np.array_equal(
        StoredIndex(extract, ranking.settings).fingerprints, StoredIndex(extract).fingerprints
    ):
        raise InputError("What experts see has changed since this ranking was made. Rank the extract again.")


def require_ready(ranking: Ranking) -> None:
    if not ranking.ready:
        raise StateError("The ranking has no result yet.")


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    if "fields" in table:
        none: list[str] = []
        cells = table["fields"].to_numpy()
        table["fields"] = pd.Series([none if cell is None else cell.tolist() for cell in cells], dtype=object)
    if "reason" in table:
        table["reason"] = table["reason"].fillna("")
    return table


def _rankings() -> QuerySet[Ranking]:
    return Ranking.objects.select_related("job", "settings", "created_by")
