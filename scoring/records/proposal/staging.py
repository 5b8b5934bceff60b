"""Finds T, N, M, their prefixes, the stage group and the counts of lymph nodes."""

import re

import numpy as np

from scoring.oncology import tnm
from scoring.records.proposal.sample import FEWEST_ROWS, WELL_FILLED, Sample, SampledColumn, share_of, sole
from scoring.records.proposal.tumour import is_in_situ

_NOT_STAGED = r"88|99?|888|999|x{3}|y|u"
_NO_STAGE = re.compile(rf"{_NOT_STAGED}|(?:stage )?(?:x|okk|oc|\?)")
_MAIN_CATEGORIES = {"t": "x01234ia", "n": "x0123", "m": "x01"}
_OWN_SUBDIVISIONS = {"t": r"[cp]?(?:is|1mi|4[a-d]).*", "n": r"[cp]?(?:[12][a-c]|1mi|0 ?\().*", "m": "[cp]?1[a-c]"}
_PREFIX = "[yra]{0,2}[cpu]|y"
_ROMAN = r"(?:(?:stage|stadium|uicc|ajcc) ?)*y?[cp]?(?:iv|i{1,3})"
_FIRST_NODE_CODE = 90
"""From here on, a count of nodes is a code, such as NAACCR's 98 for “none examined”."""


def find_spelled_staging(sample: Sample) -> None:
    for column in sample.open_columns():
        if meaning := _spelled_meaning(column):
            _give(sample, column, meaning)
    sample.is_registry |= bool(sample.having("tnm", "t", "stage"))


def find_staging(sample: Sample) -> None:
    for letter in "mnt":
        for column in sample.named(letter):
            is_refuted = sample.shows_relations and _is_unlike(letter, column, sample)
            if (
                _holds_categories(column, letter)
                and not is_refuted
                and (sample.is_registry or len(sample.named("t")) == 1)
            ):
                _give(sample, column, letter)
    _find_stages(sample)
    for column in sample.unnamed():
        if _is_stage(column, sample):
            _give(sample, column, "stage")
        elif letter := _bare_letter(column, sample):
            _give(sample, column, letter)
    _find_stages(sample)
    _find_prefixes(sample)
    _find_editions(sample)


def has_metastases(sample: Sample) -> np.ndarray:
    return (_main_categories(sample, "m") == "1") | (sample.first_read(["stage"], tnm.stage_group) == "iv")


def _give(sample: Sample, column: SampledColumn, meaning: str) -> None:
    sample.give(column, meaning, staging=column.hint.staging)


def _category(value: str) -> str:
    return tnm.category(value) or ("a" if re.fullmatch("[cp]?t?a", value) else "")


def _main_categories(sample: Sample, letter: str) -> np.ndarray:
    """Each row's category without its subdivision, or "" where it is X or missing."""

    def read(value: str) -> str:
        return _category(getattr(tnm.split(value), letter) or value)[:1].replace("x", "")

    return sample.first_read([letter, "tnm"], read)


def _staged_share(column: SampledColumn, test: str) -> float:
    return column.share(test) / max(1 - column.share(_NOT_STAGED), 1e-9)


def _holds_categories(column: SampledColumn, letter: str) -> bool:
    def is_category(value: str) -> bool:
        has_other_letter = re.match(rf"[yra]{{0,2}}[cpu]?(?!{letter})[tnm]", value)
        return (_category(value) or "-")[0] in _MAIN_CATEGORIES[letter] and not has_other_letter

    return (
        column.fits(lambda value: is_category(value) or re.fullmatch(_NOT_STAGED, value))
        and column.share(is_category) > 0
        and column.share(r".*\d{4}.*" if letter != "m" else "[cp]?[23].*") < 0.03
    )


def _spelled_meaning(column: SampledColumn) -> str:
    """The meaning of values that spell it out, as pT2 and “Stage IIA” do."""
    if column.has_share(lambda value: sum(map(bool, tnm.split(value))) > 1, 0.6):
        return "tnm"
    for letter in "tnm":
        if _holds_categories(column, letter) and _staged_share(column, rf"[yra]{{0,2}}[cpu]?{letter}.+") >= WELL_FILLED:
            # Time points and models are also called T1, T2 and M0, M1.
            is_telling = column.share(r"[yra]*[cp].+|.(?:x|is|\d[a-d]).*") > 0
            is_perineural = any(written.startswith("Pn") for written in column.written)
            if (is_telling or column.hints_at(letter)) and not is_perineural:
                return letter
    is_roman = _staged_share(column, rf"{_ROMAN}.*|(?:stage )?0.*") >= WELL_FILLED and _holds_stages(column)
    if is_roman and column.share(rf"{_ROMAN}[a-c]\d?") > 0.05 and "other_staging" not in column.hint.topics:
        return "stage"
    return ""


def _holds_stages(column: SampledColumn) -> bool:
    return column.fits(lambda value: tnm.stage_group(value) or _NO_STAGE.fullmatch(value)) and (
        column.share(tnm.stage_group) > 0
    )


def _find_stages(sample: Sample) -> None:
    for column in sample.open_columns():
        if _is_stage(column, sample):
            _give(sample, column, "stage")


def _is_stage(column: SampledColumn, sample: Sample) -> bool:
    """Stages that could be grades or T categories are told by their header, or by being IV with M1 and 0 in situ."""
    if not _holds_stages(column) or column.share("is") > 0.01 or column.hint.topics & {"other_staging", "grade"}:
        return False
    group, m = column.each(tnm.stage_group), _main_categories(sample, "m")
    is_staged, is_roman = group != "", column.share(rf"{_ROMAN}.*") > 0.5
    with_m1 = share_of(group == "iv", is_staged & (m == "1"), fewest=2)
    if column.hints_at("stage"):
        is_flag = sample.shows_relations and column.fits("[012]") and len(column.shares) <= 2
        return is_roman or (sample.is_registry and not with_m1 < 0.4 and not is_flag)
    if not sample.is_registry:
        return False
    other = sample.first_read(["stage"], tnm.stage_group)
    if share_of(group == other, is_staged & (other != ""), fewest=10) >= 0.98:
        return True
    if not np.isnan(with_m1):
        return _is_iv_with_metastases(column, sample)
    in_situ = is_staged & is_in_situ(sample)
    if min(share_of(group == "0", in_situ, fewest=3), share_of(in_situ, group == "0")) >= 0.7:
        return {"i", "ii", "iii"} <= set(group) and not column.share("x|4[c-d]|1mi")
    return is_roman and column.share("(?:stage )?iv") > 0.08


def _is_unlike(letter: str, column: SampledColumn, sample: Sample) -> bool:
    """Whether digits are plainly not what their header says: T0 is rare, N0 is not, and T4 is no stage IV."""
    if column.share(r"[4-7]|1\d") > 0.05 and letter == "n":
        return True
    zero = _staged_share(column, "[cp]?0.*")
    if letter == "t":
        return zero > 0.4 or _is_iv_with_metastases(column, sample)
    return letter == "n" and zero < 0.02 and column.share("[23]") > 0.8


def _is_iv_with_metastases(column: SampledColumn, sample: Sample) -> bool:
    group, m = column.each(tnm.stage_group), _main_categories(sample, "m")
    is_iv, is_staged = group == "iv", group != ""
    return share_of(is_iv, is_staged & (m == "1"), fewest=2) >= 0.7 and share_of(is_iv, is_staged & (m == "0")) < 0.03


def _neighbour(sample: Sample, column: SampledColumn, step: int) -> SampledColumn | None:
    """The next column to the right (step 1) or the left (-1) that is no prefix."""
    further = sample.columns[column.position + 1 :] if step > 0 else reversed(sample.columns[: column.position])
    return next((other for other in further if not other.fits(_PREFIX)), None)


def _bare_shape(column: SampledColumn | None) -> str:
    """The letter whose categories the values are spread like."""
    if column is None or len(column.shares) < 2 or column.share("[a-z]?[tnm].*") > 0.5:
        return next((letter for letter in "tnm" if column and column.fits(rf"[cp]?{letter}.+")), "")
    zero, one, two, three = (column.share(rf"[cp]?{digit}.*") for digit in "0123")
    if _holds_categories(column, "m") and zero > one > 0 and two < 0.01:
        return "m"
    if _holds_categories(column, "n") and zero > max(two, three) and one > 0 and two > 0:
        return "n"
    return "t" if _holds_categories(column, "t") and zero < 0.15 and min(one, two, three) > 0 else ""


def _bare_letter(column: SampledColumn, sample: Sample) -> str:
    """Categories without their letter are told by subdivisions that no other code has, or by standing as T, N, M."""
    letter = _bare_shape(column)
    if letter == "m" and _bare_shape(_neighbour(sample, column, -1)) == "t":
        letter = "n"  # Where no N is above 1, as in the prostate, N looks like M.
    if not letter or column.hint.meanings - {"tnm", letter}:
        return ""
    may_be_stage = letter == "t" and column.share("[cp]?(?:is|x).*") == 0 and column.share("3c") > 0
    is_subdivided = column.share(_OWN_SUBDIVISIONS[letter]) > 0.005 and not may_be_stage
    is_m = letter == "m" and not sample.having("m") and _is_one_at_stage_iv(column, sample)
    return letter if is_subdivided or is_m or _stands_in_order(column, letter, sample) else ""


def _is_one_at_stage_iv(column: SampledColumn, sample: Sample) -> bool:
    is_iv = sample.first_read(["stage"], tnm.stage_group) == "iv"
    is_one = column.each(lambda value: _category(value)[:1] == "1")
    return share_of(is_one, is_iv, fewest=5) >= 0.7 and share_of(is_iv, is_one) >= 0.7


def _stands_in_order(column: SampledColumn, letter: str, sample: Sample) -> bool:
    row = [column]
    for _ in range("tnm".index(letter)):
        row = [before, *row] if (before := _neighbour(sample, row[0], -1)) else row
    for _ in range(3 - len(row)):
        row = [*row, after] if (after := _neighbour(sample, row[-1], 1)) else row
    shapes = "".join(_bare_shape(each) or "-" for each in row)
    if not re.match("t[nm]", shapes) or row[0] in sample.having("stage") or not _rise_together(row[0], row[1]):
        return False
    # A pathological T and N often stand without an M.
    is_plainly_t = row[0].share("[cp]?t?(?:1[a-c]|2c).*") > 0.05 and row[1].share("[cp]?n?[x9]") > 0
    return shapes == "tnm" or (is_plainly_t and (letter != "m" or shapes == "tmm"))


def _rise_together(t: SampledColumn, n: SampledColumn) -> bool:
    """Whether two columns are tied as T and N are: larger tumours have more nodes, and X goes with X."""
    if t.share("[cp]?t?x") and n.share("[cp]?n?x"):
        return True
    is_large, has_nodes = t.each(lambda v: _category(v)[:1] in ("3", "4")), n.each(lambda v: "1" <= _category(v) < "4")
    return share_of(has_nodes, is_large) > 1.1 * share_of(has_nodes, ~is_large & t.is_filled)


def _find_prefixes(sample: Sample) -> None:
    for column in sample.open_columns():
        following = sample.columns[column.position + 1 : column.position + 2]
        after = next((sample.found[other.name] for other in following if other.name in sample.found), None)
        named = [letter for letter in "tnm" if column.hints_at(f"{letter}_prefix")]
        if column.hints_at("y_symbol") and column.fits(r"y|\d" if column.known.codes else "y"):
            _give(sample, column, "y_symbol")
        elif named and column.fits(_PREFIX):
            _give(sample, column, f"{named[0]}_prefix")
        elif after and after.meaning in ("t", "n", "m") and column.fits(_PREFIX) and column.share("y") < 0.5:
            sample.give(column, f"{after.meaning}_prefix", staging=after.staging)


def _find_editions(sample: Sample) -> None:
    categories = sample.having("tnm", "t", "t_prefix", "m", "stage")
    for column in sample.open_columns():
        is_ordinal = column.share("[1-9](?:st|nd|rd|th)") >= WELL_FILLED and column.share("[5-9]th") > 0.5
        is_named = column.hints_at("tnm_edition") and column.fits(r"0?[1-9](?:st|nd|rd|th|\.)?|88|99")
        is_beside = column.share("0?[678]") > 0.98 and column.share("0?8") > 0.1 and column.adjoins(categories)
        if is_named or (categories and (is_ordinal or (is_beside and not column.hint.meanings))):
            _give(sample, column, "tnm_edition")


def find_node_counts(sample: Sample) -> None:
    """Nodes are positive where N says so, and never more than were examined."""
    counts = [column for column in sample.open_columns() if column.fits(r"\d{1,4}")]
    n = _main_categories(sample, "n")
    unnamed = list(filter(_is_spread_like_positive, counts)) if sample.shows_relations else []
    agreeing = [column for column in unnamed if _agrees_with_n(column, n)]
    positive = (
        sole([column for column in agreeing if column.hints_at("nodes_positive")] or agreeing)
        or sole(
            [
                c
                for c in counts
                if c.hints_at("nodes_positive") and not share_of(c.numbers < 4, c.numbers < 90, FEWEST_ROWS) < 0.2
            ]
        )
        or sole([column for column in unnamed if _has_its_examined(column, counts, sample)])
    )
    others = [column for column in counts if column not in positive]
    named = [c for c in others if c.hints_at("nodes_examined") and not (sample.shows_relations and _is_flag(c))]
    examined = sole(named, beside=positive)
    for column in positive:
        fitting = [other for other in others if sample.shows_relations and _is_examined(other, column)]
        examined = examined or sole([other for other in fitting if other.adjoins(positive)] or fitting)
        sample.give(column, "nodes_positive")
    for column in examined:
        sample.give(column, "nodes_examined")


def _is_flag(column: SampledColumn) -> bool:
    """Whether a column only says if nodes were examined."""
    return len(column.shares) <= 3 and not np.any(_counted(column) > 9)


def _counted(column: SampledColumn) -> np.ndarray:
    return np.where(column.numbers < _FIRST_NODE_CODE, column.numbers, np.nan)


def _is_spread_like_positive(column: SampledColumn) -> bool:
    count = _counted(column)
    return share_of(count == 0, count >= 0, fewest=10) >= 0.3 and np.nanmax(count) >= 3 and column.share("0?1") > 0


def _agrees_with_n(column: SampledColumn, n: np.ndarray) -> bool:
    count = _counted(column)
    with_nodes = share_of(count > 0, (count >= 0) & (n > "0"), fewest=5)
    return with_nodes >= 0.8 and share_of(count == 0, (count >= 0) & (n == "0"), fewest=5) >= 0.9


def _is_examined(column: SampledColumn, positive: SampledColumn) -> bool:
    examined, found = _counted(column), _counted(positive)
    return (
        column is not positive
        and share_of(examined >= 0, found > 0) >= 0.6
        and share_of(examined >= found, (found > 0) & (examined >= 0), fewest=3) >= 0.9
        and len(column.shares) >= 8
        and 2 <= np.median(examined[examined > 0]) <= 35
    )


def _has_its_examined(positive: SampledColumn, counts: list[SampledColumn], sample: Sample) -> bool:
    """Whether a neighbour counts the examined nodes, or any column does if 98 stands for “none examined”."""
    partners = counts if "98" in positive.shares else filter(counts.__contains__, sample.neighbours(positive))
    return any(_are_counted_together(other, positive) and _is_examined(other, positive) for other in partners)


def _are_counted_together(examined: SampledColumn, positive: SampledColumn) -> bool:
    """Whether the positive nodes are missing, or a code, just where none were examined."""
    none_examined, has_no_count = ~(_counted(examined) > 0), np.isnan(_counted(positive))
    return min(share_of(has_no_count, none_examined, fewest=5), share_of(none_examined, has_no_count)) >= 0.9
