"""Finds where a value's share jumps in time, for one reporter or for all."""

from collections.abc import Iterator

import numpy as np

from scoring.evaluation.breaks.cases import Cases, Field
from scoring.evaluation.breaks.found import Break, Point
from scoring.evaluation.breaks.jumps import LEAST_SIDE, Jump, Series, is_drift_of_recent_cases, jumps
from scoring.evaluation.breaks.shares import SMOOTH_COUNT, angle, chance_variance, extra_variance

OWN_PART = 0.5
"""So much of a jump must be left once the peers', or the largest reporter's, part in it is taken away."""
OWN_PART_IN_FOLLOW_UP = 0.75
"""Follow-up shortens steeply for everybody, and a little sooner here than there."""
_LEAST_MOVES = 10
"""Among fewer moves between periods, a jump would pass for the usual movement."""


def comparisons(cases: Cases, field: Field) -> int:
    """About how many independent tests a field takes: the shapes of one period are much alike."""
    return (int(cases.is_named.sum()) + 1) * max(1, len(field.labels) - 1) * 2 * max(1, len(cases.periods) - 1)


def steps_in(cases: Cases, field: Field, threshold: float) -> Iterator[Break]:
    """The jumps of each value that are stronger than `threshold`."""
    if len(cases.periods) < 2:
        return
    table = cases.counts(field)
    totals = table.sum(2)
    own_part = OWN_PART_IN_FOLLOW_UP if field.follows_up else OWN_PART
    for value, label in enumerate(field.labels):
        counts = table[:, :, value]
        for jump in () if field.follows_up else jumps(_whole_series(counts, totals), threshold, own_part):
            if _is_shared(counts, totals, jump) and not is_drift_of_recent_cases(jump):
                yield _described(jump, cases.periods, "", field.name, label)
        for jump in jumps(_own_series(counts, totals), threshold, own_part) if len(cases.groups) > 1 else ():
            if group := cases.groups[jump.row]:
                yield _described(jump, cases.periods, group, field.name, label)


def _whole_series(counts: np.ndarray, totals: np.ndarray) -> Series:
    count, total = counts.sum(0, keepdims=True), totals.sum(0, keepdims=True)
    return _with_extra_variance(Series(count, total, angle(count, total), chance_variance(total), total * np.nan))


def _own_series(counts: np.ndarray, totals: np.ndarray) -> Series:
    """Each reporter's series against its peers.

    The peers' change is measured within each of them, so that one who joins or leaves moves nothing.
    """
    expected = totals * (counts.sum(1) / np.maximum(totals.sum(1), 1))[:, None]
    peer_counts, peer_totals = counts.sum(0) - counts, totals.sum(0) - totals
    usual = (peer_counts.sum(1) / np.maximum(peer_totals.sum(1), 1))[:, None]
    steady = peer_counts - (expected.sum(0) - expected) + usual * peer_totals
    has_peers = peer_totals >= LEAST_SIDE
    levels = angle(counts, totals) - np.where(has_peers, angle(steady, peer_totals), angle(usual, 1))
    variances = chance_variance(totals) + np.where(has_peers, chance_variance(peer_totals), 0)
    peers = np.where(has_peers, peer_counts / np.maximum(peer_totals, 1), np.nan)
    return _with_extra_variance(Series(counts, totals, levels, variances, peers))


def _with_extra_variance(series: Series) -> Series:
    """Add how much the levels move between neighbouring periods beyond chance."""
    share = series.counts.sum(1, keepdims=True) / np.maximum(series.totals.sum(1, keepdims=True), 1)
    is_smooth = series.totals * np.minimum(share, 1 - share) >= SMOOTH_COUNT
    pairs = is_smooth[:, 1:] & is_smooth[:, :-1]
    if pairs.sum() < _LEAST_MOVES:
        return series
    moves, variances = np.diff(series.levels)[pairs], (series.variances[:, 1:] + series.variances[:, :-1])[pairs]
    moves -= np.median(moves)
    return series._replace(variances=series.variances + extra_variance(moves, variances) / 2)


def _is_shared(counts: np.ndarray, totals: np.ndarray, jump: Jump) -> bool:
    """Whether a jump of all records happens within the reporters, and not only in the one that adds most to it."""
    if totals.any(1).sum() < 2:
        return True
    old, new = (counts[:, side].sum(1) for side in (jump.usual, jump.changed))
    old_total, new_total = (totals[:, side].sum(1) for side in (jump.usual, jump.changed))
    weights = old_total * new_total / np.maximum(old_total + new_total, 1)
    parts = weights * (new / np.maximum(new_total, 1) - old / np.maximum(old_total, 1)) / (jump.after - jump.before)
    others = np.arange(len(parts)) != np.argmax(parts)
    return bool(weights[others].any() and parts[others].sum() / weights[others].sum() >= OWN_PART)


def _described(jump: Jump, periods: list[str], group: str, field: str, value: str) -> Break:
    counts, totals, _, _, peers = jump.series
    halfway = abs(jump.after - jump.before) / 2
    nearer = [at for at in jump.between if abs(counts[at] / totals[at] - jump.after) < halfway]
    points = tuple(
        Point(periods[at], int(counts[at]), int(totals[at]), None if np.isnan(peers[at]) else float(peers[at]))
        for at in np.flatnonzero(totals)
    )
    return Break(
        "episode" if jump.usual[-1] > jump.changed[-1] else "step",
        group,
        field,
        value,
        jump.before,
        jump.after,
        int(totals[jump.changed].sum()),
        jump.strength,
        points,
        period=periods[min([*nearer, *jump.changed])],
        usual=tuple(periods[at] for at in jump.usual),
        changed=tuple(periods[at] for at in jump.changed),
    )
