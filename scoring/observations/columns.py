"""Which column of a long table holds what."""

from scoring.messages import translatable
from scoring.reading import Table
from scoring.values import spelling
from scoring.values.headers import columns_by_header
from scoring.values.roles import Columns, Roles

ROLES = Roles(
    {
        "patient": translatable("Patient id"),
        "code": translatable("Code"),
        "value": translatable("Value"),
        "unit": translatable("Unit"),
        "time": translatable("Time"),
        "name": translatable("Name of the code"),
        "text": translatable("Result as text"),
        "operator": translatable("Sign before the value"),
        "age": translatable("Age"),
        "sex": translatable("Sex"),
        "race": translatable("Race or ethnicity"),
        "id": translatable("Id of the row"),
    },
    required=("code", "value"),
    advice=translatable("Give one row for each value, with columns called “code” and “value”."),
)

# Whole headers, best first. They cover OMOP's measurement, i2b2's observation_fact and MIMIC's labevents.
_HEADERS = {
    "patient": "patientid personid subjectid patientnum patient subject person patid pid mrn patientnr fallnummer "
    "patientunitstayid stayid caseid recordid",
    "code": "code measurementconceptid conceptcd itemid loinc loinccode testcode labcode observationcode conceptid "
    "test testname labtest labname parameter analyte analyt variable measurement observation component item "
    "measurementsourcevalue",
    "value": "valueasnumber nvalnum valuenum numericvalue value result resultvalue labresult wert messwert ergebnis",
    "unit": "unit units unitsourcevalue unitconceptid unitscd valueuom uom einheit labmeasurenamesystem",
    "time": "measurementdatetime charttime datetime timestamp measurementdate startdate date datum time zeit "
    "zeitpunkt labresultoffset",
    "name": "label description conceptname testname labname namechar display measurementsourcevalue bezeichnung",
    "text": "tvalchar valuesourcevalue labresulttext valuetext value",
    "operator": "operatorconceptid operator comparator",
    "age": "age ageatobservation ageinyearsnum anchorage alter",
    "sex": "sex gender sexcd genderconceptid geschlecht",
    "race": "raceethnicity race ethnicity racecd raceconceptid ethnicityconceptid",
    "id": "measurementid observationid labeventid labid resultid rowid id",
}
# Failing that, a word of the header. The order settles headers such as "result unit" and "patient age".
_WORDS = {
    "unit": "unit units uom einheit",
    "time": "time date datetime datum zeit",
    "age": "age alter",
    "sex": "sex gender",
    "race": "race ethnicity ethnic",
    "patient": "patient patienten person subject pat",
    "value": "value result wert reading",
    "code": "code loinc test lab item parameter analyte measurement observation vital",
}
_NUMERIC_SHARE = 0.5


def propose_columns(table: Table) -> Columns:
    names = [name for name in table.frame if _is_filled(table, name)]
    whole = {role: [f"^{' ?'.join(header)}$" for header in headers.split()] for role, headers in _HEADERS.items()}
    partly = {role: [rf"\b{word}\b" for word in words.split()] for role, words in _WORDS.items()}
    columns = columns_by_header(names, partly, columns_by_header(names, whole, {}))
    return columns | _by_values(table, columns, names) if ROLES.untold(columns) else columns


def _by_values(table: Table, columns: Columns, names: list[str]) -> Columns:
    """The only column of numbers that is left holds the values, and the only one of words the codes."""
    free = [name for name in names if name not in columns.values()]
    numeric = [name for name in free if _is_numeric(table, name)]
    fitting = {"value": numeric, "code": [name for name in free if name not in numeric]}
    return {role: found[0] for role, found in fitting.items() if role not in columns and len(found) == 1}


def _is_filled(table: Table, name: str) -> bool:
    return bool((table.frame[name] != "").any())


def _is_numeric(table: Table, name: str) -> bool:
    cells = table.frame[name][table.frame[name] != ""].head(1_000)
    return sum(spelling.is_number(cell.strip()) for cell in cells) >= _NUMERIC_SHARE * len(cells)
