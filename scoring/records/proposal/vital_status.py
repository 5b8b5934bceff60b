"""Reads a column as the vital status: the dead have the deaths, or else the signs of death."""

import numpy as np

from scoring.records.proposal.dates import SampledDate
from scoring.records.proposal.sample import FITTING_SHARE, WELL_FILLED, Sample, SampledColumn, share_of
from scoring.records.proposal.staging import has_metastases
from scoring.records.proposal.timeline import Timeline
from scoring.records.proposal.tumour import organs
from scoring.records.proposal.vocabulary import INITIALS
from scoring.records.proposal.weighing import REFUTED, SPELLED, UNTESTED, Reading, correlation

CLEAR_SIGN = 3.0
"""In standard errors. Chance gives as much to one column in several hundred."""
_UNKNOWN = ("9", "u", "x")
_LETHAL_ORGANS = ["c15", "c16", "c22", "c23", "c24", "c25", "c34", "c45", "c71", "c80"]

Signs = dict[str, np.ndarray]


def as_spelled_status(sample: Sample) -> list[Reading]:
    return [
        Reading(column, "vital_status", words, SPELLED)
        for column in sample.open_columns()
        if (words := column.words("vital_status"))
        if column.hints_at("vital_status") or (sample.is_registry and "alive" in words.values())
    ]


def as_coded_status(
    sample: Sample, timeline: Timeline, contact: SampledDate | None, recorded: np.ndarray
) -> list[Reading]:
    """`recorded` is whether each row has a death."""
    coded = [
        column
        for column in sample.may_be_coded("vital_status")
        if column.hints_at("vital_status") or (2 <= len(column.shares) <= 5 and column.is_filled.mean() >= WELL_FILLED)
    ]
    signs = signs_of_death(sample, timeline)
    if contact and timeline.diagnosis:
        signs |= {"early_contact": -contact.years, "short_follow_up": timeline.diagnosis.years - contact.years}
    is_alone = len([column for column in coded if len(column.shares) <= 3]) == 1
    beside = sample.having("last_contact_date")
    return [
        by_deaths(column, recorded)
        or _by_follow_up(column, contact, signs, recorded)
        or _by_other_signs(column, contact, signs, recorded, is_placed=is_alone or column.adjoins(beside))
        for column in coded
    ]


def signs_of_death(sample: Sample, timeline: Timeline) -> Signs:
    """Measures that are higher among the dead."""
    return {
        "age": timeline.age,
        "metastases": has_metastases(sample).astype(float),
        "lethal_organ": np.isin(organs(sample), _LETHAL_ORGANS).astype(float),
        "certificate": sample.rows_with("basis", "certificate").astype(float),
    }


def deadliness(signs: Signs, rows: np.ndarray, others: np.ndarray) -> float:
    """By how many standard errors these rows have more signs of death than the others."""
    scores = [score for sign in signs.values() if (score := standard_score(sign, rows, others))]
    return float(sum(scores) / np.sqrt(max(len(scores), 1)))


def standard_score(measure: np.ndarray, rows: np.ndarray, others: np.ndarray) -> float:
    """By how many standard errors a measure is higher in these rows than in the others."""
    known = ~np.isnan(measure) & (rows | others)
    inside, outside = measure[known & rows], measure[known & others]
    if min(len(inside), len(outside)) < 2 or not (spread := measure[known].std()):
        return 0.0
    return float((inside.mean() - outside.mean()) / spread / np.sqrt(1 / len(inside) + 1 / len(outside)))


def _common_codes(column: SampledColumn) -> list[str]:
    """Beside two other codes, one such as 9 is taken for unknown."""
    return [value for value in column.shares if value not in _UNKNOWN or len(column.shares) == 2]


def by_deaths(column: SampledColumn, recorded: np.ndarray) -> Reading | None:
    """The codes that have the deaths, and the commonest that has none. Others may mean emigrated or lost."""
    deaths = {value: share_of(recorded, column.cells == value) for value in _common_codes(column)}
    dead = [value for value, share in deaths.items() if share >= 0.7]
    alive = [value for value, share in deaths.items() if share <= 0.1]
    is_dead = np.isin(column.cells, dead)
    if not alive or not share_of(is_dead, recorded, fewest=2) >= FITTING_SHARE - 0.05:
        return None
    # A kind of death, or an autopsy, divides the dead further than the status does.
    words = {alive[0]: "alive"} | dict.fromkeys(dead, "dead")
    return Reading(column, "vital_status", words, correlation(is_dead, recorded), len(dead) == 1)


def _by_follow_up(
    column: SampledColumn, contact: SampledDate | None, signs: Signs, recorded: np.ndarray
) -> Reading | None:
    """The living are all last seen near the end of the follow-up, and the dead long before."""
    words = _by_signs(column, signs, CLEAR_SIGN)
    if not contact or not words or recorded.sum() >= 10:
        return None
    is_dead = column.each(lambda value: words.get(value) == "dead")
    closeness = correlation(is_dead[contact.is_filled], -contact.years[contact.is_filled])
    least = 0.6 if contact.is_heaped_at_end else 0.35
    return Reading(column, "vital_status", words, closeness) if closeness > least else None


def _by_other_signs(
    column: SampledColumn, contact: SampledDate | None, signs: Signs, recorded: np.ndarray, *, is_placed: bool
) -> Reading:
    """Treatments go with age and metastases too, so these count only with a header, or next to the last contact."""
    usual = _by_answer(column) or _by_initials(column) or _by_layout(column)
    shown = _by_signs(column, signs, CLEAR_SIGN + 1 if usual else CLEAR_SIGN - 0.5)
    words = shown or usual
    is_commonest = column.cells == column.commonest
    is_refuted = len(column.shares) > 1 and recorded.sum() >= 10 and abs(correlation(is_commonest, recorded)) < 0.3
    if column.hints_at("vital_status"):
        return Reading(column, "vital_status", words, REFUTED if is_refuted else UNTESTED, bool(usual))
    is_told = bool(_by_initials(column) or (contact and _by_signs(column, signs, CLEAR_SIGN)))
    is_placed = is_placed and bool(contact) and _have_shorter_follow_up(column, words, signs)
    is_likely = is_told and ("status" in column.hint.topics or is_placed)
    is_tested = recorded.any() or (contact and contact.is_heaped_at_end)
    return Reading(column, "vital_status", words, REFUTED if is_tested else UNTESTED, is_likely)


def _have_shorter_follow_up(column: SampledColumn, words: dict[str, str], signs: Signs) -> bool:
    """A code of earlier years has early last contacts too, but only the dead were followed for less long."""
    if "short_follow_up" not in signs:
        return True
    is_dead = column.each(lambda value: words.get(value) == "dead")
    return standard_score(signs["short_follow_up"], is_dead, ~is_dead) > 0


def _by_layout(column: SampledColumn) -> dict[str, str]:
    claimed = column.claimed_words("vital_status")
    return claimed if set(list(column.shares)[:2]) <= {*claimed, *_UNKNOWN} else {}


def _by_initials(column: SampledColumn) -> dict[str, str]:
    commonest = set(list(column.shares)[:2])
    pairs = ({alive: "alive", dead: "dead"} for alive, dead in INITIALS["vital_status"])
    return next((words for words in pairs if words.keys() == commonest), {})


def _by_answer(column: SampledColumn) -> dict[str, str]:
    """Yes and no under a header such as “Deceased”. Beside 2, a 1 may be either."""
    answers = column.words("answer") if "death" in column.hint.topics and not column.share("2") else {}
    return {value: "dead" if answer == "yes" else "alive" for value, answer in answers.items()}


def _by_signs(column: SampledColumn, signs: Signs, least: float) -> dict[str, str]:
    """Of the two common codes, that of the dead has more signs of death."""
    pair = _common_codes(column)[:2]
    if len(pair) < 2 or not column.fits(lambda value: value in pair or value in _UNKNOWN):
        return {}
    score = deadliness(signs, column.cells == pair[0], column.cells == pair[1])
    dead, alive = pair if score > 0 else pair[::-1]
    return {dead: "dead", alive: "alive"} if abs(score) >= least else {}
