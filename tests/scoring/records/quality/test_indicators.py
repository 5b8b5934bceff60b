"""The indicators against counts made by hand, on the same ten tumours in three codings."""

import numpy as np
import pandas as pd
import pytest

from scoring.messages import Message
from scoring.records.cleaning import cleaned
from scoring.records.quality.tallies import Tally, count_indicators
from scoring.records.settings import Column, RecordSettings

TUMOURS = """
hospital year sex age site  morphology basis       stage t n
A        2020 f   60  C50.4 8500/3     histology   IIA   2 0
A        2020 f   71  C50.9 8500/2     histology   0     - -
A        2020 m   80  C80.9 8000/3     certificate -     - -
A        2021 m   -   C34.1 8010/3     clinical    -     2 1
A        2021 m   66  C44.3 8090/3     histology   -     - -
B        2020 f   45  C44.5 8720/3     histology   -     2 X
B        2021 m   77  C76.2 8140/3     cytology    -     - -
B        2021 f   59  C77.9 9590/3     unknown     -     - -
B        2021 m   90  C18.7 8000/3     certificate -     - -
B        2021 f   52  C18.2 8140/3     histology   III   - -
"""
CODES = {
    "encr": {
        "f": "2",
        "m": "1",
        "histology": "7",
        "cytology": "5",
        "clinical": "2",
        "certificate": "0",
        "unknown": "9",
    },
    "obds": {
        "f": "W",
        "m": "M",
        "histology": "7.1",
        "cytology": "5",
        "clinical": "1",
        "certificate": "0",
        "unknown": "9",
    },
    "naaccr": {
        "f": "2",
        "m": "1",
        "histology": "1",
        "cytology": "2",
        "clinical": "7",
        "certificate": "9",
        "unknown": "9",
    },
}
MEANINGS = {"age": "age_at_diagnosis", "site": "topography", "year": "diagnosis_date", "source": "reporting_source"}
FAILING = np.array([1, 3])


def counted(coding, without=(), failing=FAILING):
    header, *rows = (line.split() for line in TUMOURS.strip().splitlines())
    table = pd.DataFrame(rows, columns=header).replace("-", "")
    if coding == "naaccr":
        table["source"] = np.where(table["basis"] == "certificate", "7", "1")
        table["age"] = table["age"].replace("", "999")
    table[["sex", "basis"]] = table[["sex", "basis"]].replace(CODES[coding])
    table = table.drop(columns=list(without))
    columns = (Column(name, meaning=MEANINGS.get(name, name), part="year" * (name == "year")) for name in table)
    settings = RecordSettings(tuple(columns), coding=coding)
    return count_indicators(
        cleaned(table, settings, list(table)), settings, by="hospital", time="year", failing=failing
    )


@pytest.mark.parametrize("coding", CODES)
def test_each_indicator_equals_the_count_by_hand(coding):
    tallies = counted(coding).tallies
    # The tumour in situ and the basal-cell carcinoma don't count, and the melanoma does.
    assert {key: each.overall for key, each in tallies.items()} == {
        "microscopically_verified": Tally(4, 8),
        "death_certificate_only": Tally(2, 8),
        "unknown_basis": Tally(1, 8),
        "unknown_site": Tally(1, 8),
        "ill_defined_site": Tally(2, 8),
        "unspecific_morphology": Tally(3, 8),
        "unknown_age": Tally(1, 8),
        "unknown_stage": Tally(2, 5),
        "rule_failures": Tally(2, 10),
    }
    verified = tallies["microscopically_verified"]
    assert verified.by["reporter"] == {"A": Tally(1, 3), "B": Tally(3, 5)}
    assert verified.by["sex"] == {"female": Tally(3, 4), "male": Tally(1, 4)}
    assert verified.by["year"] == {"2020": Tally(2, 3), "2021": Tally(2, 5)}
    assert verified.by["site"]["C18"] == Tally(1, 2)
    assert verified.by_reporter_and_year["B"] == {"2020": Tally(1, 1), "2021": Tally(2, 4)}
    assert tallies["ill_defined_site"].expected == pytest.approx({"A": 1 / 5, "B": 1 / 3})


def test_what_cannot_be_computed_is_said_with_its_cause_and_never_given_as_zero():
    report = counted("naaccr", without=["source", "morphology"], failing=None)
    assert {key: str(Message.from_json(why)) for key, why in report.not_computable.items()} == {
        "death_certificate_only": "No code of “basis” is known to say this.",
        "unspecific_morphology": "No column has the meaning “Morphology (ICD-O-3)”.",
        "rule_failures": "No rule can run.",
    }
    assert report.tallies.keys().isdisjoint(report.not_computable)
