"""Finds the column of the sex, and its coding: the men have the prostates."""

import numpy as np

from scoring.records.proposal.sample import Sample, SampledColumn, commonest_among, share_of, sole
from scoring.records.proposal.tumour import organs
from scoring.records.proposal.vocabulary import INITIALS

_ORGANS = {
    "male": ["c60", "c61", "c62", "c63"],
    "female": ["c51", "c52", "c53", "c54", "c55", "c56", "c57", "c58"],
}
_BREAST = "c50"
_OTHER_SEX = {"male": "female", "female": "male"}
_NEITHER = ("9", "u", "x")


def find_sex(sample: Sample) -> None:
    organ = organs(sample)
    rows = {sex: np.isin(organ, codes) for sex, codes in _ORGANS.items()}
    if rows["female"].sum() < 10:
        # One breast cancer in a hundred is a man's, which is less than is allowed for errors.
        rows["female"] |= organ == _BREAST
    for column in sample.open_columns():
        if words := column.words("sex"):
            sample.give(column, "sex", words)
        elif column.hints_at("sex") and column.is_coded and column.fits(r"\w\w?"):
            words = _by_organs(column, rows, least_share=0.75) or _by_initials(column) or column.claimed_words
            sample.give(column, "sex", words)
    if sample.having("sex"):
        return
    coded = [column for column in sample.unnamed() if column.is_coded]
    shared = np.where((organ == _BREAST) | rows["male"] | rows["female"], "", organ)
    candidates = [column for column in coded if _divides_like_sex(column, rows, shared)]
    lettered = [column for column in candidates or coded if _by_initials(column)]
    is_all_breast = share_of(organ == _BREAST, organ != "") >= 0.95
    for column in sole(lettered or candidates or (_of_few_men(coded) if is_all_breast else [])):
        words = _by_organs(column, rows, least_share=0.8)
        if words or (rows["male"] | rows["female"]).sum() < 10:
            sample.give(column, "sex", words or _by_initials(column))


def _of_few_men(coded: list[SampledColumn]) -> list[SampledColumn]:
    """In a registry of the breast, nearly all have the usual code of women, 2, and a few that of men."""
    mostly_two = [column for column in coded if column.share("2") >= 0.96 and column.share("[1239]") > 0.999]
    return [column for column in sole(mostly_two) if column.share("1")]


def _two_commonest(column: SampledColumn) -> list[str]:
    return [value for value in column.shares if value not in _NEITHER][:2]


def _by_organs(column: SampledColumn, rows: dict[str, np.ndarray], least_share: float) -> dict[str, str]:
    """The code that the tumours of each sex's organs have. Where one sex has none, it has the other common code."""
    codes = {sex: commonest_among(column, among) for sex, among in rows.items()}
    shown = {
        sex: code
        for sex, code in codes.items()
        if share_of(column.cells == code, rows[sex] & column.is_filled, fewest=3) >= least_share
    }
    words = {code: sex for sex, code in shown.items()}
    pair = _two_commonest(column)
    if len(words) < len(shown) or not words.keys() <= set(pair):
        return {}
    if pair in (["f"], ["w"]):
        # With no other code to tell apart, a few prostates among women are errors, and no coding.
        return {}
    if len(words) == 1:
        return dict.fromkeys(pair, _OTHER_SEX[next(iter(shown))]) | words
    return words


def _by_initials(column: SampledColumn) -> dict[str, str]:
    pair = set(_two_commonest(column))
    readings = [{male: "male", female: "female"} for male, female in INITIALS["sex"] if pair and pair <= {male, female}]
    if not readings or not column.fits(pair.__contains__):
        return {}
    return readings[0] if len(pair) == 2 or column.hints_at("sex") or pair <= {"f", "w"} else {}


def _divides_like_sex(column: SampledColumn, rows: dict[str, np.ndarray], shared: np.ndarray) -> bool:
    """Whether the organs of one sex have one code, while those that both have are divided between two."""
    words = _by_organs(column, rows, least_share=0.8)
    if len(words) < 2 or column.share(words.get) < 0.95 or column.is_filled.mean() < 0.9:
        return False
    seen = [sex for sex, among in rows.items() if among.sum() >= 3]
    if not all(share_of(column.cells == code, rows[sex]) >= 0.8 for code, sex in words.items() if sex in seen):
        return False
    either, is_first = shared != "", column.cells == next(iter(words))
    if either.sum() < 10:
        return len(seen) == 2
    is_divided = np.isin(shared, np.intersect1d(shared[is_first], shared[~is_first & column.is_filled]))
    least = 0.1 if len(seen) == 2 else 0.3
    return least <= share_of(is_first, either) <= 1 - least and share_of(is_divided, either) >= 0.4
