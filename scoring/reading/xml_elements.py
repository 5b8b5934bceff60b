"""Finds and reads the elements of thousands of patients at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scoring.reading.limits import MIB
from scoring.reading.xml_parts import Run
from scoring.reading.xml_starts import attributes_of, tags_of, texts_of

ELEMENTS_AT_ONCE = 1_000_000
BYTES_AT_ONCE = 16 * MIB


class Texts:
    """Gives each text a code. That of "" is 0."""

    def __init__(self) -> None:
        self._codes = {"": 0}

    def __iter__(self) -> Iterator[str]:
        return iter(self._codes)

    def code(self, text: str) -> int:
        return self._codes.setdefault(text, len(self._codes))

    def codes(self, texts: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.code, texts), np.int32)

    def strings(self, codes: np.ndarray) -> list[str]:
        return np.array(list(self), object)[codes].tolist()

    def columns(self, columns: Iterable[np.ndarray]) -> list[pa.Array]:
        """Columns of codes as columns of text."""
        encoded = [pa.array(codes).dictionary_encode() for codes in columns]
        texts = pa.array(list(self), pa.large_string())
        return [
            pa.DictionaryArray.from_arrays(each.indices, texts.take(each.dictionary), safe=False) for each in encoded
        ]


class _Batch:
    """Runs joined. An element's row is its place in the order of the documents."""

    def __init__(self, runs: Sequence[Run], documents: Sequence[int]) -> None:
        self.starts = pa.concat_arrays([run.starts for run in runs])
        offsets = np.cumsum([0, *(len(run.starts) for run in runs[:-1])])
        self.codes = np.concatenate([run.codes + offset for run, offset in zip(runs, offsets, strict=True)])
        self.lines = np.concatenate([run.lines for run in runs])
        self.documents = np.repeat(documents, [len(run.codes) for run in runs])
        self.texts = Texts()
        tags = tags_of(self.starts).dictionary_encode()
        self.tag_names = tags.dictionary.to_pylist()
        self.tags = tags.indices.to_numpy()[self.codes]

        levels = np.concatenate([run.levels for run in runs])
        self.parts = np.flatnonzero(levels == 0)
        # Sorted by level, an element's children stand together, and in the order of their parents.
        self.by_level = np.argsort(levels, kind="stable")
        is_first_child = np.diff(levels, prepend=levels[:1]) > 0
        parents = self.by_level[is_first_child[self.by_level]] - 1
        first_children = np.flatnonzero(is_first_child[self.by_level])
        self.first_child, self.child_count = np.zeros((2, len(levels)), np.int64)
        self.first_child[parents] = first_children
        self.child_count[parents] = np.diff(first_children, append=len(levels))


@dataclass(frozen=True)
class Elements:
    """Some elements of a batch, such as the tumours of all its patients."""

    batch: _Batch
    rows: np.ndarray
    owners: np.ndarray
    """For each, the position of the element from which it was found: here, that of its patient."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray) -> "Elements":
        return Elements(self.batch, self.rows[chosen], self.owners[chosen])

    @property
    def texts(self) -> Texts:
        return self.batch.texts

    @property
    def lines(self) -> np.ndarray:
        return self.batch.lines[self.rows]

    @property
    def documents(self) -> np.ndarray:
        return self.batch.documents[self.rows]

    @property
    def is_leaf(self) -> np.ndarray:
        return self.batch.child_count[self.rows] == 0

    @cached_property
    def children(self) -> "Elements":
        counts = self.batch.child_count[self.rows]
        offsets = np.repeat(self.batch.first_child[self.rows] - (np.cumsum(counts) - counts), counts)
        rows = self.batch.by_level[offsets + np.arange(len(offsets))]
        return Elements(self.batch, rows, np.repeat(self.owners, counts))

    def as_owners(self) -> "Elements":
        """The same elements, as the start of a search."""
        return Elements(self.batch, self.rows, np.arange(len(self)))

    def own_any(self, found: "Elements") -> np.ndarray:
        return np.bincount(found.owners, minlength=len(self)) > 0

    def tagged(self, *tags: str) -> "Elements":
        is_wanted = np.array([tag in tags for tag in self.batch.tag_names])
        return self[np.flatnonzero(is_wanted[self.batch.tags[self.rows]])]

    def find(self, path: str) -> "Elements":
        """The elements at a path below these, such as "Menge_Meldung/Meldung"."""
        found = self
        for tag in filter(None, path.split("/")):
            found = found.children.tagged(tag)
        return found

    def text(self, *, trimmed: bool = True) -> np.ndarray:
        """The code of each element's text, up to its first child."""
        return self._read(texts_of, trimmed)

    def attribute(self, name: str, *, trimmed: bool = True) -> np.ndarray:
        """The code of each element's attribute, or 0 where it has none."""
        return self._read(partial(attributes_of, name=name), trimmed)

    def tag_as(self, words: Mapping[str, str]) -> np.ndarray:
        """The code of the word for each element's tag."""
        return self.texts.codes(words.get(tag, "") for tag in self.batch.tag_names)[self.batch.tags[self.rows]]

    def by_tag(self) -> dict[str, "Elements"]:
        return self._grouped(self.batch.tags[self.rows], self.batch.tag_names)

    def by_attribute(self, name: str) -> dict[str, "Elements"]:
        codes = self.attribute(name, trimmed=False)
        return self._grouped(codes, list(self.texts))

    def _grouped(self, groups: np.ndarray, names: Sequence[str]) -> dict[str, "Elements"]:
        order = np.argsort(groups.astype(np.min_scalar_type(len(names))), kind="stable")
        edges = np.append(0, np.cumsum(np.bincount(groups)))
        filled = np.flatnonzero(np.diff(edges)).tolist()
        return {names[group]: self[order[edges[group] : edges[group + 1]]] for group in filled}

    def _read(self, read: Callable[[pa.Array], pa.Array], trimmed: bool) -> np.ndarray:
        positions, distinct = pd.factorize(self.batch.codes[self.rows])
        texts = read(self.batch.starts.take(distinct))
        encoded = (pc.utf8_trim_whitespace(texts) if trimmed else texts).dictionary_encode()
        return self.texts.codes(encoded.dictionary.to_numpy(zero_copy_only=False))[encoded.indices.to_numpy()][
            positions
        ]


def batches_of_parts(documents: Iterable[Iterator[Run]]) -> Iterator[Elements]:
    """The root of each document, without its content, and then its parts. Documents are numbered from 1."""
    runs: list[Run] = []
    numbers: list[int] = []
    elements = size = 0
    for number, document in enumerate(documents, 1):
        for run in document:
            runs.append(run)
            numbers.append(number)
            elements += len(run.codes)
            size += run.starts.nbytes
            if elements >= ELEMENTS_AT_ONCE or size >= BYTES_AT_ONCE:
                yield _parts(runs, numbers)
                runs, numbers, elements, size = [], [], 0, 0
    if runs:
        yield _parts(runs, numbers)


def _parts(runs: Sequence[Run], documents: Sequence[int]) -> Elements:
    batch = _Batch(runs, documents)
    return Elements(batch, batch.parts, np.arange(len(batch.parts)))


def chained(*found: Elements) -> Elements:
    """The elements of several searches from the same owners: each owner's of the first, then of the second."""
    joined = _joined(found)
    return joined[np.argsort(joined.owners, kind="stable")]


def in_order(*found: Elements) -> Elements:
    """The elements of several searches from the same owners: each owner's, as they stand in the document."""
    joined = _joined(found)
    return joined[np.lexsort([joined.rows, joined.owners])]


def _joined(found: Sequence[Elements]) -> Elements:
    rows, owners = np.concatenate([each.rows for each in found]), np.concatenate([each.owners for each in found])
    return Elements(found[0].batch, rows, owners)


def places_among_equals(ascending: np.ndarray) -> np.ndarray:
    """0 for the first of each number, 1 for the second, and so on."""
    return np.arange(len(ascending)) - np.searchsorted(ascending, ascending)
