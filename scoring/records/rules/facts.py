"""What the built-in rules know of a record, whatever its columns are called and however they are coded.

A fact is read from the values of `understood`, and is "" when they are missing or not understood.
"""

from collections.abc import Callable
from typing import NamedTuple

from scoring.oncology import tumour_codes
from scoring.records.rules.rule import quantity
from scoring.values.dates import day_range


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


def _least(ages: str) -> str:
    return ages.partition("/")[0]


def _most(ages: str) -> str:
    return ages.partition("/")[2]


def _is_there(date: str, days: str, ages: str) -> bool:
    return bool(date) or any(quantity(value) >= 0 for value in (days, _most(ages)))


def _life(status: str, *of_death: str) -> str:
    return "dead" if status == "dead" or any(of_death) else "no_death"


_PLACE = ("icd10", "topography")
_DEATH = ("death_date", "days_to_death", "age_at_death")

FACTS = {
    **{name: Fact((name,)) for name in ("sex", "laterality", "basis", "vital_status")},
    "days_to_death": Fact(("days_to_death",)),
    # A date may be known only to the month or the year.
    **{f"first_{name}": Fact((name,), lambda date: day_range(date)[0]) for name in ("birth_date", "diagnosis_date")},
    **{f"last_{name}": Fact((name,), lambda date: day_range(date)[1]) for name in ("diagnosis_date", "death_date")},
    "least_age_at_diagnosis": Fact(("age_at_diagnosis",), _least),
    **{f"most_{name}": Fact((name,), _most) for name in ("age_at_diagnosis", "age_at_death")},
    "organ": Fact(_PLACE, tumour_codes.organ),
    "site": Fact(
        _PLACE, lambda icd10, topography: tumour_codes.SITE_OF_ORGAN.get(tumour_codes.organ(icd10, topography), "")
    ),
    "icd10_organ": Fact(("icd10",), tumour_codes.icd10_organ),
    "icd10_subsite": Fact(("icd10",), tumour_codes.subsite),
    "icd10_behaviour": Fact(("icd10",), tumour_codes.icd10_behaviour),
    "topography_organ": Fact(("topography",), tumour_codes.topography_organ),
    "topography_subsite": Fact(("topography",), tumour_codes.subsite),
    "histology": Fact(("morphology",), tumour_codes.histology),
    "behaviour": Fact(
        ("behaviour", "morphology"), lambda digit, code: digit.lstrip("/") or tumour_codes.behaviour(code)
    ),
    "grade": Fact(("grade",), lambda grade: grade.removeprefix("g")),
    "life": Fact(("vital_status", *_DEATH), _life),
    "death": Fact(_DEATH, lambda *values: "recorded" if _is_there(*values) else "", is_stated=True),
}
