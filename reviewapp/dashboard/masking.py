"""Keeps small counts of patients' values out of what is published."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from scoring.evaluation.intervals import Share

SMALLEST_SHOWN = 5
SMALLEST_ROUNDED = 2 * SMALLEST_SHOWN
"""All lower counts of a value are masked, also zero, so that a mask does not say that a few patients have it."""
EXPLANATION = _(
    "A site with fewer than five items is masked, with enough others that totals do not reveal it. Counts of a "
    "variable’s values are masked below ten, and else rounded to five. Shares and divergences follow from the rounded "
    "counts, with the masked values taken as one. Distinct values are counted only where five are common."
)


def too_few(counts: Mapping[str, int]) -> set[str]:
    """Of exact counts: those under five, and enough others that the total leaves each of 1 to 4 possible."""
    hidden: dict[str, int] = {}
    for value, count in sorted(counts.items(), key=lambda entry: (entry[1], entry[0])):
        # A reader knows the masked counts' sum, and that none is above the smallest count that is shown.
        leaves_room = SMALLEST_SHOWN * len(hidden) <= sum(hidden.values()) <= (len(hidden) - 1) * count
        if count >= SMALLEST_SHOWN and (leaves_room or not hidden):
            break
        if count:
            hidden[value] = count
    return set(hidden)


def rounded(share: Share) -> Share:
    """Without its interval, since the exact count follows from that."""
    assert share.value is not None
    count = min(round(share.count / SMALLEST_SHOWN) * SMALLEST_SHOWN, share.total)
    # The items' mean weight, which is 1 unless the sample is stratified, must not tell their number either.
    weight = round(share.value * share.total / share.count, 2)
    return Share(round(min(weight * count / share.total, 1), 3), count=count, total=share.total)
