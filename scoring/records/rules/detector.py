from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Detector, Explanation, OnePassDetector
from scoring.messages import InputError, Message, translatable
from scoring.progress import Progress, no_progress
from scoring.records.encoding import check_not_empty
from scoring.records.rules.book import RuleBook
from scoring.records.rules.families.pairs import PairRule
from scoring.records.rules.family import Hits
from scoring.records.rules.rule import Rule
from scoring.records.settings import RecordSettings

EVIDENCE = {"error": 12.0, "warning": 5.0}
"""What failing a rule adds to the log-odds that a record is wrong."""

IMPOSSIBLE = EVIDENCE["error"]
"""The least score of a record with an error. No number of warnings reaches it."""

HABIT = {"error": (0.5, 0.1), "warning": (0.3, 0.02)}
"""A rule counts half when this share of the records that it is about fails it, or this share of all records."""

TOO_FEW_FOR_A_HABIT = 30
"""So many failures are left out of those shares, since in a small table a few faults make a large share."""

CONVENTION = 0.3
"""The most trust in a warning among records that fail it by convention. They come after a clear conflict of values."""

FURTHER_RULES = 0.25
"""The weight of each rule after the weightiest, since one wrong value often fails several."""

MOST_PARTS_TOLD = 8
"""Where a record fails one rule in many sets of columns, its reason names the first so many."""


def trust(hits: Hits, size: int, *, own: bool) -> float:
    """The share of its evidence that a rule keeps: 1 while failing it is an exception, 0 once it is the practice."""
    if own and hits.rule.severity == "error":
        return 1.0
    if isinstance(hits.rule, PairRule) and not hits.rule.may_be_practice:
        return 1.0
    # Each pair fails two records, and many patients may rightly have two tumours.
    of_concerned, of_all = HABIT["error" if isinstance(hits.rule, PairRule) else hits.rule.severity]
    habitual = _habitual(hits.rows)
    commonness = habitual / max(size, 1) / of_all
    if not own:  # An analyst's conditions come in any order, so they do not tell which records the rule is about.
        commonness = max(commonness, habitual / max(hits.about, 1) / of_concerned)
    return 1 / (1 + commonness**4)


def rule_weight(severity: str, trusted: float) -> float:
    """A rule's evidence, given the trust in it. An error counts in full until it is the registry's practice."""
    return IMPOSSIBLE if severity == "error" and trusted >= 0.5 else EVIDENCE[severity] * trusted


def _habitual(rows: np.ndarray) -> int:
    return max(0, len(rows) - TOO_FEW_FOR_A_HABIT)


class _Weights(NamedTuple):
    """A rule's weights. A convention, such as coding a melanoma where it was found, excuses no other failure."""

    usual: float
    conventions: frozenset[str]
    """The subgroups in which failing the rule is a habit."""
    by_convention: float

    @classmethod
    def of(cls, hits: Hits, size: int, *, own: bool) -> "_Weights":
        severity = hits.rule.severity
        conventions = frozenset(
            value
            for part in hits.parts or (hits,)
            for value, subgroup in part.subgroups.items()
            if _habitual(subgroup.rows) > HABIT[severity][0] * subgroup.about
        )
        others = hits._replace(rows=np.setdiff1d(hits.rows, _rows_in(conventions, hits), assume_unique=True))
        by_convention = rule_weight(severity, min(trust(hits, size, own=own), CONVENTION))
        return cls(rule_weight(severity, trust(others, size, own=own)), conventions, by_convention)

    def of_rows(self, hits: Hits) -> np.ndarray:
        return np.where(np.isin(hits.rows, _rows_in(self.conventions, hits)), self.by_convention, self.usual)


def _rows_in(values: frozenset[str], hits: Hits) -> np.ndarray:
    found = (part.subgroups[value].rows for part in hits.parts or (hits,) for value in values & part.subgroups.keys())
    return np.unique(np.concatenate([np.empty(0, np.intp), *found]))


@dataclass(kw_only=True, eq=False)
class DetectorWithRules(Detector):
    """A detector that applies a source's rules, and so takes whole records."""

    takes: ClassVar[str] = "record"

    settings: RecordSettings
    rules: Sequence[Rule] = ()
    switched_off: Sequence[str] = ()
    """The keys of built-in rules and of relations."""
    as_of: date | None = None
    """The day on which the records were received, after which a date is in the future. By default, that of `fit`."""

    def rule_book(self) -> RuleBook:
        return RuleBook.without(self.switched_off, self.settings, self.rules)


class RuleDetector(DetectorWithRules, OnePassDetector):
    """Scores a record by the rules that it fails.

        weight(rule) = EVIDENCE[severity] · trust(rule)
        score = the greatest weight + 0.25 · the sum of the other weights

    docs/rules.md lists the built-in rules and what they are modelled on.
    """

    name = "rules"
    label = translatable("Rules")
    description = translatable("Applies the built-in coding checks and this source's own rules.")
    version = 4
    quick_cells = 4_000_000

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        book = self.rule_book()
        if not (count := len(book.built_in) + len(book.own) + len(book.pairs)):
            raise InputError("No rule can run. Say what the columns mean, write a rule, or choose another detector.")
        check_not_empty(data)
        self.as_of_ = self.as_of or date.today()
        self.weights_: list[_Weights] = []
        """The weights of each rule, in the order of the rule book."""
        for done, hits in enumerate(book.apply(data, self.as_of_), 1):
            self.weights_.append(_Weights.of(hits, len(data), own=hits.rule in book.own))
            progress(done / count)
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        return _scores(self._weighed(data), len(data))

    def assess(self, data: pd.DataFrame) -> Assessment:
        scores, failures = self.scores_and_failures(data)
        explanation_of = np.zeros(len(data), np.intp)
        explanation_of[list(failures)] = np.arange(len(failures)) + 1
        return Assessment(
            scores, [Explanation((), Message("The record fails no rule.")), *failures.values()], explanation_of
        )

    def scores_and_failures(
        self, data: pd.DataFrame, least_weight: float = 0
    ) -> tuple[np.ndarray, dict[int, Explanation]]:
        """All records' scores, and for each that fails a rule, what its rules say, the weightiest first."""
        weighed = list(self._weighed(data))
        return _scores(weighed, len(data)), _failures(weighed, least_weight)

    def _weighed(self, data: pd.DataFrame) -> Iterator[tuple[_Weights, Hits]]:
        return zip(self.weights_, self.rule_book().apply(data, self.as_of_), strict=True)


def _scores(weighed: Iterable[tuple[_Weights, Hits]], size: int) -> np.ndarray:
    worst = np.zeros(size)
    total = np.zeros(size)
    for weights, hits in weighed:
        weight = weights.of_rows(hits)
        worst[hits.rows] = np.maximum(worst[hits.rows], weight)
        total[hits.rows] += weight
    scores = worst + FURTHER_RULES * (total - worst)
    return np.where(worst < IMPOSSIBLE, np.minimum(scores, IMPOSSIBLE - FURTHER_RULES), scores)


def _failures(weighed: Iterable[tuple[_Weights, Hits]], least_weight: float) -> dict[int, Explanation]:
    failed = defaultdict(list)
    for weights, hits in weighed:
        told = Counter[int]()
        for part in (part for part in hits.parts or (hits,) if len(part.rows)):
            for row, weight in zip(part.rows.tolist(), weights.of_rows(part).tolist(), strict=True):
                if weight >= least_weight and told[row] < MOST_PARTS_TOLD:
                    told[row] += 1
                    failed[row].append((weight, replace(part.explanation(row), cause=hits.rule.message)))
    return {
        row: together([explanation for _, explanation in sorted(found, key=lambda each: -each[0])])
        for row, found in failed.items()
    }


def together(failed: list[Explanation]) -> Explanation:
    """Merge a record's explanations.

    A field that several share comes first, since one wrong value would explain all.
    """
    if len(failed) == 1:
        return failed[0]
    fields = tuple(name for name, _ in Counter(name for each in failed for name in each.fields).most_common())
    reasons = list({str(each.reason): each.reason for each in failed}.values())
    proposals = (each.proposed for each in failed if fields[0] in dict(each.proposed))
    return Explanation(fields, joined(reasons), next(proposals, ()), failed[0].cause)


def joined(sentences: list[Message]) -> Message:
    return sentences[0] if len(sentences) == 1 else Message("%(text)s", text=sentences)
