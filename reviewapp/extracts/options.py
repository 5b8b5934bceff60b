"""The reader's options, for the form and the API."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _
from msgspec import inspect

from scoring.reading import ReadOptions

OPTION_LABELS = {
    "sheet": _("Sheet"),
    "member": _("File in the archive"),
    "separator": _("Separator"),
    "encoding": _("Encoding"),
    "header_row": _("Line of the header"),
    "first_row": _("First line of data"),
    "ragged": _("Rows of another length"),
    "day_order": _("Day order"),
    "decimal_mark": _("Decimal mark"),
    "join_column": _("Column that joins patients"),
    "comma": _("Comma"),
    "semicolon": _("Semicolon"),
    "tab": _("Tab"),
    "pipe": _("Vertical bar"),
    "point": _("Point"),
    "skip": _("Leave them out"),
    "pad": _("Pad the short ones"),
    "day-first": _("Day first"),
    "month-first": _("Month first"),
}
"""For each option and each of its choices."""


class Option(NamedTuple):
    name: str
    help: str
    choices: tuple[str, ...]
    bounds: tuple[int, int] | None


def options_described() -> Iterator[Option]:
    described: Any = inspect.type_info(ReadOptions)
    for field in described.fields:
        kind = field.type.type.types[0]
        bounds = (kind.ge, kind.le) if isinstance(kind, inspect.IntType) else None
        yield Option(field.name, field.type.extra_json_schema["description"], getattr(kind, "values", ()), bounds)  # type: ignore[arg-type]


def with_conventions(target: Mapping[str, Any], chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Options or settings, with the day order and decimal mark that `chosen` names in place of their own.

    These two are both options and settings, and the newer answer counts on either side.
    """
    shared = [name for name in ("day_order", "decimal_mark") if name in target and chosen.get(name)]
    return {**target, **{name: chosen[name] for name in shared}}
