"""Tables in, scores and statistics out. Nothing here knows of Django or Celery."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scoring.records.autoencoder import Autoencoder
    from scoring.records.conflict import ConflictDetector
    from scoring.records.fpof import FindFPOF
    from scoring.runner import score_files

__all__ = ["Autoencoder", "ConflictDetector", "FindFPOF", "score_files"]

_MODULES = {
    "Autoencoder": "records.autoencoder",
    "ConflictDetector": "records.conflict",
    "FindFPOF": "records.fpof",
    "score_files": "runner",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `plausibly --help` does not wait for pandas.
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"scoring.{_MODULES[name]}"), name)
