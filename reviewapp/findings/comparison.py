"""What became of an extract's findings in the source's next extract."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import Finding, findings_of
from reviewapp.findings.values import Change, changes_between, visible_values
from reviewapp.review.models import Outcome
from reviewapp.review.standing.verdicts import RecordVerdict
from reviewapp.web.errors import StateError


class Fate(TextChoices):
    FIXED = "fixed", _("Fixed")
    REMAINS = "remains", _("Remaining")
    NEW = "new", _("New")
    CLEARED = "cleared", _("Cleared since")
    GONE = "gone", _("No longer in the extract")


@dataclass(frozen=True)
class Entry:
    fate: Fate
    finding: Finding
    changes: list[Change]
    row: int | None
    """The record's row in the later extract."""
    fails_rule: bool = False
    """Whether a fixed finding's faulty field fails a rule with its new value."""


class Comparison(NamedTuple):
    previous: Extract
    entries: list[Entry]

    def having(self, fate: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.fate == fate]


def previous_extract(extract: Extract) -> Extract | None:
    return extract.source.extracts.filter(pk__lt=extract.pk).order_by("pk").last()


def compare_with_previous(after: Index) -> Comparison:
    if not (previous := previous_extract(after.extract)):
        raise StateError("This is the source’s first extract. Upload the next one to see what was fixed.")
    before = Index(previous)
    if not all(each.has_ids or each.extract.kind.naming_fields(each.settings) for each in (before, after)):
        raise StateError("Records can be followed from one extract to the next only by an id column. Choose one.")
    earlier, current = findings_of(before), {finding.row: finding for finding in findings_of(after)}
    later = {each.standing_id: (row, each) for row, verdicts in after.verdicts.history.items() for each in verdicts}
    old = visible_values(before, [finding.row for finding in earlier])
    new = visible_values(after, [later[key][0] for each in earlier if (key := each.verdict.standing_id) in later])
    entries = []
    for finding in earlier:
        if finding.verdict.standing_id not in later:
            entries.append(Entry(Fate.GONE, finding, [], None))
            continue
        row, verdict = later[finding.verdict.standing_id]
        followed = [later[each.standing_id] for each in finding.query.findings if each.standing_id in later]
        is_still_paired = finding.partners and row in current and current[row].partners
        has_fault_left = is_still_paired or any(fate_of(*each, after) == Fate.REMAINS for each in followed)
        fate = Fate.REMAINS if has_fault_left else fate_of(row, verdict, after)
        listed = current.pop(row, finding) if fate == Fate.REMAINS else finding
        changes = sorted(changes_between(old[finding.row], new[row]), key=lambda each: each.field not in finding.fields)
        fails_rule = fate == Fate.FIXED and after.verdicts.fails_rule(row, verdict)
        entries.append(Entry(fate, listed, changes, row, fails_rule))
    entries += [Entry(Fate.NEW, finding, [], row) for row, finding in current.items()]
    return Comparison(previous, entries)


def fate_of(row: int, verdict: RecordVerdict, after: Index) -> Fate:
    """A finding is fixed once a field at fault has changed, unless an expert has found fault with its new value."""
    if verdict.pair_rule:
        if not (pair := after.verdicts.on_pairs.about.get(verdict.lead_id)):
            return Fate.FIXED
        return Fate.REMAINS if after.verdicts.on_pairs.outcome(pair) == Outcome.FINDING else Fate.CLEARED
    changed = after.verdicts.changed(row, verdict)
    now = after.verdicts.decided.get(row)
    if now and now.outcome == Outcome.FINDING and (not changed or set(changed) & set(now.concerns)):
        return Fate.REMAINS
    return Fate.FIXED if changed or verdict.outcome != Outcome.FINDING else Fate.CLEARED
