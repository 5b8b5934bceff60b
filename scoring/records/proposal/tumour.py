"""Finds the columns of a tumour's codes: morphology, topography, ICD-10 and behaviour."""

import re

import numpy as np

from scoring.oncology import notation, tumour_codes
from scoring.records.proposal.sample import (
    FEWEST_ROWS,
    FITTING_SHARE,
    WELL_FILLED,
    Sample,
    SampledColumn,
    share_of,
    sole,
)

_COMMON_HISTOLOGIES = (
    "8000|8010|8041|8046|8070|8071|8090|8120|8130|8140|8160|8170|8260|8310|8312|8380|8441|8460|8480|8500|8520|8720|8743"
    "|8800|8890|8960|9061|9380|9400|9440|9500|9530|9590|9591|9650|9663|9680|9732|9823|9835|9861"
)
"""Most tumours of any registry have one of these, which few numbers from 8000 to 9999 do by chance."""
_COMMON_TOPOGRAPHY = r"c(?:(?:16|18|25|34|44|50|53|54|67|71|77)\.\d|(?:19|20|56|61|64|73|80)\.9|22\.0|42\.1)"
_NEOPLASM = r"(?:c\d\d|d[0-4]\d)(?:\.\d+)?"
_UNDIVIDED = "c(?:01|07|12|19|20|23|33|37|52|55|56|58|61|64|65|66|73)"
"""Organs without subsites, which ICD-10 writes as C61 and ICD-O as C61.9."""
_ONLY_ICD10 = r"(?:d\d\d|c(?:4[356]|7[89]|8[1-9]|9\d))(?:\.\d+)?"
_SECONDARY = r"c7[789].*"
_UNSPECIFIC = ("8000", "8001", "8010")


def find_tumour_codes(sample: Sample) -> None:
    _find_morphologies(sample)
    _find_places(sample)
    sample.is_registry = bool(sample.found) or any(_holds_neoplasms(column) for column in sample.open_columns())
    _find_behaviour(sample)


def organs(sample: Sample) -> np.ndarray:
    """Each row's organ, such as c50, or ""."""
    result = np.full(sample.rows, "")
    for column in sample.having("topography") + sample.having("icd10"):
        result = np.where(result == "", _organs(column), result)
    return result


def is_unspecific(sample: Sample) -> np.ndarray:
    """Whether each row has a morphology that needs no microscope."""
    return np.isin(sample.first_read(["morphology"], _histology), _UNSPECIFIC)


def is_in_situ(sample: Sample) -> np.ndarray:
    """Whether any code that has been found says of each row that it is in situ."""
    behaviour = sample.first_read(["behaviour"], lambda value: value.lstrip("/"))
    chapter = sample.first_read(["icd10"], lambda value: value[:2])
    return (behaviour == "2") | (sample.first_read(["morphology"], _behaviour) == "2") | (chapter == "d0")


def icd_code(value: str) -> str:
    return notation.icd10_code(value).lower()


def names_same_organ(column: SampledColumn, organ: np.ndarray) -> float:
    own = _organs(column)
    return share_of(own == organ, (own != "") & (organ != ""))


def _histology(value: str) -> str:
    return tumour_codes.histology(notation.morphology_code(value))


def _behaviour(value: str) -> str:
    return tumour_codes.behaviour(notation.morphology_code(value))


def _find_morphologies(sample: Sample) -> None:
    for column in sample.open_columns():
        if not column.has_share(_histology, WELL_FILLED):
            continue
        are_common = column.share(lambda value: re.fullmatch(_COMMON_HISTOLOGIES, _histology(value))) >= 0.3
        if column.hints_at("morphology") or column.fits(".*/.*") or (are_common and len(column.shares) > 1):
            sample.give(column, "morphology")


def _codes(column: SampledColumn) -> list[str]:
    return [code.lower() for code in notation.topography_codes(column.values)]


def _organs(column: SampledColumn) -> np.ndarray:
    read = [tumour_codes.icd10_site(code)[:3].lower() if code[:1] == "d" else code[:3] for code in _codes(column)]
    return np.array(read)[column.positions]


def _holds_neoplasms(column: SampledColumn) -> bool:
    if not column.has_share(lambda value: re.fullmatch(_NEOPLASM, icd_code(value)), WELL_FILLED):
        return False
    # Centres and wards are also called C01, C02, C03.
    numbers = {int(value[1:]) for value in column.shares if re.fullmatch(r"[cd]\d\d\d?", value)}
    are_counted = len(numbers) == len(column.shares) and min(numbers) <= 1 and max(numbers) <= 1.2 * len(numbers)
    return not are_counted and column.share(lambda value: re.fullmatch(_SECONDARY, icd_code(value))) < 0.5


def _holds_bare_topographies(column: SampledColumn, sample: Sample) -> bool:
    if not column.fits(r"\d{2,3}|\d\d?\.\d"):
        return False
    codes = dict(zip(column.values, _codes(column), strict=True))
    if not column.fits(lambda value: codes[value].startswith("c")):
        return False
    common = column.share(lambda value: re.fullmatch(_COMMON_TOPOGRAPHY, codes[value]))
    if column.hints_at("topography"):
        return common >= 0.3 or (bool(sample.having("morphology")) and column.fits(r"\d{3}|\d\d\.\d"))
    # Heights reach from C16.0 to C18.9 too, but pass through the small intestine, where tumours are rare.
    return common >= 0.5 and column.share(r"17\.?\d") < 0.1 and bool(sample.having("morphology"))


def _is_of_all_tumours(column: SampledColumn, sample: Sample) -> bool:
    """Codes that all have, and that are all of tumours, are no causes of death, whatever the header says."""
    return (
        sample.rows >= FEWEST_ROWS
        and column.is_filled.mean() > 0.98
        and not column.share("[e-z].*")
        and "metastasis" not in column.hint.topics
    )


def _find_places(sample: Sample) -> None:
    """Causes of death and earlier tumours are coded alike, but fewer rows have one, or it is of another organ."""
    candidates = [
        column
        for column in sample.open_columns()
        if not column.hint.topics & {"cause", "death", "metastasis"} or _is_of_all_tumours(column, sample)
        if _holds_neoplasms(column) or _holds_bare_topographies(column, sample)
    ]
    if not candidates:
        return
    main = max(candidates, key=lambda column: round(column.is_filled.mean(), 1))
    places = [
        column
        for column in candidates
        if column is main or names_same_organ(column, _organs(main)) >= 0.7
        if _named_system(column) or column.is_filled.sum() >= 0.9 * main.is_filled.sum()
    ]
    systems = [_system(column, sample) for column in places]
    settled = set(filter(None, systems))
    # Codes that are valid in both systems say the same in both, but for the behaviour that ICD-10 implies.
    fallback = "topography" if settled == {"icd10"} or len(places) == 1 else "icd10" if settled else ""
    for column, system in zip(places, systems, strict=True):
        # A column of organs alone is mostly cut from the full codes, but C61 is also all that ICD-10 has to say.
        is_cut = len(settled) == 1 and not _share_of_codes(column, r".*\..*")
        if not system and _share_of_codes(column, _UNDIVIDED) >= FITTING_SHARE:
            system = "" if "topography" in settled else "icd10"
        else:
            system = system or (min(settled) if is_cut else fallback)
        if system:
            sample.give(column, system)


def _system(column: SampledColumn, sample: Sample) -> str:
    """A header that names the classification counts more than the spelling, and one such as “Site” less."""
    is_explicit = column.known.meaning or column.hint.topics & {"icd10", "icdo"}
    named, spelled = _named_system(column), _spelled_system(column, sample)
    return _proven_system(column) or ((named or spelled) if is_explicit else (spelled or named))


def _named_system(column: SampledColumn) -> str:
    named = column.hint.meanings & {"icd10", "topography"}
    return min(named) if len(named) == 1 else ""


def _share_of_codes(column: SampledColumn, pattern: str) -> float:
    matches = np.array([bool(re.fullmatch(pattern, code)) for code in _codes(column)])
    return share_of(matches[column.positions], column.is_filled)


def _proven_system(column: SampledColumn) -> str:
    """The system that alone has some of the codes, in more rows than slips would explain."""
    if column.fits(r"[\d.]+"):
        return "topography"
    icd10, topography = _share_of_codes(column, _ONLY_ICD10), _share_of_codes(column, "c42.*")
    if max(icd10, topography) < 0.01 or max(icd10, topography) * column.is_filled.sum() < 2.5:
        return ""
    return "icd10" if icd10 > topography else "topography"


def _spelled_system(column: SampledColumn, sample: Sample) -> str:
    """The system whose spelling the codes follow. Some registries add a .9 to ICD-10 too."""
    has_subsites = _share_of_codes(column, r".*\..*") > 0
    icd10 = _share_of_codes(column, f"{_ONLY_ICD10}|{_UNDIVIDED}" if has_subsites else _ONLY_ICD10)
    topography = _share_of_codes(column, rf"c42.*|{_UNDIVIDED}\.9")
    if abs(icd10 - topography) >= 0.01:
        return "icd10" if icd10 > topography else "topography"
    # ICD-10 would have a code with D for a tumour in situ.
    return "topography" if (column.is_filled & is_in_situ(sample)).sum() >= 3 else ""


def _find_behaviour(sample: Sample) -> None:
    for column in sample.open_columns():
        words = column.words("behaviour")
        if words and (column.hints_at("behaviour") or (sample.is_registry and "2" in words.values())):
            sample.give(column, "behaviour", words)
        elif column.hints_at("behaviour") and column.fits("/?[0-3569]") and _is_mostly_malignant(column):
            sample.give(column, "behaviour")
    if not sample.having("behaviour") and sample.having("morphology"):
        candidates = [column for column in sample.unnamed() if _behaves(column, sample)]
        for column in sole(candidates, beside=sample.having("morphology")):
            sample.give(column, "behaviour")


def _is_mostly_malignant(column: SampledColumn) -> bool:
    return column.share("/?3") >= 0.4 or column.fits("/?[23]")


def _behaves(column: SampledColumn, sample: Sample) -> bool:
    """Whether a column is mostly 3, and is 2 where the other codes say in situ."""
    if column.share("/?[0-369]") < 0.98 or column.share("/?3") < 0.6 or column.is_filled.mean() < WELL_FILLED:
        return False
    in_situ = column.each(lambda value: value.lstrip("/") == "2")
    written, said = sample.first_read(["morphology"], _behaviour), is_in_situ(sample)
    if said.sum() >= 3:
        return share_of(in_situ, said) >= 0.7
    if len(column.shares) == 1 or (written != "").sum() >= FEWEST_ROWS:
        return column.adjoins(sample.having("morphology")) and not (written != "").any()
    # A basis of diagnosis can be mostly 3 too, and then its 2 has the unspecific morphologies.
    return not share_of(is_unspecific(sample), in_situ, fewest=3) > 0.6
