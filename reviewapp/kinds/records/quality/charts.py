"""The two pictures of quality: a share through time, and a funnel plot of the reporters."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, GREY, Axis, Chart, Curve, Guide, Mark, percent_axis
from reviewapp.dashboard.phrases import percent
from reviewapp.kinds.records.quality.publishing import Bounded, Exact
from scoring.evaluation.breaks.found import Point
from scoring.evaluation.breaks.peers import Funnel, funnel

WARNING_Z, ALARM_Z = 1.96, 3.09
"""The usual limits of a funnel plot, at 95% and 99.8%."""
_POINTS_OF_A_LIMIT = 80


def periods_chart(
    points: Sequence[Point],
    counts: Exact,
    *,
    title: str,
    alternative: str,
    name: str,
    others: Mapping[str, float],
    jump: str = "",
) -> Chart:
    """`others` has the other reporters' share in each period, and `jump` is the period of a break."""
    marks, labels = [], [point.label for point in points]
    for at, point in enumerate(points):
        share = counts.share(point.count, point.total)
        value = np.nan if isinstance(share, Bounded) else share.value or 0
        marks.append(Mark(name, at, value, low=share.low, high=share.high))
    masked = _("A wide bar is the range of a masked share.") if any(np.isnan(float(mark.y)) for mark in marks) else ""
    rest = _("The other reporters")
    marks += [Mark(rest, at, others[point.label]) for at, point in enumerate(points) if point.label in others]
    return Chart(
        key="periods",
        form="periods",
        title=title,
        alternative=alternative,
        series={name: COLOURS[0]} | ({rest: GREY} if others else {}),
        marks=marks,
        guides=[Guide("x", labels.index(jump) - 0.5, "")] if jump in labels else [],
        x=Axis(masked, labels=labels),
        y=percent_axis(_("Share of records")),
    )


def is_dominated(sizes: Sequence[float]) -> bool:
    return 2 * max(sizes, default=1) > sum(sizes)


class Comparison(NamedTuple):
    """Reporters whose counts may be shown, in a funnel."""

    names: list[str]
    funnel: Funnel

    @classmethod
    def of(cls, points: Sequence[Point]) -> "Comparison":
        columns = np.array([(point.count, point.total, point.reference) for point in points], float).T
        return cls([point.label for point in points], funnel(*columns))

    def hides_peers_of(self, name: str) -> bool:
        """Whether no single other reporter makes up most of "the others"."""
        return not is_dominated(
            [total for each, total in zip(self.names, self.funnel.totals, strict=True) if each != name]
        )

    @property
    def outliers(self) -> list[str]:
        """The reporters beyond the outer limits, the farthest first."""
        deviation = np.abs(self.funnel.deviation)
        return [self.names[at] for at in np.argsort(-deviation) if deviation[at] > ALARM_Z]


def funnel_chart(
    comparison: Comparison,
    counts: Exact,
    *,
    title: str,
    alternative: str,
    named: Sequence[str],
    name: str,
    alone: bool = False,
) -> Chart:
    """The `named` reporters form the series `name`. One with a masked count is left out.

    `alone` leaves out all others, since their sizes would name them to whoever knows the region.
    """
    found, rest = comparison.funnel, _("Other reporters") if named else _("Reporters")
    marks = []
    for reporter, count, total, adjusted in zip(comparison.names, *found[:2], found.adjusted, strict=True):
        share = counts.share(int(count), int(total))
        if not isinstance(share, Bounded) and (reporter in named or not alone):
            # Shifted by what rounding took away, so that the picture tells no more than the table.
            y = min(max(round(adjusted + (share.value or 0) - count / total, 3), 0), 1)
            marks.append(Mark(name, share.total, y, reporter) if reporter in named else Mark(rest, share.total, y))
    largest = max((mark.x for mark in marks), default=1)
    sizes = np.linspace(0, np.sqrt(2 * largest), _POINTS_OF_A_LIMIT)[1:] ** 2
    limits = {0: "none", WARNING_Z: "2 3", -WARNING_Z: "2 3", ALARM_Z: "7 3", -ALARM_Z: "7 3"}
    curves = [Curve(list(zip(sizes, found.limit(sizes, z), strict=True)), dashes) for z, dashes in limits.items()]
    return Chart(
        key="funnel",
        form="funnel",
        title=title,
        alternative=alternative,
        series=({name: COLOURS[1]} if named else {}) | ({} if alone else {rest: COLOURS[0]}),
        marks=marks,
        curves=curves,
        x=Axis(
            _("Records. Lines: the median reporter, and limits at %(inner)s and %(outer)s.") % _levels(),
            top=1.2 * largest,
        ),
        y=percent_axis(_("Share, adjusted for the mix of cases")),
    )


def _levels() -> dict[str, str]:
    return {"inner": percent(0.95), "outer": percent(0.998)}
