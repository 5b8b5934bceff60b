"""One table of awkward values, written to files and read by every kind that has a place for them."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from scoring.kinds import KINDS
from scoring.reading import Ambiguous, ReadOptions
from scoring.runner import load_files
from scoring.values.dates import as_number

ISO_DAYS = ["2024-01-01", "2024-01-31", "2024-03-15"]

# What is tried, three cells as written, and what they must be read as.
AWKWARD = [
    ("date", ISO_DAYS, ISO_DAYS),
    ("date", ["20240101", "20240131", "20240315"], ISO_DAYS),
    ("date", ["01.01.2024", "31.1.2024", "15. 3. 2024"], ISO_DAYS),
    ("date", ["1/1/2024", "1/31/2024", "3/15/2024"], ISO_DAYS),
    ("date", ["1 Jan 2024", "January 31, 2024", "15. März 2024"], ISO_DAYS),
    ("date", ["31OCT2024", "1AUGUST2024", "30SEPT2024 08:00"], ["2024-10-31", "2024-08-01", "2024-09-30"]),
    ("date", ["2024-01-01T08:00:00Z", "2024/01/31 23:59", "2024-03"], ISO_DAYS),
    ("date", ["01.01.2024, 09:00", "31 Jan 2024 1:00 PM", "20240315T083000"], ISO_DAYS),
    ("date", ["45292", "45322.75", "45366"], ISO_DAYS),
    ("date", ["2024-01-01", "45322", "00.03.2024"], ISO_DAYS),
    ("date", ["2150-01-01", "31.01.2150", "2201-03-15 08:00:00"], ["2150-01-01", "2150-01-31", "2201-03-15"]),
    ("date", ["2024-01-01", "2024-02-30", "9999-12-31"], ["2024-01-01", None, None]),
    ("date", ["20240101", "20240131", "99999999"], [*ISO_DAYS[:2], None]),
    ("date", ["2024-01-01", "[Not Available]", "#NV"], ["2024-01-01", None, None]),
    ("number", ["61,5", "70", " 45,25 "], [61.5, 70, 45.25]),
    ("number", ["61.500", "7.350", "1.234"], [61.5, 7.35, 1.234]),
    ("number", ["61,5", "7,350", "1,234"], [61.5, 7.35, 1.234]),
    ("number", ["6.15e1", "７０", "45.0"], [61.5, 70, 45]),
    ("number", ["61 years", "70 years", "45 years"], [61, 70, 45]),
    ("number", ["61", "NA", "."], [61, None, None]),
    ("number", ["61", "k.A.", "#DIV/0!"], [61, None, None]),
    ("patient", ["17", " 17.0", "017"], ["same", "same", "other"]),
    ("patient", ["NULL", "NULL", "a"], ["one", "another", "a"]),
    ("code", ["E11.9", "e119", "I10"], ["same", "same", "other"]),
    ("code", ["007", "7", "7."], ["other", "same", "same"]),
    ("status", ["1.0", "0.0", "#NV"], ["positive", "negative", ""]),
]
PATIENT_HEADERS = ["pid", "PatNr", "Patienten-Nr.", "SUBJECT_ID", "person_id", "MRN", "Pseudonym", "patient barcode"]

PLAIN = {"patient": ["a", "b", "c"], "date": ISO_DAYS, "number": ["61", "70", "45"], "code": ["A", "B", "C"]}
PLAIN["status"] = ["positive"] * 3


class Files:
    """Each method writes the three rows as its kind's files, and gives what that kind makes of them."""

    def __init__(self, folder, cells, header="patient_id", separator=",", options=None):
        self.folder, self.separator, self.options = folder, separator, options or ReadOptions()
        self.cells = PLAIN | cells
        self.patients = {header: self.cells["patient"]}

    def write(self, name, **columns):
        path = self.folder / f"{name}.csv"
        pd.DataFrame(columns).to_csv(path, sep=self.separator, index=False)
        return path

    def load(self, kind, *other_files, **columns):
        return load_files(self.write(kind, **self.patients, **columns), *other_files, kind=kind, options=self.options)

    def records(self):
        cells = self.cells
        dated = {"birth_date": "1950-06-15", "diagnosis_date": cells["date"]}
        dataset = self.load("records", id=[1, 2, 3], **dated, age_at_death=cells["number"], x=cells["code"])
        cleaned = dataset.attributes().astype(str)
        days = cleaned["diagnosis_date"].map(as_number).map("{:.0f}".format)
        return {
            "patient": dataset.list_items()["group"],
            "date": pd.to_datetime(days, format="%Y%m%d", errors="coerce"),
            "number": pd.to_numeric(cleaned["age_at_death"]),
            "code": cleaned["x"],
        }

    def observations(self):
        cells = self.cells
        dataset = self.load("observations", date=cells["date"], code=cells["code"], value=cells["number"])
        rows = dataset.measurements
        return dict(rows, date=pd.to_datetime(rows["time"], unit="h"), number=rows["value"])

    def visits(self):
        """Only a lab has a number, and a table needs a diagnosis, so the three rows have a fourth."""
        cells = {name: [*values, values[0]] for name, values in self.cells.items()}
        self.patients = dict.fromkeys(self.patients, cells["patient"])
        entries = {"type": ["lab", "lab", "lab", "dx"], "code": cells["code"], "value": cells["number"]}
        rows = self.load("visits", visit=[1, 2, 3, 4], date=cells["date"], **entries).visits.rows.head(3)
        return dict(rows, date=pd.to_datetime(rows["day"], unit="D"), number=rows["value"])

    def care_events(self):
        """An event that names no patient is left out, as is one without a date. Most must be usable, so two follow."""
        listed = ["17", "017", "NULL"] if "17" in self.cells["patient"] else PLAIN["patient"]
        patients = self.write("patients", age=self.cells["number"], **dict.fromkeys(self.patients, listed))
        self.patients = {header: [*ids, ids[2], ids[2]] for header, ids in self.patients.items()}
        days = [*self.cells["date"], *self.cells["date"][:1] * 2]
        events = ["biopsy"] * 3 + ["mastectomy", "chemotherapy"]
        cohort = self.load("care-events", patients, event=events, date=days).cohort
        events = cohort.events.reindex(range(3))
        named = events["patient"].astype(str).fillna("")
        return {"patient": named, "date": pd.to_datetime(events["time"], unit="D"), "number": cohort.age}

    def reports(self):
        dataset = self.load("reports", text=["ER is positive.", "ER positive", "ER +"], er=self.cells["status"])
        return {"patient": dataset.list_items()["group"][::3], "status": dataset.markers["coded"][::3]}


DATED = ["records", "observations", "visits", "care-events"]
HAVE_A_PLACE = {"patient": list(KINDS), "date": DATED, "number": DATED, "code": DATED[:3], "status": ["reports"]}
"""A report has no column of dates or numbers, and an admin maps each code of care events."""


def read(kind, what, *arguments, **options):
    found = pd.Series(getattr(Files(*arguments, **options), KINDS[kind])()[what])
    if what == "date":
        found = found.dt.strftime("%Y-%m-%d")
    return [None if pd.isna(value) else value for value in found]


def groups(values):
    """Which values are equal. Each empty one stands alone."""
    return [values.index(value) if value != "" else place for place, value in enumerate(values)]


@pytest.mark.parametrize(
    ("kind", "what", "written", "expected"),
    [pytest.param(kind, *case, id=f"{kind} {case[1]}") for case in AWKWARD for kind in HAVE_A_PLACE[case[0]]],
)
def test_awkward_values_are_read_alike(tmp_path, kind, what, written, expected):
    found = read(kind, what, tmp_path, {what: written})

    assert (groups(found) == groups(expected)) if what in ("patient", "code") else (found == pytest.approx(expected))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("header", PATIENT_HEADERS)
def test_the_patient_is_found_under_any_usual_header(tmp_path, kind, header):
    assert groups(read(kind, "patient", tmp_path, {"patient": ["a", "b", "a"]}, header)) == [0, 1, 0]


@pytest.mark.parametrize("kind", DATED)
def test_an_open_day_order_is_asked_about(tmp_path, kind):
    cells = {"date": ["01/02/2024", "01/03/2024", "04/04/2024"]}
    with pytest.raises(Ambiguous, match="could have the day or the month first"):
        read(kind, "date", tmp_path, cells)

    assert read(kind, "date", tmp_path, cells, options=ReadOptions(day_order="month-first"))[0] == "2024-01-02"


@pytest.mark.parametrize("kind", DATED)
@pytest.mark.parametrize(("written", "separator"), [("1,234", ","), ("1.234", ";")])
def test_an_open_decimal_mark_is_asked_about_unless_the_role_settles_it(tmp_path, kind, written, separator):
    cells = {"number": [written, "7", "9"]}
    is_an_age = kind == "care-events"
    with nullcontext() if is_an_age else pytest.raises(Ambiguous, match="could be a fraction or over a thousand"):
        np.testing.assert_allclose(read(kind, "number", tmp_path, cells, separator=separator), [1.234, 7, 9], 1e-6)

    answer = ReadOptions(decimal_mark="comma" if "," in written else "point")
    assert read(kind, "number", tmp_path, cells, separator=separator, options=answer) == pytest.approx([1.234, 7, 9])
