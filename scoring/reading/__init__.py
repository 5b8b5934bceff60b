"""File formats to tables of text, for the pages, the API and the command line alike."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scoring.reading.limits import Limits
from scoring.reading.options import Ambiguous, Misread, ReadOptions, Unusable

if TYPE_CHECKING:
    from scoring.reading.formats import read_table
    from scoring.reading.table import Doubt, Known, KnownColumn, Report, Table

__all__ = [
    "Ambiguous",
    "Doubt",
    "Known",
    "KnownColumn",
    "Limits",
    "Misread",
    "ReadOptions",
    "Report",
    "Table",
    "Unusable",
    "read_table",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a command's help can list the options without waiting for pandas.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("scoring.reading.formats" if name == "read_table" else "scoring.reading.table"), name)
