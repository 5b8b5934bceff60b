"""Finds the pairs of a whole table, each under the one rule that fits it best."""

import numpy as np
import pandas as pd

from scoring.oncology.multiple_primaries import Count
from scoring.records.cleaning import Cleaner
from scoring.records.items import id_numbers
from scoring.records.pairs.blocking import neighbours
from scoring.records.pairs.comparison import compared_columns, fields_of
from scoring.records.pairs.linkage import linked_pairs
from scoring.records.pairs.tumours import Tumours
from scoring.records.rules.families import pairs as rules
from scoring.records.settings import RecordSettings
from scoring.values.fingerprints import fingerprints

RARELY_REPEATED = 0.003
"""Where fewer patients' ids repeat than this, or only one, the table has a row for each patient."""
MOST_WITH_ONE_ID = 20
"""An id that more records share, such as 99999, stands for an unknown one."""


def find_pairs(frame: pd.DataFrame, settings: RecordSettings, cleaned: Cleaner) -> pd.DataFrame:
    """The rows `first` and `second` of each pair in the stored frame, and the key of its `rule`. The surest come first.

    Only the ids and the columns that experts see have a say.
    """
    table = _Table(frame, settings, cleaned)
    of_one_patient = table.sharing(table.patients)
    counts = table.tumours.counts(of_one_patient)
    are_equal = table.are_equal(of_one_patient)
    of_one_name = table.sharing(table.names)
    # By SEER's rules a tumour that arises a year or more later can be a new primary, at some sites.
    is_new = table.tumours.are_over_a_year_apart(of_one_patient) & (settings.coding == "naaccr")
    found = {
        rules.REPEATED_ROW: of_one_name[table.are_equal(of_one_name)],
        rules.REPEATED_ID: of_one_name[~table.may_share_a_name(of_one_name)],
        rules.DUPLICATE: np.concatenate([of_one_patient[are_equal], table.linked()]),
        rules.PATIENT_DIFFERS: of_one_patient[table.tumours.persons_differ(of_one_patient)],
        rules.MULTIPLE_PRIMARY: of_one_patient[(counts == Count.ONE) & ~is_new],
        rules.RECORDED_APART: of_one_patient[(counts == Count.ONE) | (counts == Count.ONE_BUT_RECORDED_APART)],
    }
    parts = [pd.DataFrame(pairs, columns=["first", "second"]).assign(rule=rule.key) for rule, pairs in found.items()]
    return pd.concat(parts).drop_duplicates(["first", "second"], ignore_index=True)


class _Table:
    """A method that takes pairs of rows, as two columns, answers for each."""

    def __init__(self, frame: pd.DataFrame, settings: RecordSettings, cleaned: Cleaner) -> None:
        self.size = len(frame)
        self.columns = compared_columns(settings)
        self.records = cleaned([column.name for column in self.columns])
        self.hashes = fingerprints(self.records, list(self.records))
        self.tumours = Tumours(self.records, settings.for_rules())
        self.patients = id_numbers(frame, settings.patient_column, settings)
        name, *numbers = settings.naming_columns or (settings.patient_column,)
        self.names = id_numbers(frame, name, settings)
        self.is_named_by_patient = np.full(self.size, name == settings.patient_column)
        for column in numbers:
            number = id_numbers(frame, column, settings)
            self.is_named_by_patient = number < 0
            self.names = np.where(self.names < 0, -1, self.names * (self.size + 1) + number + 1)

    def sharing(self, ids: np.ndarray) -> np.ndarray:
        numbers = pd.factorize(ids)[0]
        rows = np.flatnonzero((ids >= 0) & (np.bincount(numbers)[numbers] <= MOST_WITH_ONE_ID))
        return neighbours(ids[rows], rows, self.hashes[rows])

    def are_equal(self, pairs: np.ndarray) -> np.ndarray:
        return np.equal(*self.hashes[pairs].T)

    def may_share_a_name(self, pairs: np.ndarray) -> np.ndarray:
        """A patient's id names each of their tumours. Without the tumours' codes, the table's habit tells."""
        has_several_rows = len(pairs) > max(1, RARELY_REPEATED * self.size)
        may_be_two = has_several_rows | (self.tumours.counts(pairs) != Count.UNKNOWN)
        return self.is_named_by_patient[pairs[:, 0]] & may_be_two

    def linked(self) -> np.ndarray:
        return linked_pairs(fields_of(self.records, self.columns), self.size, self._may_be_one_tumour)

    def _may_be_one_tumour(self, pairs: np.ndarray) -> np.ndarray:
        """A person's two tumours agree in all that is the person's, which is much. So they must not be told apart."""
        possible = self.tumours.differences(pairs) <= 1
        one, other = self.patients[pairs].T
        of_one_patient = (one == other) & (one >= 0)
        own = pairs[of_one_patient]
        counts = self.tumours.counts(own)
        are_two = (counts == Count.TWO) | (counts == Count.ONE_BUT_RECORDED_APART) | self.tumours.sides_differ(own)
        possible[of_one_patient] &= ~are_two & ~self.tumours.are_over_a_year_apart(own)
        return possible
