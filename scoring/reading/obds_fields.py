"""Which fields of oBDS 3, ADT-GEKID 2 and oBDS-RKI are read. Nothing else is, so no name or address can slip in.

Columns are named as in the Robert Koch Institute's tumour table. A field is named by its path below its group's
element, joined by underscores and without the `Menge_` wrappers, which makes most names the same in all three formats.
"""

from typing import Literal, NamedTuple

from scoring.reading.table import KnownColumn

EVENT, ASSIGNMENT = "", "Tumorzuordnung"
"""Two parts that are no path below an event: the event's own element, and its report's assignment to a tumour."""


class Group(NamedTuple):
    """Fields that belong together, and so are all taken from one event."""

    parts: tuple[str, ...]
    """Where below an event the group's element can be. The first that has values is read."""
    fields: dict[str, tuple[str, ...]]


def _same(*names: str) -> dict[str, tuple[str, ...]]:
    return {name: (name,) for name in names}


def _tnm(suffix: str) -> dict[str, tuple[str, ...]]:
    names = ["y_Symbol", "r_Symbol", "a_Symbol", "m_Symbol", "c_p_u_Praefix_T", "T", "c_p_u_Praefix_N", "N"]
    names += ["c_p_u_Praefix_M", "M", "L", "V", "Pn", "S", "UICC_Stadium"]
    return {f"TNM_Auflage_{suffix}": ("Version", "TNM_Version")} | {
        f"{name}_{suffix}": (name, f"TNM_{name}") for name in names
    }


HISTOLOGY_PARTS = ("Menge_Histologie/Histologie", "Histologie")
TNM_PARTS = ("cTNM", "pTNM", "TNM", "Menge_TNM/TNM")
EVENT_DATES = (
    "Datum",
    "OP_Datum",
    "Datum_OP",
    "Untersuchungsdatum_Verlauf",
    "TNM_Datum",
    "Tumor_Histologiedatum",
    "Befunddatum",
)
RECURRENCE_SYMBOLS = ("r_Symbol", "TNM_r_Symbol")
_MORPHOLOGY = ("Morphologie_ICD_O_Code", "Morphologie_Code")

PATIENT = Group(
    ("Patienten_Stammdaten",),
    {
        "Geschlecht": ("Geschlecht", "Patienten_Geschlecht"),
        "Geburtsdatum": ("Geburtsdatum", "Patienten_Geburtsdatum"),
        "Geburtsdatum_Genauigkeit": ("Geburtsdatum_Genauigkeit",),
        "Verstorben": ("Vitalstatus_Verstorben",),
    },
)

ICD10 = Group((EVENT, ASSIGNMENT), {"Diagnose_ICD10_Code": ("Primaertumor_ICD_Code",)})
DIAGNOSIS_DATE = Group((EVENT, ASSIGNMENT), _same("Diagnosedatum", "Diagnosedatum_Genauigkeit"))
SIDE = Group((EVENT, ASSIGNMENT), _same("Seitenlokalisation"))
ASSIGNED_MORPHOLOGY = Group((ASSIGNMENT,), {"assigned morphology": _MORPHOLOGY})
OF_EVERY_REPORT = (ICD10, DIAGNOSIS_DATE, SIDE, ASSIGNED_MORPHOLOGY)

BASIS = Group((EVENT,), _same("Diagnosesicherung"))
HISTOLOGY = Group(HISTOLOGY_PARTS, {"Morphologie_Code": _MORPHOLOGY} | _same("Grading"))
NODES = Group(HISTOLOGY_PARTS, _same("LK_untersucht", "LK_befallen"))
CLINICAL_TNM = Group(("cTNM",), _tnm("c"))
PATHOLOGICAL_TNM = Group(("pTNM", "TNM"), _tnm("p"))
METASTASES = Group(
    ("Menge_FM/Fernmetastase",),
    {"Fernmetastasen": ("Lokalisation", "FM_Lokalisation"), "metastasis date": ("Diagnosedatum", "FM_Diagnosedatum")},
)
RESIDUAL_STATUS = Group(
    (EVENT,),
    {"Residualstatus": ("Residualstatus_Lokale_Beurteilung_Residualstatus", "Lokale_Beurteilung_Residualstatus")},
)

OF_THE_PRIMARY_TUMOUR = (
    Group((EVENT,), {"Topographie_Code": ("Primaertumor_Topographie_ICD_O_Code", "Primaertumor_Topographie_ICD_O")}),
    BASIS,
    Group((EVENT,), _same("DCN", "Anzahl_Tage_Diagnose_Tod", "Allgemeiner_Leistungszustand")),
    HISTOLOGY,
    NODES,
    Group(HISTOLOGY_PARTS, _same("Sentinel_LK_untersucht", "Sentinel_LK_befallen")),
    CLINICAL_TNM,
    PATHOLOGICAL_TNM,
    METASTASES,
    Group(
        ("Modul_Mamma",), _same("HormonrezeptorStatus_Oestrogen", "HormonrezeptorStatus_Progesteron", "Her2neuStatus")
    ),
    Group(("Modul_Mamma",), _same("TumorgroesseInvasiv", "TumorgroesseDCIS")),
    Group(("Modul_Mamma",), _same("Praetherapeutischer_Menopausenstatus")),
    Group(("Modul_Darm",), _same("RektumAbstandAnokutanlinie")),
    Group(("Modul_Darm",), _same("RASMutation")),
    Group(("Modul_Malignes_Melanom",), _same("Tumordicke", "Ulzeration", "LDH")),
    Group(
        ("Modul_Prostata",),
        {
            "Gleason_Primaer": ("GleasonScore_GradPrimaer", "GleasonScore_GleasonGradPrimaer"),
            "Gleason_Sekundaer": ("GleasonScore_GradSekundaer", "GleasonScore_GleasonGradSekundaer"),
            "Gleason_Score": ("GleasonScore_ScoreErgebnis", "GleasonScore_GleasonScoreErgebnis"),
        },
    ),
    Group(("Modul_Prostata",), _same("PSA")),
    RESIDUAL_STATUS,
)
"""Read from diagnoses, operations and pathology reports, unless their TNM is a recurrence's."""

DEATH_DATE = Group((EVENT,), _same("Sterbedatum", "Sterbedatum_Genauigkeit"))
OF_A_DEATH = (DEATH_DATE, Group((EVENT,), _same("Tod_tumorbedingt")))

GROUPS = (*OF_EVERY_REPORT, *OF_THE_PRIMARY_TUMOUR, *OF_A_DEATH)


def _staged(suffix: str, staging: Literal["clinical", "pathological"]) -> dict[str, KnownColumn]:
    meanings = {"TNM_Auflage": "tnm_edition", "y_Symbol": "y_symbol", "UICC_Stadium": "stage"}
    for letter in "TNM":
        meanings |= {f"c_p_u_Praefix_{letter}": f"{letter.lower()}_prefix", letter: letter.lower()}
    return {f"{name}_{suffix}": KnownColumn(meaning, staging) for name, meaning in meanings.items()}


ALWAYS_KEPT = {
    "Geschlecht": KnownColumn("sex"),
    "Geburtsdatum": KnownColumn("birth_date"),
    "Diagnosedatum": KnownColumn("diagnosis_date"),
    "Sterbedatum": KnownColumn("death_date"),
    "Diagnosealter": KnownColumn("age_at_diagnosis"),
    "Anzahl_Tage_Diagnose_Tod": KnownColumn("days_to_death"),
    "Verstorben": KnownColumn("vital_status"),
    "Diagnose_ICD10_Code": KnownColumn("icd10"),
    "Topographie_Code": KnownColumn("topography"),
    "Morphologie_Code": KnownColumn("morphology"),
    "Grading": KnownColumn("grade"),
    "Seitenlokalisation": KnownColumn("laterality"),
    "Diagnosesicherung": KnownColumn("basis"),
    **_staged("p", "pathological"),
    "Fernmetastasen": KnownColumn("metastasis_site"),
    "LK_untersucht": KnownColumn("nodes_examined"),
    "LK_befallen": KnownColumn("nodes_positive"),
    "TumorgroesseInvasiv": KnownColumn("tumour_size"),
}
"""The columns that a table has even if no tumour fills them."""

_PRECISION = {"E": "exact", "T": "month", "M": "year", "V": "estimated"}
_DATES = {"Geburtsdatum": "birth_date", "Diagnosedatum": "diagnosis_date", "Sterbedatum": "death_date"}

KNOWN_COLUMNS = {
    **ALWAYS_KEPT,
    **_staged("c", "clinical"),
    **{f"{name}_Genauigkeit": KnownColumn(date, part="precision", codes=_PRECISION) for name, date in _DATES.items()},
}
