"""Which verdict stands on each record of an extract. All that uses verdicts outside their own review asks here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from msgspec.json import decode

from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.kinds import Kind
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.review.models import Outcome, Review
from reviewapp.review.models.packing import unpacked
from reviewapp.review.standing.lazy_values import LazyValues
from reviewapp.review.standing.narrowing import standings_near
from reviewapp.review.standing.pairs import PairVerdicts
from reviewapp.review.standing.tracing import Trace, locate
from reviewapp.web.sql import select

_GIVEN = f"""
    SELECT
        review.settings_id, standing.id, item.id, item.fingerprint, item.answer, item.outcome,
        item.outcome = '' OR COALESCE(standing.withdrawn_at >= item.settled_at, FALSE),
        item.marked, item.suspect_fields, item.concealed,
        standing.extract_id, standing.row, standing.record_id, item.compared, standing.own_values, standing.namesakes,
        item.pair_rule, COALESCE(item.lead_id, item.id)
    FROM review_standing standing
    JOIN extracts_extract extract_ ON extract_.id = standing.extract_id
    JOIN review_item item ON item.id = standing.item_id
    JOIN review_review review ON review.id = item.review_id
    WHERE extract_.source_id = %(source)s AND extract_.id <= %(until)s AND (item.outcome != '' OR item.reopened)
        AND (NOT review.blind OR review.state = '{Review.State.CLOSED}') {{narrowed}}
    ORDER BY item.settled_at, standing.id
"""
"""An open study's verdicts are held back."""
_RECENT = """
    AND item.settled_at >= %(since)s
    AND review.extract_id IN (SELECT id FROM extracts_extract WHERE source_id = %(source)s)
"""
"""Naming the reviews lets the database use the index of their items' times."""
_WEAKEST_FIRST = [Outcome.UNSURE.value, Outcome.CLEAR.value, Outcome.FINDING.value]


@dataclass(slots=True)
class RecordVerdict:
    """What was said of one record in one item."""

    standing_id: int
    item_id: int
    fingerprint: str
    """The item's fingerprint when it was shown."""
    answer: str
    outcome: str
    """An outcome that depends on the registry's coding follows the coding of the extract at hand."""
    withdrawn: bool
    marked: list[str]
    concerns: list[str]
    """The fields that the verdict rests on: the marked ones, or else those that the record was suspected for."""
    suspects: list[str]
    concealed: Any
    trace: Trace
    pair_rule: str
    """The rule of the pair that the verdict is about. Empty for a single record."""
    lead_id: int
    """The pair's first item, or else `item_id`."""


def verdicts_until(
    extract: Extract, since: datetime | None = None, standing_ids: Collection[int] | None = None
) -> list[RecordVerdict]:
    """The verdicts on the records of this extract and of the source's earlier ones, oldest first."""
    narrowed = _RECENT if since else ""
    if standing_ids is not None:
        narrowed += f" AND standing.id IN ({', '.join(f'{pk:d}' for pk in standing_ids) or 'NULL'})"
    rows = select(_GIVEN.format(narrowed=narrowed), source=extract.source_id, until=extract, since=since)
    settings = SourceSettings.objects.in_bulk({row[0] for row in rows})
    return [_record_verdict(row, extract.kind, settings[settings_id]) for settings_id, *row in rows]


def _record_verdict(row: Sequence[Any], kind: Kind, settings: SourceSettings) -> RecordVerdict:
    standing_id, item_id, fingerprint, answer, outcome, withdrawn, marks, suspects, concealed = row[:9]
    extract_id, extract_row, record_id, values, own_values, namesakes, pair_rule, lead_id = row[9:]
    marked, suspects = decode(marks), decode(suspects)
    # Decoded, the values take many times the memory of their JSON.
    compared = LazyValues(lambda: unpacked(decode(values)) | decode(own_values))
    return RecordVerdict(
        standing_id=standing_id,
        item_id=item_id,
        fingerprint=fingerprint,
        answer=answer,
        outcome=outcome,
        withdrawn=bool(withdrawn),
        marked=marked,
        concerns=[] if pair_rule else kind.concerned_fields(marked or suspects),
        suspects=[] if pair_rule else kind.concerned_fields(suspects),
        concealed=concealed and decode(concealed),
        trace=Trace(extract_id, extract_row, record_id, compared, decode(namesakes), settings),
        pair_rule=pair_rule,
        lead_id=lead_id,
    )


class StandingVerdicts:
    """The source's verdicts as they bear on one extract. It hints at scores, so only the unblinded may see it."""

    def __init__(
        self, index: StoredIndex, *, since: datetime | None = None, rows: Collection[int] | None = None
    ) -> None:
        """It knows only the verdicts `since` a time, or on the records at some `rows`, if these are given."""
        self.index = index
        self._since = since
        self._rows = None if rows is None else set(rows)
        self.kind = index.extract.kind
        self._columns: dict[str, list[str]] = {}
        """The judged records' values in the order of `history`. Empty for a column that the extract lacks."""
        self._own = cache(self._standing_on_its_own)
        self._meaning = cache(self.kind.meaning_of)

    @cached_property
    def given(self) -> list[RecordVerdict]:
        """All verdicts up to this extract with the outcome that they had, also on records that it lacks."""
        standing_ids = None if self._rows is None else standings_near(self.index, self._rows)
        return verdicts_until(self.index.extract, self._since, standing_ids)

    @cached_property
    def history(self) -> dict[int, list[RecordVerdict]]:
        """By row, all that was ever said of each record, oldest first."""
        verdicts, by_row = self.given, defaultdict(list)
        for verdict, row in zip(verdicts, locate(self.index, [verdict.trace for verdict in verdicts]), strict=True):
            if row is not None and (self._rows is None or row in self._rows):
                by_row[row].append(verdict)
        history = dict(sorted(by_row.items()))
        if self.kind.coded_field and history:
            self._follow_coding(history)
        return history

    @cached_property
    def current(self) -> dict[int, RecordVerdict]:
        """By row, the verdict that counts: the latest finding that stands, else such a clearing, else an “unsure”."""
        return {row: max(standing[::-1], key=_weight) for row in self.history if (standing := self.standing(row))}

    @cached_property
    def decided(self) -> dict[int, RecordVerdict]:
        """By row, the finding or clearing that counts of the record on its own."""
        own = {row: max(standing[::-1], key=_weight) for row in self.history if (standing := self._own(row))}
        return {row: verdict for row, verdict in own.items() if verdict.outcome != Outcome.UNSURE}

    @cached_property
    def on_pairs(self) -> PairVerdicts:
        return PairVerdicts(self)

    def standing(self, row: int) -> list[RecordVerdict]:
        """The record's verdicts that are not withdrawn, overruled or outdated. Those on its pairs come first."""
        of_pairs = [each for each in self.history.get(row, ()) if each.pair_rule and self.on_pairs.counts(each)]
        return of_pairs + self._own(row)

    def is_outdated(self, row: int, verdict: RecordVerdict) -> bool:
        return verdict.lead_id not in self.on_pairs.about if verdict.pair_rule else bool(self.changed(row, verdict))

    def _standing_on_its_own(self, row: int) -> list[RecordVerdict]:
        given = [verdict for verdict in self.history.get(row, ()) if not (verdict.withdrawn or verdict.pair_rule)]
        return [
            verdict
            for place, verdict in enumerate(given, 1)
            if not self.changed(row, verdict) and not any(self._overrules(row, each, verdict) for each in given[place:])
        ]

    def settles(self, row: int, suspect_fields: Sequence[str]) -> bool:
        """Whether a suspicion of these fields is answered already.

        The expert saw the whole record, so a detector that merely blames other fields than before is no cause to ask
        again. It takes a suspect field that has changed since, or that fails a rule and was not suspected then.
        """
        decided = [verdict for verdict in self._own(row) if verdict.outcome != Outcome.UNSURE]
        if findings := self._findings(row):
            return not self.may_be_mended(row, findings[-1])
        unanswered = set(self.kind.concerned_fields(suspect_fields)).difference(*(each.concerns for each in decided))
        for verdict in decided:
            # A verdict that names no field, such as a study's, is on all that it saw, whatever rules that fails.
            against_rules = self.fields_against_rules[row] if unanswered and verdict.concerns else set()
            unanswered &= against_rules.union(self.changed(row, verdict, unanswered))
        return bool(decided) and not unanswered

    def awaits_verdict(self, row: int) -> bool:
        """Whether a record is asked at any rank: its verdicts were withdrawn, or its finding `may_be_mended`."""
        own = [verdict for verdict in self.history.get(row, ()) if not verdict.pair_rule]
        if all(verdict.withdrawn for verdict in own):
            return any(not self.changed(row, verdict) for verdict in own)
        return any(self.may_be_mended(row, verdict) for verdict in self._findings(row)[-1:])

    def may_be_mended(self, row: int, finding: RecordVerdict) -> bool:
        """Whether a field that the faulty ones clashed with has changed, and they now fail no rule."""
        return bool(self.changed_beside(row, finding)) and not self.fails_rule(row, finding)

    def changed_beside(self, row: int, verdict: RecordVerdict) -> list[str]:
        """The suspect fields that the expert did not mark, and that have changed other than by follow-up.

        Where a verdict names no field at all, as a study's may, every field that it saw is suspect.
        """
        if self._is_as_judged(row, verdict):
            return []
        suspects = verdict.suspects if verdict.concerns or verdict.pair_rule else verdict.trace.values
        changed = self.changed(row, verdict, [name for name in suspects if name not in verdict.concerns])
        if changed and self.follow_up_fields.isdisjoint(verdict.concerns):
            return [name for name in changed if name not in self.follow_up_fields]
        return changed

    def fails_rule(self, row: int, verdict: RecordVerdict) -> bool:
        """Whether a field that the verdict concerns fails a rule now."""
        return not self.fields_against_rules[row].isdisjoint(verdict.concerns)

    def _findings(self, row: int) -> list[RecordVerdict]:
        return [verdict for verdict in self._own(row) if verdict.outcome == Outcome.FINDING]

    @cached_property
    def follow_up_fields(self) -> set[str]:
        return self.kind.follow_up_fields(self.index.settings)

    def changed(self, row: int, verdict: RecordVerdict, fields: Iterable[str] | None = None) -> list[str]:
        """Of these fields, by default those that the verdict concerns, the ones that now hold another value."""
        if self._is_as_judged(row, verdict):
            return []
        then, settings = verdict.trace.values, verdict.trace.settings
        names = [name for name in (verdict.concerns if fields is None else fields) if name in then]
        return [
            name
            for name, now in self._values_now(row, names)
            if now != then[name]
            and self._meaning(settings, name, then[name]) != self._meaning(self.index.settings, name, now)
        ]

    def _is_as_judged(self, row: int, verdict: RecordVerdict) -> bool:
        """Whether the fingerprint shows, without a value being read, that none has changed."""
        return self.kind.shows_rows_alone and verdict.fingerprint == fingerprint_text(self.index.fingerprints[row])

    def first_of_fault(self, row: int, given: RecordVerdict | None = None) -> int:
        """The `Standing` on which the follow-up of a verdict hangs, by default the current one, however often given."""
        given = given or self.current[row]
        fault = set(given.concerns), given.pair_rule
        same = (each for each in self.history[row] if (set(each.concerns), each.pair_rule) == fault)
        return min(verdict.standing_id for verdict in same if not self.is_outdated(row, verdict))

    @cached_property
    def outcomes(self) -> np.ndarray:
        """Each record's position in `Outcome`, as it was judged on its own."""
        return self._outcomes({row: self._own(row) for row in self.history})

    def outcomes_in_pairs(self, rule: str) -> np.ndarray:
        """Each record's position in `Outcome`, as its pairs under this rule were judged."""
        paired = {row for pair in self.on_pairs.current if pair.rule == rule for row in (pair.first, pair.second)}
        return self._outcomes({row: [each for each in self.standing(row) if each.pair_rule == rule] for row in paired})

    def _outcomes(self, standing: dict[int, list[RecordVerdict]]) -> np.ndarray:
        counting = {row: max(verdicts, key=_weight).outcome for row, verdicts in standing.items() if verdicts}
        outcomes = np.full(self.index.extract.item_count, Outcome.values.index(Outcome.UNJUDGED), np.int8)
        outcomes[list(counting)] = pd.Index(Outcome.values).get_indexer(list(counting.values()))
        return outcomes

    def _overrules(self, row: int, later: RecordVerdict, earlier: RecordVerdict) -> bool:
        """A later answer on the same values replaces a finding, unless it is another finding on other fields."""
        if Outcome.UNSURE in (later.outcome, earlier.outcome) or self.changed(row, later, earlier.concerns):
            return False
        if earlier.outcome == later.outcome == Outcome.FINDING:
            return not (earlier.concerns and set(earlier.concerns).isdisjoint(later.concerns))
        return earlier.outcome == Outcome.FINDING

    def _follow_coding(self, history: dict[int, list[RecordVerdict]]) -> None:
        coded = self.index.attributes_at(list(history), [self.kind.coded_field])[self.kind.coded_field]
        for verdicts, value in zip(history.values(), coded, strict=True):
            for place, verdict in enumerate(verdicts):
                if answer := self.kind.answer(verdict.answer):
                    concealed = self.kind.recoded(verdict.concealed, value)
                    verdicts[place] = replace(
                        verdict, concealed=concealed, outcome=self.kind.outcome(answer, concealed)
                    )

    def _values_now(self, row: int, names: list[str]) -> list[tuple[str, str]]:
        """A judged record's value in each of these fields that the extract has.

        Each read of a wide file is slow, so the first takes all the columns that any verdict was about.
        """
        if unread := {name for name in names if name not in self._columns}:
            if not self._columns:
                unread.update(*(verdict.concerns for verdicts in self.history.values() for verdict in verdicts))
            self._columns |= {name: [] for name in unread}
            for name, column in self.index.written(list(self.history), unread).items():
                codes, values = pd.factorize(column, use_na_sentinel=False)
                self._columns[str(name)] = np.asarray(values, object)[codes].tolist()
        place = self._places.get(row)
        return [] if place is None else [(name, cells[place]) for name in names if (cells := self._columns[name])]

    @cached_property
    def _places(self) -> dict[int, int]:
        return {row: place for place, row in enumerate(self.history)}

    @cached_property
    def fields_against_rules(self) -> dict[int, set[str]]:
        """By row, the fields of the rules that each judged record fails under the source's present settings."""
        judged, fields = list(self.history), defaultdict[int, set[str]](set)
        for rule in self.kind.broken_rules(StoredIndex(self.index.extract)):
            for row in rule.rows[pd.Index(rule.rows).isin(judged)].tolist():
                fields[row].update(rule.columns)
        return fields


def _weight(verdict: RecordVerdict) -> int:
    return _WEAKEST_FIRST.index(verdict.outcome)
