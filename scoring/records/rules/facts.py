"""What the built-in rules know of a record, whatever its columns are called and however they are coded.

A fact is read from lower-case text, and is "" when the value is missing or not understood.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from scoring.oncology import tnm, tumour_codes
from scoring.records.rules.rule import quantity
from scoring.values.dates import day_range


class Fact(NamedTuple):
    meanings: tuple[str, ...]
    """Any one of them will do. The first that the source has is named as the suspect field."""
    read: Callable[..., str] = str
    """Takes the value of each meaning, then of each extra, after `codings` has put codes into words."""
    extras: tuple[str, ...] = ()
    """Used where the source has them. A fact with extras alone is always known."""


def _number(value: str, unknown_from: float) -> str:
    return value if quantity(value) < unknown_from else ""


def _is_there(*values: str) -> bool:
    return any(quantity(value) >= 0 or day_range(value)[0] for value in values)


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
    **{name: Fact((name,), lambda age: _number(age, 999)) for name in ("age_at_diagnosis", "age_at_death")},
    # From 90 on, NAACCR's node counts are codes.
    **{name: Fact((name,), lambda count: _number(count, 90)) for name in ("nodes_examined", "nodes_positive")},
    **{name: Fact((name,), tnm.category) for name in "tnm"},
    **{f"{name}_prefix": Fact((name,), tnm.category_prefix, (f"{name}_prefix", "y_symbol")) for name in "tm"},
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
    # A stage that is marked as clinical, or as after therapy, may belong to another TNM than the one that is checked.
    "stage": Fact(("stage",), lambda stage: tnm.stage_group(stage) if tnm.stage_prefix(stage) in ("", "p") else ""),
    "metastasis_site": Fact(("metastasis_site",), lambda sites: sites if re.match("[a-z]{3}", sites) else ""),
    "edition": Fact((), lambda edition: "early" if re.match(r"0?[1-4](\D|$)", edition) else "later", ("tnm_edition",)),
    "life": Fact(("vital_status", *_DEATH), _life),
    "death": Fact(_DEATH, lambda *values: "recorded" if _is_there(*values) else ""),
}
