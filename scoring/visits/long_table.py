"""From a file's table to the rows that `Visits` holds."""

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading import Table
from scoring.values import cells
from scoring.values.roles import Columns
from scoring.values.times import DAY
from scoring.visits.columns import ROLES, types_named
from scoring.visits.table import LAB, code_labels

_LEFT_OUT = {
    "type": translatable(
        "Rows left out, as their type is not diagnosis, medication or lab: %(count)s (lines %(lines)s)."
    ),
    "visit": translatable("Rows left out, as they name no visit: %(count)s (lines %(lines)s)."),
    "code": translatable("Rows left out, as they have no code: %(count)s (lines %(lines)s)."),
}


def long_rows(table: Table, columns: Columns) -> tuple[pd.DataFrame, list[Message]]:
    """The columns of `Visits`, with each row's `number` in the input and its `id`, and the notes on reading them."""
    frame = table.frame
    empty = pd.Series(cells.blank(len(frame)))
    given = {role: frame[columns[role]] if role in columns else empty for role in ROLES.labels}
    rows = pd.DataFrame({"number": np.arange(1, len(frame) + 1), "type": cells.texts(given["type"], types_named)})
    rows["id"] = given["id"].array
    rows["visit"], rows["patient"] = cells.ids(given["visit"]), cells.ids(given["patient"])
    rows["code"], rows["label"] = cells.codes(given["code"]), cells.names(given["label"])
    rows["day"], no_time = cells.times(given["time"], columns.get("time", ""), table, DAY)
    of_labs = given["value"].where((rows["type"] == LAB).to_numpy())
    rows["value"] = cells.results(of_labs, columns.get("value", ""), table)[0]
    rows["result"] = cells.texts(of_labs.where(rows["value"].isna()), lambda words: list(map(str.casefold, words)))
    notes = list(cells.noted(cells.UNREAD_TIMES, table.lines[no_time]))
    kept = np.ones(len(rows), bool)
    for name, sentence in _LEFT_OUT.items():
        lacking = kept & (rows[name] == "").to_numpy()
        notes += cells.noted(sentence, table.lines[lacking])
        kept &= ~lacking
    return with_one_label(_extreme_labs(_with_patients(rows[kept]))), notes


def _extreme_labs(rows: pd.DataFrame) -> pd.DataFrame:
    """Of a lab that is repeated in a visit, keep the lowest value, the highest and each result in words.

    Every row takes its visit's first day beforehand, so that the day does not depend on what is kept.
    """
    rows = rows.assign(day=rows.groupby(["patient", "visit"], observed=True)["day"].transform("min"))
    key = ["patient", "visit", "code"]
    labs = rows.loc[rows["type"] == LAB, [*key, "value", "result"]]
    values = labs.groupby(key, observed=True)["value"]
    extreme = (
        labs["value"].isna() | (labs["value"] == values.transform("min")) | (labs["value"] == values.transform("max"))
    )
    return rows.drop(labs.index[~extreme | labs.duplicated()]).reset_index(drop=True)


def with_one_label(rows: pd.DataFrame) -> pd.DataFrame:
    labels, codes = code_labels(rows), rows.groupby(["type", "code"], observed=True)
    of_code = pd.Categorical(pd.Series([labels.get(key, "") for key in codes.size().index], dtype="str"))
    return rows.assign(label=of_code[codes.ngroup().to_numpy()])


def _with_patients(rows: pd.DataFrame) -> pd.DataFrame:
    """Give a row without a patient that of its visit. A visit without one is a patient of its own."""
    unnamed = rows["patient"] == ""
    if not unnamed.any():
        return rows
    patients = rows["patient"].astype("str").mask(unnamed)
    by_visit = patients.groupby(rows["visit"], observed=True)
    of_visit = by_visit.transform("first").where(by_visit.transform("nunique") == 1)
    return rows.assign(
        patient=patients.fillna(of_visit).fillna("visit " + rows["visit"].astype("str")).astype("category")
    )
