"""Reads a column as the side: left and right are about equally common in paired organs, and rare in the others."""

import numpy as np

from scoring.oncology.codings import WORDS
from scoring.records.proposal.sample import FEWEST_ROWS, Sample, SampledColumn, commonest_among, share_of
from scoring.records.proposal.vocabulary import INITIALS
from scoring.records.proposal.weighing import REFUTED, SPELLED, UNTESTED, Reading, correlation

_PAIRED = ["c07", "c34", "c50", "c56", "c62", "c64", "c65", "c66", "c69", "c74"]
_UNPAIRED = ["c15", "c16", "c18", "c19", "c20", "c22", "c25", "c42", "c53", "c54", "c61", "c67"]
_FEWEST_TUMOURS = 10


def as_laterality(sample: Sample, organ: np.ndarray) -> list[Reading]:
    paired, unpaired = np.isin(organ, _PAIRED), np.isin(organ, _UNPAIRED)
    spelled = [reading for column in sample.open_columns() if (reading := _spelled(column, sample, paired, unpaired))]
    return spelled or [_reading(column, paired, unpaired) for column in sample.may_be_coded("laterality")]


def _spelled(column: SampledColumn, sample: Sample, paired: np.ndarray, unpaired: np.ndarray) -> Reading | None:
    words = column.words("laterality", least_share=0.15)
    sides = [value for value, word in words.items() if word == "one_side"]
    if not sides:
        return None
    # The left and the right colon are no sides of a paired organ.
    is_of_bowel = share_of(np.isin(column.cells, sides), unpaired, _FEWEST_TUMOURS) > 0.5
    if column.hints_at("laterality") or (sample.is_registry and len(sides) > 1 and not is_of_bowel):
        return Reading(column, "laterality", _reading(column, paired, unpaired).words | words, SPELLED)
    return None


def _reading(column: SampledColumn, paired: np.ndarray, unpaired: np.ndarray) -> Reading:
    is_tested = (paired & column.is_filled).sum() >= _FEWEST_TUMOURS
    sides = _even_pair(column, paired) if is_tested else []
    usual = _usual_words(column, sides)
    is_plain = bool(usual) and (column.hints_at("laterality") or {"l", "r"} <= usual.keys() & column.shares.keys())
    has_side = np.isin(column.cells, sides)
    words = dict.fromkeys(sides, "one_side")
    if sides and share_of(has_side, unpaired, _FEWEST_TUMOURS) <= 0.15:
        none = commonest_among(column, unpaired & ~has_side)
        is_none = column.cells == none
        if none not in ("", "9", "u", "x") and share_of(is_none, paired) < 0.03 and share_of(is_none, unpaired) > 0.5:
            words[none] = "no_side"
        words = usual if words.items() <= usual.items() else words
        closeness = correlation(has_side[paired | unpaired], paired[paired | unpaired])
        return Reading(column, "laterality", words, closeness, is_plain)
    words = usual or words
    has_side = column.each(lambda value: words.get(value) == "one_side")
    is_refuted = (is_tested and not sides) or share_of(has_side, unpaired, _FEWEST_TUMOURS) > 0.7
    return Reading(column, "laterality", words, REFUTED if is_refuted else UNTESTED, is_plain)


def _even_pair(column: SampledColumn, paired: np.ndarray) -> list[str]:
    """The two codes that most tumours of paired organs have, if they are about equally common."""
    counts = {value: int((paired & (column.cells == value)).sum()) for value in column.shares}
    pair = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    if len(pair) < 2:
        return []
    both = counts[pair[0]] + counts[pair[1]]
    # Lungs have a fifth more tumours on the right, and chance adds two standard errors.
    is_even = counts[pair[0]] - counts[pair[1]] <= 0.2 * both + 2 * np.sqrt(both)
    return pair if is_even and both >= 0.7 * sum(counts.values()) and both >= 0.5 * paired.sum() else []


def _usual_words(column: SampledColumn, sides: list[str]) -> dict[str, str]:
    """What the layout or a language's initials make of the codes, if they have the sides that the data show."""
    lettered = [dict.fromkeys(pair, "one_side") for pair in INITIALS["laterality"] if set(pair) <= column.shares.keys()]
    if column.share("[lr]") and column.fits("[lrbmtunx089]"):
        lettered = [WORDS["laterality"]]
    if len(column.positions) >= FEWEST_ROWS and column.shares[column.commonest] > 0.8:
        # No side is so much commoner than the other.
        lettered = [words for words in lettered if words.get(column.commonest) != "one_side"]
    fitting = [
        words
        for words in filter(None, [column.claimed_words("laterality"), *lettered])
        if all(words.get(side) == "one_side" for side in sides)
    ]
    return max(fitting, key=lambda words: column.share(words.get), default={})
