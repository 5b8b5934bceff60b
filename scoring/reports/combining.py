"""From what each mention says to what the report says of each marker."""

from collections.abc import Sequence

import numpy as np

from scoring.reports.standing import Standing
from scoring.reports.statuses import EQUIVOCAL, HER2, MARKERS, NOT_STATED, STATUSES
from scoring.reports.structure import Structured

UNMENTIONED = 0.99
"""The probability of “not stated” for a marker without a mention. A name can be misspelt, so it is not 1."""
VAGUE_WEIGHT = 0.3
"""The vote of a name such as “hormone receptors”, which may mean either marker."""
EQUIVOCAL_WEIGHT = 2.5
"""An equivocal HER2 outvotes a positive or negative one, unless ISH settles it."""
LATER_WEIGHT = 0.1
"""The most that a mention's vote gains by coming later: enough to break a tie."""
OVERRULED = 0.7
"""The share of their vote that other positive or negative mentions of HER2 lose to a result of ISH."""
CLARITY = 6
"""The power by which a clear mention outvotes a murky one."""
WEIGHTS = {Standing.CORRECTED: 25.0, Standing.ADDED: 1.3, Standing.QUOTED: 0.2, Standing.HEARSAY: 0.3}
"""A vote by its standing, where it is not 1. An addendum may be of another tumour, so it wins narrowly."""
DOUBTED = 0.7
"""The most confidence in a reading that leaves text unaccounted for, or rests on second-hand results alone."""
_SECOND_HAND = (Standing.HEARSAY, Standing.QUOTED)
FOREIGN = 0.5
"""The most confidence in a reading of another language."""
_OF_OTHERS = np.array([0.05, 0.05, 0.03, 0.87])
"""The reading of a mention that is about something else. Its cue may be mistaken."""


def combined(reports: Sequence[Structured], readings: np.ndarray) -> np.ndarray:
    """Probabilities by report, marker and status, from those of the reports' mentions in order.

    The clearest mention decides whether a status is stated, and all vote on which, so that disagreement lowers the
    winner's share. A later mention wins a tie, as an addendum does. HER2 stays equivocal unless ISH settles it.
    """
    mentions = [mention for each in reports for mention in each.report.mentions]
    standings = [standing for each in reports for standing in each.standings]
    places = [(number, place) for number, each in enumerate(reports) for place in range(len(each.values))]
    is_other = np.array([standing is Standing.OTHER for standing in standings], bool)
    readings = np.where(is_other[:, None], _OF_OTHERS, readings.reshape(-1, len(STATUSES)))
    owners, places_within = np.array(places, int).reshape(-1, 2).T
    weights = np.array([VAGUE_WEIGHT if mention.vague else 1.0 for mention in mentions])
    weights *= 1 + LATER_WEIGHT * places_within / (places_within + 10)
    ish = np.array([mention.ish for mention in mentions], bool)
    by_standing = np.array([WEIGHTS.get(standing, 1.0) for standing in standings]) * ~is_other
    result = np.empty((len(reports), len(MARKERS), len(STATUSES)))
    for column, marker in enumerate(MARKERS):
        own = np.array([marker in mention.markers for mention in mentions], bool)
        stated = 1 - readings[own, -1]
        votes = readings[own, :-1] * (weights[own] * readings[own, :-1].max(axis=1) ** CLARITY)[:, None]
        votes *= _relative(by_standing[own], stated > 0.5, 2 * owners[own] + ish[own], 2 * len(reports))[:, None]
        if marker == HER2:
            _let_ish_settle(votes, readings[own], ish[own], owners[own], len(reports))
        totals = np.full((len(reports), 3), 1e-30)
        clearest = np.full(len(reports), 1 - UNMENTIONED)
        np.add.at(totals, owners[own], votes)
        np.maximum.at(clearest, owners[own], stated)
        result[:, column, :-1] = totals / totals.sum(axis=1, keepdims=True) * clearest[:, None]
        result[:, column, -1] = 1 - clearest
    return result


def ceilings(read: Structured, statuses: Sequence[str]) -> list[float]:
    """The most confidence that each marker's status can have. One mention that is beyond doubt lifts the limit."""
    limits = []
    for marker, status in zip(MARKERS, statuses, strict=True):
        own = [index for index, mention in enumerate(read.report.mentions) if marker in mention.markers]
        own = [index for index in own if read.standings[index] is not Standing.OTHER]
        if status == NOT_STATED:
            is_doubted = any(read.doubtful[index] for index in own)
        else:
            stating = [index for index in own if read.values[index].status == status] or own
            is_doubted = all(read.doubtful[index] or read.standings[index] in _SECOND_HAND for index in stating)
        limits.append(FOREIGN if read.foreign else DOUBTED if is_doubted else 1.0)
    return limits


def _relative(weights: np.ndarray, stated: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """The weights beside the greatest of their group, so that a corrected stain does not outvote a hybridisation."""
    greatest = np.ones(count)
    np.maximum.at(greatest, groups, weights * stated)
    return np.minimum(weights / greatest[groups], 1)


def _let_ish_settle(votes: np.ndarray, readings: np.ndarray, ish: np.ndarray, owners: np.ndarray, count: int) -> None:
    settled = np.zeros(count)
    equivocal = STATUSES.index(EQUIVOCAL)
    np.maximum.at(settled, owners[ish], readings[ish, :equivocal].sum(axis=1))
    overruled = settled[owners[~ish]]
    votes[~ish, :equivocal] *= (1 - OVERRULED * overruled)[:, None]
    votes[~ish, equivocal] *= (1 - overruled) * (1 + (EQUIVOCAL_WEIGHT - 1) * readings[~ish, equivocal])
