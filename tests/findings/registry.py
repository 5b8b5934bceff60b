"""A small registry whose faults are known by heart."""

import pandas as pd

from reviewapp.extracts.services import change_settings
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.studies.services import close_study
from tests.pipeline import make_study
from tests.working import run_jobs

COLUMNS = ["record_id", "sex", "icd10", "laterality", "grade", "hospital"]
NOTE = '=1+1, said "twice"\nand again'

FAULTY = [
    ("007", "W", "C61", "T", "2", "H1"),
    ("-7", "W", "C61", "T", "2", "H1"),
    ("A3", "W", "C61", "T", "3", "H/2"),
    ("A4", "W", "C50.4", "", "2", "H/2"),
    ("A5", "M", "C61", "T", "9", "H1"),
]
NEVER_DRAWN = ("B1", "W", "C61", "T", "2", "H3")
RARE_BUT_RIGHT = ("B2", "M", "C50.4", "L", "2", "H1")


def records():
    usual = [(f"P{n}", "M", "C61", "T", "23"[n % 2], ("H1", "H/2")[n // 2 % 2]) for n in range(40)]
    usual += [(f"Q{n}", "W", "C50.4", "L", "23"[n % 2], ("H1", "H/2")[n // 2 % 2]) for n in range(40)]
    return pd.DataFrame([*FAULTY, NEVER_DRAWN, RARE_BUT_RIGHT, *usual], columns=COLUMNS)


def verdict_on(values):
    if (values["sex"], values["icd10"]) == ("W", "C61"):
        return {"answer": "implausible", "fields": ["sex"], "note": NOTE}
    if values["laterality"] == "":
        return {"answer": "implausible", "fields": ["icd10", "laterality"]}
    return {"answer": "implausible" if values["grade"] == "9" else "plausible"}


def review_all_but_h3(analyst, expert, extract, close=True, **details):
    study = make_study(analyst, extract, [], random_size=1000, filters={"hospital": ["H1", "H/2"]})
    while offer := next_offer(expert=expert, review=study):
        values = {entry["name"]: entry["value"] for entry in offer.item.shown}
        give_verdict(expert=expert, offer=offer, **verdict_on(values), **details)
    if close:
        close_study(actor=analyst, study=study)
    return study


def hide_column(admin, extract, name, *, hidden=True):
    """This changes every record's fingerprint."""
    values, use = extract.settings.values, {"use": "unscored", "why": "identifier" if hidden else ""}
    columns = [column | use if column["name"] == name else column for column in values["columns"]]
    change_settings(actor=admin, extract=extract, values=values | {"columns": columns})
    run_jobs()
    extract.refresh_from_db()
