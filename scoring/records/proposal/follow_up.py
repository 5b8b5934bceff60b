"""Finds what became of the patients: the vital status and its coding, the death, and the last contact."""

import re

import numpy as np

from scoring.records.proposal.dates import SampledDate
from scoring.records.proposal.sample import FITTING_SHARE, WELL_FILLED, Sample, SampledColumn, share_of, sole
from scoring.records.proposal.staging import has_metastases
from scoring.records.proposal.timeline import Timeline, best_named, give_date, may_hold_ages, read_ages
from scoring.records.proposal.tumour import icd_code, names_same_organ, organs
from scoring.records.proposal.vocabulary import INITIALS

_CLEAR_SIGN = 3.0
"""In standard errors. Chance gives as much to one column in several hundred."""
_UNKNOWN_STATUS = ("9", "u", "x")


def find_follow_up(sample: Sample, timeline: Timeline) -> None:
    _find_status_in_words(sample)
    death = _death(sample, timeline)
    contact = _last_contact(sample, timeline, death)
    give_date(sample, death, "death_date")
    give_date(sample, contact, "last_contact_date")
    _find_counts_to_death(sample, timeline)
    _find_causes(sample)
    if not sample.having("vital_status"):
        recorded = death.is_filled if death else _has_death_details(sample)
        _find_coded_status(sample, recorded, _signs_of_death(sample, timeline, contact))
        _find_counts_to_death(sample, timeline)
        _find_causes(sample)


def _find_status_in_words(sample: Sample) -> None:
    for column in sample.open_columns():
        words = column.words("vital_status")
        is_named = column.hints_at("vital_status")
        if words and (is_named or (sample.is_registry and "alive" in words.values())):
            sample.give(column, "vital_status", words)


def _dead(sample: Sample) -> np.ndarray:
    return sample.rows_with("vital_status", "dead")


def _is_only_for_the_dead(is_filled: np.ndarray, sample: Sample) -> bool:
    dead = _dead(sample)
    return share_of(dead, is_filled, fewest=3) >= FITTING_SHARE and share_of(is_filled, dead) >= 0.5


def _following(timeline: Timeline, meaning: str) -> list[SampledDate]:
    """The dates that come after the diagnosis, and longer after it than a treatment or a report does."""
    start = timeline.diagnosis
    return [
        date
        for date in timeline.later
        if start and date.may_be(meaning) and start.share_not_after(date) >= FITTING_SHARE
        if np.percentile(date.years_since(start), 75) > 0.75 and len(set(date.iso)) > 2
    ]


def _death(sample: Sample, timeline: Timeline) -> SampledDate | None:
    """A date that the dead have and the living lack, and that no other follows."""
    if named := best_named([d for d in timeline.later if not d.column.hints_at("last_contact_date")], "death_date"):
        return named
    if not sample.unnamed():
        return None
    if _dead(sample).any():
        dated = [d for d in timeline.later if d.may_be("death_date") and _is_only_for_the_dead(d.is_filled, sample)]
        return min(dated, key=lambda date: (date.vagueness, date.median), default=None)
    events = _following(timeline, "death_date")
    last = [
        date
        for date in events
        if date.is_filled.mean() < 0.95 and not any(other.share_not_after(date) < 0.7 for other in events)
    ]
    if len(last) == 2 and not (last[0].is_filled & last[1].is_filled).any() and not np.isnan(timeline.age).all():
        # One is the last contact of the living, who are the younger.
        return max(last, key=lambda date: np.nanmean(timeline.age[date.is_filled]))
    is_younger = len(last) == 1 and _standard_score(timeline.age, last[0].is_filled) < -_CLEAR_SIGN
    return last[0] if len(last) == 1 and not is_younger else None


def _last_contact(sample: Sample, timeline: Timeline, death: SampledDate | None) -> SampledDate | None:
    """The latest date that nearly all have, or all the living. For the dead it is that of their death."""
    others = [date for date in timeline.later if date is not death]
    if not sample.is_registry:
        return None
    if (named := best_named(others, "last_contact_date")) or not sample.unnamed():
        return named
    living = ~death.is_filled if death else np.ones(sample.rows, bool)
    candidates = [
        date
        for date in _following(timeline, "last_contact_date")
        if date is not death and share_of(date.is_filled, living) >= WELL_FILLED
        if not (death and date.share_not_after(death) < WELL_FILLED)
        if timeline.diagnosis and np.std(date.years_since(timeline.diagnosis)) > 0.45
        if timeline.diagnosis and not _ignores_deaths(date, timeline.diagnosis, _dead(sample))
    ]
    return max(candidates, key=lambda date: (-date.vagueness, date.median), default=None)


def _ignores_deaths(date: SampledDate, diagnosis: SampledDate, dead: np.ndarray) -> bool:
    """Deaths are spread over the years as diagnoses are, while forms are filled in at much the same time."""
    rows = dead & date.is_filled & diagnosis.is_filled
    return bool(rows.sum() >= 5 and date.years[rows].std() < diagnosis.years[rows].std() / 2)


def _find_counts_to_death(sample: Sample, timeline: Timeline) -> None:
    if not sample.having("age_at_death"):
        named = [column for column in sample.named("age_at_death") if may_hold_ages(column)]
        for column in sole(named or [c for c in sample.unnamed() if _is_age_at_death(c, timeline.age)]):
            sample.give(column, "age_at_death")
    if not sample.having("days_to_death"):
        days = [column for column in sample.open_columns() if column.fits(r"-?\d{1,5}")]
        named = [column for column in days if column.hints_at("days_to_death")]
        unnamed = [column for column in sample.unnamed() if column in days]
        for column in sole(named or [c for c in unnamed if _are_days_to_death(c, sample, timeline.age)]):
            sample.give(column, "days_to_death")


def _is_age_at_death(column: SampledColumn, age: np.ndarray) -> bool:
    """Whether only some have an age, which is theirs at diagnosis or a few years more."""
    if not may_hold_ages(column) or column.is_filled.mean() > 0.9:
        return False
    survived = read_ages(column) - age
    known = ~np.isnan(survived)
    is_soon_after = share_of((survived >= 0) & (survived <= 15), known, fewest=5) >= FITTING_SHARE
    return is_soon_after and share_of(survived > 0, known) > 0.3


def _are_days_to_death(column: SampledColumn, sample: Sample, age: np.ndarray) -> bool:
    """Whether numbers are spread as survival times are, and only the dead have one, or else clearly older people."""
    if _dead(sample).any():
        is_of_the_dead = _is_only_for_the_dead(column.is_filled, sample)
    else:
        is_of_the_dead = _standard_score(age, column.is_filled) > _CLEAR_SIGN + 1
    if len(column.shares) < 10 or not is_of_the_dead:
        return False
    early, median, late = np.nanpercentile(column.numbers, [10, 50, 90])
    return bool(0 <= early < median / 2 and 365 < late < 15_000)


def _find_causes(sample: Sample) -> None:
    """Causes of death are ICD codes that only some have: many that of their tumour, and some of no tumour at all."""
    organ = organs(sample)
    for column in sample.open_columns() if sample.is_registry else ():
        codes = column.share(lambda value: value[0].isalpha() and re.fullmatch(r"[a-z]\d\d(?:\.\d+)?", icd_code(value)))
        if not codes or codes + column.share("0+|7777|7797|9+") < WELL_FILLED:
            continue
        has_code = column.each(lambda value: value[:1].isalpha())
        is_mixed = column.share("[e-z].*") > 0.02 and has_code.mean() < 0.9 and names_same_organ(column, organ) > 0.3
        is_of_the_dead = _is_only_for_the_dead(has_code, sample) and column.share("c.*") > 0
        if column.hints_at("cause_of_death") or is_mixed or is_of_the_dead:
            sample.give(column, "cause_of_death")


def _has_death_details(sample: Sample) -> np.ndarray:
    recorded = np.zeros(sample.rows, bool)
    for column in sample.having("age_at_death", "days_to_death", "cause_of_death"):
        recorded |= column.each(lambda value: not re.fullmatch("|0000|9{3,}", value))
    return recorded


def _signs_of_death(sample: Sample, timeline: Timeline, contact: SampledDate | None) -> dict[str, np.ndarray]:
    """Measures that are higher among the dead."""
    signs = {
        "age": timeline.age,
        "metastases": has_metastases(sample).astype(float),
        "certificate": sample.rows_with("basis", "certificate").astype(float),
    }
    if contact:
        signs["early_contact"] = -contact.years
    if contact and timeline.diagnosis:
        signs["short_follow_up"] = timeline.diagnosis.years - contact.years
    return signs


def _standard_score(measure: np.ndarray, rows: np.ndarray) -> float:
    """By how many standard errors a measure is higher in these rows than in the others."""
    known = ~np.isnan(measure)
    inside, outside = measure[known & rows], measure[known & ~rows]
    if min(len(inside), len(outside)) < 2 or not (spread := measure[known].std()):
        return 0.0
    return float((inside.mean() - outside.mean()) / spread / np.sqrt(1 / len(inside) + 1 / len(outside)))


def _find_coded_status(sample: Sample, recorded: np.ndarray, signs: dict[str, np.ndarray]) -> None:
    named = [column for column in sample.named("vital_status") if column.is_coded and column.fits(r"\w{1,5}")]
    coded = named or [c for c in sample.unnamed() if 2 <= len(c.shares) <= 5 and c.is_filled.mean() >= WELL_FILLED]
    if with_deaths := [column for column in coded if _by_deaths(column, recorded)]:
        column = min(with_deaths, key=lambda column: len(column.shares))
        sample.give(column, "vital_status", _by_deaths(column, recorded))
    elif named:
        for column in sole(named):
            claimed = _by_layout(column)
            shown = _by_signs(column, signs, _CLEAR_SIGN + 1 if claimed else _CLEAR_SIGN - 1)
            sample.give(column, "vital_status", _by_answer(column) or _by_initials(column) or shown or claimed)
    elif not recorded.any():
        beside = sample.having("last_contact_date")
        lettered = [c for c in coded if _by_initials(c) and (c.adjoins(beside) or "status" in c.hint.topics)]
        for column in sole(lettered) or _status_by_follow_up(sample, coded, signs):
            sample.give(column, "vital_status", _by_initials(column) or _by_signs(column, signs, _CLEAR_SIGN - 1))


def _by_deaths(column: SampledColumn, recorded: np.ndarray) -> dict[str, str]:
    """The codes that have the deaths, and the commonest that has none. Others may mean emigrated or lost."""
    deaths = {value: share_of(recorded, column.cells == value) for value in column.shares}
    dead = [value for value, share in deaths.items() if share >= WELL_FILLED and value not in _UNKNOWN_STATUS]
    alive = [value for value, share in deaths.items() if share <= 0.1 and value not in _UNKNOWN_STATUS]
    if not alive or not share_of(np.isin(column.cells, dead), recorded, fewest=2) >= FITTING_SHARE:
        return {}
    return {alive[0]: "alive"} | dict.fromkeys(dead, "dead")


def _by_layout(column: SampledColumn) -> dict[str, str]:
    codes = {*column.known.codes, *_UNKNOWN_STATUS}
    return column.claimed_words if set(list(column.shares)[:2]) <= codes else {}


def _by_initials(column: SampledColumn) -> dict[str, str]:
    commonest = set(list(column.shares)[:2])
    pairs = ({alive: "alive", dead: "dead"} for alive, dead in INITIALS["vital_status"])
    return next((words for words in pairs if words.keys() == commonest), {})


def _by_answer(column: SampledColumn) -> dict[str, str]:
    """Yes and no under a header such as “Deceased”. Beside 2, a 1 may be either."""
    answers = column.words("answer") if "death" in column.hint.topics and not column.share("2") else {}
    return {value: "dead" if answer == "yes" else "alive" for value, answer in answers.items()}


def _by_signs(column: SampledColumn, signs: dict[str, np.ndarray], least: float) -> dict[str, str]:
    """Of the two common codes, that of the dead goes with age, metastases and a follow-up that ended early."""
    pair = [value for value in column.shares if value not in _UNKNOWN_STATUS][:2]
    if len(pair) < 2 or not column.fits(lambda value: value in pair or value in _UNKNOWN_STATUS):
        return {}
    scores = [score for sign in signs.values() if (score := _score_of_first(column, pair, sign))]
    combined = sum(scores) / np.sqrt(max(len(scores), 1))
    dead, alive = pair if combined > 0 else pair[::-1]
    return {dead: "dead", alive: "alive"} if abs(combined) >= least else {}


def _score_of_first(column: SampledColumn, pair: list[str], sign: np.ndarray) -> float:
    return _standard_score(np.where(np.isin(column.cells, pair), sign, np.nan), column.cells == pair[0])


def _status_by_follow_up(
    sample: Sample, coded: list[SampledColumn], signs: dict[str, np.ndarray]
) -> list[SampledColumn]:
    """Treatments go with the signs of death too, but none as closely with the last contact as the status does."""
    if "early_contact" not in signs:
        return []
    candidates = [column for column in coded if _by_signs(column, signs, _CLEAR_SIGN)]
    closeness = {c: abs(_score_of_first(c, list(c.shares)[:2], signs["early_contact"])) for c in candidates}
    ranked = sorted(closeness.values(), reverse=True)
    # As a correlation: the living are all last seen near the end of the follow-up.
    if ranked and ranked[0] / np.sqrt(sample.rows) > 0.35 and ranked[0] > 1.3 * max(ranked[1:], default=0):
        return [max(closeness, key=closeness.__getitem__)]
    contact = sample.having("last_contact_date")
    is_alone = len([column for column in coded if len(column.shares) <= 3]) == 1
    return sole([c for c in candidates if is_alone or c.adjoins(contact) or "status" in c.hint.topics])
