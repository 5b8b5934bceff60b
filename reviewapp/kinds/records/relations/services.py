from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.kinds.records.relations import learning
from reviewapp.kinds.records.relations.models import LearnedRelations
from reviewapp.kinds.records.relations.selectors import relation_with
from reviewapp.kinds.records.relations.storing import read_conditions
from reviewapp.kinds.records.rules.hits import hits_of
from reviewapp.kinds.records.rules.models import OwnRule, SwitchedOff
from reviewapp.kinds.records.rules.selectors import own_rules, relation_switches
from reviewapp.kinds.records.rules.services import fill_rule, judged_among, require_few_enough
from reviewapp.web.errors import StateError
from reviewapp.web.text import render_message
from scoring.records.rules import Rule
from scoring.records.rules.rule import LONGEST_MESSAGE

VIEWED = Action("relations.viewed", _("Viewed the relations"), shows_scores=True)
EXCEPTIONS_VIEWED = Action(
    "relations.exceptions_viewed", _("Viewed the exceptions to a relation"), shows_scores=True, shows_records=True
)
ADOPTED = Action("relations.adopted", _("Adopted a relation as a rule"), shows_scores=True)
SWITCHED = Action("relations.switched", _("Switched a relation on or off"), hints_at_scores=True)


def require_learned(extract: Extract) -> LearnedRelations:
    learned = learning.wanted(extract)
    if learned.is_ready:
        return learned
    if learned.job and learned.job.stopped:
        raise StateError(
            "The relations could not be learned. Try the job %(job)s again.", job=str(learned.job.public_id)
        )
    raise StateError("The extract’s relations are still being learned. Ask again in a moment.")


def adopt_relation(*, actor: User, index: Index, key: str) -> OwnRule:
    """Makes a warning of the relation as this extract has it. One that has its rule already gets no second one."""
    extract, source = index.extract, index.extract.source
    learned = require_learned(extract)
    relation = relation_with(extract, learned, key)
    if not relation.is_adoptable:
        raise StateError("Too few records bear this relation out to make a rule of it.")
    message = Truncator(render_message(relation.message)).chars(LONGEST_MESSAGE)
    draft = Rule("draft", "warning", message, read_conditions(learned, relation))
    rule = OwnRule(source=source, relation=key, shaped_by=sorted(judged_among(index, relation.rows)))
    fill_rule(rule, draft, index, hits_of(index, draft).rows, copied=False)
    with transaction.atomic():
        source.lock()
        if existing := own_rules(source).filter(relation=key).first():
            return existing
        if relation_switches(source).filter(key=key).exists():
            raise StateError("This relation is switched off. To adopt it, switch it on first.")
        rule.save()
        require_few_enough(source)
        ADOPTED.record(actor, rule, source=source, relation=key, columns=relation.columns)
    return rule


@transaction.atomic
def switch_relation(*, actor: User, index: Index, key: str, on: bool) -> None:
    """Switch a relation for the source. It can be switched on from any extract, also from one that does not have it."""
    source = index.extract.source
    source.lock()
    stored = relation_switches(source).filter(key=key)
    if not stored.exists():
        relation = relation_with(index.extract, require_learned(index.extract), key)
        if not on:
            shaped_by = sorted(judged_among(index, relation.rows))
            SwitchedOff.objects.create(source=source, key=key, columns=relation.columns, shaped_by=shaped_by)
    elif on:
        stored.delete()
    SWITCHED.record(actor, source, source=source, relation=key, on=on)
