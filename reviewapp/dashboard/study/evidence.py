"""What a study's figures are computed from. It is read from the study's own rows, which closing freezes."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, GREY
from reviewapp.dashboard.masking import SMALLEST_ROUNDED, SMALLEST_SHOWN, too_few
from reviewapp.dashboard.phrases import site_names
from reviewapp.rankings.models import Ranking
from reviewapp.review.models import Draw, Study, Verdict
from scoring.evaluation.distribution import pooled
from scoring.evaluation.precision import Precision, precision
from scoring.evaluation.sample import UNJUDGED, Sample

_SAMPLE_COLUMNS: dict[str, tuple[str, type]] = {
    "rows": ("row", int),
    "items": ("item_id", int),
    "sites": ("item__site__slug", str),
    "groups": ("group", str),
    "weights": ("weight", float),
    "outcomes": ("item__outcome", str),
}


class Method(NamedTuple):
    """A way to choose items: a ranking, or chance."""

    key: str
    label: str
    colour: str
    ranking: Ranking | None


@dataclass(frozen=True, eq=False)
class Arm:
    """One of the study's samples, with the method that drew it."""

    method: Method
    sample: Sample
    stored_ranks: list[dict[str, int]]

    @cached_property
    def precision(self) -> Precision:
        return precision(self.sample)

    def at(self, site: str) -> Sample:
        return self.sample.part(self.sample.sites == site)

    def ranks_in(self, method: Method) -> np.ndarray:
        key = str(method.ranking.public_id) if method.ranking else ""
        return np.array([ranks[key] for ranks in self.stored_ranks], dtype=int)


@dataclass(eq=False)
class Evidence:
    study: Study
    masked: bool = False
    """Small counts of patients' values are hidden."""
    k: int | None = None
    variable: str = ""
    """The variable whose values are listed. By default all are."""
    later: dict[Ranking, np.ndarray] = field(default_factory=dict)
    """Rankings from outside the study, each with its ranks of the random sample's draws."""

    @cached_property
    def arms(self) -> list[Arm]:
        """The ranked samples, then the random one, which is empty if none was drawn."""
        samples = list(self.study.samples.select_related("ranking__extract__source"))
        draws: dict[int, list[Any]] = {sample.pk: [] for sample in samples}
        fields = [stored for stored, _dtype in _SAMPLE_COLUMNS.values()]
        stored = Draw.objects.filter(sample__in=samples).order_by("position")
        for sample_id, *draw in stored.values_list("sample_id", *fields, "ranks"):
            draws[sample_id].append(draw)
        ranked = {sample.ranking: draws[sample.pk] for sample in samples if sample.ranking}
        random = [draw for sample in samples if not sample.ranking for draw in draws[sample.pk]]
        return [
            *(self._arm(method, drawn) for method, drawn in zip(_methods(ranked), ranked.values(), strict=True)),
            self._arm(Method("random", _("Random"), GREY, None), random),
        ]

    def _arm(self, method: Method, draws: list[Any]) -> Arm:
        columns: dict[str, Any] = {
            name: np.array([draw[position] for draw in draws], dtype)
            for position, (name, (_stored, dtype)) in enumerate(_SAMPLE_COLUMNS.items())
        }
        ranked = method.ranking is not None
        sample = Sample(**columns, ranked=ranked, stratified=self.study.stratified and not ranked)
        return Arm(method, sample, [draw[-1] for draw in draws])

    @property
    def ranked(self) -> list[Arm]:
        return self.arms[:-1]

    @property
    def random(self) -> Arm:
        return self.arms[-1]

    @property
    def colours(self) -> dict[str, str]:
        return {arm.method.label: arm.method.colour for arm in self.arms}

    @cached_property
    def random_ranks(self) -> dict[Method, np.ndarray]:
        """Where each ranking, later ones included, puts the random sample's draws."""
        own = {arm.method.ranking: self.random.ranks_in(arm.method) for arm in self.ranked if arm.method.ranking}
        ranks = own | self.later
        return dict(zip(_methods(ranks), ranks.values(), strict=True))

    @property
    def population(self) -> int:
        return sum(self.study.site_counts.values())

    @cached_property
    def sites(self) -> dict[str, str]:
        return site_names(self.study.site_counts)

    @cached_property
    def value_counts(self) -> dict[str, dict[str, dict[str, int]]]:
        return dict(self.study.value_counts)

    @cached_property
    def variables_by_variety(self) -> dict[str, int]:
        """Each variable's number of distinct values in the population, most first.

        Masking leaves out those with few common values, where one more distinct value would point to a rare one.
        """
        variety = {}
        for name, by_site in self.value_counts.items():
            counts = pooled(by_site.values())
            if not self.masked or sum(count >= SMALLEST_ROUNDED for count in counts.values()) >= SMALLEST_SHOWN:
                variety[name] = len(counts)
        return dict(Counter(variety).most_common())

    @cached_property
    def _variables(self) -> dict[int, dict[str, str]]:
        return dict(self.study.items.values_list("pk", "variables"))

    def values(self, arm: Arm, variable: str) -> np.ndarray:
        return np.array([self._variables[item][variable] for item in arm.sample.items.tolist()], dtype=object)

    @cached_property
    def outcomes(self) -> Counter[str]:
        """Of the items to judge, where twins and items that samples share count once."""
        settled = (zip(arm.sample.items.tolist(), arm.sample.outcomes.tolist(), strict=True) for arm in self.arms)
        return Counter({item: outcome for pairs in settled for item, outcome in pairs}.values())

    @property
    def partial(self) -> bool:
        return not self.study.is_closed or self.outcomes[UNJUDGED] > 0

    @cached_property
    def simulated(self) -> bool:
        return self.study.verdicts.filter(current=True, origin=Verdict.Origin.SIMULATED).exists()

    def hidden(self, counts: Mapping[str, int]) -> set[str]:
        return too_few(counts) if self.masked else set()

    def hidden_sites(self, arm: Arm) -> set[str]:
        return self.hidden(Counter(arm.sample.sites.tolist()))


def _methods(rankings: Collection[Ranking]) -> Iterator[Method]:
    seen: Counter[str] = Counter()
    for ranking, colour in zip(rankings, cycle(COLOURS)):
        seen[ranking.detector] += 1
        if (copy := seen[ranking.detector]) == 1:
            yield Method(ranking.detector, str(ranking), colour, ranking)
        else:
            yield Method(f"{ranking.detector}_{copy}", f"{ranking} ({copy})", colour, ranking)
