"""The ICD-O-3 topographies, behaviours and histologies that an ICD-10 code stands for.

Sources: chapter II of ICD-10 with its notes, in WHO's editions, ICD-10-GM and ICD-10-CM; section 4 of ICD-O-3.
Each function takes a code that exists, such as C50.4 or C50.
"""

from functools import cache

from scoring.oncology.code_sets import (
    ICD10_NEOPLASMS,
    TOPOGRAPHIES,
    Codes,
    entry_by_range,
    entry_by_subsite,
    histologies,
    topographies,
)
from scoring.oncology.diagnoses import BEHAVIOUR_OF_BLOCK, ORGAN_OF_D_CODE
from scoring.oncology.tumour_types import BLOOD_AND_LYMPH, MELANOMAS

# fmt: off
ORGAN_SYSTEMS = {
    "C14": "C00-C14", "C26": "C15-C26", "C39": "C30-C39", "C55": "C53-C55", "C57": "C51-C58", "C63": "C60-C63",
    "C68": "C64-C68", "C72": "C70-C72", "C75": "C73-C75",
}
"""The categories that also hold the unspecified organs of a system."""

_SKIN = "C44 C51 C60 C63.2"
_SITES = {
    "C22": "C22", "C26.1": "C42.2", "C43": f"{_SKIN} C80", "C4A": f"{_SKIN} C80", "C45.0": "C38.4", "C45.1": "C48",
    "C45.2": "C38.0", "D03": f"{_SKIN} C69 C80", "D04": _SKIN, "D11": "C07 C08", "D12.6": "C18", "D16": "C40 C41",
    "C25.4": "C25", "D21": "C47 C49", "D37.5": "C19 C20", "D38.0": "C32", "D48.0": "C40 C41", "D48.1": "C47 C49",
}
"""Where a code's topographies are neither its own characters nor those of `ORGAN_OF_D_CODE`."""
ALSO_AT = {"C41": "C76 C80", "C43": "C76", "C47": "C49 C76 C80", "C49": "C47 C76 C80"}
"""Where else a tumour may lie whose morphology tells the tissue, and so the ICD-10 code."""

_LYMPHOMA = "9590 9591 9596"
_LEUKAEMIA = "9800-9809"
HISTOLOGIES_OF_CODE = {
    "C22.0": "8010 8140 8170-8180", "C22.2": "8970", "C22.3": "9120-9133",
    "C43": MELANOMAS, "D03": MELANOMAS, "C4A": "8247", "C45": "9050-9055", "C46": "9140",
    "D05.0": "8010 8519-8524",
    "C81": "9590 9596 9650-9667",
    "C82": f"{_LYMPHOMA} 9597 9675 9690-9698",
    "C83": f"{_LYMPHOMA} 9670-9689 9699 9712 9714 9727-9729 9735-9738 9761 9766 9811-9819 9823 9826 9835-9837",
    "C84": f"{_LYMPHOMA} 9700-9726 9827",
    "C85": f"{_LYMPHOMA} 9597 9670-9738 9766 9823 9970 9971",
    "C86": f"{_LYMPHOMA} 9700-9727",
    "C88": f"{_LYMPHOMA} 9671 9699 9760-9769",
    "C90": "9731-9734",
    "C91": f"{_LEUKAEMIA} 9591 9670 9687 9727-9729 9811-9837 9940 9948",
    "C92": f"{_LEUKAEMIA} 9840-9931 9945 9946 9963-9968 9984 9987",
    "C93": f"{_LEUKAEMIA} 9860 9861 9867 9891 9897 9945 9946",
    "C94": f"{_LEUKAEMIA} 9733 9742 9840-9993",
    "C95": "9800-9948",
    "C96": BLOOD_AND_LYMPH,
    "D45": "9950", "D46": "9920 9945 9975 9980-9993", "D47": BLOOD_AND_LYMPH,
}
"""The codes that name a kind of tumour, and not an organ."""
# fmt: on

CODES_OF_HISTOLOGY = {"9050-9053": "C45", "9140": "C46", "9590-9993 not 9749-9759 9765-9769": "C81-C96, D45-D47"}
"""The malignant tumours that ICD-10 never codes by their organ."""
MELANOMA_CODES = {"C44": "C43", "D04": "D03"}

BEHAVIOUR_DISPUTED = (
    "8130 8150-8158 8240-8242 8272 8442 8451 8462 8472 8473 8580-8585 8620 8680-8700 8832 8833 8936 9421 9590-9993"
)
"""Editions of ICD-O-3, or its national users, differ on their behaviour, while ICD-10 has stayed as it was."""


@cache
def sites_of_icd10(code: str) -> Codes:
    """The topographies that an ICD-10 code can mean: all, where it names no organ."""
    if listed := entry_by_subsite(_SITES, code):
        return topographies(listed)
    if code.startswith("C"):
        return (code[:3] != "C77" and (topographies(code[:5]) or topographies(code[:3]))) or TOPOGRAPHIES
    if len(code) == len("D07"):
        return frozenset().union(*(sites_of_icd10(each) for each in ICD10_NEOPLASMS if each.startswith(code)))
    organ = entry_by_subsite(ORGAN_OF_D_CODE, code)
    return topographies(ORGAN_SYSTEMS.get(organ[:3], organ[:3])) or TOPOGRAPHIES


def behaviour_of_icd10(code: str) -> str:
    """The behaviour of the code's block, or "" for a metastasis and for a block of a national variant."""
    if "C77" <= code[:3] <= "C7B" or code.startswith("D3A"):
        return ""
    return entry_by_range(BEHAVIOUR_OF_BLOCK, code[:3])


def histologies_of_icd10(code: str) -> Codes:
    """The histologies that the code names, which are none if it names an organ."""
    return histologies(entry_by_subsite(HISTOLOGIES_OF_CODE, code))
