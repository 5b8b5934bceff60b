from collections.abc import Sequence
from uuid import UUID

import msgspec
import numpy as np
import pandas as pd
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet, RestrictedError
from django.db.models.deletion import Collector
from django.shortcuts import get_object_or_404

from reviewapp.accounts.models import User
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import PER_COLUMN_FIELDS, require_unblinded
from reviewapp.extracts.storage import column_names, read_rows, read_table
from reviewapp.rankings.models import LISTED_COLUMNS, ListedExplanation, ListedItem, Ranking
from reviewapp.web.errors import StateError
from scoring.messages import InputError


def ranking_for(user: User, public_id: UUID) -> Ranking:
    ranking = get_object_or_404(_with_extracts(), public_id=public_id)
    require_unblinded(user, ranking.extract.source)
    return ranking


def rankings_of(extract: Extract) -> QuerySet[Ranking]:
    return _with_extracts().filter(extract=extract).order_by("-pk")


def is_used(ranking: Ranking) -> bool:
    """Whether a later stage's row, such as a study's sample or a worklist, forbids deleting the ranking."""
    try:
        Collector(using=DEFAULT_DB_ALIAS).collect([ranking])
    except RestrictedError:
        return True
    return False


def read_scores(ranking: Ranking, columns: list[str] | None = None) -> pd.DataFrame:
    """Every item in rank order: `row`, `source_id`, `site`, `score`, `fields` (a list) and `reason` (JSON text).

    Past the listed items, the last two are empty. The kind may have added columns.
    """
    require_ready(ranking)
    return _completed(ranking, read_table(ranking.scores_path, columns))


def has_pairs(ranking: Ranking) -> bool:
    """Whether any of its items has a partner."""
    require_ready(ranking)
    return "own_rank" in column_names(ranking.scores_path)


def rows_without_partners(ranking: Ranking) -> pd.Series:
    """The items' rows in the order that a study takes: it shows no partner, so none may raise an item."""
    if not has_pairs(ranking):
        return read_scores(ranking, ["row"])["row"]
    return read_scores(ranking, ["row", "own_rank"]).sort_values("own_rank", ignore_index=True)["row"]


def read_explained(ranking: Ranking) -> pd.DataFrame:
    """The rows of `read_scores` that have a reason: the listed items, and any others to which the kind gave one."""
    require_ready(ranking)
    has_reason = read_table(ranking.scores_path, ["reason"])["reason"].notna().to_numpy()
    positions = np.union1d(np.arange(ranking.listed_count), np.flatnonzero(has_reason))
    explained = _completed(ranking, read_rows(ranking.scores_path, positions).reset_index(drop=True))
    # The rankings of 0.1.0 name no causes.
    return explained.assign(cause=explained.get("cause", 0))


def without_partners(explained: pd.DataFrame) -> pd.DataFrame:
    """`read_explained`, with the score, fields and reason that each item has on its own."""
    if "pair_rule" not in explained:
        return explained
    is_paired = explained["pair_rule"].notna()
    own = {name: explained[name].mask(is_paired, explained[f"own_{name}"]) for name in ("score", "fields", "reason")}
    return explained.assign(**own | {"fields": own["fields"].map(list)})


def read_listed(ranking: Ranking, ranks: Sequence[int] | None = None) -> pd.DataFrame:
    """The listed items with these ranks, or all, in rank order: `rank`, `row` and the `LISTED_COLUMNS`."""
    items = ListedItem.objects.filter(listing=ranking.listing_id)
    explanations = ListedExplanation.objects.filter(listing=ranking.listing_id)
    if ranks is not None:
        items = items.filter(rank__in=ranks)
        explanations = explanations.filter(number__in=items.values("explanation"))
    explained = {
        number: (msgspec.json.decode(fields), reason)
        for number, fields, reason in explanations.values_list("number", "fields", "reason")
    }
    own = ["rank", "row", "source_id", "site", "score"]
    rows = [
        (*cells, *explained[number])
        for *cells, number in items.order_by("rank").values_list(*own, "explanation")
        if number in explained
    ]
    _require_all(len(rows), ranking.listed_count if ranks is None else len(ranks))
    return pd.DataFrame(rows, columns=["rank", "row", *LISTED_COLUMNS]).astype({"score": float})


def read_proposed(ranking: Ranking, ranks: Sequence[int]) -> list[dict[str, str]]:
    """For each of these ranks, the values that the detector proposed, by field."""
    numbers = dict(
        ListedItem.objects.filter(listing=ranking.listing_id, rank__in=ranks).values_list("rank", "explanation")
    )
    explanations = ListedExplanation.objects.filter(listing=ranking.listing_id, number__in=numbers.values())
    proposed = dict(explanations.values_list("number", "proposed"))
    return [msgspec.json.decode(proposed[numbers[rank]]) if rank in numbers else {} for rank in ranks]


def require_current_values(ranking: Ranking, extract: Extract) -> None:
    """Refuse a ranking under older settings, whose reasons may quote a column that is hidden now."""
    if ranking.settings_id != extract.settings_id and not np.array_equal(
        StoredIndex(extract, ranking.settings).fingerprints, StoredIndex(extract).fingerprints
    ):
        raise InputError("What experts see has changed since this ranking was made. Rank the extract again.")


def require_ready(ranking: Ranking) -> None:
    if not ranking.ready:
        raise StateError("The ranking has no result yet.")
    if ranking.listing_id is None:
        raise StateError("This ranking is from an earlier version. An admin must run “plausibly migrate”.")


def _completed(ranking: Ranking, table: pd.DataFrame) -> pd.DataFrame:
    """Fill the cells that the file leaves to the database. `table` begins with all the listed items."""
    wanted = [name for name in LISTED_COLUMNS if name in table]
    if not wanted:
        return table
    needs_explanations = "fields" in wanted or "reason" in wanted
    listed = read_listed(ranking) if needs_explanations else _read_listed_columns(ranking, wanted)
    unlisted = table[ranking.listed_count :]
    for name, dtype in {"source_id": "str", "site": "str", "score": "float", "reason": "str"}.items():
        if name in table:
            table[name] = pd.concat([listed[name].astype(dtype), unlisted[name].astype(dtype)], ignore_index=True)
    if "reason" in table:
        table["reason"] = table["reason"].fillna("")
    if "fields" in table:
        none: list[str] = []
        later = (none if cell is None else cell.tolist() for cell in unlisted["fields"].to_numpy())
        table["fields"] = pd.Series([*listed["fields"], *later], dtype=object)
    return table


def _read_listed_columns(ranking: Ranking, columns: list[str]) -> pd.DataFrame:
    """These columns of all listed items, in rank order, in a fraction of the time of `read_listed`."""
    rows = list(ListedItem.objects.filter(listing=ranking.listing_id).order_by("rank").values_list(*columns))
    _require_all(len(rows), ranking.listed_count)
    return pd.DataFrame(rows, columns=columns)


def _require_all(found: int, expected: int) -> None:
    if found < expected:
        raise StateError("The ranking has been deleted.")


def _with_extracts() -> QuerySet[Ranking]:
    return _rankings().select_related("extract__source").defer(*(f"extract__{name}" for name in PER_COLUMN_FIELDS))


def _rankings() -> QuerySet[Ranking]:
    return Ranking.objects.select_related("job", "settings", "created_by")
