"""The learner of tumour records, whose verdicts carry over by suspect values and rare pairs of values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scoring.learning.features import NONE
from scoring.learning.learner import Learner, prior_of, sigmoid
from scoring.order import seeded_hash
from scoring.records.conflict.ensemble import record_keys
from scoring.records.conflict.layout import Layout
from scoring.records.learning import features


def learner_of_records(
    variables: pd.DataFrame, scores: np.ndarray, fields: Sequence[tuple[str, ...]], seed: int
) -> Learner:
    """The learner of a pool of records, given as their `learned_columns`, and their suspect `fields`."""
    layout = Layout.of(variables)
    levels = layout.encode(variables)
    places = features.named_places(layout, fields)
    parts = features.named_features(levels, places)
    if layout.names:
        parts.append(features.pair_features(layout, levels, sigmoid(prior_of(scores) + 1.5)))
    keys = record_keys(levels, seed)
    return Learner.of(
        scores,
        parts,
        keys=keys,
        tie_keys=seeded_hash(keys, seed),
        suspect_field=places[:, 0] - NONE,
        suspect_value=features.named_levels(levels, places)[:, 0] - NONE,
        names=layout.names,
    )
