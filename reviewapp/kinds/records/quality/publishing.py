"""Counts as a reader is given them: exact on the pages, and masked in what leaves the product."""

from math import ceil

from django.utils.translation import gettext as _

from reviewapp.dashboard.masking import SMALLEST_ROUNDED, rounded_down
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.tables import MASKED, Hidden
from scoring.evaluation.intervals import Share, exact_share
from scoring.messages import Message
from scoring.records.quality.breaks import percent


class Exact:
    def count(self, count: int) -> int | Hidden:
        return count

    def share(self, count: int, total: int) -> Share | Hidden:
        return exact_share(count, total)

    def percent(self, count: int, total: int) -> Message:
        return percent(count / total)

    def of_peers(self, share: float) -> float:
        """A share of the other reporters, which is given without its counts."""
        return share


class Masked(Exact):
    """Counts under ten are masked and the others rounded down to five. Shares follow from the rounded counts."""

    def count(self, count: int) -> int | Hidden:
        return rounded_down(count) if count >= SMALLEST_ROUNDED else MASKED

    def share(self, count: int, total: int) -> Share | Hidden:
        return exact_share(rounded_down(count), rounded_down(total)) if count >= SMALLEST_ROUNDED else MASKED

    def percent(self, count: int, total: int) -> Message:
        if count >= SMALLEST_ROUNDED:
            return percent(rounded_down(count) / rounded_down(total))
        return Message("under %(share)s", share=percent(ceil(100 * most_masked(total)) / 100))

    def of_peers(self, share: float) -> float:
        return round(share, 2)


def most_masked(total: int) -> float:
    """The share that a masked count stays below."""
    return min(SMALLEST_ROUNDED / max(rounded_down(total), 1), 1)


EXACT = Exact()
PUBLISHED = Masked()


def count_text(count: int) -> str:
    """A published count within a sentence."""
    if count < SMALLEST_ROUNDED:
        return _("fewer than %(count)s") % {"count": whole(SMALLEST_ROUNDED)}
    return whole(rounded_down(count))
