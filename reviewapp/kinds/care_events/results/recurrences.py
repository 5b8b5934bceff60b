"""The combined method's result: each patient's status, who settled it, and when the cancer came back."""

from functools import partial

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import count_of, percent, whole
from reviewapp.dashboard.tables import MOST_SHOWN_ROWS, Cell, Column, Number, Table, census
from reviewapp.kinds.care_events.forms import BASES, shown_date
from reviewapp.kinds.care_events.results.evidence import Evidence, TreesTab
from reviewapp.kinds.common.tabs import Listing
from scoring.care_events import cells
from scoring.care_events.detector import CHART_REVIEW, EXCLUDED, RECURRENCE, STATUSES
from scoring.values.dates import calendar_days

PATIENTS = "patients"
TREES, EXPERT = "trees", "expert"


class _Date(Column):
    def show(self, value: str) -> Cell:
        return Cell(shown_date(value))


class Recurrences(TreesTab):
    name, template = "recurrences", "care_events/recurrences.html"
    summary = "Count the patients by status, or download each with file=patients.csv"
    listing = Listing(PATIENTS, gettext_lazy("Download all patients"))

    def headline(self) -> str:
        if not self.evidence.is_cart:
            return _("The published tree alone gives these answers. The combined method needs trees from your labels.")
        scores = self.evidence.scores
        disputed = scores["combined"] == CHART_REVIEW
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
    """Most suspicious first. An expert's verdict outranks the trees, and an expert's date their estimate."""
    scores = evidence.scores
    verdicts = evidence.verdicts.reindex(scores["row"]).reset_index(drop=True)
    judged = verdicts["answer"].notna() & (scores["combined"] != EXCLUDED)
    status = scores["combined"].astype(str).mask(judged, verdicts["answer"])
    stated_day = pd.Series(cells.each(verdicts["when"], cells.days))
    stated_date = pd.Series(cells.each(verdicts["when"], calendar_days))
    estimate = scores["day"].where(stated_date.isna())
    day = stated_day.fillna(stated_date - scores["anchor"]).fillna(estimate).where(status == RECURRENCE)
    date = stated_date.fillna(day + scores["anchor"]).where(status == RECURRENCE)
    return pd.DataFrame(
        {
            "id": scores["source_id"],
            "status": status,
            "source": np.select([judged, status.isin([CHART_REVIEW, EXCLUDED])], [EXPERT, ""], TREES),
            "answered_from": verdicts["answered_from"].where(judged, ""),
            "estimated_day": day.astype("Int32"),
            "estimated_date": cells.iso_dates(date.to_numpy()),
        }
    )


def _statuses(listed: pd.DataFrame) -> Exhibit:
    counts = listed.value_counts(["status", "source"])
    totals = listed["status"].value_counts()
    columns = [
        Column("status", _("Status")),
        Number(TREES, _("By the trees")),
        Number(EXPERT, _("By an expert")),
        Number("patients", _("Patients")),
    ]
    rows = [
        (_(label), *(int(counts.get((status, source), 0)) for source in (TREES, EXPERT)), int(totals[status]))
        for status, label in STATUSES.items()
        if status in totals
    ]
    return Exhibit(title=_("Patients by status"), table=Table(columns, rows))


def _first_patients(listed: pd.DataFrame) -> Exhibit:
    sources = {TREES: _("Trees"), EXPERT: _("Expert")}
    columns = [
        Column("id", _("Patient")),
        Column("status", _("Status")),
        Column("source", _("Settled by")),
        Column("answered_from", _("Answered from")),
        Number("estimated_day", _("Estimated day")),
        _Date("estimated_date", _("Estimated date")),
    ]
    rows = [
        (
            name,
            _(STATUSES[status]),
            sources.get(source),
            BASES.get(basis) and str(BASES[basis]),
            None if pd.isna(day) else int(day),
            date or None,
        )
        for name, status, source, basis, day, date in listed.head(MOST_SHOWN_ROWS).itertuples(index=False)
    ]
    summary = _("The %(shown)s most suspicious of %(count)s. The CSV has them all.")
    return Exhibit(
        title=_("Patients"),
        summary=summary % {"shown": whole(len(rows)), "count": whole(len(listed))} if len(listed) > len(rows) else "",
        table=Table(columns, rows),
        note=_(
            "Unless an expert gave one, the date is that of the first sign in the events. The recurrence was earlier."
        ),
    )
