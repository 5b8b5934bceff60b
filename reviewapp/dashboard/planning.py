"""Sample size against interval width and expert hours."""

from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, Axis, Chart, Guide, Mark
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, points, site_names, tenths, whole
from reviewapp.dashboard.tables import Column, Number, Points, Span, Table
from reviewapp.extracts.models import Extract
from scoring.evaluation.planner import Planner
from scoring.evaluation.sampling import allocate
from scoring.messages import InputError

_SIZES = (50, 100, 200, 300, 500, 1000, 2000, 5000)
_CHART_STEPS = 60


@dataclass(kw_only=True, eq=False)
class Planning:
    """The planner's options. Shares are in percent and widths in points, as people give them."""

    size: int = 300
    width: float = 10
    prevalence: float = 8
    rankings: int = 2
    overlap: float = 10
    seconds: float = 60
    strata: UUID | None = None

    def __post_init__(self) -> None:
        self._extract = Extract.objects.filter(public_id=self.strata).first() if self.strata else None
        if self.strata and not self._extract:
            raise InputError("There is no such extract to take the sites from.")
        self._sites: dict[str, int] = self._extract.site_counts if self._extract else {}
        if not self._possible(self.size):
            raise InputError(
                "A sample drawn site by site needs two items for each site, and no more than the extract has."
            )
        self._planner = Planner(
            prevalence=self.prevalence / 100,
            rankings=self.rankings,
            overlap=self.overlap / 100,
            seconds_per_verdict=self.seconds,
            strata=self._sites,
        )

    def builders(self) -> Builders:
        return {"plan": self._sizes, "strata": self._strata}

    def _possible(self, size: int) -> bool:
        return not self._extract or 2 * len(self._sites) <= size <= self._extract.item_count

    def _sizes(self) -> Exhibit:
        chosen = self._planner.plan(self.size)
        needed = self._planner.size_for(self.width / 100)
        summary = _(
            "Samples of %(size)s give an interval at most %(width)s points wide, "
            "for up to %(verdicts)s verdicts and %(hours)s expert hours."
        ) % {
            "size": whole(self.size),
            "width": points(chosen.widest),
            "verdicts": whole(chosen.verdicts),
            "hours": tenths(chosen.hours),
        }
        goal = (
            _("A width of %(width)s points needs samples of %(size)s.")
            if needed
            else _("No sample can reach %(width)s points.")
        )
        sizes = sorted({self.size, *filter(self._possible, (*_SIZES, needed or self.size))})
        rows = [
            [plan.size, plan.widest, plan.expected, plan.chance_of_no_finding, plan.verdicts, plan.hours]
            for plan in map(self._planner.plan, sizes)
        ]
        columns = [
            Number("size", _("Size of each sample")),
            _widest_column(),
            Span("expected", _("Interval at %(share)s") % {"share": percent(self.prevalence / 100)}),
            Number("no_finding", _("Chance of no random finding"), format=percent),
            Number("verdicts", _("Verdicts")),
            Number("hours", _("Expert hours"), format=tenths),
        ]
        return Exhibit(
            title=_("Sample size, interval and effort"),
            summary=f"{summary} {goal % {'width': tenths(self.width), 'size': whole(needed)}}",
            charts=[self._chart(max(1000, self.size, needed or 0), summary)],
            table=Table(columns, rows),
            note=_(
                "The intervals are those of the prevalence. Effort is an upper limit, since an item that samples share "
                "is judged once. With no finding in the random sample, lift has only a lower bound."
            ),
        )

    def _chart(self, largest: int, summary: str) -> Chart:
        sizes = {self.size, *(largest * step // _CHART_STEPS for step in range(3, _CHART_STEPS + 1))}
        plans = [self._planner.plan(size) for size in sorted(sizes) if self._possible(size)]
        worst = _("At worst")
        expected = _("At the expected prevalence")
        return Chart(
            key="lines",
            form="lines",
            title=_("Width of the interval over sample size"),
            alternative=summary,
            series={worst: COLOURS[0], expected: COLOURS[1]},
            marks=[
                *(Mark(worst, plan.size, 100 * plan.widest) for plan in plans),
                *(Mark(expected, plan.size, 100 * plan.expected_width) for plan in plans),
            ],
            guides=[Guide("x", self.size, whole(self.size)), Guide("y", self.width, _("Wanted"), along=0.9)],
            x=Axis(_("Size of each sample")),
            y=Axis(_("Width in points"), "~f"),
        )

    def _strata(self) -> Exhibit | None:
        if not self._sites:
            return None
        drawn = allocate(self.size, self._sites)
        rows = [
            [name, self._sites[site], drawn[site], self._sites[site] / drawn[site], Planner().plan(drawn[site]).widest]
            for site, name in site_names(self._sites).items()
        ]
        columns = [
            Column("site", _("Site")),
            Number("items", _("Items")),
            Number("drawn", _("Drawn")),
            Number("weight", _("Weight"), format=tenths),
            _widest_column(),
        ]
        return Exhibit(
            title=_("The random sample, site by site"),
            summary=_("Equal strata narrow the intervals of small sites, and widen that of the whole."),
            table=Table(columns, rows),
        )


def _widest_column() -> Points:
    return Points("widest", _("Widest interval, in points"), share_label=_("Widest interval, as a share"))
