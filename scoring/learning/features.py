"""What items have in common, in the form that the learner takes."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from scoring.values.distinct import distinct_rows

NONE = -1


class Features(NamedTuple):
    values: sparse.csr_array
    """Items by features. A value is the prior standard deviation of the feature's effect on the log-odds."""
    places: np.ndarray
    """For each feature, the positions of the two columns that it is about, or `NONE`."""


def indicators(keys: np.ndarray, places: np.ndarray, weight: float) -> Features:
    """One feature for each different row of keys. Items in which a place is not named have none."""
    rows = np.flatnonzero((places != NONE).all(axis=1))
    distinct, features = distinct_rows(keys[rows])
    feature_places = np.empty((len(distinct), 2), int)
    feature_places[features] = places[rows]
    values = sparse.csr_array((np.full(len(rows), weight), (rows, features)), shape=(len(keys), len(distinct)))
    return Features(values, feature_places)
