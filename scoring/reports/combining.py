"""From what each mention says to what the report says of each marker."""

from collections.abc import Sequence

import numpy as np

from scoring.reports.mentions import Report
from scoring.reports.statuses import EQUIVOCAL, HER2, MARKERS, STATUSES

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


def combined(reports: Sequence[Report], readings: np.ndarray) -> np.ndarray:
    """Probabilities by report, marker and status, from those of the reports' mentions in order.

    The clearest mention decides whether a status is stated, and all vote on which, so that disagreement lowers the
    winner's share. A later mention wins a tie, as an addendum does. HER2 stays equivocal unless ISH settles it.
    """
    mentions = [mention for report in reports for mention in report.mentions]
    places = [(number, place) for number, report in enumerate(reports) for place in range(len(report.mentions))]
    owners, places_within = np.array(places, int).reshape(-1, 2).T
    weights = np.array([VAGUE_WEIGHT if mention.vague else 1.0 for mention in mentions])
    weights *= 1 + LATER_WEIGHT * places_within / (places_within + 10)
    ish = np.array([mention.ish for mention in mentions], bool)
    result = np.empty((len(reports), len(MARKERS), len(STATUSES)))
    for column, marker in enumerate(MARKERS):
        own = np.array([marker in mention.markers for mention in mentions], bool)
        stated = 1 - readings[own, -1]
        votes = readings[own, :-1] * (weights[own] * readings[own, :-1].max(axis=1) ** CLARITY)[:, None]
        if marker == HER2:
            _let_ish_settle(votes, readings[own], ish[own], owners[own], len(reports))
        totals = np.full((len(reports), 3), 1e-30)
        clearest = np.full(len(reports), 1 - UNMENTIONED)
        np.add.at(totals, owners[own], votes)
        np.maximum.at(clearest, owners[own], stated)
        result[:, column, :-1] = totals / totals.sum(axis=1, keepdims=True) * clearest[:, None]
        result[:, column, -1] = 1 - clearest
    return result


def _let_ish_settle(votes: np.ndarray, readings: np.ndarray, ish: np.ndarray, owners: np.ndarray, count: int) -> None:
    settled = np.zeros(count)
    equivocal = STATUSES.index(EQUIVOCAL)
    np.maximum.at(settled, owners[ish], readings[ish, :equivocal].sum(axis=1))
    overruled = settled[owners[~ish]]
    votes[~ish, :equivocal] *= (1 - OVERRULED * overruled)[:, None]
    votes[~ish, equivocal] *= (1 - overruled) * (1 + (EQUIVOCAL_WEIGHT - 1) * readings[~ish, equivocal])
