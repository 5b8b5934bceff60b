"""Reads a column as the basis of diagnosis: without microscopy, the morphology is unspecific."""

import numpy as np

from scoring.oncology.codings import SYSTEMS
from scoring.records.proposal.sample import Sample, SampledColumn, share_of
from scoring.records.proposal.tumour import is_unspecific
from scoring.records.proposal.weighing import REFUTED, SPELLED, UNTESTED, Reading, correlation

_UNKNOWN = ("9", "x")
_MOSTLY = 0.7


def as_basis(sample: Sample) -> list[Reading]:
    spelled = [
        Reading(column, "basis", words, SPELLED)
        for column in sample.open_columns()
        if "microscopic" in (words := column.words("basis")).values()
        if sample.is_registry or column.hints_at("basis")
    ]
    unspecific = is_unspecific(sample)
    return spelled or [_reading(column, unspecific) for column in sample.may_be_coded("basis")]


def _reading(column: SampledColumn, unspecific: np.ndarray) -> Reading:
    is_named, usual = column.hints_at("basis"), _usual_words(column)
    is_plain = bool(usual) if is_named else _is_european(column) and not _may_be_score(column)
    is_commonest = column.cells == column.commonest
    clinical = [value for value in column.shares if share_of(unspecific, column.cells == value) >= _MOSTLY]
    is_clinical = np.isin(column.cells, clinical)
    is_related = (
        (is_named or (len(column.shares) > 2 and column.is_filled.mean() > 0.9))
        and column.shares[column.commonest] > 0.6
        and share_of(unspecific, is_commonest) < 0.2
        and share_of(is_clinical, unspecific) >= 0.3
        and is_clinical.sum() >= 3
        and bool(set(clinical) - set(_UNKNOWN))
    )
    if is_related:
        words = _words(column, usual, unspecific)
        return Reading(column, "basis", words, correlation(is_clinical, unspecific), is_plain)
    is_tested = (unspecific & column.is_filled).sum() >= 5
    leans = share_of(unspecific, column.is_filled & ~is_commonest) > 2 * share_of(unspecific, is_commonest)
    is_refuted = (is_tested and not (leans and usual)) or (not is_named and column.is_filled.mean() <= 0.9)
    # Many a coding begins with its commonest code, so a 1 alone does not make it NAACCR's.
    is_guessed = column.commonest == "1" and not column.claimed_words("basis") and not column.share("7")
    words = {"1": "microscopic"} if usual and is_guessed else usual
    return Reading(column, "basis", words, REFUTED if is_refuted else UNTESTED, is_plain)


def _is_european(column: SampledColumn) -> bool:
    """Most tumours are confirmed by histology, which is 7 in Europe and 1 in North America."""
    return column.share(r"7(?:\.\d)?") > 0.5 and column.share(r"[0-24-9](?:\.[0-3])?") >= 0.995


def _may_be_score(column: SampledColumn) -> bool:
    """Gleason scores and TNM editions are mostly 7 too, but never low, and 8 is common."""
    return len(column.shares.keys() & {"0", "1", "2"}) < 2 or column.share("8") > 0.05


def _usual_words(column: SampledColumn) -> dict[str, str]:
    if (claimed := column.claimed_words("basis")).get(column.commonest) == "microscopic":
        return claimed
    if column.share("[5-8].*") > 0.5 and column.share("7.*") > 0.2 and column.share("3") < 0.005:
        return SYSTEMS["encr"]["basis"]
    return SYSTEMS["naaccr"]["basis"] if column.share("1") > 0.5 and column.fits("[1-9]") else claimed


def _words(column: SampledColumn, usual: dict[str, str], unspecific: np.ndarray) -> dict[str, str]:
    """The usual coding if no code speaks against it, or else the codes that the morphologies leave no doubt about."""
    counts = {
        value: (int((unspecific & (column.cells == value)).sum()), int((column.cells == value).sum()))
        for value in column.shares
    }
    # One more row of the other kind is counted, so that two or three rows settle nothing.
    shown = {value: "clinical" for value, (vague, rows) in counts.items() if vague / (rows + 1) > 0.75}
    shown |= {value: "microscopic" for value, (vague, rows) in counts.items() if (vague + 1) / (rows + 1) < 0.2}
    shown[column.commonest] = "microscopic"
    disputed = {
        value
        for value, (vague, rows) in counts.items()
        if value in usual and (vague / rows >= _MOSTLY if usual[value] == "microscopic" else vague / rows < 0.2)
    }
    is_borne_out = usual.get(column.commonest) == "microscopic"
    if is_borne_out and (not disputed or usual == column.claimed_words("basis")):
        return usual
    if is_borne_out and _is_european(column) and len(disputed) == 1:
        # Cytology often has unspecific morphologies, and tumour markers have specific ones.
        return {value: word for value, word in usual.items() if value not in disputed}
    return {value: word for value, word in shown.items() if value not in _UNKNOWN or value == column.commonest}
