"""Finds what a registry records of a tumour beside its codes: the grade, the size, and where it was treated."""

import re

import numpy as np

from scoring.records.proposal.sample import MOST_CODES, WELL_FILLED, Sample, SampledColumn, share_of, sole
from scoring.records.proposal.tumour import is_unspecific
from scoring.records.proposal.vocabulary import standard_word

_GRADE = r"g? ?[0-9xlmhbut]|(?:grade? )?(?:i{1,3}|iv|[1-4])"
_METASTASIS_SITES = r"(?:(?:pul|oss|hep|bra|lym|mar|ple|per|adr|ski|oth|gen)\W*)+"


def find_grade(sample: Sample) -> None:
    for column in sample.open_columns():
        if len(column.shares) > 2 * MOST_CODES:
            continue
        graded = column.share(lambda value: re.fullmatch("g ?[1-49x]", value) or standard_word("grade", value))
        is_named = column.hints_at("grade") and graded + column.share(_GRADE) >= WELL_FILLED > column.share("0")
        # The German formats have letters for low, intermediate and high grade beside the digits.
        has_letters = column.fits("[0-4xlmhbut]") and column.share("[1-4]") > 0.3 and column.share("[lh]") > 0
        if is_named or (sample.is_registry and (graded >= WELL_FILLED or has_letters)):
            sample.give(column, "grade")
    if not sample.having("grade"):
        for column in sole([column for column in sample.unnamed() if _is_graded(column, sample)]):
            sample.give(column, "grade")


def _is_graded(column: SampledColumn, sample: Sample) -> bool:
    """Whether digits are spread as grades are, and are unknown without microscopy or else stand by the morphology."""
    low, middle, high, anaplastic = (column.share(digit) for digit in "1234")
    known = low + middle + high + anaplastic
    if not (column.fits("[1-9x]") and 0 < low < max(middle, high) and middle > 0.25 * known and high > 0.1 * known):
        return False
    if anaplastic > 0.08 * known or column.share("[5-8]") > 0.15:
        return False
    is_unknown = ~np.isin(column.cells, list("1234"))
    unseen = sample.rows_with("basis", "clinical", "certificate") | is_unspecific(sample)
    if unseen.sum() >= 5:
        return share_of(is_unknown, unseen) >= max(0.75, is_unknown.mean() + 0.3)
    return bool(is_unknown.any()) and column.adjoins(sample.having("morphology", "behaviour"))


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
