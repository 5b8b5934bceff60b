"""What a random sample of a given size will tell, and what a study will cost."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass

from scoring.evaluation.intervals import Estimate, exact_limits
from scoring.evaluation.sampling import allocate

LARGEST_SAMPLE = 100_000


@dataclass(frozen=True)
class Plan:
    """What samples of one size give, and what they cost."""

    size: int
    widest: float
    """The width of the prevalence's interval at worst, which is at a prevalence of one half."""
    expected: Estimate
    """The interval if the sample shows the expected prevalence."""
    chance_of_no_finding: float
    verdicts: int
    """The most verdicts that the study can take: items that samples share are judged once."""
    hours: float

    @property
    def expected_width(self) -> float:
        return (self.expected.high or 0) - (self.expected.low or 0)


@dataclass(frozen=True, kw_only=True)
class Planner:
    """A study's design and assumptions, for trying out sample sizes."""

    prevalence: float = 0.08
    """The expected share of findings. Röchner and Rothlauf (2023) found 23 in 300."""
    rankings: int = 2
    """The number of rankings. Each gives a sample as large as the random one."""
    overlap: float = 0.0
    """The share of items that get a second verdict."""
    seconds_per_verdict: float = 60
    strata: Mapping[str, int] | None = None
    """The population of each site, if the random sample is to be stratified."""

    def plan(self, size: int) -> Plan:
        effective = self._effective_size(size)
        verdicts = round(size * (1 + self.rankings) * (1 + self.overlap))
        return Plan(
            size=size,
            widest=self._widest_interval(size),
            expected=Estimate(self.prevalence, *exact_limits(self.prevalence * effective, effective)),
            chance_of_no_finding=(1 - self.prevalence) ** size,
            verdicts=verdicts,
            hours=verdicts * self.seconds_per_verdict / 3600,
        )

    def size_for(self, width: float) -> int | None:
        """The smallest sample whose interval is never wider than this, or None if no allowed one is enough."""
        largest = min(sum(self.strata.values()), LARGEST_SAMPLE) if self.strata else LARGEST_SAMPLE
        size = 1 + bisect_left(range(1, largest + 1), True, key=lambda size: self._widest_interval(size) <= width)
        return size if size <= largest else None

    def _widest_interval(self, size: int) -> float:
        effective = self._effective_size(size)
        low, high = exact_limits(effective / 2, effective)
        return high - low

    def _effective_size(self, size: int) -> float:
        """Kish's effective size: what unequal weights leave of the sample, if all sites have the same prevalence."""
        if not self.strata:
            return size
        drawn = {site: count for site, count in allocate(size, dict(self.strata)).items() if count}
        squares = sum(self.strata[site] ** 2 / count for site, count in drawn.items())
        return sum(self.strata[site] for site in drawn) ** 2 / squares if drawn else 0
