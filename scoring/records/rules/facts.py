"""What the built-in rules know of a record, whatever its columns are called and however they are coded.

A fact is read from the values of `understood`, and is "" when they are missing or not understood.
"""

from collections.abc import Callable
from typing import NamedTuple

from scoring.oncology import tumour_codes
from scoring.records.rules.condition import quantity


class Fact(NamedTuple):
    meanings: tuple[str, ...]
    """Any one of them will do. The first that the source has is named as the suspect field."""
    read: Callable[..., str] = str
    """Takes the value of each meaning, then of each extra."""
    extras: tuple[str, ...] = ()
    """Used where the source has them. A fact with extras alone is always known."""
    is_stated: bool = False
    """Whether only what a column states counts, and not what another meaning implies."""
    write: Callable[[str, str], str] | None = None
    """Takes a proposed value and the record's cell, and gives the value in that cell's notation, or ""."""


def least(ages: str) -> float:
    """The least of an understood age, such as 60/64, or NaN."""
    return quantity(ages.partition("/")[0])


def most(ages: str) -> float:
    return quantity(ages.partition("/")[2])


def _last_digit(digit: str, cell: str) -> str:
    return cell[:-1] + digit if cell[-1:].isdecimal() else ""


def _in_place_of_number(number: str, cell: str) -> str:
    return number if cell.isdecimal() else ""


FACTS = {
    **{name: Fact((name,)) for name in ("sex", "laterality", "basis", "vital_status")},
    **{name: Fact((name,), write=_in_place_of_number) for name in ("age_at_diagnosis", "age_at_death")},
    **{name: Fact((), str, (name,)) for name in ("coding", "today")},
    "place": Fact(("topography", "icd10"), tumour_codes.place),
    "topography": Fact(("topography",), tumour_codes.existing_topography),
    "icd10": Fact(("icd10",), tumour_codes.existing_icd10, write=lambda code, _: code),
    "histology": Fact(("morphology",), tumour_codes.existing_histology),
    "behaviour": Fact(("behaviour", "morphology"), tumour_codes.stated_behaviour, write=_last_digit),
    "implied_behaviour": Fact(("behaviour", "morphology", "icd10"), tumour_codes.implied_behaviour),
    "grade": Fact(("grade",), lambda grade: grade.removeprefix("g"), write=_last_digit),
}
