"""The site against morphology, behaviour, sex and side."""

from scoring.messages import Message, translatable
from scoring.oncology.code_sets import histologies, topographies
from scoring.oncology.tumour_codes import sites_of_place
from scoring.oncology.tumour_types import (
    BLOOD_AND_LYMPH,
    FEMALE_ORGANS,
    MALE_ORGANS,
    ORGANS_WITHOUT_SIDES,
    PAIRED_ORGANS,
    WITHOUT_EPITHELIUM,
    sites_of,
)
from scoring.records.rules.family import Family, Outcome
from scoring.records.rules.wording import named_morphology, named_organs, named_place

SITE = Family("site", translatable("Tumour site"))


def _lies_in(place: str, listed: str) -> bool:
    return sites_of_place(place) <= topographies(listed)


@SITE.error(
    "female-male-organ",
    translatable("A woman has a tumour of a male genital organ."),
    about=lambda place: _lies_in(place, MALE_ORGANS),
)
def _male_organ(sex: str, place: str) -> Outcome:
    return sex == "female" and Message("The patient is female, but %(site)s is a male organ.", site=named_place(place))


@SITE.error(
    "male-female-organ",
    translatable("A man has a tumour of a female genital organ."),
    about=lambda place: _lies_in(place, FEMALE_ORGANS),
)
def _female_organ(sex: str, place: str) -> Outcome:
    return sex == "male" and Message("The patient is male, but %(site)s is a female organ.", site=named_place(place))


@SITE.warning(
    "site-morphology",
    translatable("The morphology is not expected at this site."),
    convention_by="histology",
    former_keys=("breast-morphology", "ductal-in-bowel", "bowel-morphology"),
)
def _morphology(histology: str, place: str, behaviour: str = "") -> Outcome:
    if not (expected := sites_of(histology)).isdisjoint(sites_of_place(place)):
        return None
    values = {"morphology": named_morphology(histology, behaviour), "site": named_place(place)}
    if organs := named_organs(expected):
        return Message("%(morphology)s is not expected in %(site)s, but in %(organs)s.", organs=organs, **values)
    if _lies_in(place, "C77"):
        return Message("%(morphology)s does not arise in %(site)s. Code the primary site, or C80.9.", **values)
    return Message("%(morphology)s is not expected in %(site)s.", **values)


@SITE.warning(
    "site-in-situ",
    translatable("A tumour is in situ at a site that has no epithelium."),
    about=lambda behaviour: behaviour == "2",
)
def _in_situ(behaviour: str, place: str) -> Outcome:
    return _lies_in(place, WITHOUT_EPITHELIUM) and Message(
        "The tumour is in situ, but %(site)s has no epithelium.", site=named_place(place)
    )


def _is_solid(histology: str) -> bool:
    """Whether the tumour is solid. A lymphoma is often coded without a side, whatever its site."""
    return histology not in histologies(BLOOD_AND_LYMPH)


@SITE.warning(
    "paired-without-side",
    translatable("A paired organ is coded as having no side."),
    convention_by="place",
    about=lambda place, histology: _lies_in(place, PAIRED_ORGANS) and _is_solid(histology),
    former_keys=("breast-side",),
)
def _paired(laterality: str, place: str, histology: str = "") -> Outcome:
    if laterality == "both" and _lies_in(place, "C50"):
        return Message(
            "%(site)s is coded on both sides, but each side has a record of its own.", site=named_place(place)
        )
    return laterality in ("no_side", "midline") and Message(
        "%(site)s is paired, but the laterality is not left, right or unknown.", site=named_place(place)
    )


def _has_a_side(laterality: str, place: str) -> Outcome:
    return laterality in ("one_side", "both") and Message(
        "A side is coded, but %(site)s is not paired.", site=named_place(place)
    )


@SITE.warning(
    "unpaired-with-side",
    translatable("A side is coded for an organ that is not paired."),
    convention_by="place",
    about=lambda place, histology: _lies_in(place, ORGANS_WITHOUT_SIDES) and _is_solid(histology),
    former_keys=("bowel-side",),
)
def _unpaired(laterality: str, place: str, histology: str = "") -> Outcome:
    return _has_a_side(laterality, place)


# Europe's standards code the prostate as not paired. NAACCR and clinical tables may name the lobe.
@SITE.warning(
    "prostate-side",
    translatable("A side is coded for the prostate, which is not paired."),
    about=lambda place, coding: _lies_in(place, "C61") and coding in ("obds", "encr"),
)
def _prostate(laterality: str, place: str, coding: str = "") -> Outcome:
    return _has_a_side(laterality, place)
