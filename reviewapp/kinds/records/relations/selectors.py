"""An extract's relations, with what experts said of their exceptions and what analysts made of them."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import Http404

from reviewapp.extracts.models import Extract
from reviewapp.extracts.withholding import withheld_by
from reviewapp.findings.index import Index
from reviewapp.kinds.records.relations.models import LearnedRelations
from reviewapp.kinds.records.relations.storing import StoredRelation, read_reasons, read_relations
from reviewapp.kinds.records.rules.hits import shown_settings
from reviewapp.kinds.records.rules.models import OwnRule
from reviewapp.kinds.records.rules.selectors import own_rules, relation_switches
from reviewapp.review.models import Outcome
from scoring.messages import Message
from scoring.records.rules.engine import with_date_parts


class Line(NamedTuple):
    relation: StoredRelation
    exceptions: dict[str, int]
    is_on: bool
    rule: OwnRule | None
    """The rule that it was adopted as."""


class ExceptionalRecord(NamedTuple):
    position: int
    source_id: str
    values: list[tuple[str, str]]
    reason: Message
    outcome: Outcome


def relations_of(extract: Extract, learned: LearnedRelations) -> list[StoredRelation]:
    """The extract's relations, without those of a column that is hidden now, or of a split date with such a part."""
    withheld, settings = withheld_by(extract.source), shown_settings(extract.settings)
    withheld.update(with_date_parts([column.name for column in settings.columns if column.name in withheld], settings))
    return [relation for relation in read_relations(learned) if withheld.isdisjoint(relation.columns)]


def relation_with(extract: Extract, learned: LearnedRelations, key: str) -> StoredRelation:
    for relation in relations_of(extract, learned):
        if relation.key == key:
            return relation
    raise Http404


def lines_of(index: Index, relations: Sequence[StoredRelation]) -> list[Line]:
    source = index.extract.source
    off = set(relation_switches(source).values_list("key", flat=True))
    adopted = {rule.relation: rule for rule in own_rules(source).exclude(relation="").only("public_id", "relation")}
    return [Line(each, index.tally(each.rows), each.key not in off, adopted.get(each.key)) for each in relations]


def exceptional_records(
    index: Index, learned: LearnedRelations, relation: StoredRelation, places: Sequence[int]
) -> list[ExceptionalRecord]:
    """The exceptions at these places among the relation's, with their values as the file writes them."""
    if not places:
        return []
    rows = relation.rows[list(places)]
    names = with_date_parts(relation.columns, shown_settings(index.extract.settings))
    cells = index.written(rows, names)[names].to_numpy(object)
    found = zip(rows.tolist(), index.source_ids(rows), cells, read_reasons(learned, relation, places), strict=True)
    return [
        ExceptionalRecord(
            row + 1,
            source_id,
            list(zip(names, values, strict=True)),
            reason,
            list(Outcome)[index.verdicts.outcomes[row]],
        )
        for row, source_id, values, reason in found
    ]
