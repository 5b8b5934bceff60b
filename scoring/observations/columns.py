"""Which column of a long table holds what."""

import re

import pandas as pd

from scoring.messages import translatable
from scoring.observations.two_numbers import first_numbers
from scoring.values import headers
from scoring.values.headers import NUMBERED, Headers, header_words
from scoring.values.numbers import is_number, split_bounds
from scoring.values.roles import Roles, only_column

_NO_MEASURE = re.compile(
    rf"(?:\b{NUMBERED}|[ck]ode|\bzip|\bplz|\bmrn|nummer|datum|\bdate|\bdays?|\byear|jahr|\bmonth|\bseq)$|"
    r"birth(?! ?weight)|\bdob\b|phone|telefon|\bssn\b|^unnamed|"
    r"\b(?:costs?|expenses?|charges?|price|coverage|income|kosten|preis|latitude|longitude|concept)\b|cost$|"
    r"^(?:index|visit|visitnum|encounter|accession|order|sample|fall|ward|station|room|zimmer|bed|bett|site|"
    r"cent(?:re|er)|lat|lon|fips)$"
)
_FEWEST_IDS = 20
_ID_DIGITS = 7


def may_be_measure(header: str) -> bool:
    """Whether a column of numbers is no id, date, place or sum of money."""
    return not _NO_MEASURE.search(header_words(header))


def are_mostly_numbers(cells: list[str]) -> bool:
    """Bounds such as <0.5 count, and so does 120/80."""
    return sum(map(is_number, first_numbers(split_bounds(cells)[0]))) >= len(cells) / 2


def are_long_ids(cells: list[str]) -> bool:
    """Whether all are whole numbers of more digits than a measure has."""
    return all(cell.isdecimal() and len(cell) >= _ID_DIGITS for cell in cells)


def are_distinct_whole_numbers(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)


def _value_column(sample: pd.DataFrame) -> str:
    def are_results(cells: list[str]) -> bool:
        are_ids = are_long_ids(cells) or (len(cells) >= _FEWEST_IDS and are_distinct_whole_numbers(cells))
        return are_mostly_numbers(cells) and not are_ids

    return only_column(are_results)(sample[list(filter(may_be_measure, sample))])


ROLES = Roles(
    {
        "patient": translatable("Patient id"),
        "code": translatable("Code"),
        "value": translatable("Value"),
        "unit": translatable("Unit"),
        "time": translatable("Time"),
        "name": translatable("Name of the code"),
        "modifier": translatable("Modifier of the code"),
        "text": translatable("Result as text"),
        "operator": translatable("Sign before the value"),
        "age": translatable("Age"),
        "sex": translatable("Sex"),
        "race": translatable("Race or ethnicity"),
        "reporter": translatable("Hospital or other reporter"),
        "id": translatable("Id of the row"),
    },
    required=("code", "value"),
    advice=translatable("Give one row for each value, with columns called “code” and “value”."),
    # They cover OMOP's measurement, i2b2's observation_fact, MIMIC's labevents and omr, and eICU's lab.
    headers={
        "unit": headers.UNIT | Headers("labmeasurenamesystem"),
        "age": headers.AGE | Headers("ageatobservation ageinyearsnum anchorage"),
        "time": Headers("measurementdatetime")
        | headers.TIME
        | Headers(
            r"measurementdate chartdate startdate labresultoffset \w*offset (?:abnahme|entnahme|proben|mess)zeit\w*"
        ),
        "sex": Headers("sex gender sexcd genderconceptid geschlecht", r"\b(?:sex|gender)\b"),
        "race": Headers(
            "raceethnicity race ethnicity racecd raceconceptid ethnicityconceptid", r"\b(?:race|ethnic|ethnicity)\b"
        ),
        "patient": headers.PATIENT
        | Headers(
            "fallnummer patientunitstayid stayid caseid recordid usubjid subjid",
            r"\b(?:patient|patienten|person|subject|pat)\b",
        ),
        "value": headers.RESULT,
        "code": headers.CODE
        | Headers(
            "measurementconceptid conceptcd itemid loinc loinccode testcode labcode observationcode conceptid test "
            "testname labtest labname parameter analyte? variable measurement observation component item "
            "measurementsourcevalue resultname",
            r"\btest\b \blab\b \bitem\b \b(?:parameter|analyte|measurement|observation|vital(?!\sstatus))\b",
        ),
        "name": headers.CODE_NAME | Headers("testname labname namechar measurementsourcevalue"),
        "modifier": Headers("modifiercd modifier specimen specimentype fluid material"),
        "text": Headers("tvalchar valuesourcevalue labresulttext valuetext value"),
        "operator": Headers("operatorconceptid operator comparator"),
        "reporter": headers.REPORTER,
        "id": Headers("measurementid observationid labeventid labid resultid") | headers.ROW_ID,
    },
    by_values={
        "value": _value_column,
        "code": only_column(lambda cells: not are_mostly_numbers(cells)),
    },
    stand_ins={"code": "name"},
    barred={
        "code": headers.NEVER_A_CODE,
        "value": headers.NEVER_A_VALUE,
        "time": Headers(words=r"birth geburt death sterbe todes"),
    },
)
BY_HEADERS = ROLES._replace(by_values={}, stand_ins={})
"""For telling files apart, where no column may be taken for its values alone."""
