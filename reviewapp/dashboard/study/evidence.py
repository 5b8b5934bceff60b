"""What a study's figures are computed from. It is read from the study's own rows, which closing freezes."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, GREY
from reviewapp.dashboard.phrases import site_names, whole
from reviewapp.dashboard.study.drawn import DrawnRows, drawn_in
from reviewapp.extracts.index import is_from
from reviewapp.rankings.models import Ranking
from reviewapp.review.models import Outcome, Study, Verdict
from reviewapp.web.sql import joined_function, select
from scoring.evaluation.distribution import pooled
from scoring.evaluation.precision import Precision, precision
from scoring.evaluation.sample import UNJUDGED, Sample

_JUDGED = """
    SELECT outcome, {joined}(CAST(id AS text), ' ') FROM review_item
    WHERE review_id = %(study)s AND outcome != '' GROUP BY outcome
"""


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
    draws: pd.DataFrame
    """Its rows of `DrawnRows.draws`."""

    @cached_property
    def precision(self) -> Precision:
        return precision(self.sample)

    def part(self, positions: np.ndarray) -> "Arm":
        return Arm(self.method, self.sample.part(positions), self.draws.iloc[positions])

    def ranks_in(self, method: Method) -> np.ndarray:
        """Each draw's rank in the method's ranking."""
        assert method.ranking
        return self.draws[str(method.ranking.public_id)].to_numpy(int)


@dataclass(eq=False)
class Evidence:
    """A study's samples and population, with exact counts. `PublishedEvidence` overrides what must not be published."""

    masked: ClassVar[bool] = False
    study: Study
    k: int | None = None
    variable: str = ""
    """The variable whose values are listed. By default all are."""
    later: dict[Ranking, np.ndarray] = field(default_factory=dict)
    """Rankings from outside the study, each with its ranks of the random sample's draws."""
    _values: dict[str, pd.Categorical] = field(default_factory=dict, init=False)
    _by_site: dict[Arm, dict[str, Sample]] = field(default_factory=dict, init=False)

    @property
    def exact(self) -> "Evidence":
        """The unmasked evidence. Every conclusion is drawn from it, so that pages and report agree."""
        return self

    @cached_property
    def drawn(self) -> DrawnRows:
        return self.exact.drawn if self.masked else drawn_in(self.study)

    @cached_property
    def _item_outcomes(self) -> np.ndarray:
        outcomes = np.full(len(self.drawn.item_ids), UNJUDGED, np.array(Outcome.values).dtype)
        for outcome, judged in select(_JUDGED.format(joined=joined_function()), study=self.study):
            outcomes[self.drawn.positions_of(np.array(judged.split(), int))] = outcome
        return outcomes

    @cached_property
    def arms(self) -> list[Arm]:
        """The ranked samples, then the random one, which is empty if none was drawn."""
        samples = self.study.listed_samples()
        ranked = {sample.ranking: sample.pk for sample in samples if sample.ranking}
        random = next((sample.pk for sample in samples if not sample.ranking), 0)
        methods = [*_methods(ranked), Method("random", _("Random"), GREY, None)]
        return list(map(self._arm, methods, [*ranked.values(), random]))

    def _arm(self, method: Method, sample_id: int) -> Arm:
        draws = self.drawn.draws[self.drawn.draws["sample"] == sample_id]
        items, sites, ranked = draws["item"].to_numpy(int), draws["site"].cat, method.ranking is not None
        sample = Sample(
            rows=draws["row"].to_numpy(int),
            items=items,
            sites=np.array(sites.categories.tolist(), str)[sites.codes],
            groups=draws["group"].to_numpy(int),
            weights=draws["weight"].to_numpy(float),
            outcomes=self._item_outcomes[self.drawn.positions_of(items)],
            ranked=ranked,
            stratified=self.study.stratified and not ranked,
        )
        return Arm(method, sample, draws)

    @property
    def ranked(self) -> list[Arm]:
        return self.arms[:-1]

    @property
    def random(self) -> Arm:
        return self.arms[-1]

    @property
    def has_random_sample(self) -> bool:
        return len(self.exact.random.sample) > 0

    @property
    def drawn_arms(self) -> list[Arm]:
        """The samples that the study has, which are those that its tables and charts list."""
        return self.arms if self.has_random_sample else self.ranked

    @property
    def stratified(self) -> bool:
        return self.study.stratified and self.has_random_sample

    @property
    def is_trimmed(self) -> bool:
        """Whether masking has left some draws out of all figures."""
        return any(len(arm.sample) < len(full.sample) for arm, full in zip(self.arms, self.exact.arms, strict=True))

    def arm_of(self, method: Method) -> Arm:
        return next(arm for arm in self.arms if arm.method == method)

    @property
    def colours(self) -> dict[str, str]:
        return {arm.method.label: arm.method.colour for arm in self.drawn_arms}

    @cached_property
    def random_ranks(self) -> dict[Method, np.ndarray]:
        """Where each ranking, later ones included, puts the random sample's draws."""
        own = {arm.method.ranking: self.random.ranks_in(arm.method) for arm in self.ranked if arm.method.ranking}
        ranks = own | self.later
        return dict(zip(_methods(ranks), ranks.values(), strict=True))

    @property
    def population(self) -> int:
        return self.shown_size(sum(self.study.site_counts.values()))

    @cached_property
    def site_sizes(self) -> dict[str, int]:
        return {site: self.shown_size(count) for site, count in self.study.site_counts.items()}

    @cached_property
    def sites(self) -> dict[str, str]:
        return site_names(self.study.site_counts)

    @cached_property
    def value_counts(self) -> dict[str, dict[str, dict[str, int]]]:
        return {name: counts for name, counts in self.study.value_counts if self.shows(name)}

    def shows(self, variable: str) -> bool:
        """Whether the results list the variable: not if an admin has hidden or dropped its column since the draw."""
        return not is_from(variable, self._withheld)

    @cached_property
    def _withheld(self) -> set[str]:
        return self.study.extract.kind.withheld(self.study.settings)

    @cached_property
    def variables_by_variety(self) -> dict[str, int]:
        """Each variable's number of distinct values in the population, most first."""
        variety = {name: len(pooled(by_site.values())) for name, by_site in self.value_counts.items()}
        return dict(Counter(variety).most_common())

    def values(self, name: str) -> pd.Categorical:
        """A variable's value for each of `drawn.item_ids`."""
        if name not in self._values:
            column = self.drawn.variable(name) if name == self.variable else self.drawn.variables[name]
            self._values[name] = pd.Categorical(column)
        return self._values[name]

    @cached_property
    def outcomes(self) -> Counter[str]:
        """The outcomes of the items to judge, where twins and items that samples share count once."""
        is_first = ~pd.Index(np.concatenate([arm.sample.items for arm in self.arms])).duplicated()
        outcomes = np.concatenate([arm.sample.outcomes for arm in self.arms])[is_first]
        return +Counter({outcome: int((outcomes == outcome).sum()) for outcome in Outcome.values})

    @property
    def partial(self) -> bool:
        return not self.study.is_closed or self.outcomes[UNJUDGED] > 0

    @cached_property
    def simulated(self) -> bool:
        return self.study.verdicts.filter(current=True, origin=Verdict.Origin.SIMULATED).exists()

    @property
    def masked_sites(self) -> set[str]:
        """The sites whose size in the population is not shown."""
        return set()

    def shown_size(self, count: int) -> int:
        return count

    def size_text(self, count: int) -> str:
        """The size of a population or extract, for a sentence."""
        return whole(count)

    def shown_rank(self, rank: int) -> int:
        return rank

    def shown_counts(self, drawn: Mapping[str, int]) -> dict[str, int]:
        """How many of each site's draws its figures rest on. A masked site is left out."""
        return {site: drawn.get(site, 0) for site in self.sites}

    def by_site(self, arm: Arm) -> dict[str, Sample]:
        """The sample's draws at each site that is not masked."""
        if arm not in self._by_site:
            at = {site: np.flatnonzero(arm.sample.sites == site) for site in self.sites}
            counts = self.shown_counts({site: len(positions) for site, positions in at.items()})
            self._by_site[arm] = {site: arm.sample.part(at[site][:count]) for site, count in counts.items()}
        return self._by_site[arm]

    def rounds_sites_of(self, arm: Arm) -> bool:
        """Whether `by_site` leaves out draws of a site that it shows."""
        return any(len(drawn) < (arm.sample.sites == site).sum() for site, drawn in self.by_site(arm).items())


def _methods(rankings: Collection[Ranking]) -> Iterator[Method]:
    """A method for each ranking. Further rankings of one detector are numbered."""
    seen: Counter[str] = Counter()
    for ranking, colour in zip(rankings, cycle(COLOURS)):
        seen[ranking.detector] += 1
        if (copy := seen[ranking.detector]) == 1:
            yield Method(ranking.detector, str(ranking), colour, ranking)
        else:
            yield Method(f"{ranking.detector}_{copy}", f"{ranking} ({copy})", colour, ranking)
