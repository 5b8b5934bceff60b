"""From a file's table to the rows that `Visits` holds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.reading import Table
from scoring.values import cells
from scoring.values.births import dates_in, years_between
from scoring.values.distinct import distinct_values
from scoring.values.missing import without_markers
from scoring.values.roles import Columns, described_mapping
from scoring.values.times import DAY
from scoring.visits.codes import KEYS
from scoring.visits.columns import ROLES, types_named
from scoring.visits.losses import Losses
from scoring.visits.persons import sexes_named, with_one_person
from scoring.visits.table import LAB, code_labels


def long_rows(table: Table, columns: Columns) -> tuple[pd.DataFrame, list[Message]]:
    """The columns of `Visits`, with each row's `number` in the input and its `id`, and the notes on reading them."""
    frame = table.frame
    empty = pd.Series(cells.blank(len(frame)))
    given = {role: frame[columns[role]] if role in columns else empty for role in ROLES.labels}
    rows = pd.DataFrame({"number": np.arange(1, len(frame) + 1), "type": cells.texts(given["type"], types_named)})
    rows["id"] = given["id"].array
    rows["visit"], rows["patient"] = cells.ids(given["visit"]), cells.ids(given["patient"])
    rows["code"], rows["label"] = _codes(given["code"], rows["type"]), cells.names(given["label"])
    rows["source_code"] = cells.names(given["source_code"])
    rows["day"], no_time = cells.times(given["time"], columns.get("time", ""), table, DAY)
    of_labs = given["value"].where((rows["type"] == LAB).to_numpy())
    rows["value"] = cells.results(of_labs, columns.get("value", ""), table)[0]
    rows["result"] = cells.texts(of_labs.where(rows["value"].isna()), lambda words: list(map(str.casefold, words)))
    rows["sex"] = cells.texts(given["sex"], sexes_named)
    rows["age"] = cells.results(given["age"], columns.get("age", ""), table)[0]
    if {"birth", "time"} <= columns.keys():
        births, days = (dates_in(given[role], columns[role], table) for role in ("birth", "time"))
        rows["age"] = np.where(rows["age"].isna(), years_between(births, days), rows["age"])
    if "reporter" in columns:
        rows["reporter"] = cells.texts(given["reporter"])
    losses = Losses(table, columns)
    notes = [*cells.noted(cells.UNREAD_TIMES, table.lines[no_time]), *losses.notes()]
    if "sex" in columns and (rows["sex"] == "").all():
        notes.append(
            Message("No value of “%(name)s” is read as a sex. Write it as female and male.", name=columns["sex"])
        )
    return with_one_label(_extreme_labs(with_one_person(_with_patients(rows[losses.kept])))), notes


def mappings(table: Table, columns: Columns) -> Iterator[Message]:
    """Say which words are read as which type of entry, and as which sex."""
    for role, read in (("type", types_named), ("sex", sexes_named)):
        words = sorted(set(without_markers(distinct_values(table.frame[columns[role]])[1]))) if role in columns else []
        mapping = dict(zip(words, read(words), strict=True))
        yield from described_mapping({word: meaning for word, meaning in mapping.items() if meaning})


def _codes(written: pd.Series, types: pd.Series) -> pd.Categorical:
    """Each code in its usual spelling within its type."""
    codes = cells.codes(written)
    for name, key in KEYS.items():
        is_of_type = (types == name).to_numpy()
        codes = cells.where(is_of_type, cells.codes(written.where(is_of_type), key), codes)
    return codes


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
