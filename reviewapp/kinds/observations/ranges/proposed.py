"""A plausible range for each code, as the verdicts of an extract's source propose it and as it is accepted."""

from collections import defaultdict
from functools import cached_property, partial
from hashlib import sha256
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.tables import Column, Number, Table
from reviewapp.kinds.common.tabs import Empty, Tab
from reviewapp.kinds.observations.models import AcceptedRange
from reviewapp.kinds.observations.ranges.selectors import JudgedValue, accepted_ranges, judged_values, profiled_measures
from reviewapp.review.models import Outcome
from reviewapp.web.text import local_number, render_message
from scoring.observations.measures import Measure, measure_of
from scoring.observations.proposed_limits import proposed_limits
from scoring.observations.ranges import Range
from scoring.values.numbers import rounded


class Proposal(NamedTuple):
    code: str
    unit: str
    low: float | None
    high: float | None
    plausible: int
    implausible: int


class Line(NamedTuple):
    """What is known of one measure's range."""

    code: str
    unit: str
    name: str
    quantiles: list[float]
    proposal: Proposal | None
    accepted: AcceptedRange | None

    @property
    def key(self) -> str:
        """Names the measure in an address."""
        return sha256(repr(measure_of(self.code, self.unit)).encode()).hexdigest()[:16]

    @property
    def title(self) -> str:
        named = f"{self.code} {self.name}" if self.name not in ("", self.code) else self.code
        return f"{named} ({self.unit})" if self.unit else named

    @property
    def proposed_text(self) -> str:
        return self._worded(self.proposal.low, self.proposal.high) if self.proposal else ""

    @property
    def accepted_text(self) -> str:
        return self._worded(self.accepted.low, self.accepted.high) if self.accepted else ""

    @property
    def usual_text(self) -> str:
        return self._worded(self.quantiles[0], self.quantiles[-1]) if self.quantiles else ""

    def _worded(self, low: float | None, high: float | None) -> str:
        return "" if low is None and high is None else render_message(Range(self.code, self.unit, low, high).worded())


class ProposedRanges(Tab):
    kind, name = "observations", "ranges"
    summary = "Read or download the ranges that verdicts propose"
    template = "observations/ranges.html"
    empty = Empty(
        gettext_lazy("No verdicts yet"),
        gettext_lazy(
            "Each code gets a proposed range once experts have judged its values in a worklist or a closed study."
        ),
        gettext_lazy("Go to the worklist"),
        "review:worklist",
    )

    @property
    def ready(self) -> bool:
        return bool(self.lines)

    def headline(self) -> str:
        if not self._proposals:
            return _("No verdicts propose a range yet.")
        limited = sum(one.low is not None or one.high is not None for one in self._proposals)
        return _("The verdicts call for a limit in %(limited)s of the %(judged)s codes that have any.") % {
            "limited": whole(limited),
            "judged": whole(len(self._proposals)),
        }

    def warnings(self) -> list[str]:
        return [_("Some verdicts are simulated.")] if any(value.is_simulated for value in self._judged) else []

    def builders(self) -> Builders:
        accepted = [line.accepted.range for line in self.lines if line.accepted]
        return {"ranges": partial(_exhibit, self._proposals), "accepted": partial(_accepted_exhibit, accepted)}

    @property
    def lines(self) -> list[Line]:
        return [line for line in self._all_lines if line.proposal or line.accepted]

    @property
    def other_lines(self) -> list[Line]:
        return [line for line in self._all_lines if not (line.proposal or line.accepted)]

    def line(self, key: str) -> Line | None:
        return next((line for line in self._all_lines if line.key == key), None)

    @cached_property
    def _judged(self) -> list[JudgedValue]:
        return judged_values(self.extract.source)

    @cached_property
    def _all_lines(self) -> list[Line]:
        """A line for each measure of the extract, and for each other that the source has a range for."""
        judged = defaultdict[tuple[Measure, str], list[float]](list)
        for value in self._judged:
            judged[value.measure, value.outcome].append(value.number)
        accepted = accepted_ranges(self.extract.source)
        lines = {key: Line(row.code, row.unit, "", [], None, row) for key, row in accepted.items()}
        for key, measure in profiled_measures(self.extract).items():
            code, unit, quantiles = measure["code"], measure["unit"], measure["quantiles"]
            good, bad, proposal = judged[key, Outcome.CLEAR], judged[key, Outcome.FINDING], None
            if good or bad:
                limits = proposed_limits(good, bad, quantiles)
                low, high = (None if limit is None else rounded(limit, 3) for limit in limits)
                proposal = Proposal(code, unit, low, high, len(good), len(bad))
            lines[key] = Line(code, unit, measure["name"], quantiles, proposal, accepted.get(key))
        return [lines[key] for key in sorted(lines)]

    @property
    def _proposals(self) -> list[Proposal]:
        return [line.proposal for line in self._all_lines if line.proposal]


def _range_columns() -> list[Column]:
    return [
        Column("code", _("Code")),
        Column("unit", _("Unit")),
        Number("low", _("Low"), format=_as_it_is),
        Number("high", _("High"), format=_as_it_is),
    ]


def _accepted_exhibit(ranges: list[Range]) -> Exhibit | None:
    return Exhibit(title=_("Accepted ranges"), table=Table(_range_columns(), ranges)) if ranges else None


def _exhibit(proposals: list[Proposal]) -> Exhibit:
    columns = [
        *_range_columns(),
        Number("plausible", _("Judged plausible")),
        Number("implausible", _("Judged implausible")),
    ]
    return Exhibit(
        title=_("Ranges proposed from verdicts"),
        summary=_(
            "Each limit is the one that contradicts the fewest verdicts. A side stays open until one calls for it."
        ),
        table=Table(columns, proposals),
        note=_(
            "A limit lies between the first value to leave out and the last that was judged plausible or is common "
            "for its code. Verdicts on values near a limit make it sharper. Check a range before you rely on it."
        ),
    )


def _as_it_is(limit: float | None) -> str:
    return local_number(limit or 0)
