"""Finds the values of a group of oBDS fields below many events, or patients, at once. Values are codes of texts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scoring.reading import obds_fields as fields
from scoring.reading.obds_fields import Group
from scoring.reading.xml_elements import Elements, places_among_equals

_NAMES = {
    *fields.EVENT_DATES,
    *(name for group in (fields.PATIENT, *fields.GROUPS) for names in group.fields.values() for name in names),
}
_PATHS = {"", *(name[: end + 1] for name in _NAMES for end, letter in enumerate(name) if letter == "_")}
"""What a field's name can begin with. Nothing below another element is looked at."""
_PRECISION = "_Genauigkeit"


class _Part(NamedTuple):
    """The elements at one path below the events."""

    owners: np.ndarray
    """The event of each element."""
    leaves: dict[str, np.ndarray]
    """By a field's name, two rows: the element of each of its values, and that value."""

    def values(self, names: tuple[str, ...]) -> np.ndarray:
        """The leaves under the first of these names that each element has."""
        values = np.zeros((2, 0), np.int64)
        for name in filter(self.leaves.__contains__, names):
            further = self.leaves[name]
            values = np.hstack([values, further[:, ~np.isin(further[0], values[0])]]) if values.size else further
        return values

    def first(self, names: tuple[str, ...]) -> np.ndarray:
        elements, values = self.values(names)
        return first_filled(elements, values, len(self.owners))


class Parts(dict[str, _Part]):
    """By their path below the `holders`, gathered when they are first asked for."""

    def __init__(self, holders: Elements, owner_count: int) -> None:
        self.holders = holders
        self.owner_count = owner_count

    def __missing__(self, path: str) -> _Part:
        self[path] = _part(self.holders.find(path))
        return self[path]

    def share(self, path: str, reports: Elements, report_of_event: np.ndarray) -> None:
        """Give each event the part at this path below its report. The schemas allow one, with one of each field."""
        found = reports.find(path)
        part, leaves = _part(found[places_among_equals(found.owners) == 0]), {}
        for name, (elements, values) in part.leaves.items():
            shared = first_filled(part.owners[elements], values, len(reports))[report_of_event]
            leaves[name] = np.stack([np.flatnonzero(shared), shared[shared > 0]])
        self[path] = _Part(np.arange(self.owner_count), leaves)

    def first(self, paths: tuple[str, ...], names: tuple[str, ...]) -> np.ndarray:
        """Each event's first value in any of these parts."""
        owners = np.concatenate([self[path].owners for path in paths])
        return first_filled(owners, np.concatenate([self[path].first(names) for path in paths]), self.owner_count)

    def candidates(self, group: Group, is_read: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The group's values from each of its elements, and again for each repeat of its first field.

        The result is each candidate's event, in ascending order, and a row of values for each field.
        """
        leading, *others = group.fields.values()
        is_open, found = is_read.copy(), []
        for part in map(self.__getitem__, group.parts):
            rest = np.array([part.first(names) for names in others], np.int64).reshape(len(others), len(part.owners))
            only_rest = np.flatnonzero(rest.any(axis=0) & (part.first(leading) == 0))
            elements, values = np.hstack([part.values(leading), [only_rest, np.zeros_like(only_rest)]])
            order = np.argsort(elements, kind="stable")
            order = order[is_open[part.owners[elements[order]]]]
            found.append(np.vstack([part.owners[elements[order]], values[order], rest[:, elements[order]]]))
            is_open[found[-1][0]] = False
        candidates = np.hstack(found)
        candidates = candidates[:, np.argsort(candidates[0], kind="stable")]
        return candidates[0], candidates[1:]


def first_filled(owners: np.ndarray, values: np.ndarray, owner_count: int) -> np.ndarray:
    """Each owner's first value that is not empty."""
    first, filled = np.zeros(owner_count, np.int32), np.flatnonzero(values)[::-1]
    first[owners[filled]] = values[filled]
    return first


def _part(elements: Elements) -> _Part:
    by_name = defaultdict(list)
    for name, leaves, values in _leaves(elements.as_owners(), ""):
        by_name[name].append(np.stack([leaves.rows, leaves.owners, values])[:, values > 0])
    joined = {name: np.hstack(found) for name, found in by_name.items()}
    return _Part(elements.owners, {name: found[1:, np.argsort(found[0])] for name, found in joined.items()})


def _leaves(elements: Elements, path: str) -> Iterator[tuple[str, Elements, np.ndarray]]:
    for tag, children in elements.children.by_tag().items():
        if path + tag in _NAMES:
            leaves = children[children.is_leaf]
            yield path + tag, leaves, (values := leaves.text())
            if path + tag + _PRECISION in _NAMES:
                yield (
                    path + tag + _PRECISION,
                    leaves,
                    leaves.attribute("Datumsgenauigkeit", trimmed=False) * (values > 0),
                )
        if (below := path if tag.startswith("Menge_") else f"{path}{tag}_") in _PATHS:
            yield from _leaves(children, below)
