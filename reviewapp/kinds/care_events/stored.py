"""What an extract of care events holds: the chosen columns as written, since settings change how they are read."""

import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.kinds.common.stored import once
from scoring.care_events.cohort import Cohort
from scoring.care_events.indicators import indicator_table
from scoring.care_events.items import facts
from scoring.care_events.settings import ROLES, CareSettings


def lines_of(table: str) -> str:
    """The name of the table that holds another's line numbers."""
    return f"{table}_lines"


@once
def cohort_of(data: ExtractData) -> Cohort:
    frames = {table: data.tables[table].set_axis(data.tables[lines_of(table)]["line"]) for table in ROLES}
    return Cohort(frames, CareSettings.from_json(data.settings.values))


@once
def facts_of(data: ExtractData) -> pd.DataFrame:
    return facts(cohort_of(data))


@once
def indicators_of(data: ExtractData) -> pd.DataFrame:
    return indicator_table(cohort_of(data))
