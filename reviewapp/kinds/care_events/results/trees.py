"""Each tree as plain rules."""

from functools import partial

from django.utils.translation import gettext as _

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.tables import Column, Number, Table
from reviewapp.kinds.care_events.results.tab import TreesTab
from reviewapp.web.text import local_number
from scoring.care_events.account import METHODS
from scoring.care_events.tree import Tuned
from scoring.values.numbers import rounded


class Trees(TreesTab):
    name, template = "trees", "care_events/trees.html"
    summary = "Read or download a ranking’s trees as rules"

    def headline(self) -> str:
        if not self.evidence.is_cart:
            return _("This is Figure 1 of Xu et al. 2019, with the counts of the paper’s 598 patients.")
        return _(
            "These trees were grown on %(grown)s of the %(labelled)s labelled patients, and score all unlabelled ones. "
            "A labelled patient is scored by trees that never saw that label."
        ) % {
            "grown": whole(self.evidence.account.trees["ppv"].tree.patients),
            "labelled": whole(self.evidence.account.labelled),
        }

    def builders(self) -> Builders:
        return {name: partial(_rules, name, tuned) for name, tuned in self.evidence.account.trees.items()}


def _rules(name: str, tuned: Tuned) -> Exhibit:
    rows = [
        (
            " ".join(step.sentence.render(_) for step in path) or _("Every patient."),
            _("Recurrence") if leaf.flags else _("No recurrence"),
            leaf.patients,
            leaf.recurrences,
        )
        for leaf, path in tuned.tree.leaves()
    ]
    columns = [
        Column("rule", _("Rule")),
        Column("answer", _("Answer")),
        Number("patients", _("Patients")),
        Number("recurrences", _("Recurrences")),
    ]
    cost = _("A missed recurrence costs as much as %(cost)s false alarms.") % {
        "cost": local_number(rounded(tuned.cost or 0))
    }
    return Exhibit(title=_(METHODS[name]), summary=cost if tuned.cost else "", table=Table(columns, rows))
