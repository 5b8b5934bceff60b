"""A record's codes with their labels, as a reason names them."""

from collections.abc import Sequence

from scoring.messages import Message
from scoring.oncology.code_sets import Codes, topographies
from scoring.oncology.labels import icd10_label, morphology_label, topography_label
from scoring.oncology.tumour_codes import ICD10_MARK

MOST_ORGANS_NAMED = 4


def named_place(place: str) -> Message:
    if place.startswith(ICD10_MARK):
        return named_diagnosis(place.removeprefix(ICD10_MARK))
    return _labelled(place, topography_label(place))


def named_diagnosis(code: str) -> Message:
    return _labelled(code, icd10_label(code))


def named_morphology(histology: str, behaviour: str = "") -> Message:
    code = f"{histology}/{behaviour}" if behaviour else histology
    return _labelled(code, morphology_label(code))


def named_organs(sites: Codes) -> Message | None:
    """The organs of these topographies, if they are few."""
    organs = sorted({code[:3] if topographies(code[:3]) <= sites else code for code in sites})
    if len(organs) > MOST_ORGANS_NAMED:
        return None
    *others, named = map(named_place, organs)
    for organ in reversed(others):
        named = Message("%(first)s or %(second)s", first=organ, second=named)
    return named


def named_age(ages: str) -> str:
    """An understood age, such as 60/64, as 60–64."""
    return "–".join(dict.fromkeys(ages.split("/")))


def one_of(choices: Sequence[str | float]) -> Message | str | float:
    return Message("%(first)s or %(last)s", first=choices[:-1], last=choices[-1]) if choices[1:] else choices[0]


def _labelled(code: str, label: Message | None) -> Message:
    return Message("%(code)s (%(label)s)", code=code, label=label) if label else Message("%(text)s", text=code)
