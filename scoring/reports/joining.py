"""Laboratory systems export a report as one row for each line or section."""

import numpy as np
import pandas as pd

from scoring.messages import InputError
from scoring.reading import Table
from scoring.reports.files import LIMITS
from scoring.reports.statuses import MARKERS
from scoring.values.roles import Columns


def joined_rows(rows: pd.DataFrame, table: Table, columns: Columns) -> tuple[pd.DataFrame, np.ndarray]:
    """Join the rows that share an id and differ in no patient or coded status. Also gives each report's first row."""
    # A patient's id, or the name of a file in another archive, may well stand for several reports.
    names_reports = columns.get("id") not in (None, table.known.id_column, columns.get("patient"))
    if not (names_reports or {"id", "line"} <= columns.keys()) or rows["id"].is_unique:
        return rows, np.arange(len(rows))
    shared = ["patient", *MARKERS]
    filled = rows[shared].mask(rows[shared] == "")
    by_id = filled.groupby(rows["id"])
    joins = (by_id.transform("nunique") <= 1).all(axis=1) & (rows["id"].str.strip() != "")
    first_row = rows.index.to_series().groupby(rows["id"]).transform("min").where(joins, rows.index.to_series())
    parts = pd.DataFrame({"report": first_row, "text": rows["text"]})
    if "line" in columns:
        parts["line"] = pd.to_numeric(table.frame[columns["line"]], errors="coerce")
        parts = parts.drop_duplicates()
        # Numbers that start again, as in an addendum, give no order.
        unordered = (parts["line"].isna() | parts.duplicated(["report", "line"])).groupby(parts["report"])
        parts = parts.assign(line=parts["line"].mask(unordered.transform("any"), 0)).sort_values("line", kind="stable")
    texts = parts["text"].astype(object).groupby(parts["report"]).agg("\n".join).astype("str")
    if (too_long := texts.index[texts.str.len() > LIMITS.cell_length]).size:
        raise InputError(
            "The rows with the id of line %(line)s make a report of more than %(limit)s characters. "
            "Choose a column that names each report.",
            line=str(table.lines[too_long[0]]),
            limit=LIMITS.cell_length,
        )
    reports = rows.loc[texts.index].assign(text=texts, **filled.groupby(first_row).first().fillna(""))
    return reports.reset_index(drop=True), texts.index.to_numpy()
