"""A sample of a table's rows, in which meanings are looked for, and what has been found in it so far."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from scoring.oncology.notation import without_label
from scoring.reading import KnownColumn
from scoring.records.proposal.vocabulary import Hint, standard_word
from scoring.records.settings import Column
from scoring.values.codes import plain_code
from scoring.values.distinct import distinct_values
from scoring.values.long_texts import is_long
from scoring.values.missing import without_markers

SAMPLE_CELLS = 300_000
FEWEST_SAMPLED_ROWS, MOST_SAMPLED_ROWS = 1000, 4000
GLANCED_VALUES = 100
"""The shape of a column with more values than this is judged by as many of its cells."""
FITTING_SHARE = 0.9
"""A column has a shape, or keeps a relation, if this share of its cells do. The rest may be the errors."""
WELL_FILLED = 0.8
FEWEST_ROWS = 20
"""In fewer rows, how the values are spread says nothing."""
MOST_CODES = 12
"""A coding of sex, status, basis or side has no more values than this, slips included."""

_WITH_NAMED_MONTH = re.compile(r"\d\d?\W+[^\W\d]{3,}\W+\d\d(?:\d\d)?\b")
"""A date such as 01-Aug-2021, which looks like a code with its label."""
SAYS_NOTHING = re.compile(
    r"|-|none|\[.*\]|unk|unknown.*|unbekannt|desconocid.|ignorad.|ignoto|inconnu|onbekend|ukjent|not applicable"
)


class SampledColumn:
    """One column of the sample. Its `values` are in lower case and without labels, and "" where they say nothing."""

    def __init__(self, cells: pd.Series, position: int, hint: Hint, known: KnownColumn) -> None:
        self.name = str(cells.name)
        self.position = position
        self.hint = hint
        self.known = known
        self.positions, self._untrimmed = distinct_values(cells)

    @cached_property
    def written(self) -> list[str]:
        return without_markers(self._untrimmed)

    @cached_property
    def values(self) -> list[str]:
        return [_plain(value) for value in self.written]

    @cached_property
    def cells(self) -> np.ndarray:
        return self.each(str)

    @cached_property
    def is_filled(self) -> np.ndarray:
        return self.each(bool)

    @cached_property
    def shares(self) -> dict[str, float]:
        """The share of each value among the filled cells, the commonest first. Of many values, these are a sample."""
        positions = self.positions
        if len(self._untrimmed) > GLANCED_VALUES:
            is_written = np.array(list(map(bool, self._untrimmed)))
            positions = evenly(positions[is_written[positions]], GLANCED_VALUES)
        kept, counts = np.unique(positions, return_counts=True)
        totals = Counter[str]()
        for value, count in zip(without_markers(self._untrimmed[at] for at in kept), counts.tolist(), strict=True):
            totals[_plain(value)] += count
        del totals[""]
        total = totals.total()
        return {value: count / total for value, count in totals.most_common()}

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each cell's whole number, or NaN."""
        return self.each(lambda value: float(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else np.nan)

    @property
    def commonest(self) -> str:
        return next(iter(self.shares), "")

    @property
    def is_coded(self) -> bool:
        return 0 < len(self.shares) <= MOST_CODES

    def each(self, read: Callable[[str], Any]) -> np.ndarray:
        """What `read` makes of each cell's value."""
        return np.array([read(value) for value in self.values])[self.positions]

    def share(self, test: str | Callable[[str], object]) -> float:
        """The share of filled cells that pass a test, or that a regular expression matches."""
        passes = re.compile(test).fullmatch if isinstance(test, str) else test
        return sum(share for value, share in self.shares.items() if passes(value))

    def fits(self, test: str | Callable[[str], object]) -> bool:
        return self.has_share(test, FITTING_SHARE)

    def has_share(self, test: str | Callable[[str], object], least: float) -> bool:
        """Whether `share` is at least so much. Most columns fail most tests, and that shows after a few values."""
        passes = re.compile(test).fullmatch if isinstance(test, str) else test
        failed = accumulate(share for value, share in self.shares.items() if not passes(value))
        return bool(self.shares) and all(share <= 1 - least + 1e-9 for share in failed)

    def hints_at(self, meaning: str) -> bool:
        return meaning in self.hint.meanings

    def words(self, meaning: str, least_share: float = WELL_FILLED) -> dict[str, str]:
        """The standard word of each value that is such a word or has one as its label, if enough cells do."""
        if not self.is_coded:
            return {}
        labels = (self.known.value_labels.get(written, written) for written in self.written)
        words = {
            value: word
            for value, label in zip(self.values, labels, strict=True)
            if value and (word := standard_word(meaning, re.sub(r"^\d+\W+", "", label)))
        }
        return words if self.share(words.get) >= least_share else {}

    def claimed_words(self, meaning: str) -> dict[str, str]:
        """The coding that the column's layout claims for this meaning, if it has words for the column's values."""
        return self.known.codes if self.known.meaning == meaning and self.share(self.known.codes.get) > 0.5 else {}

    def adjoins(self, others: Iterable["SampledColumn"]) -> bool:
        return any(abs(self.position - other.position) == 1 for other in others)


class Sample:
    def __init__(self, frame: pd.DataFrame, hints: Mapping[str, Hint], known: Mapping[str, KnownColumn]) -> None:
        size = np.clip(SAMPLE_CELLS // max(len(hints), 1), FEWEST_SAMPLED_ROWS, MOST_SAMPLED_ROWS)
        short = [name for name in hints if not is_long(frame[name])]
        rows = frame[short].iloc[evenly(np.arange(len(frame)), int(size))]
        self.rows = len(rows)
        self.columns = [
            SampledColumn(rows[name], position, hints[name], known.get(name, KnownColumn()))
            for position, name in enumerate(short)
        ]
        self._by_name = {column.name: column for column in self.columns}
        self.found: dict[str, Column] = {}
        self.words: dict[str, dict[str, str]] = {}
        """For each coded column that was found, the standard word of each of its `values` that is settled."""
        self.is_registry = False
        """Whether the rows are tumours. In any other table, values that could be many things get no meaning."""

    def open_columns(self) -> list[SampledColumn]:
        """The filled columns that have no meaning yet, and whose header does not say that they are something else."""
        return [c for c in self.columns if c.name not in self.found and "other" not in c.hint.topics and c.shares]

    def named(self, meaning: str) -> list[SampledColumn]:
        return [column for column in self.open_columns() if column.hints_at(meaning)]

    @property
    def shows_relations(self) -> bool:
        return self.is_registry and self.rows >= FEWEST_ROWS

    def unnamed(self) -> list[SampledColumn]:
        """The open columns to which a meaning can be given by relations alone."""
        return self.open_columns() if self.shows_relations else []

    def neighbours(self, column: SampledColumn) -> list[SampledColumn]:
        return [self.columns[at] for at in (column.position - 1, column.position + 1) if 0 <= at < len(self.columns)]

    def may_be_coded(self, meaning: str) -> list[SampledColumn]:
        """The open columns of few codes that could have this meaning, by their header or by relations."""
        short = [column for column in self.named(meaning) if column.fits(r"\w\w?(?:\.\d)?|true|false|yes|nein")]
        # 1a and 0(sn) are categories of TNM.
        return [c for c in self.unnamed() or short if c.is_coded and c.share(r"\d(?:[a-d]|\(.*)") < 0.02]

    def having(self, *meanings: str) -> list[SampledColumn]:
        columns = (self._by_name[name] for name, found in self.found.items() if found.meaning in meanings)
        return sorted(columns, key=lambda column: column.position)

    def give(self, column: SampledColumn, meaning: str, words: Mapping[str, str] | None = None, **fields: Any) -> None:
        """Settle a column's meaning, with the standard `words` of its values and further fields of its settings."""
        self.words[column.name] = dict(words or {})
        pairs = zip(column.written, column.values, strict=True)
        codes = {written: words[value] for written, value in sorted(pairs) if value in words} if words else {}
        self.found[column.name] = Column(column.name, meaning=meaning, codes=codes, **fields)

    def rows_with(self, meaning: str, *words: str) -> np.ndarray:
        """Whether each row has one of these standard words in a column of this meaning."""
        rows = np.zeros(self.rows, bool)
        for column in self.having(meaning):
            rows |= np.isin(column.cells, [value for value, word in self.words[column.name].items() if word in words])
        return rows

    def first_read(self, meanings: Collection[str], read: Callable[[str], str]) -> np.ndarray:
        """For each row, the first thing that `read` makes of its columns with these meanings, or ""."""
        result = np.full(self.rows, "")
        for column in self.having(*meanings):
            result = np.where(result == "", column.each(read), result)
        return result


def evenly(items: np.ndarray, most: int) -> np.ndarray:
    """At most so many items, from all over. Steps of the golden ratio fall in with no period of the rows."""
    if len(items) <= most:
        return items
    return items[np.unique((np.arange(most) * (5**0.5 - 1) / 2 % 1 * len(items)).astype(int))]


def share_of(passed: np.ndarray, among: np.ndarray, fewest: int = 1) -> float:
    """The share of the rows `among` that passed. NaN, which fails every comparison, if they are too few."""
    count = int(among.sum())
    return float((passed & among).sum() / count) if count >= fewest else np.nan


def commonest_among(column: SampledColumn, rows: np.ndarray) -> str:
    values, counts = np.unique(column.cells[rows & column.is_filled], return_counts=True)
    return str(values[counts.argmax()]) if len(values) else ""


def are_copies(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two columns' cells differ in few rows, and in far fewer than they would by chance."""
    by_chance = (first != np.roll(second, len(second) // 2)).mean()
    return bool((first != second).mean() <= min(1 - FITTING_SHARE, by_chance / 5))


def sole(columns: Sequence[SampledColumn], beside: Sequence[SampledColumn] = ()) -> list[SampledColumn]:
    """The only candidate with its copies, or the only one next to one of `beside`. Of several, none is chosen."""
    for chosen in (columns, [column for column in columns if column.adjoins(beside)]):
        if chosen and all(are_copies(chosen[0].cells, other.cells) for other in chosen[1:]):
            return list(chosen)
    return []


def _plain(written: str) -> str:
    value = plain_code(written if _WITH_NAMED_MONTH.match(written) else without_label(written)).casefold()
    return "" if SAYS_NOTHING.fullmatch(value) else value
