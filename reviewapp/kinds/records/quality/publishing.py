"""Counts as a reader is given them: exact on the pages, and masked in what leaves the product."""

from collections.abc import Callable
from math import ceil, floor
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from reviewapp.dashboard import phrases
from reviewapp.dashboard.masking import SMALLEST_ROUNDED, rounded_down
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.tables import MASKED, Cell, Counted, Hidden
from reviewapp.web.text import render_message
from scoring.evaluation.intervals import Share, exact_share
from scoring.messages import Message
from scoring.records.quality.breaks import percent


class Bounded(NamedTuple):
    """A masked share: all that may be said is that it lies between these. One of them is 0 or 1."""

    low: float
    high: float

    @property
    def message(self) -> Message:
        if self == UNSTATED:
            return Message("an unstated share")
        if self.low == 0:
            return Message("under %(share)s", share=percent(_coarse(self.high, ceil)))
        return Message("over %(share)s", share=percent(_coarse(self.low, floor)))


UNSTATED = Bounded(0, 1)


def _coarse(share: float, rounding: Callable[[float], int]) -> float:
    """Round a share to whole percent, or to tenths where that would say too little."""
    steps = 1_000 if min(share, 1 - share) < 0.005 else 100
    return rounding(round(steps * share, 9)) / steps


class CountedOrBounded(Counted):
    def show(self, value: Any) -> Cell:
        return Cell(render_message(value.message)) if isinstance(value, Bounded) else super().show(value)


class Exact:
    def count(self, count: int) -> int | Hidden:
        return count

    def share(self, count: int, total: int) -> Share | Bounded:
        return exact_share(count, total)

    def percent(self, count: int, total: int) -> Message:
        share = self.share(count, total)
        return share.message if isinstance(share, Bounded) else percent(share.value or 0)

    def of_peers(self, share: float) -> float:
        """A share of the other reporters, which is given without its counts."""
        return share

    def peers_text(self, share: float | None) -> str:
        return phrases.percent(share)


class Masked(Exact):
    """Counts under ten are masked, also those of the records that lack a value. The others are rounded down to five."""

    def count(self, count: int) -> int | Hidden:
        return rounded_down(count) if count >= SMALLEST_ROUNDED else MASKED

    def share(self, count: int, total: int) -> Share | Bounded:
        few = min(SMALLEST_ROUNDED / max(rounded_down(total), 1), 1)
        if total < 2 * SMALLEST_ROUNDED:
            return UNSTATED
        if count < SMALLEST_ROUNDED:
            return Bounded(0, few)
        if total - count < SMALLEST_ROUNDED:
            return Bounded(1 - few, 1)
        return exact_share(rounded_down(count), rounded_down(total))

    def of_peers(self, share: float) -> float:
        return round(share, 2)

    def peers_percent(self, share: float) -> Message:
        rounded = self.of_peers(share)
        if rounded in (0, 1):
            return (Bounded(0.99, 1) if rounded else Bounded(0, 0.01)).message
        return percent(rounded)

    def peers_text(self, share: float | None) -> str:
        return render_message(self.peers_percent(share or 0))


EXACT = Exact()
PUBLISHED = Masked()


def count_text(count: int) -> str:
    """A published count within a sentence."""
    if count < SMALLEST_ROUNDED:
        return _("fewer than %(count)s") % {"count": whole(SMALLEST_ROUNDED)}
    return whole(rounded_down(count))
