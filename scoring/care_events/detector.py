"""What the two detectors share: from a tree's leaves to each patient's score, status, reason and day."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd
from msgspec import Struct

from scoring.care_events.cohort import YEAR
from scoring.care_events.indicators import INDICATORS, LEARNED_FROM, onset
from scoring.care_events.tree import Step, Tree, Tuned
from scoring.care_events.validity import Counts
from scoring.detector import Assessment, Explanation, OnePassDetector, parameter
from scoring.messages import Message, translatable
from scoring.variety import Variety

RECURRENCE = "recurrence"
NO_RECURRENCE = "no_recurrence"
TOO_SHORT = "too_short"
EXCLUDED = "excluded"
CHART_REVIEW = "chart_review"
RECORDED = "recorded"
"""In a ranked table, the status of a recurrence that the table of patients records and the trees do not find."""
STATUSES = {
    RECURRENCE: translatable("Recurrence"),
    NO_RECURRENCE: translatable("No recurrence"),
    TOO_SHORT: translatable("Too short to tell"),
    EXCLUDED: translatable("Excluded"),
    CHART_REVIEW: translatable("Waiting for chart review"),
}
DISPUTED = "trees_disagree"
"""Among an explanation's fields, it marks a patient whom the combined method sends to chart review."""

_OPENINGS = {
    RECURRENCE: translatable("Flagged as a recurrence."),
    NO_RECURRENCE: translatable("Not flagged."),
    TOO_SHORT: translatable("Not flagged, but the follow-up is too short to tell."),
    EXCLUDED: translatable("Excluded from the cohort."),
    CHART_REVIEW: translatable("Not flagged, but a secondary malignancy is coded: read the chart."),
}
# Routine imaging says little, so it does not order the patients of one leaf.
SIGNS = [name for name in LEARNED_FROM if not INDICATORS[name].is_count and INDICATORS[name].event != "imaging"]
_RISK_WEIGHT = 0.98
_SIGN_WEIGHT = 0.02 / len(SIGNS)
"""Signs of recurrence weigh little, since they only order the patients of one leaf. A metastasis counts as all."""


class Account(Struct, frozen=True, kw_only=True):
    """A fitted detector's trees, and how they did on labels that they had not seen."""

    trees: dict[str, Tuned]
    validity: dict[str, Counts] = {}
    labelled: int = 0
    disputed: int = 0
    """How many of the patients behind `validity` the trees disagree on."""
    unlike_the_rest: bool = False
    """The labelled patients differ from the others by more than chance would have them."""
    curve: list[tuple[int, int]] = []
    curve_disputed: int = 0


@dataclass(frozen=True)
class Votes:
    """What a set of trees says of some patients."""

    tree: Tree
    """The tree that flags."""
    risk: np.ndarray
    combined: np.ndarray
    """The answer of the combined method before any chart is read: the high-accuracy tree settles a dispute."""
    disputed: np.ndarray


@dataclass(kw_only=True, eq=False)
class TreeDetector(OnePassDetector):
    """Scores each patient of an `indicator_table` by the leaves that they end in.

        score = (flagged + 0.98 · the leaves' share of recurrences + 0.02 · the share of the signs present) / 2

    Xu et al. (2019), “Development and validation of case-finding algorithms for recurrence of breast cancer using
    routinely collected administrative data”. The paper only flags; the score orders its answers for review.
    """

    version = 2
    variety = Variety(notable=0.5)
    """The flagged patients who show the same signs have one cause, unless each one's chart has to be read."""
    counts_sentence: ClassVar[str]
    recorded_last: bool = parameter(True, translatable("Rank recurrences that are already recorded last"))
    """A recorded recurrence can be no finding, so it scores 0 and takes no expert's time."""

    if TYPE_CHECKING:
        account_: Account = field(init=False)

    @property
    def shortest_follow_up(self) -> int:
        return YEAR

    @abstractmethod
    def votes(self, data: pd.DataFrame) -> Iterator[tuple[np.ndarray, Votes]]:
        """Each part of the patients, with the votes on it."""

    def assess(self, data: pd.DataFrame) -> Assessment:
        """The details are each patient's `status`, the status by the `combined` method, and the `day` of recurrence.

        Flagged patients score above one half, and excluded ones 0.
        """
        explanations: list[Explanation] = []
        parts = [
            self._assess_part(_rows(data, rows), votes, explanations).set_axis(rows) for rows, votes in self.votes(data)
        ]
        results = pd.concat(parts).sort_index()
        details = {name: results[name].array for name in ("status", "combined", "day")}
        return Assessment(results["score"].to_numpy(), explanations, results["explanation"].to_numpy(), details)

    def _assess_part(self, data: pd.DataFrame, votes: Votes, explanations: list[Explanation]) -> pd.DataFrame:
        flagged = votes.tree.answers(data)[0]
        status = self._status(data, flagged)
        disputed = votes.disputed & (status != EXCLUDED)
        combined = self._status(data, votes.combined)
        combined[disputed] = CHART_REVIEW
        day = np.full(len(data), np.nan, np.float32)
        explanation_of = np.zeros(len(data), np.int32)
        settled = (status == EXCLUDED) | (self.recorded_last & (data["known"].to_numpy() == 1))
        variant = 2 * status.codes + (disputed & ~settled)
        for (leaf, path), rows in zip(votes.tree.leaves(), votes.tree.rows_by_leaf(data), strict=True):
            day[rows] = reduce(np.fmin, (onset(data, step.indicator)[rows] for step in path if step.met), day[rows])
            for code in np.unique(variant[rows]).tolist():
                explanation_of[rows[variant[rows] == code]] = len(explanations)
                explanations.append(self._explanation(leaf, path, status.categories[code // 2], bool(code % 2)))
        signs = sum(data[name].notna().to_numpy() for name in SIGNS)
        signs = np.where(data["metastasis_180"].notna(), len(SIGNS), signs)
        score = np.where(settled, 0, (flagged + _RISK_WEIGHT * votes.risk + _SIGN_WEIGHT * signs) / 2)
        return pd.DataFrame(
            {
                "score": score,
                "status": status,
                "combined": combined,
                "day": _recurrence_day(data, day),
                "explanation": explanation_of,
            }
        )

    def _status(self, data: pd.DataFrame, flagged: np.ndarray) -> pd.Categorical:
        """No tree clears a patient with a new secondary malignancy, which its labels may never have shown it."""
        short = data["follow_up"].to_numpy() < self.shortest_follow_up
        spread = data["metastasis_180"].notna().to_numpy()
        tests = {EXCLUDED: data["excluded"].to_numpy(), RECURRENCE: flagged, CHART_REVIEW: spread, TOO_SHORT: short}
        names = list(STATUSES)
        codes = np.select(list(tests.values()), [names.index(name) for name in tests], names.index(NO_RECURRENCE))
        return pd.Categorical.from_codes(codes, pd.Index(names))

    def _explanation(self, leaf: Tree, path: tuple[Step, ...], status: str, disputed: bool) -> Explanation:
        opening = Message(_OPENINGS[status])
        if status == EXCLUDED:
            return Explanation((), opening)
        counts = Message(self.counts_sentence, patients=leaf.patients, recurrences=leaf.recurrences)
        sentences = [opening, *(step.sentence for step in sorted(path, key=lambda step: not step.met)), counts]
        fields = list(dict.fromkeys(filter(None, (INDICATORS[step.indicator].event for step in path if step.met))))
        if status == CHART_REVIEW and "metastasis" not in fields:
            fields.append("metastasis")
        if disputed:
            sentences.insert(0, Message("The high-sensitivity and high-PPV trees disagree: read the chart."))
            fields.append(DISPUTED)
        needs_chart = disputed or status == CHART_REVIEW
        cause = "" if needs_chart else " ".join(sorted(step.indicator for step in path if step.met))
        return Explanation(tuple(fields), Message("%(text)s", text=sentences), cause=cause)


def validity_of(flags: Mapping[str, np.ndarray], recurred: np.ndarray) -> dict[str, Counts]:
    return {name: Counts.of(flagged, recurred) for name, flagged in flags.items()} if len(recurred) else {}


def _rows(data: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    return data if len(rows) == len(data) else data.iloc[rows]


def _recurrence_day(data: pd.DataFrame, day: np.ndarray) -> np.ndarray:
    """The day of the first event that led to the leaf, or of an earlier sign within the year before it.

    A death is only an upper bound, and treatment follows a biopsy.
    """
    signs = [data[name].to_numpy() for name in SIGNS if INDICATORS[name].window >= YEAR]
    earlier = reduce(np.fmin, (np.where(sign < day - YEAR, np.nan, sign) for sign in signs), day)
    return np.where(np.isnan(day), np.nan, earlier)
