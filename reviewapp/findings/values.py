"""Records' values as an analyst may see them, and how they differ between extracts."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewapp.extracts.index import StoredIndex, is_from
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
    cells = index.attributes_at(rows, names).to_numpy(object) if names else [()] * len(rows)
    return {row: dict(zip(names, values, strict=True)) for row, values in zip(rows, cells, strict=True)}


def changes_between(old: dict[str, str], new: dict[str, str]) -> list[Change]:
    """Without changes of spelling, and without the parts of a changed column, such as its year."""
    changed = [name for name in old if name in new and value_key(old[name]) != value_key(new[name])]
    return [Change(name, old[name], new[name]) for name in changed if not is_from(name, set(changed) - {name})]
