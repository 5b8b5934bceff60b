"""Which fields of oBDS 3, ADT-GEKID 2 and oBDS-RKI are read. Nothing else is, so no name or address can slip in.

Columns are named as in the Robert Koch Institute's tumour table. A field is named by its path below its group's
element, joined by underscores and without the `Menge_` wrappers, which makes most names the same in all three formats.
"""

from typing import NamedTuple


class Group(NamedTuple):
    """Fields that belong together, and so are all taken from one report."""

    places: tuple[str, ...]
    """Where the group's element can be, best first. In one place the latest is taken."""
    fields: dict[str, tuple[str, ...]]


def _same(*names: str) -> dict[str, tuple[str, ...]]:
    return {name: (name,) for name in names}


def _tnm(suffix: str) -> dict[str, tuple[str, ...]]:
    names = ["y_Symbol", "r_Symbol", "a_Symbol", "m_Symbol", "c_p_u_Praefix_T", "T", "c_p_u_Praefix_N", "N"]
    names += ["c_p_u_Praefix_M", "M", "L", "V", "Pn", "S", "UICC_Stadium"]
    return {f"TNM_Auflage_{suffix}": ("Version", "TNM_Version")} | {
        f"{name}_{suffix}": (name, f"TNM_{name}") for name in names
    }


def _at_diagnosis(part: str) -> tuple[str, ...]:
    return f"Diagnose/{part}", f"Primaerdiagnose/{part}"


def _first_treatment(part: str) -> tuple[str, ...]:
    """Follow-up reports are passed over: they describe a recurrence, not the tumour as it was diagnosed."""
    return *_at_diagnosis(part), f"OP/{part}", f"Menge_OP/OP/{part}", f"Pathologie/{part}"


_DIAGNOSIS = ("Diagnose", "Primaerdiagnose")
_HISTOLOGY = (*_at_diagnosis("Menge_Histologie/Histologie"), *_first_treatment("Histologie"))
_ASSIGNMENT = (*_DIAGNOSIS, "Tumorzuordnung")

PATIENT_GROUP = Group(
    ("Patienten_Stammdaten",),
    {
        "Geschlecht": ("Geschlecht", "Patienten_Geschlecht"),
        "Geburtsdatum": ("Geburtsdatum", "Patienten_Geburtsdatum"),
        "Verstorben": ("Vitalstatus_Verstorben",),
    },
)

TUMOUR_GROUPS = (
    Group(_ASSIGNMENT, {"Diagnose_ICD10_Code": ("Primaertumor_ICD_Code",)}),
    Group(_ASSIGNMENT, _same("Diagnosedatum", "Diagnosedatum_Genauigkeit")),
    Group(_ASSIGNMENT, _same("Seitenlokalisation")),
    Group(
        (*_DIAGNOSIS, "Pathologie"),
        {"Topographie_Code": ("Primaertumor_Topographie_ICD_O_Code", "Primaertumor_Topographie_ICD_O")}
        | _same("Diagnosesicherung", "DCN", "Anzahl_Tage_Diagnose_Tod", "Allgemeiner_Leistungszustand"),
    ),
    Group(
        (*_HISTOLOGY, "Tumorzuordnung"),
        {"Morphologie_Code": ("Morphologie_ICD_O_Code", "Morphologie_Code")} | _same("Grading"),
    ),
    Group(_HISTOLOGY, _same("LK_untersucht", "LK_befallen")),
    Group(_HISTOLOGY, _same("Sentinel_LK_untersucht", "Sentinel_LK_befallen")),
    Group(_first_treatment("cTNM"), _tnm("c")),
    Group((*_first_treatment("pTNM"), "OP/TNM", "Menge_OP/OP/TNM"), _tnm("p")),
    Group(
        _at_diagnosis("Menge_FM"), {"Fernmetastasen": ("Fernmetastase_Lokalisation", "Fernmetastase_FM_Lokalisation")}
    ),
    Group(
        _first_treatment("Modul_Mamma"),
        _same("HormonrezeptorStatus_Oestrogen", "HormonrezeptorStatus_Progesteron", "Her2neuStatus"),
    ),
    Group(_first_treatment("Modul_Mamma"), _same("TumorgroesseInvasiv", "TumorgroesseDCIS")),
    Group(_first_treatment("Modul_Mamma"), _same("Praetherapeutischer_Menopausenstatus")),
    Group(_first_treatment("Modul_Darm"), _same("RektumAbstandAnokutanlinie")),
    Group(_first_treatment("Modul_Darm"), _same("RASMutation")),
    Group(_first_treatment("Modul_Malignes_Melanom"), _same("Tumordicke", "Ulzeration", "LDH")),
    Group(
        _first_treatment("Modul_Prostata"),
        {
            "Gleason_Primaer": ("GleasonScore_GradPrimaer", "GleasonScore_GleasonGradPrimaer"),
            "Gleason_Sekundaer": ("GleasonScore_GradSekundaer", "GleasonScore_GleasonGradSekundaer"),
            "Gleason_Score": ("GleasonScore_ScoreErgebnis", "GleasonScore_GleasonScoreErgebnis"),
        },
    ),
    Group(_first_treatment("Modul_Prostata"), _same("PSA")),
    Group(
        ("OP", "Menge_OP/OP"),
        {"Residualstatus": ("Residualstatus_Lokale_Beurteilung_Residualstatus", "Lokale_Beurteilung_Residualstatus")},
    ),
    Group(("Tod", "Menge_Verlauf/Verlauf/Tod"), _same("Sterbedatum", "Tod_tumorbedingt")),
)

PASSED_OVER = {
    *("ST", "SYST", "Tumorkonferenz", "Menge_ST", "Menge_SYST", "Menge_Tumorkonferenz", "Menge_Folgeereignis"),
    *("Menge_OPS", "Menge_Weitere_Klassifikation", "Menge_Fruehere_Tumorerkrankung", "Todesursachen"),
}
"""Large parts that hold none of these fields. Not building them halves the time."""

LISTS = {"Fernmetastasen"}
"""Columns that hold every value of a repeated field. The others hold the first."""

DATES = ("Datum", "TNM_Datum", "Tumor_Histologiedatum")

MEANINGS = {
    "sex": "Geschlecht",
    "birth_date": "Geburtsdatum",
    "diagnosis_date": "Diagnosedatum",
    "death_date": "Sterbedatum",
    "age_at_diagnosis": "Diagnosealter",
    "days_to_death": "Anzahl_Tage_Diagnose_Tod",
    "vital_status": "Verstorben",
    "icd10": "Diagnose_ICD10_Code",
    "topography": "Topographie_Code",
    "morphology": "Morphologie_Code",
    "grade": "Grading",
    "laterality": "Seitenlokalisation",
    "basis": "Diagnosesicherung",
    "tnm_edition": "TNM_Auflage_p",
    "y_symbol": "y_Symbol_p",
    "t_prefix": "c_p_u_Praefix_T_p",
    "t": "T_p",
    "n_prefix": "c_p_u_Praefix_N_p",
    "n": "N_p",
    "m_prefix": "c_p_u_Praefix_M_p",
    "m": "M_p",
    "stage": "UICC_Stadium_p",
    "metastasis_site": "Fernmetastasen",
    "nodes_examined": "LK_untersucht",
    "nodes_positive": "LK_befallen",
}
