"""The rules and relations that findings are grouped by, and the rule that a group makes."""

from collections.abc import Iterator
from uuid import UUID

from django.utils.text import Truncator
from django.utils.translation import gettext

from reviewapp.accounts.models import User
from reviewapp.dashboard.masking import SMALLEST_SHOWN
from reviewapp.extracts.index import StoredIndex
from reviewapp.findings.index import Index
from reviewapp.findings.patterns import Group, group_with, groups_of
from reviewapp.findings.queries.content import spelled_out
from reviewapp.findings.selectors import findings_of
from reviewapp.kinds.records.relations import learning
from reviewapp.kinds.records.relations.selectors import relations_of
from reviewapp.kinds.records.relations.services import adopt_relation
from reviewapp.kinds.records.rules.hits import all_hits
from reviewapp.kinds.records.rules.models import OwnRule
from reviewapp.kinds.records.rules.selectors import is_practice, own_rules, relation_switches, running_rules
from reviewapp.kinds.records.rules.services import save_rule
from reviewapp.web.errors import StateError
from scoring.fault_patterns import Cause
from scoring.records.rules import Condition
from scoring.records.rules.families.pairs import PairRule
from scoring.records.rules.rule import LONGEST_MESSAGE


def broken_rules(index: StoredIndex) -> Iterator[Cause]:
    """The rules on single records that are on and not the practice."""
    extract = index.extract
    for hits in all_hits(index, running_rules(extract)):
        if not (isinstance(hits.rule, PairRule) or is_practice(hits, extract)):
            yield Cause(hits.rule.key, hits.reason, hits.fields, hits.rows, is_rule=True)


def fault_causes(index: StoredIndex) -> Iterator[Cause]:
    """`broken_rules`, and the learned relations that are on."""
    yield from broken_rules(index)
    extract = index.extract
    if learned := learning.ready(extract):
        off = set(relation_switches(extract.source).values_list("key", flat=True))
        for each in relations_of(extract, learned):
            if each.key not in off:
                yield Cause(each.key, each.description, each.columns, each.rows, may_become_rule=each.is_adoptable)


def rule_from_pattern(*, actor: User, index: Index, pattern_id: UUID) -> OwnRule:
    """Save a pattern of findings as an own rule, unless it has one already."""
    group = group_with(groups_of(index, findings_of(index)), pattern_id)
    if group.cause and group.cause.may_become_rule:
        return adopt_relation(actor=actor, index=index, key=group.cause.key)
    conditions = tuple(
        Condition(name, "is_one_of", (value,)) if value else Condition(name, "is_missing")
        for name, value in group.pattern
    )
    for existing in own_rules(index.extract.source):
        if existing.rule.conditions == conditions or (group.cause and existing.rule.key == group.cause.key):
            return existing
    if not conditions:
        raise StateError("These findings share no values that would make a rule. You can write one on the Rules tab.")
    return save_rule(
        actor=actor, index=index, message=_message(group), severity="warning", conditions=conditions, copied=True
    )


def _message(group: Group) -> str:
    values = spelled_out(dict(group.pattern), ", ")
    if group.cause or group.matching["items"] < SMALLEST_SHOWN:
        # The message may stay as it is when the rule is widened, so it must not quote a few patients.
        values = ", ".join(name for name, _value in group.pattern)
    return Truncator(gettext("Experts found this implausible: %(values)s.") % {"values": values}).chars(LONGEST_MESSAGE)
