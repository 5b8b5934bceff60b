"""Which column of a table holds what, for the kinds whose columns each play a role."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
import pandas as pd

from scoring.messages import InputError, Message
from scoring.values.headers import Headers
from scoring.values.missing import without_markers

COLUMNS_NAMED = 30
_SAMPLE_ROWS = 5_000

Columns = dict[str, str]
"""The column of each role that the table has."""
SettingsT = TypeVar("SettingsT")
Picker = Callable[[pd.DataFrame], str]
"""Picks one column of a sample of rows by its values, or gives ""."""


class Roles(NamedTuple):
    """The roles that the columns of one table can play, and how each role's column is recognised."""

    labels: Mapping[str, str]
    required: Collection[str]
    advice: str
    """Says what the table should look like, when a required role has no column."""
    headers: Mapping[str, Headers] = {}
    """Roles choose in this order, which settles headers such as "result unit" and "patient age"."""
    by_values: Mapping[str, Picker] = {}
    """For a role whose column no header gives away. A role that has no `headers` picks before all others."""
    stand_ins: Mapping[str, str] = {}
    """The role whose column a role takes over, if it has none of its own."""

    barred: Mapping[str, Headers] = {}
    """The columns that a role takes only if they are chosen, as a row's id is never its code."""

    def settled(self, known: Columns, chosen: Columns) -> Columns:
        """The `chosen` columns, and for other roles those that a data model has made `known`."""
        taken = {name for role, name in chosen.items() if role != "id"}
        return {role: name for role, name in known.items() if role in self.labels and name not in taken} | chosen

    def allows(self, role: str, name: str) -> bool:
        return role not in self.barred or self.barred[role].rank_by_words(name) is None

    def propose(self, frame: pd.DataFrame, chosen: Columns | None = None) -> Columns:
        """The column of each role: the `chosen` one, or else by its whole header, its header's words or its values.

        An empty choice leaves the role without a column. Where several headers name a role, a filled column wins.
        """
        chosen = chosen or {}
        columns = dict(chosen)
        sample = frame.iloc[:: len(frame) // _SAMPLE_ROWS + 1]
        filled = [name for name in frame if (sample[name] != "").any() or (frame[name] != "").any()]

        def free(names: Sequence[str]) -> list[str]:
            return [name for name in names if name not in columns.values()]

        def pick_by_values(roles: Collection[str]) -> None:
            for role in roles:
                allowed = [name for name in free(filled) if self.allows(role, name)]
                if role not in columns and (name := self.by_values[role](sample[allowed])):
                    columns[role] = name

        pick_by_values([role for role in self.by_values if role not in self.headers])
        for rank in (Headers.rank_by_name, Headers.rank_by_words):
            for names in (filled, list(frame)):
                columns |= self._by_header(free(names), columns, rank)
        # Any column can name the rows as well.
        columns |= self._by_header([name for name in frame if name == chosen.get("id")], columns, Headers.rank_by_name)
        pick_by_values(self.by_values)
        for role, other in self.stand_ins.items():
            if role not in columns and columns.get(other) and other not in chosen:
                columns[role] = columns.pop(other)
        return {role: columns[role] for role in (*self.labels, *columns) if columns.get(role)}

    def _by_header(self, names: Sequence[str], settled: Columns, rank: Callable[[Headers, str], int | None]) -> Columns:
        found: Columns = {}
        for role, headers in self.headers.items():
            free = [name for name in names if name not in found.values() and self.allows(role, name)]
            ranks = {name: rank(headers, name) for name in free}
            fitting = {name: place for name, place in ranks.items() if place is not None}
            if fitting and role not in settled:
                found[role] = min(fitting, key=fitting.__getitem__)
        return found

    def check(self, columns: Columns, header: Collection[str]) -> None:
        """Refuse columns that the table lacks, a required role without one, and a column in two roles."""
        only_from(columns, self.labels)
        if absent := [name for name in columns.values() if name not in header]:
            raise InputError("The table lacks these columns: %(columns)s.", columns=absent)
        if lacking := self.without_column(columns):
            raise InputError(
                "No column was found for: %(roles)s. %(advice)s The table has: %(columns)s.",
                roles=lacking,
                advice=Message(self.advice),
                columns=list(header)[:COLUMNS_NAMED],
            )
        # Any column can name the rows as well.
        names = [name for role, name in columns.items() if role != "id"]
        if len(set(names)) < len(names):
            raise InputError("Each column can serve one purpose only.")

    def without_column(self, columns: Columns) -> list[str]:
        """The required roles that have no column."""
        return [role for role in self.required if role not in columns]


def only_column(fits: Callable[[list[str]], bool]) -> Picker:
    """Picks the column whose filled cells fit, if no other's do."""

    def pick(sample: pd.DataFrame) -> str:
        fitting = [name for name in sample if fits(list(filter(None, without_markers(sample[name].tolist()))))]
        return fitting[0] if len(fitting) == 1 else ""

    return pick


def described(columns: Columns) -> Message:
    """The sentence that tells a user which column plays which role."""
    named = [f"{name} ({role})" for role, name in columns.items()]
    return Message("Columns read as: %(columns)s.", columns=named)


def described_mapping(mapping: Mapping[str, str]) -> list[Message]:
    """A sentence for each thing that values are read as, such as a type of event, with all those values."""
    values: dict[str, list[str]] = {}
    for value, meaning in mapping.items():
        values.setdefault(meaning, []).append(value)
    return [Message("Read as %(meaning)s: %(values)s.", meaning=meaning, values=own) for meaning, own in values.items()]


def only_from(given: Collection[str], known: Collection[str]) -> None:
    """Refuse any name that is not a known one."""
    if unknown := set(given).difference(known):
        raise InputError("“%(name)s” is not one of: %(known)s.", name=min(unknown), known=list(known))


def settings_from(values: Mapping[str, Any], shape: type[SettingsT]) -> SettingsT:
    try:
        return msgspec.convert(values, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError("The settings are not valid: %(why)s.", why=ascii(str(error))[1:-1]) from None
