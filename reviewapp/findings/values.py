"""Records' values as an analyst may see them, and how they differ between extracts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewapp.extracts.importer import DROPPED
from reviewapp.extracts.index import StoredIndex, by_row, is_from, is_part_of
from reviewapp.extracts.withholding import withheld_by
from scoring.values.codes import value_key


class Change(NamedTuple):
    field: str
    before: str
    after: str


def visible_values(index: StoredIndex, rows: Sequence[int]) -> dict[int, dict[str, str]]:
    """By row, the cleaned values without those of a column that the source has hidden or dropped since."""
    withheld = withheld_by(index.extract.source)
    names = [name for name in index.columns if not is_from(name, withheld)]
    return by_row(rows, index.attribute_fields(np.asarray(rows, np.int64), names))


def locating_values(index: StoredIndex, rows: Sequence[int]) -> dict[int, dict[str, str]]:
    """By row, what a reporter finds the record by. That includes a patient's id, which is hidden from experts."""
    kind, source = index.extract.kind, index.extract.source
    table, withheld = kind.locators(index, np.array(rows)), withheld_by(source)
    ids = {name for name in kind.hidden_columns(index.settings) if source.column_uses.get(name) != DROPPED}
    located = by_row(rows, table[[name for name in table if name in ids or name not in withheld]])
    return {row: {name: text for name, text in values.items() if text} for row, values in located.items()}


def changes_between(old: dict[str, str], new: dict[str, str]) -> list[Change]:
    """The values that differ, without changes of spelling and the parts of a changed column, such as its year."""
    respelled = (name for name in old if name in new and old[name] != new[name])
    changed = dict.fromkeys(name for name in respelled if value_key(old[name]) != value_key(new[name]))
    return [Change(name, old[name], new[name]) for name in changed if not is_part_of(name, changed)]
