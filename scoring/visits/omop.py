"""OMOP's conditions, drugs and measurements as a long table."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.omop import Cdm
from scoring.omop.export import lacking_tables
from scoring.reading import Known, Table
from scoring.values import cells

_JUDGED_TABLES = ("condition_occurrence", "drug_exposure")
OMOP_TABLES = (*_JUDGED_TABLES, "measurement")


def omop_table(cdm: Cdm) -> Table:
    if cdm.tables.keys().isdisjoint(_JUDGED_TABLES):
        raise lacking_tables(_JUDGED_TABLES)
    table = cdm.entries(OMOP_TABLES)
    frame, roles = table.frame, {**table.known.roles, "type": "table", "label": "name"}
    if "time" in roles and (frame["visit"] == "").any():
        visits = _visits_by_day(frame)
        if count := int(((frame["visit"] == "") & (visits != "")).sum()):
            table.report.remarks.append(
                Message(
                    "Rows that name no visit, and join their patient’s entries of the same day: %(count)s.", count=count
                )
            )
        frame = frame.assign(visit=visits)
    is_classified = np.asarray(frame["vocabulary"].str.match("ICD|ATC"), bool)
    source_codes = cells.where(is_classified, frame["concept_code"].array, frame["source_code"].array)
    return replace(table, frame=frame.assign(source_code=source_codes), known=Known(roles=roles))


def _visits_by_day(entries: pd.DataFrame) -> pd.Categorical:
    """An entry without a visit joins one of that day. Failing that the day is a visit, unless it has only labs."""
    days = cells.texts(entries["time"], lambda times: [re.split(r"[T ]\d\d?:", time)[0] for time in times])
    named = cells.texts(entries["visit"])
    facts = pd.DataFrame({"visit": named.codes, "is_judged": entries["table"].isin(_JUDGED_TABLES)})
    # The empty visit sorts first, so any other is greater.
    of_day = facts.groupby([entries["patient"], days], observed=True).transform("max")
    joined = cells.first_filled(cells.categories(of_day["visit"].to_numpy(), named.categories), days)
    is_placed = (days != "") & of_day["is_judged"].to_numpy(bool)
    return cells.where(is_placed & (named == ""), joined, named)
