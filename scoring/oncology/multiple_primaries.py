"""Whether two tumours of one person count as one.

Modelled on the International Rules for Multiple Primary Cancers (ICD-O third edition) of IARC, IACR and ENCR, 2004:
their groups of topographies and of morphologies, and their recommendations for recording. A morphology that is
newer than those groups joins the group of its lineage.
"""

from enum import Enum
from typing import NamedTuple

from scoring.oncology.code_sets import histologies

ONE_ORGAN = (
    "C01 C02",
    "C00 C03 C04 C05 C06",
    "C09 C10 C12 C13 C14",
    "C19 C20",
    "C23 C24",
    "C33 C34",
    "C40 C41",
    "C65 C66 C67 C68",
)
"""Any other topography's first three characters are an organ of their own."""

CARCINOMAS = {
    "squamous or urothelial": "8051-8086 8120-8131",
    "basal cell": "8090-8110",
    "adenocarcinoma": "8140-8149 8160-8163 8190-8221 8260-8339 8350-8552 8570-8576 8940-8941",
    "other carcinoma": "8023 8030-8046 8150-8158 8170-8180 8230-8257 8340-8349 8560-8562 8580-8671",
    "unspecified carcinoma": "8010-8015 8020-8022 8050",
}
HAEMATOLOGICAL = {
    "myeloid": "9840 9861-9931 9945-9946 9950 9961-9968 9980-9987 9991-9993",
    "B-cell": "9597 9670-9699 9712 9728 9731-9738 9761-9767 9769 9811-9819 9823-9826 9833 9836 9940",
    "T-cell or NK-cell": "9700-9709 9714-9719 9724-9726 9729 9768 9827-9831 9834 9837 9948",
    "Hodgkin": "9650-9667",
    "mast cell": "9740-9742",
    "histiocytic": "9749-9759",
    "unspecified haematological": "9590-9591 9596 9727 9760 9800-9809 9820 9832 9835 9860 9960 9970-9975 9989",
}
OTHERS = {
    "sarcoma": "8680-8714 8800-8921 8990-8991 9040-9045 9120-9138 9141-9252 9370-9373 9540-9582",
    "mesothelioma": "9050-9055",
    "Kaposi": "9140",
    "other specified": "8720-8790 8930-8936 8950-8983 9000-9030 9060-9110 9260-9365 9380-9539",
    "unspecified": "8000-8005",
}
SYSTEMIC = {*HAEMATOLOGICAL, "Kaposi"}
"""These count once in a person, wherever they appear."""
MAY_BE = {
    "unspecified carcinoma": set(CARCINOMAS),
    "unspecified haematological": set(HAEMATOLOGICAL),
    "unspecified": {*CARCINOMAS, *HAEMATOLOGICAL, *OTHERS},
}

RECORDED_BY_SUBSITE = ("C18", "C44")
BILATERAL_ORGANS = ("C56",)
BILATERAL_HISTOLOGIES = ("8960", "9510", "9511", "9512", "9513")
"""Tumours of the ovary, nephroblastoma and retinoblastoma are recorded once, also where both sides have one."""

_ORGAN_GROUP = {organ: group for group in ONE_ORGAN for organ in group.split()}
_MORPHOLOGY_GROUP = {
    histology: group
    for group, listed in (CARCINOMAS | HAEMATOLOGICAL | OTHERS).items()
    for histology in histologies(listed)
}


class Tumour(NamedTuple):
    """Each value is "" where it is unknown."""

    place: str
    """A topography such as C18.7, or its organ, C18."""
    histology: str
    behaviour: str = ""
    side: str = ""
    """Any code for left or right. Only whether two of them differ counts."""


class Count(Enum):
    ONE = "one"
    ONE_BUT_RECORDED_APART = "apart"
    """One for incidence, though a registry is advised to keep two records."""
    TWO = "two"
    UNKNOWN = "unknown"


def count_of(first: Tumour, second: Tumour) -> Count:
    """The rules are for malignant tumours. They are applied to two of any one behaviour, and never to a mixed pair."""
    if _known_to_differ(first.behaviour, second.behaviour):
        return Count.TWO
    one, other = (_MORPHOLOGY_GROUP.get(tumour.histology, "") for tumour in (first, second))
    are_alike = one == other or other in MAY_BE.get(one, ()) or one in MAY_BE.get(other, ())
    if one and other and not are_alike:
        return Count.TWO
    if one in SYSTEMIC and other in SYSTEMIC:
        return Count.ONE
    if _known_to_differ(organ_group(first.place), organ_group(second.place)):
        return Count.TWO
    if not (one and other and first.place and second.place):
        return Count.UNKNOWN
    return Count.ONE_BUT_RECORDED_APART if _are_recorded_apart(first, second) else Count.ONE


def organ_group(place: str) -> str:
    return _ORGAN_GROUP.get(place[:3], place[:3])


def _are_recorded_apart(first: Tumour, second: Tumour) -> bool:
    subsites = (tumour.place[4:].strip("89") for tumour in (first, second))
    if first.place.startswith(RECORDED_BY_SUBSITE) and _known_to_differ(*subsites):
        return True
    is_bilateral = first.place.startswith(BILATERAL_ORGANS) or first.histology in BILATERAL_HISTOLOGIES
    return _known_to_differ(first.side, second.side) and not is_bilateral


def _known_to_differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)
