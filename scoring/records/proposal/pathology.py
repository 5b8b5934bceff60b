"""Finds what a registry records of a tumour beside its codes: the basis of diagnosis, the side, the grade, the size."""

import re

import numpy as np

from scoring.oncology.codings import SYSTEMS
from scoring.records.proposal.sample import (
    MOST_CODES,
    WELL_FILLED,
    Sample,
    SampledColumn,
    commonest_among,
    share_of,
    sole,
)
from scoring.records.proposal.tumour import is_unspecific, organs
from scoring.records.proposal.vocabulary import INITIALS, standard_word

_PAIRED = ["c07", "c34", "c50", "c56", "c62", "c64", "c65", "c66", "c69", "c74"]
_UNPAIRED = ["c15", "c16", "c18", "c19", "c20", "c22", "c25", "c42", "c53", "c54", "c61", "c67"]
_GRADE = r"g? ?[0-9xlmhbut]|(?:grade? )?(?:i{1,3}|iv|[1-4])"
_METASTASIS_SITES = r"(?:(?:pul|oss|hep|bra|lym|mar|ple|per|adr|ski|oth|gen)\W*)+"


def find_basis(sample: Sample) -> None:
    unspecific = is_unspecific(sample)
    for column in sample.open_columns():
        words = column.words("basis")
        if "microscopic" in words.values() and (sample.is_registry or column.hints_at("basis")):
            sample.give(column, "basis", words)
        elif column.hints_at("basis") and column.is_coded and column.fits(r"\d\d?(?:\.[0-3])?|[a-z]"):
            sample.give(column, "basis", _basis_words(column, unspecific))
    if sample.having("basis"):
        return
    coded = [c for c in sample.unnamed() if c.is_coded and c.is_filled.mean() > 0.9]
    european = [column for column in coded if _is_european(column) and not _may_be_score(column)]
    explaining = [c for c in coded if len(c.shares) > 2 and unspecific.any() and _explains_morphologies(c, unspecific)]
    for column in sole(european) or sole(explaining):
        sample.give(column, "basis", _basis_words(column, unspecific))


def _is_european(column: SampledColumn) -> bool:
    """Most tumours are confirmed by histology, which is 7 in Europe and 1 in North America."""
    return column.share(r"7(?:\.\d)?") > 0.5 and column.share(r"[0-24-9](?:\.[0-3])?") >= 0.97


def _may_be_score(column: SampledColumn) -> bool:
    """Gleason scores and TNM editions are mostly 7 too, but never low, and 8 is common."""
    return not column.share("[012]") and bool(column.share("8|10") or not column.share("[459]"))


def _without_microscopy(column: SampledColumn, unspecific: np.ndarray) -> list[str]:
    return [value for value in column.shares if share_of(unspecific, column.cells == value, fewest=2) >= 0.7]


def _explains_morphologies(column: SampledColumn, unspecific: np.ndarray) -> bool:
    """Whether the commonest code has the specific morphologies, and several others have next to none."""
    clinical = _without_microscopy(column, unspecific)
    return (
        column.shares[column.commonest] > 0.6
        and share_of(unspecific, column.cells == column.commonest) < 0.2
        and share_of(np.isin(column.cells, clinical), unspecific, fewest=5) >= 0.3
        and bool(set(clinical) - {"9"})
    )


def _basis_words(column: SampledColumn, unspecific: np.ndarray) -> dict[str, str]:
    clinical = [value for value in _without_microscopy(column, unspecific) if value != "9"]
    systems = [column.claimed_words] if column.claimed_words else []
    if _is_european(column) or (column.share("[5-8].*") > 0.5 and column.share("7.*") > 0.2 and not column.share("3")):
        systems.append(SYSTEMS["encr"]["basis"])
    if column.share("1") > 0.5 and column.fits("[1-9]") and (column.share("[5-8]") or len(column.shares) == 1):
        systems.append(SYSTEMS["naaccr"]["basis"])
    for words in systems:
        is_contradicted = np.isin(column.cells, [value for value in clinical if words.get(value) == "microscopic"])
        if is_contradicted.sum() <= 0.3 * np.isin(column.cells, clinical).sum() or is_contradicted.sum() < 5:
            return words
    if not _explains_morphologies(column, unspecific):
        return {}
    return {column.commonest: "microscopic"} | dict.fromkeys(clinical, "clinical")


def find_laterality(sample: Sample) -> None:
    organ = organs(sample)
    paired, unpaired = np.isin(organ, _PAIRED), np.isin(organ, _UNPAIRED)
    for column in sample.open_columns():
        is_named = column.hints_at("laterality")
        words = column.words("laterality", least_share=0.15)
        sides = [value for value, word in words.items() if word == "one_side"]
        # The left and the right colon are no sides of a paired organ.
        is_of_bowel = share_of(np.isin(column.cells, sides), unpaired, fewest=10) > 0.5 if sides else False
        if sides and (is_named or (sample.is_registry and len(sides) > 1 and not is_of_bowel)):
            sample.give(column, "laterality", words)
        elif is_named and column.is_coded and column.fits(r"\w\w?"):
            words = _sides_by_initials(column) or _sides_by_organs(column, paired, unpaired)
            sample.give(column, "laterality", _completed(words, column.claimed_words))
    if sample.having("laterality"):
        return
    coded = [column for column in sample.unnamed() if column.is_coded]
    lettered = [column for column in coded if column.share("l") and column.share("r") and column.fits("[lrbmtun89]")]
    related = [column for column in coded if unpaired.sum() >= 10 and _sides_by_organs(column, paired, unpaired)]
    for column in sole(lettered) or sole(related):
        sample.give(column, "laterality", _sides_by_initials(column) or _sides_by_organs(column, paired, unpaired))


def _completed(shown: dict[str, str], claimed: dict[str, str]) -> dict[str, str]:
    return claimed if claimed and shown.items() <= claimed.items() else shown


def _sides_by_initials(column: SampledColumn) -> dict[str, str]:
    sides = next((pair for pair in INITIALS["laterality"] if set(pair) <= column.shares.keys()), [])
    return dict.fromkeys(sides, "one_side")


def _sides_by_organs(column: SampledColumn, paired: np.ndarray, unpaired: np.ndarray) -> dict[str, str]:
    """Left and right are about equally common in paired organs, and next to absent in the others."""
    shares = {value: share_of(column.cells == value, paired, fewest=10) for value in column.shares}
    sides = [value for value, share in shares.items() if 0.25 <= share <= 0.65]
    has_side = np.isin(column.cells, sides)
    if len(sides) != 2 or share_of(has_side, paired) < 0.75 or share_of(has_side, unpaired, fewest=10) > 0.15:
        return {}
    words = dict.fromkeys(sides, "one_side")
    none = commonest_among(column, unpaired & ~has_side)
    if none not in ("", "9", "u", "x") and shares[none] < 0.02 and share_of(column.cells == none, unpaired) > 0.5:
        words[none] = "no_side"
    return words


def find_grade(sample: Sample) -> None:
    for column in sample.open_columns():
        if len(column.shares) > 2 * MOST_CODES:
            continue
        graded = column.share(lambda value: re.fullmatch("g ?[1-4x]", value) or standard_word("grade", value))
        is_named = column.hints_at("grade") and graded + column.share(_GRADE) >= WELL_FILLED
        # The German formats have letters for low, intermediate and high grade beside the digits.
        has_letters = column.fits("[0-4xlmhbut]") and column.share("[1-4]") > 0.3 and column.share("[lh]") > 0
        if is_named or (sample.is_registry and (graded >= WELL_FILLED or has_letters)):
            sample.give(column, "grade")
    if not sample.having("grade"):
        for column in sole([column for column in sample.unnamed() if _is_graded(column, sample)]):
            sample.give(column, "grade")


def _is_graded(column: SampledColumn, sample: Sample) -> bool:
    """Whether digits are spread as grades are, and are unknown without microscopy or stand by the morphology."""
    low, middle, high, anaplastic = (column.share(digit) for digit in "1234")
    known = low + middle + high + anaplastic
    if not (column.fits("[1-9x]") and 0 < low < max(middle, high) and middle > 0.25 * known and high > 0.1 * known):
        return False
    if anaplastic > 0.08 * known or column.share("[5-8]") > 0.15:
        return False
    is_unknown = ~np.isin(column.cells, list("1234"))
    unseen = share_of(is_unknown, sample.rows_with("basis", "clinical", "certificate"), fewest=5)
    is_beside = column.adjoins(sample.having("morphology", "behaviour"))
    return bool(is_unknown.any()) and (is_beside or unseen >= max(0.9, is_unknown.mean() + 0.3))


def find_by_header(sample: Sample) -> None:
    """The meanings whose values could be anything, in a table that is known to be a registry's."""
    for column in sample.open_columns():
        is_named = column.hints_at("metastasis_site")
        if column.share(_METASTASIS_SITES) >= 0.5 and (is_named or (sample.is_registry and len(column.shares) > 2)):
            sample.give(column, "metastasis_site")
        elif sample.is_registry and column.hints_at("tumour_size") and column.fits(r"[\d.]+(?: ?[cm]m)?"):
            sample.give(column, "tumour_size")
        elif column.hints_at("reporting_source") and column.is_coded:
            sample.give(column, "reporting_source", column.known.codes)
    for meaning in ("hospital", "area") if sample.is_registry else ():
        for column in sole([column for column in sample.named(meaning) if _may_be_place(column)]):
            sample.give(column, meaning)


def _may_be_place(column: SampledColumn) -> bool:
    recur = len(column.written) < len(column.positions) / 2
    return recur and not column.hint.topics & {"birth", "death"} and not column.words("answer")
