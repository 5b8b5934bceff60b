"""An extract's files, seen through one version of its source's settings."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import column_names, read_rows, read_table
from scoring.lazy_frames import LazyFrames, columns_of
from scoring.memory import give_back_freed_memory

ITEM_COLUMNS = ["source_id", "site", "group", "fingerprint"]


class StoredTables(LazyFrames):
    """Each is read when it is first used."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        self.paths = paths
        self.loaded: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.loaded:
            self.loaded[name] = read_table(self.paths[name])
            give_back_freed_memory()
        return self.loaded[name]

    def columns_of(self, table: str, names: Collection[str]) -> pd.DataFrame:
        if table in self.loaded or not names:
            return self[table][list(names)]
        return read_table(self.paths[table], list(names))

    def __contains__(self, name: object) -> bool:
        return name in self.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)


class ExtractData:
    """The frames have one row for each item, and an item's `row` is its position in them."""

    def __init__(
        self, tables: Mapping[str, pd.DataFrame], settings: SourceSettings, index: Mapping[str, str] = {}
    ) -> None:
        self.tables = tables
        self._index = index
        """The paths of the index's tables, if there is one under these settings."""
        self.settings = settings
        self.kind = settings.source.kind

    @classmethod
    def of(cls, extract: Extract, settings: SourceSettings | None = None) -> Self:
        settings = settings or extract.settings
        index = extract.indexes.get(str(settings.version), {}) if settings.pk else {}
        return cls(StoredTables(extract.tables), settings, index)

    def rows_of(self, table: str, rows: ArrayLike, columns: list[str] | None = None) -> pd.DataFrame:
        """`tables[table].iloc[rows]`, without loading the whole table."""
        if isinstance(self.tables, StoredTables) and table not in self.tables.loaded:
            return read_rows(self.tables.paths[table], rows, columns)
        taken = self.tables[table].iloc[np.asarray(rows, int)]
        return taken if columns is None else taken[columns]

    def column_of(self, table: str, column: str) -> pd.Series:
        """`tables[table][column]`, without loading the whole table."""
        return columns_of(self.tables, table, [column])[column]

    @cached_property
    def dataset(self) -> Any:
        """The instance of the kind's own `Dataset`, which keeps what it has worked out from these tables."""
        return self.kind.dataset_type(self.tables, self.kind.importer.parse(self.settings.values), self.settings.sites)

    @cached_property
    def items(self) -> pd.DataFrame:
        """The `ITEM_COLUMNS`. Working them out reads every column, which only an index of 0.1.0 makes necessary."""
        if (path := self._index.get("items")) and set(ITEM_COLUMNS) <= set(column_names(path)):
            return read_table(path, ITEM_COLUMNS)
        return self.dataset.items

    @cached_property
    def variables(self) -> pd.DataFrame:
        return self.dataset.variables()

    @cached_property
    def attributes(self) -> pd.DataFrame:
        return self.dataset.attributes()

    def attribute(self, name: str) -> pd.Series | None:
        """`attributes.get(name)`, without cleaning every column."""
        if (path := self._index.get("attributes")) and name in column_names(path):
            return read_table(path, [name])[name]
        return self.attributes.get(name)


def fingerprint_text(fingerprint: int) -> str:
    """How the database holds a 64-bit key."""
    return f"{int(fingerprint):016x}"


def fingerprint_keys(texts: Iterable[str]) -> pd.Index:
    return pd.Index([int(text, 16) for text in texts], dtype=np.uint64)
