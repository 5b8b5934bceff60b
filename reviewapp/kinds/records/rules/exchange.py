"""Gives a source's rules as a file, and takes those of a file."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple
from uuid import UUID, uuid5

import numpy as np
from django.db import transaction
from django.http import FileResponse
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.data import fingerprint_keys
from reviewapp.extracts.models import Source
from reviewapp.findings.index import Index
from reviewapp.kinds.records.relations import learning
from reviewapp.kinds.records.relations.selectors import relations_of
from reviewapp.kinds.records.rules import selectors, services
from reviewapp.kinds.records.rules.hits import own_hits, shown_settings
from reviewapp.kinds.records.rules.models import BUILT_IN_BY_KEY, OwnRule, SwitchedOff
from reviewapp.web.downloads import download
from scoring.messages import InputError
from scoring.records.rules import Rule, RuleBook
from scoring.records.rules.built_in import current_keys
from scoring.records.rules.engine import with_iso_dates
from scoring.records.rules.rule_file import RELATION_KEY, FiledRule, RuleFile

DOWNLOADED = Action("rules.downloaded", _("Downloaded the rules"), hints_at_scores=True)
UPLOADED = Action("rules.uploaded", _("Uploaded rules"), shows_scores=True)


class Uploaded(NamedTuple):
    added: int
    changed: int
    unchanged: int
    cannot_run: int
    switched_off: int


def download_rules(*, actor: User, source: Source) -> FileResponse:
    own = selectors.own_rules(source).defer("shaped_by")
    rules = [FiledRule(row.message, row.rule.severity, row.rule.conditions, row.public_id, row.relation) for row in own]
    content = RuleFile(rules, _switched_off(source)).to_json()
    DOWNLOADED.record(actor, source, source=source, rules=len(rules))
    return download(f"{slugify(source.name) or 'source'}-rules.json", lambda file: file.write(content))


def upload_rules(*, actor: User, index: Index, given: RuleFile) -> Uploaded:
    """Adds all rules and switches of the file, or none. A rule that the source has already is changed."""
    source, settings = index.extract.source, shown_settings(index.extract.settings)
    if unknown := [
        key for key in given.switched_off if key not in BUILT_IN_BY_KEY and not re.fullmatch(RELATION_KEY, key)
    ]:
        raise InputError(
            "The file switches off “%(key)s”, which this release does not know.", key=ascii(unknown[0])[1:-1][:100]
        )
    rules = [with_iso_dates(filed.rule(str(number)), settings) for number, filed in enumerate(given.rules)]
    book = RuleBook(settings, rules, built_in=())
    failing = {hits.rule.key: hits.rows for hits in own_hits(index, book)}
    switches = list(_new_switches(index, given.switched_off))
    originals = OwnRule.objects.in_bulk([filed.id for filed in given.rules if filed.id], field_name="public_id")
    added = changed = 0
    with transaction.atomic():
        source.lock()
        known = _KnownRules(source)
        for filed, rule in zip(given.rules, rules, strict=True):
            row = known.take(filed.id, rule)
            if row.pk and _content(row.rule) == _content(rule):
                continue
            if row.pk:
                changed += 1
            else:
                added += 1
            row.relation = filed.relation
            original = originals.get(filed.id)
            rows = failing.get(rule.key, np.empty(0, np.intp))
            services.fill_rule(row, rule, index, rows, copied=bool(original and original.quotes_id))
            if original:
                row.shaped_by = sorted({*row.shaped_by, *_held_in(index, original.shaped_by)})
            row.save()
        services.require_few_enough(source)
        SwitchedOff.objects.bulk_create(switches, ignore_conflicts=True)
        uploaded = Uploaded(added, changed, len(rules) - added - changed, len(book.blocked), len(switches))
        UPLOADED.record(actor, source, source=source, **uploaded._asdict())
    return uploaded


class _KnownRules:
    """A source's rules, of which each can stand for one rule of a file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._rules = {row: row.rule for row in selectors.own_rules(source)}

    def take(self, public_id: UUID | None, rule: Rule) -> OwnRule:
        """The rule with this id or its earlier copy, or else one with these conditions, best with the same words.

        A new copy's id follows from its original's, so that a later file can change it.
        """
        copy_id = uuid5(public_id, str(self._source.public_id)) if public_id else None
        ids = (public_id, copy_id)
        alike = [
            row for row, known in self._rules.items() if row.public_id in ids or known.conditions == rule.conditions
        ]
        if row := max(alike, key=lambda row: (row.public_id in ids, row.message == rule.message), default=None):
            del self._rules[row]
            return row
        if copy_id and not OwnRule.objects.filter(public_id=copy_id).exists():
            return OwnRule(source=self._source, public_id=copy_id)
        return OwnRule(source=self._source)


def _switched_off(source: Source) -> list[str]:
    return [*selectors.switched_off(source), *selectors.relation_switches(source).values_list("key", flat=True)]


def _new_switches(index: Index, keys: Sequence[str]) -> Iterator[SwitchedOff]:
    source, learned = index.extract.source, learning.ready(index.extract)
    relations = {each.key: each for each in relations_of(index.extract, learned)} if learned else {}
    wanted = {*current_keys(keys), *(key for key in keys if key not in BUILT_IN_BY_KEY)}
    for key in sorted(wanted.difference(_switched_off(source))):
        switch = SwitchedOff(source=source, key=key)
        if key in BUILT_IN_BY_KEY:
            switch.shaped_by = services.judged_failing(index, key)
        elif relation := relations.get(key):
            switch.columns = relation.columns
            switch.shaped_by = sorted(services.judged_among(index, relation.rows))
        yield switch


def _content(rule: Rule) -> Rule:
    return replace(rule, key="")


def _held_in(index: Index, fingerprints: list[str]) -> list[str]:
    """Verdicts that shaped a rule in another source have shaped it here too, if their records are here."""
    return list(compress(fingerprints, np.isin(fingerprint_keys(fingerprints), index.fingerprints)))
