"""Proposals for tables that are already in memory."""

import numpy as np
import pandas as pd

from scoring.reading import Report, Table
from scoring.records.proposal import propose


def as_table(frame):
    return Table(frame.astype(str), np.arange(len(frame)) + 2, Report("csv"))


def proposed(frame):
    return propose(as_table(frame))


def listed(**columns):
    return pd.DataFrame({name: cells.split(",") for name, cells in columns.items()})


def without_headers(frame):
    return frame.set_axis([f"v{number}" for number in range(1, frame.shape[1] + 1)], axis=1)
