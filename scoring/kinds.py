"""The one list of the kinds of data. It imports none of them, so that a command's help does not wait for pandas."""

from importlib import import_module
from typing import TYPE_CHECKING

from scoring.messages import InputError

if TYPE_CHECKING:
    from scoring.dataset import Dataset

KINDS = {name: name.replace("-", "_") for name in ("records", "observations", "visits", "care-events", "reports")}
"""Each kind's folder in `scoring`. Its `kind.py` declares the kind as `DATASET`."""

DEFAULT_KIND = "records"


def dataset_type(kind: str) -> type["Dataset"]:
    if kind not in KINDS:
        raise InputError("“%(name)s” is not one of: %(known)s.", name=kind, known=list(KINDS))
    return import_module(f"scoring.{KINDS[kind]}.kind").DATASET
