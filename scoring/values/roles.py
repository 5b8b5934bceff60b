"""Which column of a table holds what, for the kinds whose columns each play a role."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from scoring.messages import InputError, Message

COLUMNS_NAMED = 30

Columns = dict[str, str]
"""The column of each role that the table has."""
SettingsT = TypeVar("SettingsT")


class Roles(NamedTuple):
    labels: Mapping[str, str]
    required: Collection[str]
    advice: str
    """Says what the table should look like, when a required role has no column."""

    def check(self, columns: Columns, header: Collection[str]) -> None:
        only_from(columns, self.labels)
        if absent := [name for name in columns.values() if name not in header]:
            raise InputError("The table lacks these columns: %(columns)s.", columns=absent)
        if untold := self.untold(columns):
            raise InputError(
                "No column was found for: %(roles)s. %(advice)s The table has: %(columns)s.",
                roles=untold,
                advice=Message(self.advice),
                columns=list(header)[:COLUMNS_NAMED],
            )
        # Any column can name the rows as well.
        names = [name for role, name in columns.items() if role != "id"]
        if len(set(names)) < len(names):
            raise InputError("Each column can serve one purpose only.")

    def untold(self, columns: Columns) -> list[str]:
        return [role for role in self.required if role not in columns]

    def parted(self, given: Mapping[str, Any]) -> tuple[Columns, dict[str, Any]]:
        """A command's settings: the columns that it chooses, and the rest."""
        chosen = {name: value for name, value in given.items() if name in self.labels}
        return chosen, {name: value for name, value in given.items() if name not in chosen}


def with_chosen(proposed: Columns, chosen: Columns) -> Columns:
    """A chosen column leaves the role that it was proposed for, and an empty choice drops the role."""
    kept = {role: name for role, name in proposed.items() if name not in chosen.values()}
    return {role: name for role, name in (kept | chosen).items() if name}


def described(*tables: Columns) -> Message:
    named = [f"{name} ({role})" for columns in tables for role, name in columns.items()]
    return Message("Columns read as: %(columns)s.", columns=named)


def only_from(given: Collection[str], known: Collection[str]) -> None:
    if unknown := set(given).difference(known):
        raise InputError("“%(name)s” is not one of: %(known)s.", name=min(unknown), known=list(known))


def settings_from(values: Mapping[str, Any], shape: type[SettingsT]) -> SettingsT:
    try:
        return msgspec.convert(values, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError("The settings are not valid: %(why)s.", why=ascii(str(error))[1:-1]) from None
