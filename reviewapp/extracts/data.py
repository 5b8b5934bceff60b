"""An extract's files, seen through one version of its source's settings."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import read_rows, read_table


class StoredTables(Mapping[str, pd.DataFrame]):
    """Each is read when it is first used."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        self.paths = paths
        self.loaded: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.loaded:
            self.loaded[name] = read_table(self.paths[name])
        return self.loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.paths

    def __iter__(self) -> Iterator[str]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)


class ExtractData:
    """The frames have one row for each item, and an item's `row` is its position in them."""

    def __init__(self, tables: Mapping[str, pd.DataFrame], settings: SourceSettings) -> None:
        self.tables = tables
        self.settings = settings
        self.kind = settings.source.kind

    @classmethod
    def of(cls, extract: Extract, settings: SourceSettings | None = None) -> Self:
        return cls(StoredTables(extract.tables), settings or extract.settings)

    def rows_of(self, table: str, rows: ArrayLike, columns: list[str] | None = None) -> pd.DataFrame:
        """`tables[table].iloc[rows]`, without loading the whole table."""
        if isinstance(self.tables, StoredTables) and table not in self.tables.loaded:
            return read_rows(self.tables.paths[table], rows, columns)
        taken = self.tables[table].iloc[np.asarray(rows, int)]
        return taken if columns is None else taken[columns]

    def column_of(self, table: str, column: str) -> pd.Series:
        """`tables[table][column]`, without loading the whole table."""
        if isinstance(self.tables, StoredTables) and table not in self.tables.loaded:
            return read_table(self.tables.paths[table], [column])[column]
        return self.tables[table][column]

    @cached_property
    def dataset(self) -> Any:
        """The instance of the kind's own `Dataset`, which keeps what it has worked out from these tables."""
        return self.kind.dataset_type(self.tables, self.kind.importer.parse(self.settings.values), self.settings.sites)

    @property
    def items(self) -> pd.DataFrame:
        return self.dataset.items

    @cached_property
    def variables(self) -> pd.DataFrame:
        return self.dataset.variables()

    @cached_property
    def attributes(self) -> pd.DataFrame:
        return self.dataset.attributes()


def fingerprint_text(fingerprint: int) -> str:
    """How the database holds a 64-bit key."""
    return f"{int(fingerprint):016x}"


def fingerprint_keys(texts: Iterable[str]) -> pd.Index:
    return pd.Index([int(text, 16) for text in texts], dtype=np.uint64)
