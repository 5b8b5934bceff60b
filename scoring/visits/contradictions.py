"""Finds diagnoses that contradict sex, age, another diagnosis or their lab, and drugs that lack their indication."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message, translatable
from scoring.values import cells
from scoring.visits.codes import Classifications
from scoring.visits.restrictions import (
    DEFINING_LABS,
    EXCLUSIVE,
    INDICATIONS,
    OF_EITHER_ANATOMY,
    OF_ONE_SEX,
    OF_SOME_AGES,
    ROUTINE,
    Diagnoses,
    Drugs,
)
from scoring.visits.table import DIAGNOSIS, FEMALE, LAB, MALE, MEDICATION, Visits

ERROR_SCORE = 10.0
WARNING_SCORE = 5.0
NO_INDICATION_SCORE = 3.0
"""These scores are above most likelihood ratios, since they need no counting to be worth a query."""
SAME_UNIT = 2.5
"""A lab's value is taken to be in the unit of its limit if it is within this factor of it."""
FEWEST_OF_ONE_SEX = 20
MOST_AGAINST_SEX = 0.3
"""Where more of so many patients with a diagnosis of one sex have the other, the sexes or the codes are misread."""
_VISIT = ["patient", "visit"]
_NEVER_LOW = translatable("No lab result of this visit shows %(code)s: the lowest %(lab)s is %(value)s.")
_NEVER_HIGH = translatable("No lab result of this visit shows %(code)s: the highest %(lab)s is %(value)s.")
_IN_THE_PAST = r"(?i)\b(?:history|past|previous|h/o|z\.? ?n\b|zustand nach)"


class Contradiction(NamedTuple):
    score: float
    reason: Message
    cause: str


Found = Iterator[tuple[int, Contradiction]]
"""Rows, each with its contradiction."""


def contradictions(data: Visits, classifications: Classifications) -> dict[int, Contradiction]:
    """The gravest contradiction of each item that has one, by the item's position."""
    checks = _Checks(data.rows, classifications)
    of_row = dict([*checks.indications(), *checks.labs(), *checks.exclusions(), *checks.ages(), *checks.sexes()])
    positions = pd.Index(data.items).get_indexer(list(of_row)).tolist()
    return {position: found for position, found in zip(positions, of_row.values(), strict=True) if position >= 0}


def misread_sexes(data: Visits) -> Iterator[Message]:
    """A note, if so many diagnoses contradict the patient's sex that the column can't mean what it is read as."""
    if (data.rows["sex"] == "").all():
        return
    diagnoses = _Entries(data.rows, DIAGNOSIS, Classifications.of(data.rows))
    rows = pd.concat(diagnoses.among(listed).assign(expected=sex) for sex, listed in OF_ONE_SEX.items())
    rows = rows[rows["sex"] != ""]
    patients = rows["patient"].nunique()
    against = rows["patient"][rows["sex"].astype("str") != rows["expected"]].nunique()
    if patients >= FEWEST_OF_ONE_SEX and against > MOST_AGAINST_SEX * patients:
        yield Message(
            "The sex is not used, since it contradicts the diagnoses of %(count)s of the %(all)s patients who have "
            "one of women or of men. Write it as female and male.",
            count=against,
            all=patients,
        )


def are_routine(data: Visits, classifications: Classifications) -> np.ndarray:
    """Which items are medications that need no diagnosis."""
    return np.isin(data.items, _Entries(data.rows, MEDICATION, classifications).among(ROUTINE).index)


class _Entries:
    """The rows of one type, with each one's `standard` code and `name`."""

    def __init__(self, rows: pd.DataFrame, kind: str, classifications: Classifications) -> None:
        rows = rows[rows["type"] == kind]
        names = cells.first_filled(rows["label"].array, rows["code"].array)
        self.rows = rows.assign(standard=classifications.standard_codes(rows), name=names)
        groups = self.rows.groupby(["standard", "name"], observed=True)
        self._distinct, self._positions = groups.size().index.tolist(), groups.ngroup().to_numpy()

    def among(self, listed: Diagnoses | Drugs) -> pd.DataFrame:
        return self.rows[np.array([listed.include(*each) for each in self._distinct], bool)[self._positions]]


class _Checks:
    def __init__(self, rows: pd.DataFrame, classifications: Classifications) -> None:
        self.lists_comorbidities = classifications.lists_comorbidities
        self.lab_rows = rows[(rows["type"] == LAB) & rows["value"].notna()]
        self.diagnoses = _Entries(rows, DIAGNOSIS, classifications)
        self.medications = _Entries(rows, MEDICATION, classifications)

    def sexes(self) -> Found:
        if (self.diagnoses.rows["sex"] == "").all():
            return
        exempt = self.diagnoses.among(OF_EITHER_ANATOMY)["patient"]
        for sex, other in ((FEMALE, MALE), (MALE, FEMALE)):
            rows = self.diagnoses.among(OF_ONE_SEX[sex])
            for row, name in rows["name"][(rows["sex"] == other) & ~rows["patient"].isin(exempt)].items():
                reason = (
                    Message("%(code)s is a diagnosis of women, but the patient is recorded as male.", code=name)
                    if sex == FEMALE
                    else Message("%(code)s is a diagnosis of men, but the patient is recorded as female.", code=name)
                )
                yield row, Contradiction(ERROR_SCORE, reason, f"sex {name}")

    def ages(self) -> Found:
        if self.diagnoses.rows["age"].isna().all():
            return
        for youngest, oldest, diagnoses in OF_SOME_AGES:
            rows = self.diagnoses.among(diagnoses)
            rows = rows[(rows["standard"] != "") | ~rows["name"].astype("str").str.contains(_IN_THE_PAST)]
            for row, name, age in rows.loc[
                (rows["age"] < youngest) | (rows["age"] > oldest), ["name", "age"]
            ].itertuples():
                reason = (
                    Message(
                        "%(code)s is expected from the age of %(limit)s, but the patient is %(age)s.",
                        code=name,
                        limit=youngest,
                        age=int(age),
                    )
                    if age < youngest
                    else Message(
                        "%(code)s is expected up to the age of %(limit)s, but the patient is %(age)s.",
                        code=name,
                        limit=oldest,
                        age=int(age),
                    )
                )
                yield row, Contradiction(ERROR_SCORE, reason, f"age {name}")

    def exclusions(self) -> Found:
        """Diagnoses that exclude another. Only the first of a pair is flagged, since one query settles both."""
        for pair in EXCLUSIVE:
            first, second = (
                self.diagnoses.rows.loc[self.diagnoses.rows["standard"].str.match(shape), [*_VISIT, "name"]]
                for shape in pair
            )
            others = second.sort_values("name").drop_duplicates(_VISIT).set_index(_VISIT)["name"].rename("other")
            for row, name, other in first.join(others, on=_VISIT, how="inner")[["name", "other"]].itertuples():
                reason = Message(
                    "%(code)s contradicts another diagnosis of this visit: %(other)s.", code=name, other=other
                )
                yield row, Contradiction(WARNING_SCORE, reason, f"pair {pair}")

    def labs(self) -> Found:
        labs = self.lab_rows
        if labs.empty:
            return
        for diagnoses, lab, is_low, limit in DEFINING_LABS:
            own = labs[labs["code"].str.fullmatch(lab, case=False) | labs["label"].str.fullmatch(lab, case=False)]
            own = own[[*_VISIT, "value"]].assign(lab=cells.first_filled(own["label"].array, own["code"].array))
            extremes = own.sort_values(["value", "lab"], ascending=is_low).drop_duplicates(_VISIT).set_index(_VISIT)
            bounds = (limit, limit * SAME_UNIT) if is_low else (limit / SAME_UNIT, limit)
            normal = extremes[extremes["value"].between(*bounds)]
            rows = self.diagnoses.among(diagnoses)[[*_VISIT, "name"]].join(normal, on=_VISIT, how="inner")
            for row, name, lab_name, value in rows[["name", "lab", "value"]].itertuples():
                reason = Message(_NEVER_LOW if is_low else _NEVER_HIGH, code=name, lab=lab_name, value=f"{value:g}")
                yield row, Contradiction(WARNING_SCORE, reason, f"lab {name}")

    def indications(self) -> Found:
        """Each patient's first drug without its indication. A local diagnosis code may name any indication."""
        if not self.lists_comorbidities:
            return
        patients, is_icd = self.diagnoses.rows["patient"], self.diagnoses.rows["standard"] != ""
        for drugs, diagnoses, indication in INDICATIONS:
            rows = self.medications.among(drugs)
            explained = pd.concat([self.diagnoses.among(diagnoses)["patient"], patients[~is_icd]])
            rows = rows[rows["patient"].isin(patients) & ~rows["patient"].isin(explained)]
            first = rows.astype({"visit": "str"}).sort_values(["day", "visit", "name"]).drop_duplicates("patient")
            for row, name in first["name"].items():
                reason = Message(
                    "%(code)s is given for %(indication)s, which none of the patient’s diagnoses names.",
                    code=name,
                    indication=Message(indication),
                )
                yield row, Contradiction(NO_INDICATION_SCORE, reason, f"without {indication}")
