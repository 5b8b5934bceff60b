"""A plausible range for each code, from the verdicts of an extract's source."""

from collections import defaultdict
from functools import cached_property, partial
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.tables import Column, Number, Table
from reviewapp.kinds.common.tabs import Empty, Tab
from reviewapp.kinds.observations.ranges.selectors import profiled_measures
from reviewapp.kinds.observations.showing import SERIES
from reviewapp.review.judged import is_simulated, items_by_id
from reviewapp.review.models import Item, Outcome
from reviewapp.review.standing.verdicts import verdicts_until
from reviewapp.web.text import local_number
from scoring.observations.measures import Measure, measure_of
from scoring.observations.ranges import proposed_limits
from scoring.values.numbers import rounded


class Proposal(NamedTuple):
    code: str
    unit: str
    low: float | None
    high: float | None
    plausible: int
    implausible: int


class ProposedRanges(Tab):
    kind, name = "observations", "ranges"
    summary = "Read or download the ranges that verdicts propose"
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
        return bool(self._proposals)

    def headline(self) -> str:
        limited = sum(one.low is not None or one.high is not None for one in self._proposals)
        return _("The verdicts call for a limit in %(limited)s of the %(judged)s codes that have any.") % {
            "limited": whole(limited),
            "judged": whole(len(self._proposals)),
        }

    def warnings(self) -> list[str]:
        return [_("Some verdicts are simulated.")] if any(map(is_simulated, self._judged)) else []

    def builders(self) -> Builders:
        return {"ranges": partial(_exhibit, self._proposals)}

    @cached_property
    def _judged(self) -> list[Item]:
        """A value that has since been corrected or removed still tells where a limit lies. The last answer counts."""
        given = verdicts_until(self.extract.source.extracts.latest("pk"))
        latest = {tuple(sorted(each.trace.values.items())): each.item_id for each in given if not each.withdrawn}
        return list(items_by_id(latest.values(), "shown", "outcome").values())

    @cached_property
    def _proposals(self) -> list[Proposal]:
        judged, proposals = _judged_values(self._judged), []
        for key, measure in sorted(profiled_measures(self.extract).items()):
            good, bad = judged[key, Outcome.CLEAR], judged[key, Outcome.FINDING]
            if good or bad:
                limits = proposed_limits(good, bad, measure["quantiles"])
                low, high = (None if limit is None else rounded(limit) for limit in limits)
                proposals.append(Proposal(measure["code"], measure["unit"], low, high, len(good), len(bad)))
        return proposals


def _exhibit(proposals: list[Proposal]) -> Exhibit:
    columns = [
        Column("code", _("Code")),
        Column("unit", _("Unit")),
        Number("low", _("Low"), format=_as_it_is),
        Number("high", _("High"), format=_as_it_is),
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


def _judged_values(items: list[Item]) -> dict[tuple[Measure, str], list[float]]:
    """By measure and outcome."""
    values = defaultdict(list)
    for item in items:
        fields = {entry["name"]: entry["value"] for entry in item.shown}
        if (number := fields[SERIES]["numbers"][fields[SERIES]["own"]]) is not None:
            values[measure_of(fields["code"], fields.get("unit", "")), item.outcome].append(number)
    return values
