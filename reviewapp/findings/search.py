"""Finds records by what a reporter quotes: their own id, or their patient's."""

from typing import NamedTuple

import numpy as np

from reviewapp.accounts.models import User
from reviewapp.findings.index import Index
from reviewapp.findings.record import VIEWED
from reviewapp.findings.values import locating_values
from reviewapp.review.models import Outcome
from scoring.hashing import hash_texts
from scoring.values.distinct import distinct_values

MOST_FOUND = 50
MOST_LEADING_ZEROS = 20


class Match(NamedTuple):
    position: int
    source_id: str
    record: dict[str, str]
    """What else its reporter finds it by."""
    outcome: Outcome


def positions_with_id(index: Index, source_id: str) -> list[int]:
    """The positions of the records with this id, then of this patient's. Of those, the ones in doubt come first."""
    rows, of_patient = _rows_with(index.id_keys, source_id), _rows_of_patient(index, source_id)
    if len(of_patient) > 1:
        in_doubt = {row for row, verdict in index.verdicts.current.items() if verdict.outcome != Outcome.CLEAR}
        of_patient.sort(key=lambda row: row not in in_doubt)
    return [row + 1 for row in dict.fromkeys(rows + of_patient)][:MOST_FOUND]


def viewed_matches(actor: User, index: Index, positions: list[int]) -> list[Match]:
    rows = [position - 1 for position in positions]
    source_ids, located, current = index.source_ids(rows), locating_values(index, rows), index.verdicts.current
    VIEWED.record(actor, index.extract, source=index.extract.source, record_ids=source_ids)
    return [
        Match(row + 1, source_id, located[row], Outcome(current[row].outcome if row in current else Outcome.UNJUDGED))
        for row, source_id in zip(rows, source_ids, strict=True)
    ]


def _rows_of_patient(index: Index, patient_id: str) -> list[int]:
    if (patients := index.extract.kind.patient_ids(index)) is None:
        return []
    codes, names = distinct_values(patients)
    return _rows_with(hash_texts([str(name).strip() for name in names])[codes], patient_id)


def _rows_with(keys: np.ndarray, sought: str) -> list[int]:
    """The rows whose key is the hash of this id, or else of one that differs from it in leading zeros."""
    rows = np.flatnonzero(keys == hash_texts([sought])[0])
    if not len(rows) and sought.isdecimal():
        padded = ["0" * zeros + sought.lstrip("0") for zeros in range(MOST_LEADING_ZEROS + 1)]
        rows = np.flatnonzero(np.isin(keys, hash_texts(list(filter(None, padded)))))
    return rows.tolist()
