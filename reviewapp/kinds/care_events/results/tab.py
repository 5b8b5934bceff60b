"""What the tabs on a ranking's trees share."""

from functools import cached_property

from django.utils.translation import gettext_lazy

from reviewapp.kinds.care_events.results.evidence import Evidence
from reviewapp.kinds.common.tabs import Empty, RankingTab
from scoring.care_events.cart import Cart
from scoring.care_events.detector import TreeDetector


class TreesTab(RankingTab):
    kind = "care-events"
    preferred = (Cart.name,)
    detector_type = TreeDetector
    empty = Empty(
        gettext_lazy("No ranking yet"),
        gettext_lazy("Rank the patients with the published tree, or with trees from your labels."),
    )

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.ranking)

    def warnings(self) -> list[str]:
        return self.evidence.warnings()
