"""What the kinds share on their way from files to a ranked table."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from scoring.detector import Detector, detector_named
from scoring.order import most_suspicious_first

DetectorT = TypeVar("DetectorT", bound=Detector)


def made(detectors: Mapping[str, type[DetectorT]], name: str, parameters: Mapping[str, Any], seed: int) -> DetectorT:
    method = detector_named(detectors, name)
    return cast(DetectorT, method(**method.checked_parameters(parameters), random_state=seed))


def ranked(result: pd.DataFrame, keys: np.ndarray, seed: int) -> pd.DataFrame:
    """Most suspicious first, with `rank` after `id`."""
    result = result.take(most_suspicious_first(result["score"].to_numpy(), keys, seed)).reset_index(drop=True)
    result.insert(1, "rank", np.arange(1, len(result) + 1))
    return result
