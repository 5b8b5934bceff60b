"""What is worked out of each item at import, so that pages read only the columns and rows that they need."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reviewapp.extracts.data import ITEM_COLUMNS, ExtractData
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import column_names, read_codes, read_plain_rows, read_rows, read_table, write_table
from scoring.hashing import hash_texts
from scoring.values.cells import categories
from scoring.values.long_texts import is_long

EARLIER = "earlier"
"""A table that a kind may add: the items' fingerprints under each other choice of what the source's experts saw."""


def write_index(folder: str, data: ExtractData) -> dict[str, str]:
    """The storage path of each of its tables."""
    return {name: write_table(f"{folder}-{name}.parquet", table) for name, table in _tables(data)}


def _tables(data: ExtractData) -> Iterator[tuple[str, pd.DataFrame]]:
    """One at a time, to save memory."""
    items = data.items[ITEM_COLUMNS]
    yield "items", items.assign(id_key=hash_texts(items["source_id"]))
    attributes = {name: cells if is_long(cells) else _as_categories(cells) for name, cells in data.attributes.items()}
    yield "attributes", pd.DataFrame(attributes, copy=False)
    is_empty = ((name, np.asarray(cells.array == "")) for name, cells in attributes.items())
    yield "missing", pd.DataFrame({name: rows for name, rows in is_empty if rows.any()}, copy=False)
    yield from data.kind.importer.indexed(data).items()


def _as_categories(cells: pd.Series) -> pd.Series:
    return cells if isinstance(cells.array, pd.Categorical) else cells.astype("category")


def read_fields(path: str, rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
    """These rows of a stored table, in those of the columns that it has, or in all."""
    wanted = None if fields is None else set(fields)
    held = [name for name in column_names(path) if wanted is None or name in wanted]
    if not held:
        return pd.DataFrame(index=rows)
    return (read_plain_rows if len(rows) < len(held) else read_rows)(path, rows, held)


def by_row(rows: Iterable[int], table: pd.DataFrame) -> dict[int, dict[str, str]]:
    """The values of a table that was read at these rows."""
    names = list(table.columns)
    return {row: dict(zip(names, cells, strict=True)) for row, cells in zip(rows, table.to_numpy(object), strict=True)}


def is_from(name: str, columns: Collection[str]) -> bool:
    """Whether the name is one of these columns or a part of one, such as “born (year)” or “tnm (T)”."""
    return name in columns or is_part_of(name, columns)


def is_part_of(name: str, columns: Collection[str]) -> bool:
    return name.rpartition(" (")[0] in columns


class StoredIndex:
    """An extract's index under one version of the settings, by default the current one."""

    def __init__(self, extract: Extract, settings: SourceSettings | None = None) -> None:
        self.extract = extract
        self.settings = settings or extract.settings
        self.paths: dict[str, str] = extract.indexes[str(self.settings.version)]

    @cached_property
    def has_ids(self) -> bool:
        return self.extract.kind.has_ids(self.settings)

    @cached_property
    def fingerprints(self) -> np.ndarray:
        return self._item_column("fingerprint")

    @cached_property
    def fingerprint_versions(self) -> list[np.ndarray]:
        """`fingerprints`, and those under the source's other settings, which may show other columns."""
        others = [paths["items"] for paths in self.extract.indexes.values() if paths != self.paths]
        tables = [read_table(path, ["fingerprint"]) for path in others]
        tables += [read_table(self.paths[EARLIER])] if EARLIER in self.paths else []
        versions = [self.fingerprints]
        for _, version in (column for table in tables for column in table.items()):
            if not any(np.array_equal(version, known) for known in versions):
                versions.append(version.to_numpy())
        return versions

    @cached_property
    def id_keys(self) -> np.ndarray:
        """A 64-bit hash of each item's `source_id`."""
        return self._item_column("id_key")

    def source_ids(self, rows: ArrayLike) -> list[str]:
        return read_rows(self.paths["items"], rows, ["source_id"])["source_id"].tolist()

    @cached_property
    def columns(self) -> list[str]:
        """The names of the attributes."""
        return column_names(self.paths["attributes"])

    def attributes(self, columns: Iterable[str]) -> pd.DataFrame:
        """Those of these columns that it has, as categorical text, in the order of the file."""
        wanted = set(columns)
        table = read_table(self.paths["attributes"], [name for name in self.columns if name in wanted])
        for name in [name for name, dtype in table.dtypes.items() if not isinstance(dtype, pd.CategoricalDtype)]:
            table[name] = table[name].astype("category")
        return table

    def attribute_codes(self, rows: Mapping[str, ArrayLike]) -> Iterator[tuple[str, np.ndarray]]:
        """For each of these columns that it has, a number for the value in each of that column's `rows`."""
        return read_codes(self.paths["attributes"], {name: rows[name] for name in self.columns if name in rows})

    def attributes_at(self, rows: ArrayLike, columns: list[str] | None = None) -> pd.DataFrame:
        return read_rows(self.paths["attributes"], rows, columns)

    def written(self, rows: ArrayLike, fields: Collection[str] | None = None) -> pd.DataFrame:
        """These items' values as verdicts rest on them: in those of the fields that it has, by default in all shown."""
        return self.extract.kind.written(self, np.asarray(rows, np.int64), fields)

    def attribute_fields(self, rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
        return read_fields(self.paths["attributes"], rows, fields)

    def missing(self) -> pd.DataFrame:
        """Whether each item lacks a value, in the columns where any does."""
        return read_table(self.paths["missing"])

    def presence(self, columns: Collection[str]) -> pd.DataFrame:
        """These attributes with “…” in place of each value, which spares reading long notes."""
        rows = np.arange(self.extract.item_count)
        missing = read_fields(self.paths["missing"], rows, columns).reindex(columns=list(columns), fill_value=False)
        return pd.DataFrame({name: categories(lacks.to_numpy(int), ["…", ""]) for name, lacks in missing.items()})

    def _item_column(self, name: str) -> np.ndarray:
        return read_table(self.paths["items"], [name])[name].to_numpy()
