from collections.abc import Sequence

import msgspec
import numpy as np
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.dashboard.masking import SMALLEST_SHOWN
from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.models import Source
from reviewapp.findings.index import Index
from reviewapp.kinds.records.rules.hits import all_hits, hits_of, shown_settings
from reviewapp.kinds.records.rules.models import BUILT_IN_BY_KEY, OwnRule, SeenVerdicts, SwitchedOff
from reviewapp.kinds.records.rules.selectors import own_rules
from reviewapp.web.errors import DeletedError, StateError
from scoring.messages import InputError
from scoring.records.rules import Condition, Rule, RuleBook
from scoring.records.rules.engine import with_iso_dates
from scoring.records.rules.rule import MOST_RULES, Severity

VIEWED = Action("rules.viewed", _("Viewed what the rules match"), shows_scores=True)
TRIED = Action("rules.tried", _("Tried a draft of a rule"), shows_scores=True)
SAVED = Action("rules.saved", _("Saved a rule"), shows_scores=True)
DELETED = Action("rules.deleted", _("Deleted a rule"), hints_at_scores=True)
SWITCHED = Action("rules.switched", _("Switched a built-in rule on or off"), hints_at_scores=True)


def try_rule(*, actor: User, index: Index, conditions: Sequence[Condition]) -> dict[str, int]:
    """The tally of the records that a draft matches."""
    rows = hits_of(index, Rule("draft", "warning", "", tuple(conditions))).rows
    judged = judged_among(index, rows)
    with transaction.atomic():
        seen, _created = SeenVerdicts.objects.get_or_create(extract=index.extract, user=actor)
        seen.fingerprints = sorted(judged.union(seen.fingerprints))
        seen.save()
        TRIED.record(actor, index.extract, source=index.extract.source)
    return index.tally(rows)


def save_rule(
    *,
    actor: User,
    index: Index,
    message: str,
    severity: Severity,
    conditions: Sequence[Condition],
    rule: OwnRule | None = None,
    seen: str = "",
    copied: bool = False,
) -> OwnRule:
    """Changes `rule`, or makes a new one.

    `seen` is the rule's version as the analyst read it. `copied` says that its values were taken from a record.
    """
    source = index.extract.source
    draft = with_iso_dates(Rule("draft", severity, message, tuple(conditions)), shown_settings(index.extract.settings))
    rule = rule or OwnRule(source=source)
    fill_rule(rule, draft, index, hits_of(index, draft).rows, copied=copied)
    with transaction.atomic():
        source.lock()
        if rule.pk:
            _require_unchanged(rule, seen)
        drafts = SeenVerdicts.objects.filter(extract=index.extract, user=actor)
        rule.shaped_by = sorted(set(rule.shaped_by).union(*drafts.values_list("fingerprints", flat=True)))
        rule.save()
        require_few_enough(source)
        drafts.delete()
        SAVED.record(actor, rule, source=source, severity=severity)
    return rule


def fill_rule(row: OwnRule, rule: Rule, index: Index, failing: np.ndarray, *, copied: bool) -> None:
    """Gives the row what the rule says, and what follows from the records that fail it."""
    row.message, row.severity, row.conditions = rule.message, rule.severity, msgspec.to_builtins(rule.conditions)
    row.shaped_by = sorted(judged_among(index, failing).union(row.shaped_by))
    if len(failing) >= SMALLEST_SHOWN:
        row.quotes = None
    elif len(failing) and (
        copied or row.quotes_id or (not row.relation and _names_personal_values(index, rule.conditions))
    ):
        row.quotes = index.extract


def require_few_enough(source: Source) -> None:
    if own_rules(source).count() > MOST_RULES:
        raise StateError("A source can have %(most)s rules of its own. Delete or merge some.", most=MOST_RULES)


@transaction.atomic
def delete_rule(*, actor: User, rule: OwnRule) -> None:
    DELETED.record(actor, rule, source=rule.source)
    rule.delete()


def switch_rule(*, actor: User, index: Index, key: str, on: bool) -> None:
    """Switch a built-in rule. Whoever switches it off has seen its records' verdicts, so those shape later rankings."""
    if key not in BUILT_IN_BY_KEY:
        raise InputError("There is no such built-in rule.")
    source, rule = index.extract.source, BUILT_IN_BY_KEY[key]
    judged = judged_failing(index, key)
    with transaction.atomic():
        if on:
            SwitchedOff.objects.filter(source=source, key__in=(rule.key, *rule.former_keys)).delete()
        else:
            SwitchedOff.objects.get_or_create(source=source, key=rule.key, defaults={"shaped_by": judged})
        SWITCHED.record(actor, source, source=source, rule=rule.key, on=on)


def judged_failing(index: Index, key: str) -> list[str]:
    """The fingerprints of the judged records that fail a built-in rule."""
    book = RuleBook(shown_settings(index.extract.settings), built_in=[BUILT_IN_BY_KEY[key]])
    return sorted(one for hits in all_hits(index, book) for one in judged_among(index, hits.rows))


def _require_unchanged(changed: OwnRule, seen: str) -> None:
    """Refuse a change from an older reading. Saving what is stored already is none, so a request can be repeated."""
    stored = OwnRule.objects.select_for_update(no_key=True).filter(pk=changed.pk).first()
    if stored is None:
        raise DeletedError("“%(name)s” has been deleted.", name=changed.message)
    if seen and stored.version not in (seen, changed.version):
        raise StateError("Nothing is saved yet, since the rule was changed after you read it.")


def _names_personal_values(index: Index, conditions: Sequence[Condition]) -> bool:
    """Whether a condition lists values of an unscored column, such as a date of birth or a note."""
    unscored = shown_settings(index.extract.settings).named("unscored")
    listing = (each for each in conditions if each.table or each.test in ("is_one_of", "starts_with"))
    return any(name in unscored for each in listing for name in each.columns)


def judged_among(index: Index, rows: np.ndarray) -> set[str]:
    """The fingerprints of the judged records among these, both as judged and under the present settings."""
    judged = index.judged[index.judged.index.isin(rows)]
    return {*judged["fingerprint"], *map(fingerprint_text, index.fingerprints[judged.index])}
