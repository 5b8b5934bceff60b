"""An extract's records that are impossible, unlikely or probably duplicates by its source's rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.kinds.records.quality.results import Gravity, Problem
from reviewapp.kinds.records.rules.hits import all_hits
from reviewapp.kinds.records.rules.selectors import running_rules
from scoring.detector import Explanation
from scoring.messages import InputError
from scoring.records.rules import Hits, RuleBook
from scoring.records.rules.detector import together
from scoring.records.rules.families.pairs import COUNTED_TWICE


class Failure(NamedTuple):
    row: int
    source_id: str
    explanation: Explanation


class Problems:
    def __init__(self, extract: Extract) -> None:
        self.index = StoredIndex(extract)
        self.book = running_rules(extract)

    @cached_property
    def hits(self) -> list[Hits]:
        """Of each rule that runs, the one with the most failures first."""
        return sorted(all_hits(self.index, self.book), key=lambda hits: -len(hits.rows))

    def largest(self, most: int) -> list[Problem]:
        failed = [hits for hits in self.hits[:most] if len(hits.rows)]
        return [
            Problem(hits.rule.key, hits.rule in self.book.own, hits.reason.to_json(), _gravity(hits), len(hits.rows))
            for hits in failed
        ]

    def chosen(self, *, gravity: str = "", rule: str = "") -> list[Hits]:
        if rule and all(hits.rule.key != rule for hits in self.hits):
            raise InputError("No such rule runs on this extract now.")
        return [hits for hits in self.hits if gravity in ("", _gravity(hits)) and rule in ("", hits.rule.key)]

    def rows(self, *, gravity: str = "", rule: str = "") -> np.ndarray:
        """In the order of the file. A record that is impossible does not count as unlikely too."""
        fails = np.zeros(self.index.extract.item_count, bool)
        for hits in self.chosen(gravity=gravity, rule=rule):
            fails[hits.rows] = True
        if gravity == Gravity.UNLIKELY:
            fails[self.rows(gravity=Gravity.IMPOSSIBLE)] = False
        return np.flatnonzero(fails)

    def failures(self, rows: Sequence[int], chosen: list[Hits]) -> list[Failure]:
        """What the chosen rules say of these records."""
        stored = {hits.rule: (hits, np.flatnonzero(pd.Index(rows).isin(hits.rows))) for hits in chosen}
        failed = {rule for rule, (_, places) in stored.items() if len(places)}
        own = [rule for rule in self.book.own if rule in failed]
        book = RuleBook(self.book.settings, own, [rule for rule in self.book.built_in if rule in failed])
        reasons = defaultdict(list)
        for hits in self._applied(book, rows) if book.columns else ():
            for part in hits.parts or (hits,):
                for place in part.rows.tolist():
                    reasons[place].append(part.explanation(place))
        for hits, places in (stored[rule] for rule in self.book.pairs if rule in failed):
            for place in places.tolist():
                reasons[place].append(hits.explanation(rows[place]))
        named = enumerate(zip(rows, self.index.source_ids(rows), strict=True))
        return [Failure(row, source_id, together(reasons[place])) for place, (row, source_id) in named]

    def _applied(self, book: RuleBook, rows: Sequence[int]) -> Iterator[Hits]:
        records = self.index.attributes_at(rows, book.columns).reset_index(drop=True)
        return book.apply(records, self.index.extract.created_at.date())


def _gravity(hits: Hits) -> Gravity:
    if hits.rule in COUNTED_TWICE:
        return Gravity.DUPLICATE
    return Gravity.IMPOSSIBLE if hits.rule.severity == "error" else Gravity.UNLIKELY
