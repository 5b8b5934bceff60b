"""How many queries are at each stage, in all and by reporter."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from reviewapp.findings.queries.selectors import Query


@dataclass(frozen=True)
class StageCounts:
    """How many queries are at each stage."""

    not_sent: int = 0
    sent: int = 0
    overdue: int = 0
    answered: int = 0

    @property
    def unanswered(self) -> int:
        return self.not_sent + self.sent + self.overdue

    @property
    def total(self) -> int:
        return self.unanswered + self.answered


class QueryCounts(NamedTuple):
    overall: StageCounts
    by_reporter: dict[str, StageCounts]
    """The counts by reporter, in the order of their names. The name is empty where the reporter is not known."""


def count_queries(queries: Iterable[Query]) -> QueryCounts:
    stages = defaultdict[str, Counter[str]](Counter)
    for query in queries:
        stages[query.reporter][query.stage.value] += 1
    by_reporter = {name: StageCounts(**stages[name]) for name in sorted(stages)}
    return QueryCounts(StageCounts(**sum(stages.values(), Counter[str]())), by_reporter)
