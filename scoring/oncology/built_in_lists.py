"""Short code lists that are plain facts, for each coding system. Their labels are translatable."""

from scoring.messages import translatable

_UNKNOWN = translatable("Unknown")
_MALE, _FEMALE, _OTHER_SEX = translatable("Male"), translatable("Female"), translatable("Other or diverse")
_LEFT, _RIGHT, _BOTH = translatable("Left"), translatable("Right"), translatable("Both sides")
_MIDLINE, _UNPAIRED = translatable("Midline"), translatable("Not a paired organ")
_ONE_SIDE = translatable("One side, not stated which")
_ALIVE, _DEAD = translatable("Alive"), translatable("Dead")
_CYTOLOGY = translatable("Cytology")
_TRANSGENDER = translatable("Transgender")

_DIFFERENTIATION = {
    "1": translatable("Well differentiated"),
    "2": translatable("Moderately differentiated"),
    "3": translatable("Poorly differentiated"),
    "4": translatable("Undifferentiated"),
}
_ICD_O_GRADE = _DIFFERENTIATION | {
    "5": translatable("T-cell"),
    "6": translatable("B-cell"),
    "7": translatable("Null cell"),
    "8": translatable("Natural killer cell"),
    "9": _UNKNOWN,
}
_BEHAVIOUR = {
    "0": translatable("Benign"),
    "1": translatable("Uncertain whether benign or malignant"),
    "2": translatable("In situ"),
    "3": translatable("Malignant, primary"),
    "6": translatable("Malignant, metastasis"),
    "9": translatable("Malignant, uncertain whether primary"),
}
_EUROPEAN_BASIS = {
    "0": translatable("Death certificate only"),
    "1": translatable("Clinical, without tests"),
    "2": translatable("Clinical, with imaging or other tests"),
    "4": translatable("Tumour markers"),
    "5": _CYTOLOGY,
    "6": translatable("Histology of a metastasis"),
    "7": translatable("Histology"),
    "7.1": translatable("Histology of the primary tumour"),
    "7.2": translatable("Histology of a metastasis"),
    "7.3": translatable("Histology at autopsy"),
    "8": translatable("Cytogenetic or molecular test"),
    "9": _UNKNOWN,
}
_PREFIX = {
    "c": translatable("Clinical"),
    "p": translatable("Pathological"),
    "u": translatable("By ultrasound"),
    "yc": translatable("Clinical, after therapy"),
    "yp": translatable("Pathological, after therapy"),
}

BUILT_IN_LISTS: dict[str, dict[str, dict[str, str]]] = {
    "obds": {
        "sex": {"M": _MALE, "W": _FEMALE, "F": _FEMALE, "D": _OTHER_SEX, "S": _OTHER_SEX}
        | {"X": translatable("Not stated"), "U": _UNKNOWN},
        "laterality": {"L": _LEFT, "R": _RIGHT, "B": _BOTH, "M": _MIDLINE, "T": _UNPAIRED, "U": _UNKNOWN},
        "grade": _DIFFERENTIATION
        | {
            "0": translatable("Melanoma of the conjunctiva"),
            "L": translatable("Low grade"),
            "M": translatable("Intermediate grade"),
            "H": translatable("High grade"),
            "B": translatable("Borderline"),
            "X": translatable("Can’t be assessed"),
            "T": translatable("Does not apply"),
            "U": _UNKNOWN,
        },
        "basis": _EUROPEAN_BASIS,
        "behaviour": _BEHAVIOUR,
        "t_prefix": _PREFIX,
        "n_prefix": _PREFIX,
        "m_prefix": _PREFIX,
    },
    "encr": {
        "sex": {"1": _MALE, "2": _FEMALE, "3": _OTHER_SEX, "9": _UNKNOWN},
        "laterality": {"0": _UNPAIRED, "1": _RIGHT, "2": _LEFT, "3": _ONE_SIDE, "4": _BOTH, "9": _UNKNOWN},
        "grade": _ICD_O_GRADE,
        "basis": _EUROPEAN_BASIS,
        "behaviour": _BEHAVIOUR,
        "vital_status": {"1": _ALIVE, "2": _DEAD, "9": _UNKNOWN},
    },
    "naaccr": {
        "sex": {"1": _MALE, "2": _FEMALE, "3": _OTHER_SEX, "9": _UNKNOWN} | dict.fromkeys("456", _TRANSGENDER),
        "laterality": {"0": _UNPAIRED, "1": _RIGHT, "2": _LEFT, "3": _ONE_SIDE, "4": _BOTH, "5": _MIDLINE}
        | {"9": _UNKNOWN},
        "grade": _ICD_O_GRADE,
        "basis": {
            "1": translatable("Histology"),
            "2": _CYTOLOGY,
            "3": translatable("Histology with immunophenotyping or genetics"),
            "4": translatable("Microscopy, method not stated"),
            "5": translatable("Laboratory test or marker"),
            "6": translatable("Seen directly, without microscopy"),
            "7": translatable("Imaging, without microscopy"),
            "8": translatable("Clinical only"),
            "9": _UNKNOWN,
        },
        "behaviour": _BEHAVIOUR,
        "vital_status": {"0": _DEAD, "1": _ALIVE},
    },
}
"""Each code's label, by coding system and meaning."""
