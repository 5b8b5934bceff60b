"""A few words for an ICD-10, topography or morphology code. Each function takes a code in its standard form."""

import re

from scoring.messages import Message, translatable
from scoring.oncology.code_sets import entry_by_range, entry_by_subsite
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
    organ = entry_by_subsite(ORGANS, code) if _ICD.fullmatch(code) else ""
    return Message(organ) if organ else None


def icd10_label(code: str) -> Message | None:
    if not _ICD.fullmatch(code):
        return None
    if name := entry_by_subsite(DISEASES, code) or entry_by_range(OTHER_CHAPTERS, code[:3]):
        return Message(name)
    if code.startswith("D"):
        organ = ORGANS.get(entry_by_subsite(ORGAN_OF_D_CODE, code), _ANY_TUMOUR)
    else:
        organ = entry_by_subsite(ORGANS, code)
    behaviour = entry_by_range(BEHAVIOUR_OF_BLOCK, code[:3])
    return _with_behaviour(organ, behaviour) if organ and behaviour else None


def morphology_label(code: str, behaviour: str = "") -> Message | None:
    """`behaviour` completes a morphology that is kept as four digits."""
    if not (found := _MORPHOLOGY.fullmatch(code)):
        return None
    histology = int(found["histology"])
    behaviour = found["behaviour"] or behaviour
    if histology in MALIGNANT_TYPES and behaviour not in ("0", "1"):
        return _with_behaviour(MALIGNANT_TYPES[histology], "" if behaviour == "3" else behaviour)
    family = entry_by_range(FAMILIES, histology)
    goes_without_saying = histology >= FIRST_OF_BLOOD_AND_LYMPH and behaviour == "3"
    return _with_behaviour(family, "" if goes_without_saying else behaviour) if family else None


def _with_behaviour(name: str, behaviour: str) -> Message:
    return Message(_WITH_BEHAVIOUR[behaviour], name=Message(name)) if behaviour in _WITH_BEHAVIOUR else Message(name)
