"""A study's evidence as the report and the workbook may show it: no small count, and no exact size."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from reviewapp.dashboard import masking
from reviewapp.dashboard.masking import SMALLEST_ROUNDED, SMALLEST_SHOWN, rounded_down
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.study.evidence import Arm, Evidence
from scoring.evaluation.distribution import pooled
from scoring.evaluation.sampling import allocate


class PublishedEvidence(Evidence):
    """Figures that are computed from it can be published in full precision, since it holds no exact size."""

    masked = True

    @cached_property
    def exact(self) -> Evidence:
        return Evidence(self.study)

    @cached_property
    def arms(self) -> list[Arm]:
        *ranked, random = self._without_surplus(self.exact.arms)
        return [*ranked, self._with_published_strata(random) if self.stratified else random]

    def _without_surplus(self, arms: list[Arm]) -> list[Arm]:
        """Leave out a few random rows where the samples hold so much of the population that they would count it."""
        drawn = np.unique(np.concatenate([arm.sample.rows for arm in arms]))
        if len(drawn) <= self.population:
            return arms
        surplus = np.random.default_rng(self.study.seed).permutation(drawn)[self.population :]

        def trimmed(arm: Arm) -> Arm:
            kept = np.flatnonzero(~np.isin(arm.sample.rows, surplus))
            # A size such as 297 would tell that three were left out.
            return arm.part(kept[: rounded_down(len(kept))])

        return [trimmed(arm) if 2 * len(arm.sample) > self.population else arm for arm in arms]

    def _with_published_strata(self, random: Arm) -> Arm:
        """Make the strata's weights and sizes follow from the rounded sizes of the sites."""
        largest = {site: masking.largest_alike(size) for site, size in self.site_sizes.items()}
        allotted = allocate(self.study.samples.get(ranking=None).size, largest)
        # A site that is drawn whole would be counted by its draws, or by those that it leaves to the others.
        if any(count > self.site_sizes[site] for site, count in allotted.items()):
            sites = random.sample.sites
            kept = [np.flatnonzero(sites == site)[: min(allotted[site], self.site_sizes[site])] for site in allotted]
            random = random.part(np.sort(np.concatenate(kept)))
        drawn = Counter(random.sample.sites.tolist())
        weights = np.array([self.site_sizes[site] / drawn[site] for site in random.sample.sites.tolist()])
        return replace(random, sample=replace(random.sample, weights=weights))

    @cached_property
    def variables_by_variety(self) -> dict[str, int]:
        """Only the variables with many common values. In the others, one more value would point to a rare one."""

        def common_values(name: str) -> int:
            return sum(count >= SMALLEST_ROUNDED for count in pooled(self.value_counts[name].values()).values())

        varieties = self.exact.variables_by_variety.items()
        return {name: variety for name, variety in varieties if common_values(name) >= SMALLEST_SHOWN}

    @property
    def masked_sites(self) -> set[str]:
        return {site for site, size in self.site_sizes.items() if size < SMALLEST_SHOWN}

    def shown_size(self, count: int) -> int:
        return rounded_down(count)

    def size_text(self, count: int) -> str:
        if count < SMALLEST_SHOWN:
            return _("fewer than five")
        return _("about %(count)s") % {"count": whole(rounded_down(count))}

    def shown_rank(self, rank: int) -> int:
        """Rounded, since the ranks of one finding in two populations differ by the items that only one of them has."""
        return min(masking.rounded_up(rank), self.population)

    def shown_counts(self, drawn: Mapping[str, int]) -> dict[str, int]:
        return masking.publishable_counts(super().shown_counts(drawn), self.site_sizes)
