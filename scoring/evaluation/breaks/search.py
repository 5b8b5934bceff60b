"""Searches all fields for breaks, and tells each once."""

from collections.abc import Sequence

from scipy.special import ndtri

from scoring.evaluation.breaks.cases import Cases, Field
from scoring.evaluation.breaks.causes import one_for_each_cause
from scoring.evaluation.breaks.found import Break
from scoring.evaluation.breaks.peers import Peers
from scoring.evaluation.breaks.steps import comparisons, steps_in
from scoring.progress import Progress, no_progress

FALSE_ALARM = 0.025
"""The chance of reporting any jump in a table that has none, and likewise any difference from the peers."""


def find_breaks(cases: Cases, fields: Sequence[Field], progress: Progress = no_progress) -> list[Break]:
    """The breaks, strongest first."""
    if not (fields and len(cases.group_of)):
        return []
    peers = Peers(cases)
    for_steps = _threshold(sum(comparisons(cases, field) for field in fields))
    for_peers = _threshold(sum(map(peers.comparisons, fields)))
    found: list[Break] = []
    for done, field in enumerate(fields, 1):
        found += [*steps_in(cases, field, for_steps), *peers.differences_in(field, for_peers)]
        progress(done / len(fields))
    return one_for_each_cause(found, cases, fields)


def _threshold(comparisons: int) -> float:
    """The z that a comparison must reach, by Bonferroni's correction."""
    return float(-ndtri(FALSE_ALARM / 2 / max(comparisons, 1)))
