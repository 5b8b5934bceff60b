"""What an expert sees of an observation: its own fields, and the patient's values of that code around it."""

from typing import TypedDict

import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import Shown
from scoring.observations.items import SHOWN
from scoring.observations.kind import NUMBERS, TEXTS

SERIES = "series"


class Series(TypedDict):
    times: list[str]
    values: list[str]
    """As written."""
    hours: list[float | None]
    numbers: list[float | None]
    own: int
    """The position of the value to judge."""


def show_observations(data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
    texts, (around, ends, own) = data.tables[TEXTS].filter(SHOWN), data.dataset.windows.of_rows(rows)
    fields = {str(name): _listed(column, rows) for name, column in texts.items()}
    values = _listed(texts["value"], around)
    times = _listed(texts["time"], around) if "time" in texts else [""] * len(around)
    known = data.tables[NUMBERS].take(around).reindex(columns=["time", "value"]).to_numpy().T
    hours, numbers = np.where(np.isnan(known), np.array(None), known).tolist()
    return [
        [
            *(Shown(name=name, value=cells[place]) for name, cells in fields.items()),
            Shown(
                name=SERIES,
                value=Series(times=times[at], values=values[at], hours=hours[at], numbers=numbers[at], own=own[place]),
            ),
        ]
        for place, at in enumerate(map(slice, [0, *ends], ends))
    ]


def _listed(column: pd.Series, rows: np.ndarray) -> list[str]:
    return column.cat.categories.take(column.array.codes[rows]).tolist()
