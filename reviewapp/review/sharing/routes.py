"""Which experts get an item, by its value in the source's routing column."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from reviewapp.accounts.models import User
from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.grouping import grouping_values
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Source
from reviewapp.extracts.summary import MOST_FILTER_VALUES
from reviewapp.review.models import Route, Routing
from scoring.hashing import hash_texts
from scoring.values.codes import value_key
from scoring.values.distinct import distinct_values


class RoutedValue(NamedTuple):
    key: str
    value: str
    items: int
    experts: list[User]


def routing_column(source: Source) -> str:
    return Routing.objects.filter(source=source).values_list("column", flat=True).first() or ""


def route_keys(source: Source, column: str, values: Sequence[str]) -> list[str]:
    texts = [f"{source.public_id}\n{column}\n{value_key(value)}" for value in values]
    return list(map(fingerprint_text, hash_texts(texts).tolist()))


def routed_values(index: StoredIndex, column: str) -> list[RoutedValue] | None:
    """The column's commonest values in alphabetical order, each with its experts. None if the extract lacks it."""
    if (cells := grouping_values(index, column)) is None:
        return None
    source, experts = index.extract.source, defaultdict(list)
    for route in _staffed(source).select_related("expert").order_by("expert__username"):
        experts[route.key].append(route.expert)
    positions, values = distinct_values(cells)
    counted = pd.DataFrame({"value": values, "items": np.bincount(positions, minlength=len(values))})
    by_key = counted.groupby(np.array(route_keys(source, column, values))).agg({"value": "first", "items": "sum"})
    listed = by_key[by_key["items"] > 0].nlargest(MOST_FILTER_VALUES, "items").sort_values("value")
    return [RoutedValue(key, value, items, experts[key]) for key, value, items in listed.itertuples()]


class Routes:
    """A route holds within a site only while one of its experts has that site, so no item is left to nobody."""

    def __init__(self, index: StoredIndex) -> None:
        self.source = index.extract.source
        self.experts = defaultdict[tuple[str, str], set[int]](set)
        """By site and route."""
        staffed = _staffed(self.source).filter(expert__sites__isnull=False)
        for site, key, expert_id in staffed.values_list("expert__sites__slug", "key", "expert"):
            self.experts[site, key].add(expert_id)
        self.column = routing_column(self.source) if self.experts else ""
        self.cells = grouping_values(index, self.column)

    def of(self, entries: pd.DataFrame) -> pd.Series:
        """The route of each entry with a `row` and a `site`. It is empty where any expert of the site will do."""
        if self.cells is None or entries.empty:
            return pd.Series("", entries.index, dtype="str")
        positions, values = distinct_values(self.cells.iloc[entries["row"]])
        keys = pd.Series(route_keys(self.source, self.column, values), dtype="str").iloc[positions]
        is_staffed = pd.MultiIndex.from_arrays([entries["site"], keys]).isin(list(self.experts))
        return keys.where(is_staffed, "").set_axis(entries.index)


def _staffed(source: Source) -> QuerySet[Route]:
    return Route.objects.filter(source=source, expert__is_active=True, expert__is_expert=True)
