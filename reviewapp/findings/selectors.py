"""An extract's findings, one for each record."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext

from reviewapp.extracts.index import by_row
from reviewapp.extracts.kinds import Kind
from reviewapp.extracts.withholding import withheld_by
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries.selectors import Query, queries_by_row
from reviewapp.review.judged import ShownValues, deciding_verdicts, items_by_id, shown_values
from reviewapp.review.models import Item, Outcome, Verdict
from reviewapp.review.standing.tracing import Values
from reviewapp.review.standing.verdicts import RecordVerdict


@dataclass(frozen=True, slots=True)
class Finding:
    row: int
    source_id: str
    query: Query
    verdict: RecordVerdict
    item: Item
    """The judged item, which may be a twin or of an earlier extract."""
    shown: dict[str, str]
    """The fields that the expert saw and that are not hidden since, as this extract writes them."""
    fields: list[str]
    """The faulty fields of all the record's findings."""
    kind: Kind
    partners: dict[str, str]
    """For each rule that it was found to fail with other records, what those are to it, and their names."""
    answered_on: Item
    """`item`, or the first item of its pair."""
    further: list[Item]
    """The items of the record's other findings that stand beside this one."""
    withheld: set[str]
    """The columns that the source hides or drops now."""

    @property
    def position(self) -> int:
        return self.row + 1

    @property
    def status(self) -> Status:
        return self.query.status

    @property
    def hidden_fields(self) -> list[str]:
        return [name for name in self.fields if name in self.withheld]

    @property
    def values(self) -> dict[str, str]:
        """The values of the faulty fields and the kind's correction, or of all filled fields where there is neither."""
        faulty = {name: self.shown[name] for name in self.fields if name in self.shown}
        correction = self.kind.correction(self.verdict.answer, self.verdict.concealed)
        if self.fields or correction or self.partners:
            return faulty | correction | self.partners
        return {name: value for name, value in self.shown.items() if value}

    @property
    def note(self) -> str:
        notes = (verdict.note for item in (self.item, *self.further) for verdict in deciding_verdicts(item))
        return "\n".join(dict.fromkeys(filter(None, notes)))

    @property
    def details(self) -> dict[str, str]:
        return {name: text for verdict in deciding_verdicts(self.item) for name, text in verdict.details.items()}

    @property
    def simulated(self) -> bool:
        return any(verdict.origin == Verdict.Origin.SIMULATED for verdict in deciding_verdicts(self.answered_on))


def _faulty_fields(item: Item, shown: ShownValues) -> list[str]:
    """The fields that the expert marked, or else the shown ones among a worklist's hints."""
    return item.marked or [name for name in item.suspect_fields if name in shown.texts or name in shown.others]


def findings_of(index: Index) -> list[Finding]:
    """The extract's findings, in the order of the file."""
    found = {row: query for row, query in queries_by_row(index).items() if query.findings}
    item_ids = [pk for query in found.values() for each in query.findings for pk in (each.item_id, each.lead_id)]
    items = items_by_id(item_ids, "public_id", "suspect_fields", "marked")
    shown = shown_values(items)
    partners, withheld = partners_of(index), withheld_by(index.extract.source)
    written = by_row(found, index.written(list(found))) if found else {}
    findings = []
    for (row, query), source_id in zip(found.items(), index.source_ids(list(found)), strict=True):
        verdict, *others = query.findings
        if verdict.item_id not in shown or (item := items[verdict.item_id]).answer != verdict.answer:
            continue  # An expert has just changed the answer.
        further = [items[each.item_id] for each in others if each.item_id in shown and not each.pair_rule]
        faulty = (name for each in (item, *further) for name in _faulty_fields(each, shown[each.pk]))
        finding = Finding(
            row=row,
            source_id=source_id,
            query=query,
            verdict=verdict,
            item=item,
            shown=_as_now_written(shown[item.pk].texts, verdict.trace.values, written.pop(row), withheld),
            fields=list(dict.fromkeys(faulty)),
            kind=index.extract.kind,
            partners=partners[row],
            answered_on=items.get(verdict.lead_id, item),
            further=further,
            withheld=withheld,
        )
        findings.append(finding)
    return findings


def _as_now_written(shown: Values, then: Mapping[str, str], now: Values, withheld: set[str]) -> Values:
    """The shown values that are not withheld, with the new text of each that a delivery has rewritten."""
    return {
        name: now[name] if name in now and now[name] != then.get(name) else text
        for name, text in shown.items()
        if name not in withheld
    }


def partners_of(index: Index, outcomes: Sequence[str] = (Outcome.FINDING,)) -> dict[int, dict[str, str]]:
    """By row, each record's partners in judged pairs. One is named by its id, or by its row where the ids are equal."""
    pairs = [pair for pair, each in index.verdicts.on_pairs.current.items() if each.outcome in outcomes]
    rows = [row for pair in pairs for row in (pair.first, pair.second)]
    ids = dict(zip(rows, index.source_ids(rows), strict=True)) if rows else {}
    partners = defaultdict[int, dict[str, str]](dict)
    for first, second, rule in pairs:
        for own, other in ((first, second), (second, first)):
            name = ids[other] if ids[other] not in ("", ids[own]) else gettext("row %(row)s") % {"row": other + 1}
            label = gettext(index.extract.kind.partner_labels[rule])
            partners[own][label] = f"{partners[own][label]}, {name}" if label in partners[own] else name
    return partners
