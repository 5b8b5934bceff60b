"""What became of an extract's findings in the source's next extract."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import Finding, findings_of
from reviewapp.review.models import Outcome
from reviewapp.web.errors import StateError
from scoring.values.codes import spelling_key


class Fate(TextChoices):
    FIXED = "fixed", _("Fixed")
    REMAINS = "remains", _("Remaining")
    NEW = "new", _("New")
    GONE = "gone", _("No longer in the extract")


class Change(NamedTuple):
    field: str
    before: str
    after: str


@dataclass(frozen=True)
class Entry:
    fate: Fate
    finding: Finding
    changes: list[Change]


class Comparison(NamedTuple):
    previous: Extract
    entries: list[Entry]
    records: dict[str, int]
    """Of all records, judged or not: how many were `added`, `changed`, `unchanged` and `removed`."""

    def having(self, fate: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.fate == fate]


def previous_extract(extract: Extract) -> Extract | None:
    return extract.source.extracts.filter(pk__lt=extract.pk).order_by("pk").last()


def compare_with_previous(after: Index) -> Comparison:
    extract = after.extract
    if not (previous := previous_extract(extract)):
        raise StateError("This is the source’s first extract. Upload the next one to see what was fixed.")
    if not all(each.kind.has_ids(each.settings) for each in (previous, extract)):
        raise StateError("Records can be followed from one extract to the next only by an id column. Choose one.")
    before = Index(previous)
    earlier, contents = findings_of(before), _contents(before, after)
    current = {finding.row: finding for finding in findings_of(after)}
    entries, followed = [], set()
    for finding, (row, changes) in zip(earlier, _successors(before, after, earlier, contents), strict=True):
        followed.add(row)
        entries.append(Entry(_fate(finding, row, changes, after), current.get(row, finding), changes))
    entries += [Entry(Fate.NEW, finding, []) for row, finding in current.items() if row not in followed]
    return Comparison(previous, entries, _record_counts(before, after, contents))


_NOWHERE = -1
_OUTCOMES = Outcome.values


class _Contents(NamedTuple):
    """A hash of each record's id and values."""

    before: np.ndarray
    after: np.ndarray


def _contents(before: Index, after: Index) -> _Contents:
    """A column that only one extract has changes no record."""
    shared = [name for name in before.columns if name in after.columns]
    if not shared or set(before.columns) == set(after.columns):
        return _Contents(*(index.id_keys ^ index.fingerprints for index in (before, after)))
    tables = (index.attributes(shared)[shared].assign(**{"": index.id_keys}) for index in (before, after))
    return _Contents(*(pd.util.hash_pandas_object(table, index=False).to_numpy() for table in tables))


def _successors(
    before: Index, after: Index, findings: list[Finding], contents: _Contents
) -> list[tuple[int, list[Change]]]:
    """Each finding's row in the later extract, and what differs.

    Of records with one id, the most similar follows, but none that was there as it is. No id is no record's id.
    """
    rows = [finding.row for finding in findings]
    later = np.flatnonzero(_among(after.id_keys, before.id_keys[rows]))
    same = dict(zip(contents.after[later].tolist(), later.tolist(), strict=True))
    unchanged = {row: same[key] for row, key in zip(rows, contents.before[rows].tolist(), strict=True) if key in same}
    namesakes = defaultdict(list)
    altered = later[~_among(contents.after[later], contents.before)]
    for row, source_id in zip(altered.tolist(), after.source_ids(altered), strict=True):
        if source_id:
            namesakes[source_id].append(row)
    changed = [finding for finding in findings if finding.row not in unchanged]
    old = _values(before, [finding.row for finding in changed])
    new = _values(after, list({row for finding in changed for row in namesakes[finding.source_id]}))

    def most_similar(finding: Finding) -> tuple[int, list[Change]]:
        options = ((row, _changes(old[finding.row], new[row])) for row in namesakes[finding.source_id])
        return min(options, key=lambda option: len(option[1]), default=(_NOWHERE, []))

    return [(unchanged[each.row], []) if each.row in unchanged else most_similar(each) for each in findings]


def _values(index: Index, rows: list[int]) -> dict[int, dict[str, str]]:
    cells = index.attributes_at(rows).to_numpy(object)
    return {row: dict(zip(index.columns, values, strict=True)) for row, values in zip(rows, cells, strict=True)}


def _changes(old: dict[str, str], new: dict[str, str]) -> list[Change]:
    """Each extract spells a code in the way that is commonest in it."""
    shared = [Change(name, value, new[name]) for name, value in old.items() if name in new]
    return [change for change in shared if spelling_key(change.before) != spelling_key(change.after)]


def _fate(finding: Finding, row: int, changes: list[Change], after: Index) -> Fate:
    """A verdict on the later values decides. Without one, a finding is fixed once a faulty field has changed."""
    if row == _NOWHERE:
        return Fate.GONE
    outcome = _OUTCOMES[after.outcomes[row]]
    if outcome in (Outcome.FINDING, Outcome.CLEAR):
        return Fate.REMAINS if outcome == Outcome.FINDING else Fate.FIXED
    # The fault may lie in what is no column, such as a report's text, or in one that no expert saw.
    correction = finding.kind.correction(finding.item.answer, finding.item.concealed)
    fields = {*finding.fields, *correction}.intersection(after.columns)
    return Fate.FIXED if any(change.field in fields or not fields for change in changes) else Fate.REMAINS


def _record_counts(before: Index, after: Index, contents: _Contents) -> dict[str, int]:
    known = int(_among(after.id_keys, before.id_keys).sum())
    unchanged = int(_among(contents.after, contents.before).sum())
    removed = int((~_among(before.id_keys, after.id_keys)).sum())
    added = len(after.id_keys) - known
    return {"added": added, "changed": known - unchanged, "unchanged": unchanged, "removed": removed}


def _among(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """By hashing, where `np.isin` would sort."""
    return pd.Index(keys).isin(others)
