"""A few words for an ICD-10, topography or morphology code. Each function takes a code in its standard form."""

import re
from collections.abc import Mapping
from typing import Any

from scoring.messages import Message, translatable
from scoring.oncology.diagnoses import BEHAVIOUR_OF_BLOCK, DISEASES, ORGAN_OF_D_CODE, OTHER_CHAPTERS
from scoring.oncology.morphologies import FAMILIES, FIRST_OF_BLOOD_AND_LYMPH, MALIGNANT_TYPES
from scoring.oncology.organs import ORGANS

_ICD = re.compile(r"[A-Z]\d\d(\.\d{1,4})?")
_MORPHOLOGY = re.compile(r"(?P<histology>[89]\d{3})(?:/(?P<behaviour>\d))?")
_WITH_BEHAVIOUR = {
    "0": translatable("%(name)s, benign"),
    "1": translatable("%(name)s, uncertain behaviour"),
    "2": translatable("%(name)s, in situ"),
    "3": translatable("%(name)s, malignant"),
    "6": translatable("%(name)s, metastasis"),
}
_ANY_TUMOUR = translatable("Tumour")


def topography_label(code: str) -> Message | None:
    organ = _by_subsite(ORGANS, code) if _ICD.fullmatch(code) else ""
    return Message(organ) if organ else None


def icd10_label(code: str) -> Message | None:
    if not _ICD.fullmatch(code):
        return None
    if name := _by_subsite(DISEASES, code) or _in_range(OTHER_CHAPTERS, code[:3]):
        return Message(name)
    if code.startswith("D"):
        organ = ORGANS.get(_by_subsite(ORGAN_OF_D_CODE, code), _ANY_TUMOUR)
    else:
        organ = _by_subsite(ORGANS, code)
    behaviour = _in_range(BEHAVIOUR_OF_BLOCK, code[:3])
    return _with_behaviour(organ, behaviour) if organ and behaviour else None


def morphology_label(code: str, behaviour: str = "") -> Message | None:
    """`behaviour` completes a morphology that is kept as four digits."""
    if not (found := _MORPHOLOGY.fullmatch(code)):
        return None
    histology = int(found["histology"])
    behaviour = found["behaviour"] or behaviour
    if histology in MALIGNANT_TYPES and behaviour not in ("0", "1"):
        return _with_behaviour(MALIGNANT_TYPES[histology], "" if behaviour == "3" else behaviour)
    family = _in_range(FAMILIES, histology)
    goes_without_saying = histology >= FIRST_OF_BLOOD_AND_LYMPH and behaviour == "3"
    return _with_behaviour(family, "" if goes_without_saying else behaviour) if family else None


def _with_behaviour(name: str, behaviour: str) -> Message:
    return Message(_WITH_BEHAVIOUR[behaviour], name=Message(name)) if behaviour in _WITH_BEHAVIOUR else Message(name)


def _by_subsite(table: Mapping[str, str], code: str) -> str:
    """The entry of the code's subsite, or else of its first three characters."""
    return table.get(code[:5]) or table.get(code[:3], "")


def _in_range(table: Mapping[Any, str], code: str | int) -> str:
    return next((entry for (first, last), entry in table.items() if first <= code <= last), "")
