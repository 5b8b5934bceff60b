"""Keeps small counts of patients, and the exact sizes whose differences are small counts, out of what is published.

Every rounding goes down to a multiple of five. A count that was rounded in two ways would be known more closely.
"""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from scoring.evaluation.intervals import Share

SMALLEST_SHOWN = 5
"""The usual threshold of cancer registries. It is also the step that counts are rounded to."""
SMALLEST_ROUNDED = 2 * SMALLEST_SHOWN
"""All lower counts of a value are masked, also zero, so that a mask does not say that a few patients have it."""
EXPLANATION = _(
    "Sizes of the population, counts of a variable’s values and ranks are rounded to five, and shares follow from the "
    "rounded counts. Counts of values under ten are masked, and so are sites with under five items. Where a total "
    "would reveal such a site, the other sites under ten are masked too, or a few items of each site are left out. "
    "Distinct values are counted only where five are common. Conclusions rest on the exact counts."
)


def rounded_down(count: int) -> int:
    """The count as it is published. All of 1 to 4 become 1, which is calculated with but never shown."""
    return count - count % SMALLEST_SHOWN or min(count, 1)


def largest_alike(count: int) -> int:
    """The largest count that is published as this one is."""
    return count - count % SMALLEST_SHOWN + SMALLEST_SHOWN - 1


def rounded_up(rank: int) -> int:
    return rank + -rank % SMALLEST_SHOWN


def publishable_counts(drawn: Mapping[str, int], site_sizes: Mapping[str, int]) -> dict[str, int]:
    """How many of each site's draws the published figures may rest on, when the total is published exactly.

    A masked site is left out. `site_sizes` are the population's, rounded down.
    """
    shown = {site: count for site, count in drawn.items() if not 0 < count < SMALLEST_SHOWN}
    if all(count <= site_sizes[site] for site, count in shown.items()):
        if len(shown) == len(drawn):
            return shown
        small = {site: count for site, count in drawn.items() if 0 < count < SMALLEST_ROUNDED}
        if _sum_hides_each(list(small.values())):
            return {site: count for site, count in drawn.items() if site not in small}
    rounded = {site: rounded_down(count) for site, count in shown.items()}
    if rounded and len(shown) < len(drawn) and sum(drawn.values()) - sum(rounded.values()) < SMALLEST_SHOWN:
        # So little is unaccounted for that it would give the masked count away.
        largest = max(rounded, key=rounded.__getitem__)
        rounded[largest] -= SMALLEST_SHOWN
        if rounded[largest] <= 0:
            return {}
    return rounded


def _sum_hides_each(counts: list[int]) -> bool:
    """Whether each of these counts of 1 to 9 could be any of 1 to 4, for a reader who knows their sum."""
    others = len(counts) - 1
    return others + SMALLEST_SHOWN - 1 <= sum(counts) <= others * (SMALLEST_ROUNDED - 1) + 1


def rounded_share(share: Share) -> Share:
    """A sample's share with its count rounded down, and without the interval, from which the exact count follows."""
    assert share.value is not None
    count = rounded_down(share.count)
    # The items' mean weight, which is 1 unless the sample is stratified, must not tell their number either.
    weight = round(share.value * share.total / share.count, 2)
    return Share(round(min(weight * count / share.total, 1), 3), count=count, total=share.total)
