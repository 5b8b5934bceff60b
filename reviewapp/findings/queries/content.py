"""What each query says: which record, what is wrong and why, the proposed value, the question and the reply."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from django.utils.translation import gettext, gettext_lazy

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.index import by_row, is_from
from reviewapp.extracts.withholding import withheld_by
from reviewapp.findings.index import Index
from reviewapp.findings.models import Reply
from reviewapp.findings.queries.selectors import Query
from reviewapp.findings.selectors import partners_of
from reviewapp.findings.values import locating_values
from reviewapp.review.desk.reasons import speaks_of
from reviewapp.review.judged import deciding_verdicts, is_simulated, items_by_id, shown_values
from reviewapp.review.models import Item, Outcome
from reviewapp.review.standing.tracing import Values
from reviewapp.review.standing.verdicts import RecordVerdict
from reviewapp.web.text import render_message
from scoring.fault_patterns import Cause

VIEWED = Action("queries.viewed", gettext_lazy("Viewed queries"), shows_scores=True, shows_records=True)


@dataclass(slots=True)
class Content:
    """What a query says, in the reader's language and without the columns that the source has hidden since."""

    query: Query
    source_id: str = ""
    record: Values = field(default_factory=dict)
    """What else the reporter can find it by."""
    values: Values = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    proposed: Values = field(default_factory=dict)
    suggested: Values = field(default_factory=dict)
    """The detector's values, for faulty fields of which the expert said nothing."""
    questions: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    """The oldest first."""
    simulated: bool = False

    @property
    def position(self) -> int | None:
        return None if self.query.row is None else self.query.row + 1

    @property
    def names_no_field(self) -> bool:
        """Whether `values` is the whole record, for want of any field in doubt."""
        return not any(verdict.concerns or verdict.pair_rule for verdict in self.query.verdicts)

    @property
    def reply(self) -> Reply | None:
        """The latest reply that is not outdated."""
        return next((reply for reply in reversed(self.replies) if not reply.outdated), None)

    @property
    def proposals(self) -> Values:
        unchecked = gettext("%(value)s (suggested by the program)")
        return self.proposed | {name: unchecked % {"value": value} for name, value in self.suggested.items()}


def spelled_out(values: Mapping[str, str], separator: str) -> str:
    return separator.join(f"{name} = {value or gettext('(missing)')}" for name, value in values.items())


def contents_of(index: Index, queries: Sequence[Query]) -> list[Content]:
    writer = _Writer(index, queries)
    return [writer.of_general(query) if query.row is None else writer.of_record(query, query.row) for query in queries]


def viewed_contents(actor: User, index: Index, queries: Sequence[Query]) -> list[Content]:
    contents = contents_of(index, queries)
    record_ids = [content.source_id for content in contents if content.position]
    VIEWED.record(actor, index.extract, source=index.extract.source, record_ids=record_ids)
    return contents


def visible_reply(reply: Reply, fields: Iterable[str], withheld: set[str]) -> Reply:
    """The reply, without its right value if the query was about a column that is hidden now. It must not be saved."""
    if any(is_from(name, withheld) for name in fields):
        reply.right_value = ""
    return reply


class _Writer:
    def __init__(self, index: Index, queries: Sequence[Query]) -> None:
        self.index, self.kind = index, index.extract.kind
        self.withheld = withheld_by(index.extract.source)
        self.rows = [query.row for query in queries if query.row is not None]
        item_ids = [pk for query in queries for each in query.verdicts for pk in (each.item_id, each.lead_id)]
        self.items = items_by_id(item_ids, "suspect_fields", "reason", "proposed")
        self.shown = shown_values(self.items)
        self.queries = queries
        self.replies = defaultdict[str, list[Reply]](list)
        keys = {query.follow_up.pk: query.key for query in queries if query.follow_up.pk}
        for reply in Reply.objects.filter(follow_up__in=list(keys)).order_by("pk"):
            self.replies[keys[reply.follow_up_id]].append(reply)

    def of_general(self, query: Query) -> Content:
        general = query.follow_up.general
        assert general
        questions = [general.question] if general.question else []
        return Content(
            query, reasons=[render_message(general.seen)], questions=questions, replies=self.replies[query.key]
        )

    def of_record(self, query: Query, row: int) -> Content:
        concerns = [name for verdict in query.verdicts for name in verdict.concerns]
        replies = [visible_reply(reply, concerns, self.withheld) for reply in self.replies[query.key]]
        content = Content(query, self._ids[row], self._locators[row], replies=replies)
        for verdict in query.verdicts:
            if (item := self.items.get(verdict.item_id)) and item.pk in self.shown:
                self._add(content, row, verdict, item)
        content.suggested = {name: text for name, text in content.suggested.items() if name not in content.proposed}
        for texts in (content.reasons, content.notes, content.questions):
            texts[:] = filter(None, dict.fromkeys(texts))
        return content

    def _add(self, content: Content, row: int, verdict: RecordVerdict, item: Item) -> None:
        given, answer = deciding_verdicts(item), self.kind.answer(verdict.answer)
        details = {name: text for each in given for name, text in each.details.items()}
        is_finding = verdict.outcome == Outcome.FINDING
        content.notes += [each.note for each in given]
        content.questions += [each.question for each in item.current_verdicts]
        content.simulated |= is_simulated(self.items.get(verdict.lead_id, item))
        if answer and is_finding and (objection := self.kind.objection(answer, verdict.concealed, details)):
            content.values |= objection.values
            content.reasons.append(objection.why)
            content.proposed |= objection.proposed
            return
        content.values |= self._values(row, verdict, item)
        if hidden := [name for name in verdict.concerns if is_from(name, self.withheld)]:
            text = gettext("In doubt, but hidden in this list: %(fields)s.")
            content.reasons.append(text % {"fields": ", ".join(hidden)})
        if changed := self.index.verdicts.changed_beside(row, verdict):
            # What was said and proposed rests on values that are gone.
            content.reasons += [self._reason(row, verdict), self._change_notice(changed)]
            return
        content.reasons.append(self._detectors_reason(verdict, item) or self._reason(row, verdict))
        content.proposed |= self._visible({name: value for each in given for name, value in each.proposed.items()})
        if is_finding and not verdict.pair_rule and self._detectors_reason(verdict, item):
            content.suggested |= {name: value for name, value in item.proposed.items() if name in verdict.concerns}

    def _values(self, row: int, verdict: RecordVerdict, item: Item) -> Values:
        """The values of the fields that the verdict concerns, or all filled ones where it names none."""
        if verdict.pair_rule:
            return {gettext("other record"): self._partners[row].get(verdict.pair_rule, "")}
        shown = self.shown[item.pk].texts
        if verdict.concerns:
            return self._visible({name: shown[name] for name in verdict.concerns if name in shown})
        now = shown | self._written[row]
        return self._visible({name: text for name, text in now.items() if text and name in shown})

    def _reason(self, row: int, verdict: RecordVerdict) -> str:
        if reason := self._broken_rules(row, verdict):
            return reason
        if verdict.outcome != Outcome.FINDING:
            return gettext("An expert could not tell whether this is right.")
        return gettext("An expert has found this implausible.")

    def _change_notice(self, fields: list[str]) -> str:
        names = ", ".join(name for name in fields if not is_from(name, self.withheld))
        return gettext("Changed since: %(fields)s.") % {"fields": names} if names else ""

    def _detectors_reason(self, verdict: RecordVerdict, item: Item) -> str:
        """The detector's reason. Empty where the expert found fault with other fields than the detector did."""
        suspects = self.kind.concerned_fields(item.suspect_fields)
        is_about_others = verdict.concerns and set(suspects).isdisjoint(verdict.concerns)
        return "" if is_about_others or speaks_of(item, self.withheld) else render_message(item.reason)

    def _broken_rules(self, row: int, verdict: RecordVerdict) -> str:
        """The rules or the relation that the faulty fields break, since a study's item has no reason of its own."""
        faulty = set(verdict.concerns)
        causes = [cause for cause in self._causes[row] if not (faulty and faulty.isdisjoint(cause.columns))]
        rules = [cause for cause in causes if cause.is_rule]
        return " ".join(render_message(cause.text) for cause in rules or causes[:1])

    def _visible(self, values: Values) -> Values:
        return {name: value for name, value in values.items() if not is_from(name, self.withheld)}

    @cached_property
    def _ids(self) -> dict[int, str]:
        return dict(zip(self.rows, self.index.source_ids(self.rows), strict=True))

    @cached_property
    def _written(self) -> dict[int, Values]:
        """All values of the records that have a verdict on no particular field."""
        whole = (query for query in self.queries if not all(verdict.concerns for verdict in query.verdicts))
        rows = [query.row for query in whole if query.row is not None]
        return by_row(rows, self.index.written(rows))

    @cached_property
    def _locators(self) -> dict[int, Values]:
        return locating_values(self.index, self.rows)

    @cached_property
    def _partners(self) -> dict[int, Values]:
        return partners_of(self.index, (Outcome.FINDING, Outcome.UNSURE))

    @cached_property
    def _causes(self) -> dict[int, list[Cause]]:
        causes = defaultdict(list)
        for cause in self.kind.fault_causes(self.index):
            if not any(is_from(name, self.withheld) for name in cause.columns):
                for row in np.intersect1d(cause.rows, self.rows).tolist():
                    causes[row].append(cause)
        return causes
