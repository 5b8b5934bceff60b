"""A source's next delivery: merging additions into the tables before it, and counting what has changed.

All rows of a table that have one name, such as a record's id, belong together: additions replace them as a whole.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.hashing import rehash
from scoring.messages import InputError, Message, translatable
from scoring.reading.table import EARLIER_LINE
from scoring.values.cells import blank, categories
from scoring.values.distinct import distinct_values
from scoring.values.long_texts import pieces, taken
from scoring.values.respelling import respelled_ids

Frames = Mapping[str, pd.DataFrame]
"""The tables that a data set keeps, by name. An extract stores them."""

LINE = "line"
"""The column that holds a row's line in its file."""
TRAITS_OF_ANOTHER = 3
"""One correction changes two traits at most, such as the date of birth and the age."""

NO_IDS = translatable(
    "Additions are merged by id, and no column names the records both in this file and in the source’s newest "
    "extract. Choose an id column, or send the whole source."
)


@dataclass(frozen=True)
class Naming:
    """What names the rows of a kind's tables from one delivery to the next."""

    columns: Mapping[str, Sequence[str]]
    """Each table's naming columns. The first table is counted. A row with an empty name is named by all its values."""
    ids: Sequence[Sequence[tuple[str, str]]]
    """Each sort of id that a spreadsheet may have respelled, as the tables and columns that hold it."""
    may_be_empty: Collection[str] = ()
    beside: Mapping[str, str] = field(default_factory=dict)
    """The tables that have a row for each row of a named one."""
    ignored: Collection[str] = ()
    """The columns that depend on the rest of a row's file, and so tell no change."""
    counts_rows: bool = True
    """False where a name usually has many rows, as a visit has."""
    patient: str = ""
    traits: Sequence[str] = ()
    """With `patient`, the first table's columns that tell when a name has gone to somebody else."""

    @property
    def counted(self) -> str:
        return next(iter(self.columns))

    def fits(self, frames: Frames) -> bool:
        return all(table in frames and set(names) <= set(frames[table]) for table, names in self.columns.items())

    def is_named(self, table: str, frame: pd.DataFrame) -> np.ndarray:
        needed = [name for name in self.columns[table] if name not in self.may_be_empty]
        return np.all([(frame[name] != "").to_numpy() for name in needed], axis=0)


class Changes(NamedTuple):
    """Counts of records, or of what else is named. Of additions, only those that were sent count as `unchanged`."""

    added: int
    changed: int
    unchanged: int
    gone: int


class Pair:
    """An earlier and a later state of a source's tables, with a 64-bit key for each row's name."""

    def __init__(self, naming: Naming, earlier: Frames, later: Frames) -> None:
        self.naming = naming
        self.sides = earlier, later
        self.keys = [{table: self._keys(table, frames[table]) for table in naming.columns} for frames in self.sides]

    def shared_columns(self, table: str) -> list[str]:
        """A column that only one side has changes no row."""
        earlier, later = (frames[table] for frames in self.sides)
        return [name for name in earlier if name in later and name not in self.naming.ignored]

    def changed_keys(self) -> pd.Index:
        """The names that both sides have, with other rows. A table without a later row of a name is left out."""
        changed = []
        for table in self.naming.columns:
            earlier_keys, later_keys = (keys[table] for keys in self.keys)
            before = self._contents(0, table, _among(earlier_keys, later_keys))
            after = self._contents(1, table, np.ones(len(later_keys), bool))
            changed.append(after.index[after.to_numpy() != before.reindex(after.index, fill_value=0).to_numpy()])
        keys = pd.Index(np.concatenate(changed)).unique()
        return keys[keys.isin(self.keys[0][self.naming.counted])]

    def changes(self, *, is_whole: bool) -> Changes:
        counted = self.naming.counted
        before, after = (keys[counted] if self.naming.counts_rows else pd.unique(keys[counted]) for keys in self.keys)
        changed = self.changed_keys()
        if is_whole:
            for table in self.naming.columns:
                emptied = self.keys[0][table][~_among(self.keys[0][table], self.keys[1][table])]
                changed = changed.union(pd.unique(emptied[_among(emptied, after)]))
        known, differing = int(_among(after, before).sum()), int(_among(after, changed).sum())
        elsewhere = int((~changed.isin(after)).sum())
        gone = int((~_among(before, after)).sum()) if is_whole else 0
        return Changes(len(after) - known, differing + elsewhere, known - differing, gone)

    def earlier_rows(self, rows: Sequence[int]) -> np.ndarray:
        """For these later rows of the counted table, the first earlier row with the same name, or -1."""
        before, after = (keys[self.naming.counted] for keys in self.keys)
        return _first_rows(before, after[np.asarray(rows, int)])

    def _keys(self, table: str, frame: pd.DataFrame) -> np.ndarray:
        keys, unnamed = (
            _hashes(frame, self.naming.columns[table], np.ones(len(frame), bool)),
            ~self.naming.is_named(table, frame),
        )
        keys[unnamed] = rehash(_hashes(frame, self.shared_columns(table) if unnamed.any() else [], unnamed))
        return keys

    def _contents(self, side: int, table: str, rows: np.ndarray) -> pd.Series:
        """A hash of each name's rows, in any order."""
        positions, keys = pd.factorize(self.keys[side][table][rows])
        totals = np.zeros(len(keys), np.uint64)
        np.add.at(totals, positions, rehash(_hashes(self.sides[side][table], self.shared_columns(table), rows)))
        return pd.Series(totals, keys)


class Merged(NamedTuple):
    frames: Frames
    pair: Pair
    """The earlier tables and the additions, as they were merged."""
    doubts: list[Message]
    """What a person should confirm."""


def merge(naming: Naming | None, earlier: Frames, additions: Frames, lacking: Collection[str] = ()) -> Merged:
    """Put each name's rows in the place of its earlier ones, or at the end. The result has the additions' columns.

    In the `lacking` columns, which the file did not have, a known record keeps its values.
    """
    if naming is None or not (naming.fits(earlier) and naming.fits(additions)):
        raise InputError(NO_IDS)
    counted = naming.counted
    if len(additions[counted]) and not naming.is_named(counted, additions[counted]).any():
        raise InputError(NO_IDS)
    additions, zeros = with_earlier_ids(naming, earlier, additions)
    pair = Pair(naming, earlier, additions)
    additions[counted] = _with_earlier_values(pair, lacking)
    frames = dict(additions)
    for table in naming.columns:
        order = _merged_order(*(keys[table] for keys in pair.keys))
        for name in [table, *(other for other, named in naming.beside.items() if named == table)]:
            frames[name] = _stacked(earlier[name], additions[name], order)
    return Merged(frames, pair, list(_doubts(pair, zeros)))


def with_earlier_ids(naming: Naming, earlier: Frames, later: Frames) -> tuple[dict[str, pd.DataFrame], int]:
    """The later tables with their ids as the earlier ones write them, and how many differed in leading zeros."""
    frames, zeros = dict(later), 0
    for places in naming.ids:
        if known := [earlier[table][name].drop_duplicates() for table, name in places if name in earlier[table]]:
            ids = pd.concat([each.astype("str") for each in known])
            for table, name in places:
                column, has_other_zeros = respelled_ids(ids, frames[table][name])
                frames[table] = frames[table].assign(**{name: column})
                zeros += int(has_other_zeros.sum())
    return frames, zeros


def _with_earlier_values(pair: Pair, columns: Collection[str]) -> pd.DataFrame:
    earlier, later = (frames[pair.naming.counted] for frames in pair.sides)
    kept = [name for name in columns if name in earlier and name in later]
    if not kept:
        return later
    rows = _first_rows(*(keys[pair.naming.counted] for keys in pair.keys))
    values = earlier[kept].iloc[rows].astype("str").set_axis(later.index)
    values.loc[rows < 0] = ""
    return later.assign(**values)


def _first_rows(keys: np.ndarray, sought: np.ndarray) -> np.ndarray:
    """The first row with each sought key, or -1."""
    rows = np.flatnonzero(_among(keys, sought))
    rows = rows[~pd.Index(keys[rows]).duplicated()]
    return np.append(rows, -1)[pd.Index(keys[rows]).get_indexer(sought)]


def _merged_order(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """The rows to keep of the earlier and later ones together."""
    kept, first = np.flatnonzero(~_among(earlier, later)), _first_rows(earlier, later)
    places = np.concatenate([kept, np.where(first < 0, len(earlier), first)])
    return np.concatenate([kept, len(earlier) + np.arange(len(later))])[np.argsort(places, kind="stable")]


def _stacked(earlier: pd.DataFrame, later: pd.DataFrame, order: np.ndarray) -> pd.DataFrame:
    def column(name: str, new: pd.Series) -> pd.Series | pd.Categorical:
        if pd.api.types.is_numeric_dtype(new):
            is_line = list(later) == [LINE]
            old = (
                pd.Series(EARLIER_LINE, earlier.index, new.dtype) if is_line else earlier.reindex(columns=[name])[name]
            )
            return pd.concat([old, new]).iloc[order].reset_index(drop=True)
        old = earlier[name] if name in earlier else pd.Series(blank(len(earlier)))
        if not isinstance(old.dtype, pd.CategoricalDtype):
            return taken(pd.concat([old.astype("str"), new.astype("str")]), order)
        (old_positions, old_values), (new_positions, new_values) = distinct_values(old), distinct_values(new)
        positions = np.concatenate([old_positions, new_positions.astype(np.intp) + len(old_values)])
        return categories(positions[order], old_values + new_values).remove_unused_categories()

    return pd.DataFrame({name: column(str(name), cells) for name, cells in later.items()}, copy=False)


def _doubts(pair: Pair, zeros: int) -> Iterator[Message]:
    if zeros:
        yield Message(
            "Ids that have lost or gained leading zeros, and are written as in the earlier files: %(count)s.",
            count=zeros,
        )
    if halved := sum(_halved_names(*(keys[table] for keys in pair.keys)) for table in pair.naming.columns):
        yield Message(
            "Ids that would lose half of their rows or more: %(count)s. Additions replace all earlier rows of an id, "
            "a visit or a patient’s events, so send each of them whole.",
            count=halved,
        )
    if others := int(_names_another(pair).sum()):
        yield Message(
            "Rows whose id belonged to another patient or tumour, whose record they would replace: %(count)s.",
            count=others,
        )


def _halved_names(earlier: np.ndarray, later: np.ndarray) -> int:
    before = pd.Series(earlier[_among(earlier, later)]).value_counts()
    return int((2 * pd.Series(later).value_counts().reindex(before.index) <= before).sum())


def _names_another(pair: Pair) -> np.ndarray:
    """Whether each later row that replaces a single earlier one differs from it in its patient or its traits."""
    naming = pair.naming
    columns = [name for name in pair.shared_columns(naming.counted) if name in (naming.patient, *naming.traits)]
    earlier_keys, later_keys = (keys[naming.counted] for keys in pair.keys)
    is_lone = _among(earlier_keys, later_keys)
    is_lone[is_lone] = ~pd.Index(earlier_keys[is_lone]).duplicated(keep=False)
    rows = pd.Index(earlier_keys[is_lone]).get_indexer(later_keys)
    earlier, later = (frames[naming.counted][columns] for frames in pair.sides)
    before, after = earlier[is_lone].to_numpy(object)[rows[rows >= 0]], later.to_numpy(object)[rows >= 0]
    weights = np.array([TRAITS_OF_ANOTHER if name == naming.patient else 1 for name in columns], int)
    return ((before != after) & (before != "") & (after != "")) @ weights >= TRAITS_OF_ANOTHER


def _hashes(frame: pd.DataFrame, columns: Sequence[str], is_chosen: np.ndarray) -> np.ndarray:
    """A hash of each chosen row's cells in these columns. None is stored, so pandas' own will do."""
    total = np.zeros(is_chosen.sum(), np.uint64)
    for cells in map(frame.__getitem__, columns):
        parts = (cells.iloc[piece][is_chosen[piece]] for piece in pieces(cells))
        hashes = [pd.util.hash_pandas_object(part, index=False, categorize=False) for part in parts]
        total = rehash(total) + np.concatenate(hashes)
    return total


def _among(keys: np.ndarray, others: np.ndarray | pd.Index) -> np.ndarray:
    """Whether each key is among the others. It hashes, where `np.isin` would sort."""
    return pd.Index(keys).isin(others)
