"""What an extract of observations holds."""

import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.kinds.common.stored import once
from scoring.observations.items import Windows
from scoring.observations.table import Observations

TEXTS, NUMBERS = "texts", "numbers"


@once
def detector_frame(data: ExtractData) -> pd.DataFrame:
    return Observations(data.tables[TEXTS], data.tables[NUMBERS]).data


@once
def windows_of(data: ExtractData) -> Windows:
    return Windows.of(detector_frame(data))
