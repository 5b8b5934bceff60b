"""How the trees and the combined method do on labels that they have not seen."""

from collections.abc import Mapping
from functools import partial

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, GREY, Chart, Guide, Mark, percent_axis
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, whole, with_interval
from reviewapp.dashboard.tables import Column, Counted, Number, Table
from reviewapp.kinds.care_events.details import FROM_CHART, FROM_TIMELINE
from reviewapp.kinds.care_events.results.evidence import Evidence
from reviewapp.kinds.care_events.results.tab import TreesTab
from scoring.care_events.account import METHODS
from scoring.care_events.cart import COMBINED
from scoring.care_events.detector import CHART_REVIEW, EXCLUDED, RECURRENCE, Account, validity_of
from scoring.care_events.validity import MEASURES, Counts, after_review
from scoring.evaluation.intervals import exact_share


class Validity(TreesTab):
    name, template = "validity", "care_events/validity.html"
    summary = "Read or download the validity of a ranking’s trees"

    def headline(self) -> str:
        if not (counts := self.evidence.account.validity.get(_method(self.evidence))):
            return _("No patient has a known outcome. To measure validity, close a study with a random sample.")
        shares = counts.shares()
        return _("%(method)s: sensitivity %(sensitivity)s and PPV %(ppv)s, on labels that it has not seen.") % {
            "method": _(METHODS[_method(self.evidence)]),
            "sensitivity": with_interval(shares["sensitivity"]),
            "ppv": with_interval(shares["ppv"]),
        }

    def builders(self) -> Builders:
        return {
            "held-out": partial(_held_out, self.evidence),
            "reading": partial(_reading, self.evidence.account),
            "sample": partial(_sample, self.evidence, FROM_CHART),
            "agreement": partial(_sample, self.evidence, FROM_TIMELINE),
        }


def _method(evidence: Evidence) -> str:
    return evidence.ranking.parameters.get("aim", evidence.ranking.detector)


def _table(validity: Mapping[str, Counts]) -> Table:
    columns = [Column("method", _("Method")), *(Counted(name, _(label)) for name, label in MEASURES.items())]
    return Table(columns, [(_(METHODS[name]), *counts.shares().values()) for name, counts in validity.items()])


def _held_out(evidence: Evidence) -> Exhibit | None:
    account = evidence.account
    if not account.validity:
        return None
    note = _("The intervals are exact (Clopper and Pearson).")
    if not evidence.is_cart:
        return Exhibit(title=_("On the patients with a known outcome"), table=_table(account.validity), note=note)
    read = exact_share(account.disputed, sum(account.validity[COMBINED]))
    summary = _("The combined method sends %(share)s of them to chart review, where the label stands in for the chart.")
    return Exhibit(
        title=_("On the held-out 40 percent of the labelled patients"),
        summary=summary % {"share": with_interval(read)},
        table=_table(account.validity),
        note=note,
    )


def _reading(account: Account) -> Exhibit | None:
    if not account.curve:
        return None
    total, right = account.labelled, dict(account.curve)
    ordered, chance = _("Disputed charts first"), _("Charts in random order")
    summary = _(
        "Reading the %(share)s of charts on which the trees disagree takes accuracy from %(before)s to %(after)s."
    ) % {
        "share": percent(account.curve_disputed / total),
        "before": percent(right[0] / total),
        "after": percent(right[account.curve_disputed] / total),
    }
    marks = [Mark(ordered, read / total, count / total) for read, count in account.curve]
    chart = Chart(
        key="curve",
        form="lines",
        title=_("Accuracy against the share of charts read"),
        alternative=summary,
        series={ordered: COLOURS[0], chance: GREY},
        marks=[*marks, Mark(chance, 0, right[0] / total), Mark(chance, 1, 1)],
        x=percent_axis(_("Charts read"), 1),
        y=percent_axis(_("Accuracy"), 1)._replace(bottom=int(right[0] / total * 50) / 50),
        guides=[Guide("x", account.curve_disputed / total, _("combined method"), along=0.2)],
    )
    rows = [(read, exact_share(count, total)) for read, count in account.curve]
    return Exhibit(
        title=_("What reading charts gains"),
        summary=summary,
        charts=[chart],
        table=Table([Number("read", _("Charts read")), Counted("accuracy", _("Accuracy"))], rows),
        download_only=True,
        note=_("All %(count)s labelled patients, each scored by trees that did not see the label.")
        % {"count": whole(total)},
    )


def _sample(evidence: Evidence, answered_from: str) -> Exhibit | None:
    sample = evidence.sample
    sample = sample[(sample["answered_from"] == answered_from) & (sample["status"] != EXCLUDED)]
    if sample.empty:
        return None
    recurred, disputed = (sample["answer"] == RECURRENCE).to_numpy(), (sample["combined"] == CHART_REVIEW).to_numpy()
    flags = {_method(evidence): (sample["status"] == RECURRENCE).to_numpy()}
    if evidence.is_cart:
        flags[COMBINED] = after_review((sample["combined"] == RECURRENCE).to_numpy(), disputed, recurred)
    titles = {
        FROM_CHART: _("Validity in a random sample of all patients"),
        FROM_TIMELINE: _("Agreement with verdicts from the timeline alone"),
    }
    summaries = {
        FROM_CHART: _("Patients whom a closed study drew at random and experts judged from the chart: %(count)s."),
        FROM_TIMELINE: _(
            "The experts saw only the events that the trees see, so this is not validity. Patients: %(count)s."
        ),
    }
    partial_note = _(
        "Some patients were undecided, or left out as their verdicts shaped a ranking. That can bias these figures."
    )
    return Exhibit(
        title=titles[answered_from],
        summary=summaries[answered_from] % {"count": whole(len(sample))},
        table=_table(validity_of(flags, recurred)),
        note=partial_note if evidence.sample_is_incomplete else "",
    )
