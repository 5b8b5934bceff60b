from functools import cached_property

import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.dashboard.exhibit import Builders
from reviewapp.kinds.care_events.results import recurrences, trees, validity
from reviewapp.kinds.care_events.results.evidence import Evidence
from reviewapp.kinds.common.tabs import Empty, Listing, RankingTab
from scoring.care_events.cart import Cart
from scoring.care_events.detector import TreeDetector


class TreesTab(RankingTab):
    kind = "care-events"
    preferred = (Cart.name,)
    detector_type = TreeDetector
    empty = Empty(_("No ranking yet"), _("Rank the patients with the published tree, or with trees from your labels."))

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.ranking)

    def warnings(self) -> list[str]:
        return self.evidence.warnings()


class Trees(TreesTab):
    name, template = "trees", "care_events/trees.html"
    summary = "Read or download a ranking’s trees as rules"

    def headline(self) -> str:
        return trees.headline(self.evidence)

    def builders(self) -> Builders:
        return trees.builders(self.evidence)


class Validity(TreesTab):
    name, template = "validity", "care_events/validity.html"
    summary = "Read or download the validity of a ranking’s trees"

    def headline(self) -> str:
        return validity.headline(self.evidence)

    def builders(self) -> Builders:
        return validity.builders(self.evidence)


class Recurrences(TreesTab):
    name, template = "recurrences", "care_events/recurrences.html"
    summary = "Count the patients by status, or download each with file=patients.csv"
    listing = Listing(recurrences.PATIENTS, _("Download all patients"))

    def headline(self) -> str:
        return recurrences.headline(self.evidence)

    def builders(self) -> Builders:
        return recurrences.builders(self.evidence)

    def listed(self) -> pd.DataFrame:
        return recurrences.patient_list(self.evidence)
