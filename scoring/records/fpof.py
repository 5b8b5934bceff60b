"""FindFPOF: a record that holds few of the table's frequent patterns is suspicious."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from scoring.detector import Detector, Explanation, parameter
from scoring.messages import InputError, Message, translatable
from scoring.progress import Progress, no_progress
from scoring.records import blame
from scoring.records.encoding import Vocabulary
from scoring.records.frequent_patterns import NO_TERM, frequent_patterns
from scoring.values.distinct import distinct_rows

CELLS_AT_ONCE = 4_000_000


@dataclass(kw_only=True, eq=False)
class FindFPOF(Detector):
    """Scores a record by how few of the table's frequent patterns it holds.

        score = 1 − FPOF,    FPOF = Σ support(p) over the frequent patterns p that it holds ÷ `pattern_count_`

    A pattern is a set of at most `max_length` values of different columns. Its support is the share of the records
    that hold it, and it is frequent from `min_support` on.

    Where the defaults give too many patterns, only those of up to `stopped_at_` values count. Other parameters are
    taken at their word, and refused.

    The frequent pattern outlier factor is He et al.'s, as described in Röchner and Rothlauf (2023), “Unsupervised
    anomaly detection of implausible electronic health records: a real-world evaluation in cancer registries”.
    """

    name = "fpof"
    label = translatable("FindFPOF")
    description = translatable("Finds records that hold few of the common combinations of values.")
    quick_cells = 1_100_000
    takes: ClassVar[str] = "bins"

    min_support: Annotated[float, Meta(ge=0, le=1)] = parameter(0.1, translatable("Minimum support"))
    max_length: Annotated[int, Meta(ge=1, le=1000)] = parameter(5, translatable("Maximum pattern length"))

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        self.vocabulary_, codes = Vocabulary.learn(data)
        self.record_count_ = len(data)
        # As a fraction, because 0.1 × 30 is more than 3 in floating point.
        min_count = max(1, math.ceil(Fraction(str(self.min_support)) * len(data)))
        frequent = [np.flatnonzero(np.bincount(column) >= min_count) for column in codes.T]
        self.term_codes_ = np.concatenate(frequent)
        self.term_columns_ = np.repeat(np.arange(len(frequent)), [len(found) for found in frequent])
        self.patterns_, self.stopped_at_ = frequent_patterns(
            self._terms(codes), self.term_columns_, min_count, self.max_length, progress
        )
        if self.stopped_at_ and (self.min_support, self.max_length) != (FindFPOF.min_support, FindFPOF.max_length):
            raise InputError(
                "There are too many frequent patterns for FindFPOF. Lower the maximum pattern length (max_length) to "
                "%(length)s, raise the minimum support (min_support), or leave out columns that are nearly constant.",
                length=self.stopped_at_,
            )
        self.pattern_count_ = len(self.patterns_)
        progress(1)
        return self

    def anomaly_score(self, data: pd.DataFrame) -> np.ndarray:
        records, positions = distinct_rows(self._terms(self.vocabulary_.encode(data)))
        fpof = self.patterns_.matched_counts(records) / (self.record_count_ * max(1, self.pattern_count_))
        return (1 - fpof)[positions]

    def explain(self, data: pd.DataFrame) -> list[Explanation]:
        """A field is suspect by how much the FPOF would rise with the best other value in it."""
        records, positions = distinct_rows(self._terms(self.vocabulary_.encode(data)))
        parts = np.array_split(records, records.size // CELLS_AT_ONCE + 1)
        suspects = np.concatenate([self._suspects(part) for part in parts])
        return blame.explanations(suspects[positions], self.vocabulary_, self._reason)

    def _suspects(self, records: np.ndarray) -> np.ndarray:
        present = np.zeros(records.shape, order="F")
        best = np.zeros(records.shape, order="F")
        better = np.full(records.shape, blame.NONE, order="F")
        for term, contribution in enumerate(self.patterns_.term_contributions(records)):
            column = self.term_columns_[term]
            np.copyto(present[:, column], contribution, where=records[:, column] == term)
            np.copyto(better[:, column], self.term_codes_[term], where=contribution > best[:, column])
            np.maximum(best[:, column], contribution, out=best[:, column])
        return blame.suspects(best - present, better)

    def _terms(self, codes: np.ndarray) -> np.ndarray:
        """Replace the codes by terms, in place."""
        for column, size in enumerate(self.vocabulary_.sizes):
            terms = np.arange(*np.searchsorted(self.term_columns_, [column, column + 1]))
            # One more than the size, so that an unseen value wraps round to a place of its own.
            lookup = np.full(size + 1, NO_TERM, np.int32)
            lookup[self.term_codes_[terms]] = terms
            codes[:, column] = lookup.take(codes[:, column], mode="wrap")
        return codes

    def _reason(self, field: str | None, better: str | None) -> Message:
        if not self.stopped_at_:
            return self._advice(field, better)
        shortened = Message("Longer patterns were too many, so the maximum length is %(most)s.", most=self.stopped_at_)
        return Message("%(text)s", text=[self._advice(field, better), shortened])

    def _advice(self, field: str | None, better: str | None) -> Message:
        if not self.pattern_count_:
            return Message("No value is frequent in this table, so all records score the same. Lower min_support.")
        if field is None:
            return Message("No change of one value would make this record more common.")
        if not better:
            return Message("The record would fit the frequent patterns better if %(field)s were missing.", field=field)
        return Message(
            "The record would fit the frequent patterns better if %(field)s were “%(value)s”.",
            field=field,
            value=better,
        )
