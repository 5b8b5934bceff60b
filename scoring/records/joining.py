"""Joins a table of patients to that of their tumours. Every tumour keeps its one row."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.reading import Ambiguous, Table
from scoring.values import cells
from scoring.values.headers import PATIENT, ROW_ID, header_words

LEAST_DISTINCT = 0.6
"""The share of the patients' rows that have an id of their own. Some repeats are faults to report."""
LEAST_MATCHED = 0.5
"""The share of the tumours that find a patient, unless the column is named for patients."""
LEAST_OVERLAP = 0.8
"""The share of all their ids that two columns have in common, where their names say nothing."""
RIVAL_OVERLAP = 0.05
"""Keys whose overlap is as close as this fit equally well."""
MOST_LINES_NAMED = 1_000
"""Unmatched rows are errors to look up, and nothing else lists them. More than this are a fault of the export."""

_NO_ROW = -1
_SAMPLED_ROWS = 1_000
_NAMED_FOR_PATIENTS = 2
_DATE = re.compile(r"\d{4}-\d\d-\d\d\b|\d\d?[./]\d\d?[./]\d\d|(?:19|20)\d\d[01]\d[0-3]\d$")

_JOINED = translatable("Rows of %(file)s that are joined to the tumours, by “%(theirs)s” and “%(ours)s”: %(count)s.")
_WITHOUT_PATIENT = translatable(
    "Tumours without a row in %(file)s: %(count)s (line %(lines)s). They are kept, with its columns empty."
)
_WITHOUT_TUMOUR = translatable("Rows of %(file)s without a tumour: %(count)s (line %(lines)s).")
_REPEATED = translatable("Rows of %(file)s that repeat an id: %(count)s (line %(lines)s).")
_DISPUTED = translatable(
    "Ids whose rows in %(file)s disagree: %(count)s (line %(lines)s). The cells that differ are left empty."
)


class Key(NamedTuple):
    """A column of the tumours, and the column of the patients that it refers to."""

    of_tumours: str
    of_patients: str
    naming: int
    """3 where both names say that it is the patient's id, 2 where one does, 1 where they are the same, else 0."""
    overlap: float
    is_convincing: bool
    """Whether it would do if it were the only one."""
    rows: np.ndarray
    """For each tumour, the first row of its patient."""


class _Ids:
    def __init__(self, column: pd.Series) -> None:
        ids = cells.ids(column)
        self.values = pd.Index(ids.categories, dtype="str")
        self.codes = np.where(np.asarray(self.values == "")[ids.codes], _NO_ROW, ids.codes)
        self.first_rows = np.full(len(self.values) + 1, _NO_ROW)
        """By code. The last entry is that of no id."""
        present, first = np.unique(self.codes, return_index=True)
        self.first_rows[present[present != _NO_ROW]] = first[present != _NO_ROW]
        self.count = int((present != _NO_ROW).sum())


def find_key(tumours: Table, patients: Table) -> Key | None:
    """The columns that link the tables, by their names and their values. Two that fit equally well are a question."""
    named = tumours.options.join_column if tumours.options.join_column in tumours.frame else None
    keys = _keys(tumours.frame, patients.frame, named)
    if not keys:
        return None
    best = max(keys, key=lambda key: (key.naming, key.overlap))
    if not (named or best.is_convincing):
        return None
    # Ids that no two tumours share may merely number the rows, and so overlap with any others.
    may_number_rows = not best.naming and tumours.frame[best.of_tumours].is_unique
    least = 0 if may_number_rows else best.overlap - RIVAL_OVERLAP
    rivals = [key for key in keys if key.naming == best.naming and key.overlap >= least]
    choices = {key.of_tumours: key.of_tumours for key in rivals}
    if len(choices) > 1 and any((key.rows != best.rows).any() for key in rivals):
        raise Ambiguous("Which column of the tumours holds the patient’s id?", option="join_column", choices=choices)
    return best


def _keys(tumours: pd.DataFrame, patients: pd.DataFrame, named: str | None) -> list[Key]:
    targets = {name: _Ids(column) for name, column in patients.items() if _may_be_ids(column)}
    keys = []
    for name in [named] if named else list(tumours):
        sample = _Ids(tumours[name].iloc[:: max(1, len(tumours) // _SAMPLED_ROWS)]).values
        own = None
        for other, target in targets.items():
            if (target.values.get_indexer(sample[sample != ""]) == _NO_ROW).all():
                continue
            naming = _naming(name, str(other))
            if not (naming or named) and tumours[name].nunique() < LEAST_MATCHED * target.count:
                continue
            own = own or _Ids(tumours[name])
            rows = np.append(target.first_rows[target.values.get_indexer(own.values)], _NO_ROW)[own.codes]
            common = len(np.unique(rows[rows != _NO_ROW]))
            overlap = common / (own.count + target.count - common)
            is_alike = header_words(name) == header_words(str(other)) and (rows != _NO_ROW).mean() >= LEAST_MATCHED
            is_convincing = naming >= _NAMED_FOR_PATIENTS or is_alike or overlap >= LEAST_OVERLAP
            if (
                (named and common >= LEAST_MATCHED * own.count)
                or is_convincing
                or (overlap >= LEAST_MATCHED and common == own.count)
            ):
                keys.append(Key(name, str(other), naming, overlap, is_convincing, rows))
    return keys


def _may_be_ids(column: pd.Series) -> bool:
    """Dates of birth mostly differ too, but would give some tumours another's patient."""
    filled = column[column != ""]
    are_dates = all(_DATE.match(value) for value in filled.iloc[:_SAMPLED_ROWS].tolist())
    return not are_dates and len(filled) > len(column) / 2 and filled.nunique() >= LEAST_DISTINCT * len(filled)


def _naming(of_tumours: str, of_patients: str) -> int:
    def names_patients(name: str) -> bool:
        return PATIENT.rank_by_name(name) is not None or PATIENT.rank_by_words(name) is not None

    numbers_rows = ROW_ID.rank_by_name(of_patients) is not None
    if names_patients(of_tumours) and (names_patients(of_patients) or numbers_rows):
        return _NAMED_FOR_PATIENTS + names_patients(of_patients)
    # Each table may number its own rows as “id”.
    return int(header_words(of_tumours) == header_words(of_patients) and not numbers_rows)


def with_patients(tumours: Table, patients: Table, key: Key, file: str) -> Table:
    """Give each tumour its patient's columns. `file` names the patients' table in the notes."""
    ids = _Ids(patients.frame[key.of_patients])
    first_rows, is_matched = ids.first_rows[ids.codes], key.rows != _NO_ROW
    is_used = np.isin(first_rows, key.rows[is_matched])
    is_repeat = is_used & (first_rows != np.arange(len(first_rows)))
    is_repeated = np.isin(first_rows, first_rows[is_repeat])
    columns, known = dict[str, pd.Series](), dict(tumours.known.columns)
    is_disputed = np.zeros(len(first_rows), bool)
    for name in patients.frame.columns.drop(key.of_patients):
        column, disputed = _agreed(patients.frame[name], first_rows, is_repeated)
        is_disputed |= disputed
        # A column that both tables have is kept twice even if they agree, so that the next file has the same shape.
        new_name = name
        while new_name in tumours.frame or new_name in columns:
            new_name = f"patient {new_name}"
        columns[new_name] = pd.Series(column.take(key.rows, allow_fill=True, fill_value="").remove_unused_categories())
        if name in patients.known.columns:
            known[new_name] = patients.known.columns[name]

    report = tumours.report.copy()
    report.take_in(patients.report, file)
    count = int((is_used & ~is_repeat).sum())
    report.remarks.append(Message(_JOINED, file=file, theirs=key.of_patients, ours=key.of_tumours, count=count))
    report.remarks += cells.noted(_WITHOUT_PATIENT, tumours.lines[~is_matched], MOST_LINES_NAMED, file=file)
    report.remarks += cells.noted(_DISPUTED, patients.lines[is_disputed], MOST_LINES_NAMED, file=file)
    for text, rows in ((_WITHOUT_TUMOUR, ~is_used), (_REPEATED, is_repeat)):
        notes = cells.noted(text, patients.lines[rows], MOST_LINES_NAMED, file=file)
        report.left_out += [(int(rows.sum()), note) for note in notes]

    # Where each tumour has a row of its own, the other table may as well be of tumours.
    names_patients = key.naming >= _NAMED_FOR_PATIENTS or count < is_matched.sum()
    patient_column = tumours.known.patient_column or (key.of_tumours if names_patients else "")
    return replace(
        tumours,
        frame=pd.concat([tumours.frame, pd.DataFrame(columns, index=tumours.frame.index)], axis="columns"),
        report=report,
        known=replace(tumours.known, columns=known, patient_column=patient_column),
    )


def _agreed(column: pd.Series, first_rows: np.ndarray, is_repeated: np.ndarray) -> tuple[pd.Categorical, np.ndarray]:
    """The column with the one value of an id's rows in the first of them, and the first rows of ids with more."""
    codes, values = pd.factorize(column)
    values = pd.Index(values, dtype="str")
    values = values if "" in values else values.append(pd.Index([""], dtype="str"))
    blank = values.get_loc("")
    repeated = np.flatnonzero(is_repeated & (codes != blank))
    given = pd.Series(codes[repeated]).groupby(first_rows[repeated]).agg(["min", "max"])
    codes[given.index] = np.where(given["min"] == given["max"], given["min"], blank)
    disputed = np.zeros(len(codes), bool)
    disputed[given.index] = given["min"] != given["max"]
    return pd.Categorical.from_codes(codes, values, validate=False), disputed
