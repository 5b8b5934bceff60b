"""Puts new records in the terms of those that a detector was fitted on."""

import numpy as np
import pandas as pd

from scoring.records.cleaning import as_scored, cleaned, companions
from scoring.records.encoding import finite_numbers
from scoring.records.settings import RecordSettings
from scoring.values.distinct import distinct_values


def like_training(
    frame: pd.DataFrame,
    training_frame: pd.DataFrame,
    training_data: pd.DataFrame,
    settings: RecordSettings,
    *,
    takes: str,
) -> pd.DataFrame:
    """Each value of the stored `frame` with the spelling and the bin that it has in `training_data`.

    Prepared on their own, the new records would get bins of their own, and a code could get another spelling.
    """
    columns = {}
    for name, learned in training_data.items():
        read = [str(name), *companions(settings.column(str(name)), settings)]
        both = pd.concat([training_frame[read].astype(str), frame[read].astype(str)], ignore_index=True)
        data = cleaned(both, settings, read[:1])
        codes, values = distinct_values((data if takes == "record" else as_scored(data, settings))[name])
        labels, known = np.array(values, object), np.zeros(len(values), bool)
        seen, examples = np.unique(codes[: len(learned)], return_index=True)
        labels[seen], known[seen] = learned.iloc[examples].to_numpy(object), True
        if takes == "bins" and name in settings.named("number"):
            _fill_from_nearest_below(labels, known, finite_numbers(values))
        columns[name] = pd.Categorical(labels).take(codes[len(learned) :])
    return pd.DataFrame(columns)


def _fill_from_nearest_below(labels: np.ndarray, known: np.ndarray, numbers: np.ndarray) -> None:
    rising = np.argsort(numbers)
    rising = rising[np.isfinite(numbers[rising])]
    if known[rising].any():
        labels[rising] = pd.Series(labels[rising], dtype=object).where(known[rising]).ffill().bfill().to_numpy()
