"""Reads a column as the sex: the men have the prostates."""

import numpy as np

from scoring.records.proposal.sample import Sample, SampledColumn, commonest_among, share_of
from scoring.records.proposal.vocabulary import INITIALS
from scoring.records.proposal.weighing import REFUTED, SPELLED, UNTESTED, Reading

_ORGANS = {
    "male": ["c60", "c61", "c62", "c63"],
    "female": ["c51", "c52", "c53", "c54", "c55", "c56", "c57", "c58"],
}
_BREAST = "c50"
_OTHER_SEX = {"male": "female", "female": "male"}
_NEITHER = ("u", "x", "9")
_BY_INITIALS = [{male: "male"} | dict.fromkeys(female, "female") for male, *female in INITIALS["sex"]]
_WIDESPREAD_INITIALS = [set(pair) for pair in INITIALS["widespread_sex"]]
_INITIALS_OF_WOMEN = {female for _, female in INITIALS["widespread_sex"]}
_OF_ONE_SEX = 0.85
"""The share of the tumours of one sex's organs that have its code, at least."""
_OF_ONE_SEX_IF_NAMED = 0.7
"""Where the header names the sex, many errors must not keep the rules that find them from running."""

Rows = dict[str, np.ndarray]


def as_sex(sample: Sample, organ: np.ndarray) -> list[Reading]:
    rows = {sex: np.isin(organ, codes) for sex, codes in _ORGANS.items()}
    if rows["female"].sum() < 10:
        # One breast cancer in a hundred is a man's, which is less than is allowed for errors.
        rows["female"] |= organ == _BREAST
    shared = np.where((organ == _BREAST) | rows["male"] | rows["female"], "", organ)
    spelled = [Reading(c, "sex", words, SPELLED) for c in sample.open_columns() if (words := c.words("sex"))]
    return spelled or [_reading(column, rows, shared) for column in sample.may_be_coded("sex")]


def _reading(column: SampledColumn, rows: Rows, shared: np.ndarray) -> Reading:
    words, usual = _by_organs(column, rows), _by_initials(column) or column.claimed_words("sex")
    if len(words) == 2 and words.items() <= usual.items():
        words = usual
    pair = set(_two_commonest(column))
    is_of_women = bool(pair) and pair <= _INITIALS_OF_WOMEN and rows["male"].mean() < 0.1
    is_plain = column.hints_at("sex") or pair in _WIDESPREAD_INITIALS or is_of_women
    if _divides_like_sex(column, words, rows, shared):
        agreeing = [column.cells[rows[sex]] == code for code, sex in words.items()]
        # A treatment can be common in one organ and rare in another, but not as strictly.
        if (closeness := np.concatenate(agreeing).mean()) >= 0.92 or is_plain:
            return Reading(column, "sex", words, closeness, bool(usual))
    is_tested = ((rows["male"] | rows["female"]) & column.is_filled).sum() >= 10
    is_refuted = (is_tested and not words) or not column.fits({*pair, *usual, *_NEITHER}.__contains__)
    # With no other code to tell apart, prostates among women are errors, and no coding.
    words = usual if usual and len(words) < 2 and _two_commonest(column) != ["m"] else words or usual
    return Reading(column, "sex", words, REFUTED if is_refuted else UNTESTED, is_plain and bool(usual))


def _two_commonest(column: SampledColumn) -> list[str]:
    """A code such as 9 is taken for unknown, unless it is one of only two or is common."""
    return [value for value, share in column.shares.items() if value not in _NEITHER or share > 0.2][:2]


def _by_organs(column: SampledColumn, rows: Rows) -> dict[str, str]:
    """The code that the tumours of each sex's organs have. Where one sex has none, it has the other common code."""
    seen = {sex: among & column.is_filled for sex, among in rows.items() if (among & column.is_filled).sum() >= 3}
    codes = {sex: commonest_among(column, among) for sex, among in seen.items()}
    least = _OF_ONE_SEX_IF_NAMED if column.hints_at("sex") else _OF_ONE_SEX
    words = {code: sex for sex, code in codes.items() if share_of(column.cells == code, seen[sex]) >= least}
    pair = _two_commonest(column)
    if not words or len(words) < sum(among.sum() >= 10 for among in seen.values()) or not words.keys() <= set(pair):
        return {}
    if len(set(codes.values())) < len(codes):
        return {}
    others = dict.fromkeys(pair, _OTHER_SEX[next(iter(words.values()))])
    # Among prostates alone, a rare second code is as likely to stand for unknown.
    return words if "male" in words.values() and column.share(words.get) > 0.9 else others | words


def _by_initials(column: SampledColumn) -> dict[str, str]:
    """The first of the vocabulary's readings that explains the most cells."""
    pair = set(_two_commonest(column))
    is_plain = len(pair) == 2 or any(pair < widespread for widespread in _WIDESPREAD_INITIALS)
    readings = [words for words in _BY_INITIALS if pair and is_plain and pair <= words.keys()]
    best = max(readings, key=lambda words: column.share(words.get), default={})
    return dict(best) if best and column.fits(best.get) else {}


def _divides_like_sex(column: SampledColumn, words: dict[str, str], rows: Rows, shared: np.ndarray) -> bool:
    """Whether the organs of one sex have one code, while those that both have are divided between two."""
    if len(words) < 2 or column.share(words.get) < 0.95 or column.is_filled.mean() < 0.9:
        return False
    seen = [sex for sex, among in rows.items() if among.sum() >= 3]
    either, is_first = shared != "", column.cells == next(iter(words))
    if either.sum() < 10:
        return len(seen) == 2
    is_divided = np.isin(shared, np.intersect1d(shared[is_first], shared[~is_first & column.is_filled]))
    least = 0.1 if len(seen) == 2 else 0.3
    return least <= share_of(is_first, either) <= 1 - least and share_of(is_divided, either) >= 0.4
