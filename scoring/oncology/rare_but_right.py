"""Combinations that few records have, but that are well described, so that their rarity is no sign of an error.

Source: the tumours that the WHO classifications of tumours list for each organ.
"""

from scoring.oncology.code_sets import Codes, histologies, topographies
from scoring.oncology.tumour_types import MELANOMAS, sites_of

_BREAST = "C50"
_OF_THE_BREAST = "8500-8543"

# fmt: off
_RARE_TYPES = {
    "9590-9731 9734-9738": "not C42 C77",  # lymphomas and plasmacytomas outside the nodes
    "8800-8921 9120-9133": "not C40-C42 C47-C49 C77",  # sarcomas of an organ
    "8936": "C15-C21",  # gastrointestinal stromal tumour
    "8013 8041 8240-8249": "C15-C26 C34 C37 C50 C53 C56 C61 C67",  # neuroendocrine tumours
    MELANOMAS: "C00-C06 C15 C20 C21 C30 C31 C51-C53 C60 C69",  # melanoma of a mucosa or the eye
    "9060-9101": "C38 C48 C71 C75.3",  # germ cell tumours outside the gonads
    "8500": "C07 C08 C61",  # salivary duct carcinoma, ductal adenocarcinoma of the prostate
    "8200 8201 8211 8401 8480 8502-8510 8530 8540-8543 8575 9020": _BREAST,  # special types of the breast
    "8213 8265 8480 8481 8490 8510": "C16-C20",  # special types of the stomach and bowel
    "8211 8255 8260 8480-8490 8560": "C15-C25 C34",  # types of adenocarcinoma of the digestive organs and lung
    "8721-8774": "C44",  # special types of melanoma of the skin
    "8070 8140": "C65-C68",  # squamous carcinoma and adenocarcinoma of the urinary tract
}
# fmt: on


def rare_but_right(*, sites: Codes, histology: str = "", sex: str = "") -> set[tuple[str, str]]:
    """Which pairs of "histology", "sex" and "site" are rare but right in a tumour at one of these topographies."""
    pairs: set[tuple[str, str]] = set()
    if not sites or sites.isdisjoint(sites_of(histology)):
        return pairs
    if sex == "male" and sites <= topographies(_BREAST):
        pairs.add(("sex", "site"))
        if histology in histologies(_OF_THE_BREAST):
            pairs.add(("histology", "sex"))
    if any(histology in histologies(family) and sites <= topographies(at) for family, at in _RARE_TYPES.items()):
        pairs.add(("histology", "site"))
    return pairs
