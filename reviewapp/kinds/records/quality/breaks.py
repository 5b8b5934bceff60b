"""Each coding break as one sentence and one chart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, value_name
from reviewapp.dashboard.tables import Column, Number, Table
from reviewapp.extracts.kinds import Shown
from reviewapp.findings.queries.selectors import Stage, stage_of
from reviewapp.kinds.records.quality.charts import Comparison, funnel_chart, periods_chart
from reviewapp.kinds.records.quality.decisions import are_new, break_id, decisions_on, id_of
from reviewapp.kinds.records.quality.models import BreakDecision, QualityCheck
from reviewapp.kinds.records.quality.publishing import EXACT, PUBLISHED, UNSTATED, CountedOrBounded, Exact
from reviewapp.web.text import render_message
from scoring.evaluation.breaks import Break
from scoring.messages import Message
from scoring.records.quality import breaks as words
from scoring.records.quality.fields import RARE


class Status(TextChoices):
    OPEN = "open", gettext_lazy("Open")
    EXPLAINED = "explained", gettext_lazy("Explained")
    QUERIED = "queried", gettext_lazy("Made a query")


@dataclass(eq=False)
class ShownBreak:
    check: QualityCheck
    id: str
    found: Break
    decision: BreakDecision | None
    is_new: bool
    """Whether the delivery before is known to have lacked it."""
    counts: Exact = EXACT

    @property
    def status(self) -> Status:
        if self.decision is None:
            return Status.OPEN
        return Status.EXPLAINED if self.decision.is_explained else Status.QUERIED

    @property
    def query_stage(self) -> Stage | None:
        query = self.decision and self.decision.query
        return stage_of(query.follow_up, timezone.now()) if query else None

    @property
    def replies(self) -> list[str]:
        query = self.decision and self.decision.query
        return [reply.text for reply in query.follow_up.replies.all() if reply.text] if query else []

    @property
    def files(self) -> list[str]:
        return [f"{self.id}.csv", f"{self.id}.{'periods' if self.found.period else 'funnel'}.svg"]

    @cached_property
    def message(self) -> Message:
        found, figures = self.found, dict[str, Any]()
        if self.counts is not EXACT:
            after = round(found.after * found.records)
            figures = {"after": self.counts.percent(after, found.records), "records": self.counts.count(found.records)}
            if total := sum(point.total for point in found.points if point.label in found.usual):
                figures["before"] = self.counts.percent(round(found.before * total), total)
            else:
                figures["before"] = PUBLISHED.peers_percent(found.before)
        return words.sentence(found, self._value_label, **figures)

    @property
    def message_to_reporter(self) -> Message:
        """The break as its reporter is told it. Its own figures are exact, and the others' are as in its report."""
        found = self.found
        if found.period:
            return self.message
        hides_peers = Comparison.of(found.points).hides_peers_of(found.group)
        before = PUBLISHED.peers_percent(found.before) if hides_peers else UNSTATED.message
        return words.sentence(found, self._value_label, before=before)

    @property
    def sentence(self) -> str:
        return render_message(self.message)

    @cached_property
    def _value_label(self) -> str:
        extract = self.check.extract
        shown = extract.kind.present([Shown(name=self.found.field, value=self.found.value)], extract.settings)
        return shown[0]["label"] if shown and self.found.value else ""

    def _note(self) -> str:
        found, sentences = self.found, []
        if found.opposite:
            rarer, commoner = (
                _("These values are rarer instead: %(values)s."),
                _("These values are commoner instead: %(values)s."),
            )
            values = (_(RARE) if each == RARE else value_name(each) for each in found.opposite)
            sentences.append((rarer if found.after > found.before else commoner) % {"values": ", ".join(values)})
        if found.related:
            changed, differ = (
                _("These fields changed with it: %(fields)s."),
                _("These fields differ with it: %(fields)s."),
            )
            sentences.append((changed if found.period else differ) % {"fields": ", ".join(found.related)})
        return " ".join(sentences)

    def exhibit(self, *, for_reporter: bool = False, with_peers: Callable[[str], bool] = bool) -> Exhibit:
        """Its chart names no other reporter. Its table does, and so is only for download.

        `with_peers` says of a period whether the others' share is shown in it.
        """
        found, title = self.found, render_message(words.state_of(self.found, self._value_label))
        points = found.points
        compared = [point for point in points if with_peers(point.label) and point.reference is not None]
        others = {point.label: self.counts.of_peers(point.reference or 0) for point in compared}
        if found.period:
            name = found.group or _("All records")
            chart = periods_chart(
                points, self.counts, title=title, alternative=self.sentence, name=name, others=others, jump=found.period
            )
        else:
            chart = funnel_chart(
                Comparison.of(found.points),
                self.counts,
                title=title,
                alternative=self.sentence,
                named=[found.group],
                name=found.group,
                alone=for_reporter,
            )
        columns = [
            Column("group", _("Period") if found.period else _("Reporter")),
            CountedOrBounded("share", _("Share of records")),
            Number("others", _("The other reporters"), format=percent),
        ]
        rows = [[each.label, self.counts.share(each.count, each.total), others.get(each.label)] for each in points]
        return Exhibit(
            title=title,
            summary=self.sentence,
            charts=[chart],
            table=Table(columns, rows),
            note=self._note(),
            download_only=True,
        )


def shown_breaks(check: QualityCheck, counts: Exact = EXACT) -> list[ShownBreak]:
    """The check's breaks, strongest first."""
    places = check.glance.breaks
    each = zip(places, check.breaks, decisions_on(check), are_new(check) or [False] * len(places), strict=True)
    return [ShownBreak(check, break_id(place), found, decision, new, counts) for place, found, decision, new in each]


def chosen_breaks(
    breaks: Sequence[ShownBreak], *, status: str = "", field: str = "", reporter: str = "", new: bool = False
) -> list[ShownBreak]:
    """`reporter` is an id, as for the reports."""
    return [
        each
        for each in breaks
        if status in ("", each.status)
        and field in ("", each.found.field)
        and reporter in ("", id_of(each.found.group))
        and (each.is_new or not new)
    ]


def break_builders(breaks: Sequence[ShownBreak]) -> Builders:
    """Each break by its id, and all of them in the columns of `plausibly breaks`."""

    def listed() -> Exhibit:
        table = words.as_table([each.found for each in breaks])
        table = table.assign(status=[each.status.value for each in breaks], sentence=[each.sentence for each in breaks])
        columns = [Column(name, name) for name in table.columns]
        return Exhibit(title=_("Coding breaks"), table=Table(columns, table.to_numpy(object).tolist()))

    return {"breaks": listed} | {each.id: each.exhibit for each in breaks}
