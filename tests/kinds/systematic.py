"""For each kind but records, small simulated files in which one cause makes many items suspect."""

from functools import cache

import pandas as pd

from scoring.simulate.care_events import simulate_care_events
from scoring.simulate.observations import simulate_observations
from scoring.simulate.reports import simulate_reports
from scoring.simulate.visits import simulate_visits


def _observations():
    """Heart rates × 1,000 in seven stays."""
    table = simulate_observations(150)[0]
    hit = (table["code"] == "Heart rate") & (table["patient_id"] <= "P00007") & table["value"].str.match(r"[1-9]\d\d?$")
    table.loc[hit, "value"] += "000"
    return [table], table["observation_id"][hit]


def _visits():
    """A diagnosis of men in 40 women's visits, and single other contradictions."""
    table = simulate_visits(240)[0].query("label != 'Prostate cancer'").assign(sex="F")
    visits = table[table["type"] == "diagnosis"].drop_duplicates(["patient", "visit"])
    codes = ["C61"] * 40 + ["N40", "N41.0", "C62.9", "N43.3", "N45.9", "C60.9"] * 3
    added = visits[: len(codes)].assign(code=codes, label="", id=[f"added-{number}" for number in range(len(codes))])
    # Without diagnoses of women, those of men would disprove the column of sexes.
    fitting = visits.assign(code="N95.1", label="", id=[f"fitting-{number}" for number in range(len(visits))])
    return [pd.concat([table, added, fitting])], added["id"][:40]


def _care_events():
    """Many deaths are put down to the cancer."""
    patients, events, truth = simulate_care_events(300, labelled=0)
    clear = patients[(truth["recurrence"] == 0) & ~patients["patient_id"].isin(_dead(events))][:60]
    deaths = {
        "patient_id": clear["patient_id"],
        "date": clear["last_contact_date"],
        "event": "Death from breast cancer",
    }
    return [patients, pd.concat([events, pd.DataFrame(deaths)])], clear["patient_id"]


def _dead(events):
    return events["patient_id"][events["event"].str.startswith("Death")]


def _reports():
    """A positive ER is coded as negative."""
    table, stated = simulate_reports(120, miscoded=0.1)
    hit = stated["er"] == "positive"
    return [table.assign(er=table["er"].mask(hit, "negative"))], table["report_id"][hit] + "/er"


_MAKERS = {"observations": _observations, "visits": _visits, "care-events": _care_events, "reports": _reports}
KINDS = list(_MAKERS)


@cache
def with_one_cause(kind):
    """The tables, and the source ids of the items with that cause."""
    tables, ids = _MAKERS[kind]()
    return tables, set(ids)
