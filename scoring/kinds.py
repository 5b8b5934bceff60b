"""The one list of the kinds of data, and how each is scored straight from files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scoring.progress import Progress, Tell

if TYPE_CHECKING:
    import pandas as pd

    from scoring.reading import ReadOptions

KINDS = {name: name.replace("-", "_") for name in ("records", "observations", "visits", "care-events", "reports")}
"""Each kind's folder: in `scoring` it has a `score_files.py`, and in `reviewapp/kinds` a `kind.py`."""

DEFAULT_KIND = "records"


@dataclass(frozen=True, kw_only=True)
class Request:
    files: Sequence[Path]
    options: "ReadOptions"
    train: Sequence[Path] = ()
    """Files to fit on in place of `files`."""
    method: str = ""
    """Empty for the kind's best."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    id_column: str = ""
    seed: int = 0


def score_files(kind: str, request: Request, progress: Progress, tell: Tell) -> "pd.DataFrame":
    """A row for each item, most suspicious first, with `id`, `rank`, `score`, `reason` and the kind's own columns."""
    return import_module(f"scoring.{KINDS[kind]}.score_files").score_files(request, progress, tell)
