"""The combined method's result: each patient's status, who settled it, and when the cancer came back."""

from functools import partial

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import count_of, percent, whole
from reviewapp.dashboard.tables import MOST_SHOWN_ROWS, Cell, Column, Number, Table, census
from reviewapp.kinds.care_events.details import BASES
from reviewapp.kinds.care_events.results.evidence import Evidence
from reviewapp.kinds.care_events.results.tab import TreesTab
from reviewapp.kinds.care_events.when import shown_date
from reviewapp.kinds.common.tabs import Listing
from scoring.care_events import cells
from scoring.care_events.detector import CHART_REVIEW, EXCLUDED, RECURRENCE, STATUSES
from scoring.values.dates import calendar_days

PATIENTS = "patients"
TREES, REGISTRY, EXPERT = "trees", "registry", "expert"


class _Date(Column):
    def show(self, value: str) -> Cell:
        return Cell(value if len(value) == len("YYYY-MM") else shown_date(value))


class Recurrences(TreesTab):
    name, template = "recurrences", "care_events/recurrences.html"
    summary = "Count the patients by status, or download each with file=patients.csv"
    listing = Listing(PATIENTS, gettext_lazy("Download all patients"))

    def headline(self) -> str:
        if not self.evidence.is_cart:
            return _("The published tree alone gives these answers. The combined method needs trees from your labels.")
        scores = self.evidence.scores
        disputed = (scores["combined"] == CHART_REVIEW) & ~self.evidence.recorded
        share = census(int(disputed.sum()), int((scores["combined"] != EXCLUDED).sum()))
        return _("%(share)s of the charts have to be read (%(count)s). Still waiting: %(waiting)s.") % {
            "share": percent(share.value),
            "count": count_of(share),
            "waiting": whole(int((~scores["row"][disputed].isin(self.evidence.verdicts.index)).sum())),
        }

    def builders(self) -> Builders:
        listed = self.listed()
        return {"statuses": partial(_statuses, listed), PATIENTS: partial(_first_patients, listed)}

    def listed(self) -> pd.DataFrame:
        return _patient_list(self.evidence)


def _patient_list(evidence: Evidence) -> pd.DataFrame:
    """The patients, most suspicious first. A verdict outranks a recorded recurrence, and that outranks the trees."""
    scores = evidence.scores
    verdicts = evidence.verdicts.reindex(scores["row"]).reset_index(drop=True)
    by_trees = scores["combined"].astype(str)
    judged = verdicts["answer"].notna() & (by_trees != EXCLUDED)
    recorded = evidence.recorded & (by_trees != EXCLUDED)
    status = by_trees.mask(recorded, RECURRENCE).mask(judged, verdicts["answer"])
    estimate = scores["day"].where(by_trees == RECURRENCE)
    when = verdicts["when"].where(judged & (status == RECURRENCE), "")
    stated_day, stated_date = (pd.Series(cells.each(when, read)) for read in (cells.days, _dates))
    date_of_day = pd.Series(cells.iso_dates((stated_day + scores["anchor"]).to_numpy())).astype("str")
    return pd.DataFrame(
        {
            "id": scores["source_id"],
            "status": status,
            "source": np.select(
                [judged, recorded, status.isin([CHART_REVIEW, EXCLUDED])], [EXPERT, REGISTRY, ""], TREES
            ),
            "answered_from": verdicts["answered_from"].where(judged, ""),
            "estimated_day": estimate.astype("Int32"),
            "estimated_date": cells.iso_dates((estimate + scores["anchor"]).to_numpy()),
            "expert_day": stated_day.fillna(stated_date - scores["anchor"]).astype("Int32"),
            "expert_date": when.mask(stated_day.notna(), date_of_day),
            "trees_status": by_trees,
            "recorded": evidence.recorded.astype(np.int8),
        }
    )


def _dates(stated: list[str]) -> np.ndarray:
    """A day of the timeline is not taken for a spreadsheet's date."""
    return calendar_days(["" if when.isdecimal() else when for when in stated])


def _statuses(listed: pd.DataFrame) -> Exhibit:
    counts = listed.value_counts(["status", "source"])
    totals = listed["status"].value_counts()
    columns = [
        Column("status", _("Status")),
        Number(TREES, _("By the trees")),
        Number(REGISTRY, _("Already recorded")),
        Number(EXPERT, _("By an expert")),
        Number("patients", _("Patients")),
    ]
    rows = [
        (_(label), *(int(counts.get((status, source), 0)) for source in (TREES, REGISTRY, EXPERT)), int(totals[status]))
        for status, label in STATUSES.items()
        if status in totals
    ]
    return Exhibit(title=_("Patients by status"), table=Table(columns, rows))


def _first_patients(listed: pd.DataFrame) -> Exhibit:
    sources = {TREES: _("Trees"), REGISTRY: _("Registry"), EXPERT: _("Expert")}
    columns = [
        Column("id", _("Patient")),
        Column("status", _("Status")),
        Column("source", _("Settled by")),
        Column("answered_from", _("Answered from")),
        Number("estimated_day", _("Estimated day")),
        _Date("estimated_date", _("Estimated date")),
        Number("expert_day", _("Expert’s day")),
        _Date("expert_date", _("Expert’s date")),
    ]
    rows = [
        (
            patient["id"],
            _(STATUSES[patient["status"]]),
            sources.get(patient["source"]),
            BASES.get(patient["answered_from"]) and str(BASES[patient["answered_from"]]),
            patient["estimated_day"],
            patient["estimated_date"] or None,
            patient["expert_day"],
            patient["expert_date"] or None,
        )
        for patient in listed.head(MOST_SHOWN_ROWS).to_dict("records")
    ]
    summary = _("The %(shown)s most suspicious of %(count)s. The CSV has them all.")
    return Exhibit(
        title=_("Patients"),
        summary=summary % {"shown": whole(len(rows)), "count": whole(len(listed))} if len(listed) > len(rows) else "",
        table=Table(columns, rows),
        note=_("The trees’ estimate is the day of the first sign in the events. The recurrence was earlier."),
    )
