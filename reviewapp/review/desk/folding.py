"""A wide record on one screen: the fields in question and the core ones, with the others folded away.

It reads only what the expert may see, so a study's item is laid out by its settings and values alone.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext

from reviewapp.extracts.folding import filled_core, is_core, is_empty, is_wide, leading_names
from reviewapp.extracts.kinds import Presented
from reviewapp.review.desk.pairs import ComparedField
from reviewapp.review.desk.reasons import named_fields
from reviewapp.review.desk.visibility import VisibleItem

ROOM = 30
ROOM_FOR_A_PAIR = 20
"""As many rows as fit below a reason on a tablet held either way, where some names take two lines."""
FURTHER_DIFFERENCES = 3
"""Of a pair's differences outside the core fields, so many are shown at first."""


class Fold(NamedTuple):
    label: str
    rows: list[list[Any]]
    """For folded-fields.js: a field's name, title, whether it differs, and each record's value, label and `missing`."""


class Layout(NamedTuple):
    leading: Sequence[Presented | ComparedField]
    folds: Sequence[Fold] = ()
    is_wide: bool = False


def leading_fields(item: VisibleItem) -> list[Presented]:
    fields = item.listed_fields
    if not is_wide(fields):
        return fields
    names = leading_names(fields, _in_question(item), [*_mentioned(item), *filled_core(fields)], ROOM)
    return [field for field in fields if field["name"] in names]


def record_layout(item: VisibleItem) -> Layout:
    if not is_wide(item.fields):
        return Layout(item.fields)
    leading = leading_fields(item)
    names = {field["name"] for field in leading}
    folded = [(False, [field]) for field in item.fields if field["name"] not in names]
    return Layout([_placed(field) for field in sorted(leading, key=is_core)], _folds(folded), is_wide=True)


def pair_layout(item: VisibleItem, compared: Sequence[ComparedField]) -> Layout:
    if not is_wide(item.fields):
        return Layout(compared)
    differing = [each.own for each in compared if each.differs]
    wanted = [
        *(field["name"] for field in differing if is_core(field)),
        *[field["name"] for field in differing if not is_core(field)][:FURTHER_DIFFERENCES],
        *filled_core(item.fields),
    ]
    names = leading_names(item.fields, _in_question(item), wanted, ROOM_FOR_A_PAIR)
    leading = sorted((each for each in compared if each.own["name"] in names), key=lambda each: is_core(each.own))
    folded = [(each.differs, [each.own, each.other]) for each in compared if each.own["name"] not in names]
    return Layout([each._replace(own=_placed(each.own)) for each in leading], _folds(folded), is_wide=True)


def _in_question(item: VisibleItem) -> list[str]:
    """The fields that an expert has marked, and in a worklist the suspect ones."""
    marked = [name for verdict in (item.prefilled, *item.disputed) if verdict for name in verdict.fields]
    return [*marked, *item.hints.suspect_fields, *item.hints.proposed] if item.hints else marked


def _mentioned(item: VisibleItem) -> list[str]:
    if not (hints := item.hints):
        return []
    return [*named_fields(hints.reason_values), *hints.found_before, *hints.changed_since]


def _placed(field: Presented) -> Presented:
    """A core field keeps its place. Any other that is shown stands in a group before them."""
    return field if is_core(field) else field | {"group": gettext("In question"), "line": None}


def _folds(folded: Sequence[tuple[bool, list[Presented]]]) -> list[Fold]:
    """`folded` has, for each field, whether it differs and its value in each record. Core fields come first."""
    differing = Fold(gettext("More that differ"), [])
    filled = Fold(gettext("Other fields"), [])
    empty = Fold(gettext("Empty fields"), [])
    for differs, sides in sorted(folded, key=lambda each: not is_core(each[1][0])):
        fold = differing if differs else empty if all(map(is_empty, sides)) else filled
        values = ([side["value"], side["label"], int(side["missing"])] for side in sides)
        fold.rows.append([sides[0]["name"], sides[0].get("title", ""), int(differs), *values])
    return [fold for fold in (differing, filled, empty) if fold.rows]
