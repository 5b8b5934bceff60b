from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.messages import Message, translatable
from scoring.progress import Progress, no_progress, part_of
from scoring.records.conflict import ConflictDetector
from scoring.records.conflict.excuses import rare_tumour_cells
from scoring.records.conflict.reasons import WORTH_A_LOOK
from scoring.records.relations import RelationDetector
from scoring.records.rules import RuleDetector
from scoring.records.rules.detector import IMPOSSIBLE, DetectorWithRules, joined
from scoring.variety import Variety

WORTH_SAYING = 1.0
"""A rule of less weight is the registry's practice, and no reason to show a record."""
FIRM = 3.0
"""The exceptions to a relation that fails one record in twenty are often right. Those to a firmer one soon are not."""
BEYOND_FIRM = 3.0
"""The weight of the firmness above `FIRM`. At one record in 400, an exception weighs as much as a rule's error."""
SQUEEZED_FROM = IMPOSSIBLE - 1
"""Above this, the score of a record that is not impossible nears `IMPOSSIBLE`, and never reaches it."""


class _RelationsOfTumours(RelationDetector):
    """Relations that take no man with breast cancer for a woman, however few the table has."""

    def _rare_but_right(self, data: pd.DataFrame) -> dict[str, np.ndarray]:
        return rare_tumour_cells(data, self.settings)


class CombinedDetector(DetectorWithRules, OnePassDetector):
    """Adds up three kinds of evidence that are all on the scale of log-odds, and puts impossible records first.

    evidence = the score of `RuleDetector` + the weighted one of `RelationDetector` + that of `ConflictDetector`
    """

    name = "combined"
    label = translatable("Rules and statistics")
    description = translatable("Applies the rules that can run, and finds contradictions that no rule foresees.")
    version = 6
    quick_cells = ConflictDetector.quick_cells
    variety = Variety(notable=2.5, places=100, most=50, fewest=33, step=1, narrow=False)
    """Notable is half of a rule's warning."""

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        book = self.rule_book()
        self.rules_ = None
        if book.built_in or book.own:
            self.rules_ = RuleDetector(**self.get_params())
            self.rules_.fit(data, progress=part_of(progress, 0, 0.05))
        shared: dict[str, Any] = {"settings": self.settings, "random_state": self.random_state}
        self.relations_ = _RelationsOfTumours(switched_off=self.switched_off, as_of=self.as_of, **shared)
        self.relations_.fit(data, progress=part_of(progress, 0.05, 0.25))
        self.conflict_ = ConflictDetector(**shared).fit(data, labels, progress=part_of(progress, 0.25, 1))
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        rules = self.rules_.anomaly_score(data) if self.rules_ else np.zeros(len(data))
        return _scores(rules, self.relations_.anomaly_score(data), self.conflict_.anomaly_score(data))

    def assess(self, data: pd.DataFrame) -> Assessment:
        relations, conflict = self.relations_.assess(data), self.conflict_.assess(data)
        rules, failures = np.zeros(len(data)), dict[int, Explanation]()
        if self.rules_:
            rules, failures = self.rules_.scores_and_failures(data, WORTH_SAYING)
        explanations = list(conflict.explanations)
        explanation_of = conflict.explanation_of.copy()
        for row in sorted({*failures, *np.flatnonzero(relations.scores).tolist()}):
            learned = explanations[explanation_of[row]]
            if row in failures and not relations.scores[row]:
                explanation = _with_conflict(failures[row], learned, conflict.scores[row])
            else:
                broken = _with_blame_from(learned, relations.explanations[relations.explanation_of[row]])
                if row in failures:
                    explanation = _with_relation(failures[row], broken)
                elif conflict.scores[row] > _weighted(relations.scores[row]) and _blames_another(learned, broken):
                    explanation = _one_after_another(learned, broken)
                else:
                    explanation = broken
            explanation_of[row] = len(explanations)
            explanations.append(explanation)
        return Assessment(_scores(rules, relations.scores, conflict.scores), explanations, explanation_of)


def _scores(rules: np.ndarray, relations: np.ndarray, conflict: np.ndarray) -> np.ndarray:
    evidence = rules + _weighted(relations) + conflict
    room, excess = IMPOSSIBLE - SQUEEZED_FROM, np.maximum(evidence - SQUEEZED_FROM, 0)
    return np.where(rules >= IMPOSSIBLE, evidence, evidence - excess**2 / (excess + room))


def _weighted(firmness: np.ndarray) -> np.ndarray:
    return np.minimum(firmness, FIRM) + BEYOND_FIRM * np.maximum(firmness - FIRM, 0)


def _blames_another(first: Explanation, second: Explanation) -> bool:
    return bool(first.fields) and first.fields[0] not in second.fields


def _with_blame_from(witness: Explanation, clash: Explanation) -> Explanation:
    """A rule or relation says which fields clash; the rest of the record says which of them is the wrong one.

    A value for another field would then make a sound one wrong, so it is no longer proposed.
    """
    if not witness.fields or witness.fields[0] not in clash.fields:
        return clash
    blamed = witness.fields[0]
    if blamed == clash.fields[0] and blamed in dict(clash.proposed):
        return clash
    proposed = tuple(pair for pair in (*clash.proposed, *witness.proposed) if pair[0] == blamed)[:1]
    return replace(clash, fields=tuple(dict.fromkeys([blamed, *clash.fields])), proposed=proposed)


def _with_conflict(failed: Explanation, conflict: Explanation, strength: float) -> Explanation:
    """The table's counts are added only where they bear on the same clash, and would raise a doubt alone."""
    failed = _with_blame_from(conflict, failed)
    if strength < WORTH_A_LOOK or len(set(conflict.fields[:2]).intersection(failed.fields)) < 2:
        return failed
    return replace(failed, reason=joined([failed.reason, Message("In the data, %(clash)s", clash=conflict.reason)]))


def _with_relation(failed: Explanation, broken: Explanation) -> Explanation:
    """Where the table shows the same clash and no clear way out, the rule's value is only a guess."""
    if not broken.proposed and set(failed.fields) <= set(broken.fields):
        failed = replace(failed, proposed=())
    return _one_after_another(_with_blame_from(broken, failed), broken)


def _one_after_another(first: Explanation, second: Explanation) -> Explanation:
    """Of two proposals for one clash only the first is kept, since either alone would mend it."""
    is_same_clash = not set(first.fields).isdisjoint(second.fields)
    further = () if is_same_clash and first.proposed else second.proposed
    return replace(
        first,
        fields=tuple(dict.fromkeys([*first.fields, *second.fields])),
        reason=joined([first.reason, second.reason]),
        proposed=(*first.proposed, *further),
    )
