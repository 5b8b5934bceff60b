"""The columns by which an analyst can group an extract's items: its attributes, and those hidden from experts."""

import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import DROPPED
from reviewapp.extracts.index import StoredIndex, is_from
from reviewapp.extracts.models import Extract


def grouping_columns(extract: Extract) -> list[str]:
    """The columns to group by, without the attributes that have very many values."""
    names = [*(attribute["name"] for attribute in extract.attributes), *extract.kind.hidden_columns(extract.settings)]
    dropped = _dropped(extract)
    return [name for name in names if not is_from(name, dropped)]


def grouping_values(index: StoredIndex, column: str) -> pd.Series | None:
    """Each item's value in one spelling. None if the extract lacks the column, or its source has dropped it since."""
    extract = index.extract
    if not column or is_from(column, _dropped(extract)):
        return None
    if column in index.columns:
        return index.attributes([column])[column]
    if column in extract.kind.hidden_columns(index.settings):
        return extract.kind.hidden_values(ExtractData.of(extract, index.settings), column)
    return None


def _dropped(extract: Extract) -> set[str]:
    return {name for name, use in extract.source.column_uses.items() if use == DROPPED}
