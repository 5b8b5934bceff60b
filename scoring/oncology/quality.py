"""What the usual indicators of a registry's quality count. Each function takes codes in lower case, or "".

They are modelled on IARC's Cancer Incidence in Five Continents and on ENCR's indicators (Giusti et al., Frontiers in
Oncology, 2023). The unspecific morphologies are ICD-O-3's unspecified neoplasms, lymphomas and leukaemias.
"""

import re

from scoring.oncology import tumour_codes
from scoring.oncology.code_sets import histologies
from scoring.oncology.morphologies import FIRST_OF_BLOOD_AND_LYMPH
from scoring.oncology.tumour_types import MELANOMAS

BLOOD_GROUP = "C81–C96"
OTHER_SKIN = "C44"
UNKNOWN_SITES = {"C80"}
ILL_DEFINED_SITES = {"C26", "C39", "C48", "C76", *UNKNOWN_SITES}
WITHOUT_STAGE = {"C70", "C71", "C72", "C26", "C39", "C76", *UNKNOWN_SITES, BLOOD_GROUP}
UNSPECIFIC_MORPHOLOGIES = {
    *range(8000, 8006),
    *(9590, 9591, 9596, 9727, 9760, 9800, 9801, *range(9805, 9810), 9820, 9832, 9835, 9860, 9960, 9970, 9975, 9989),
}


def site_group(icd10: str, topography: str, morphology: str) -> str:
    """The first three characters of the ICD-10 code, or else of the topography. Blood and lymph are one group."""
    histology = int(tumour_codes.histology(morphology) or 0)
    found = re.match(r"[cd]\d\d", icd10) or re.match(r"c\d\d", topography)
    site = found[0].upper() if found else ""
    if histology >= FIRST_OF_BLOOD_AND_LYMPH or "C81" <= site <= "C96" or site in ("C42", "D45", "D46"):
        return BLOOD_GROUP
    return "C43" if site == OTHER_SKIN and str(histology) in histologies(MELANOMAS) else site


def is_counted(site: str, behaviour: str) -> bool:
    """Whether the indicators count a tumour: it is malignant for all that is known, and no other skin cancer."""
    is_malignant = behaviour not in ("0", "1", "2") and (behaviour == "3" or not site.startswith("D"))
    return is_malignant and site != OTHER_SKIN
