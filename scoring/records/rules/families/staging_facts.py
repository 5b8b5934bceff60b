"""What the rules of TNM know of a record, beyond the facts of all rules."""

import re
from functools import cache

from scoring.oncology import notation, tnm, tumour_codes
from scoring.oncology.staging.choice import SCHEMES, has_no_tnm, schemes_at, schemes_of
from scoring.oncology.staging.other_sites import ANY_TUMOUR
from scoring.oncology.staging.scheme import Scheme
from scoring.records.classifications import KIND, RESECTED_T
from scoring.records.rules.condition import quantity
from scoring.records.rules.facts import FACTS, Fact
from scoring.values.codes import plain_code

NO_TNM = "no TNM"
NO_TABLE = "no table"
EARLY = "early"
"""An edition before the fifth, of which there are no tables."""

_FIFTH_IN_USE = "1998"
_NINTH_IN_USE = "2021"
_AGE_LIMITS = (0, 45, 55)
"""Where the stage groups of the thyroid change. Ages between them are one fact, so that combinations stay few."""
_HISTOLOGY_OF_ICD10 = {"c43": "8720", "d03": "8720", "c45": "9050", "c46": "9140", "c47": "9540", "c49": "8800"}
_SIZE_CODE = re.compile(r"0*(?:88[89]|9\d\d|[89]{4,})")
"""What stands for a size that is diffuse, not measured or not known."""
_MOST_CENTIMETRES = 40
_METASTASIS_SITES = ("pul", "oss", "hep", "bra", "lym", "mar", "ple", "per", "adr", "ski", "oth", "gen")


@cache
def schemes_in(fact: str) -> tuple[Scheme, ...]:
    """The schemes that the fact `schemes` names. A record without a site has what holds for any tumour."""
    return tuple(SCHEMES[label] for label in fact.split("|") if label in SCHEMES) if fact else (ANY_TUMOUR,)


@cache
def _sites(icd10: str, topography: str) -> tuple[str, ...]:
    """The tumour's possible sites. Where the two codes name different organs, either may be the right one."""
    codes = list(filter(None, (tumour_codes.topography_site(topography), tumour_codes.icd10_site(icd10))))
    return tuple(codes[:1] if len({code[:3] for code in codes}) == 1 else codes)


@cache
def _histology(icd10: str, morphology: str) -> str:
    implied = "9590" if "c81" <= icd10[:3] <= "c96" else _HISTOLOGY_OF_ICD10.get(icd10[:3], "")
    return tumour_codes.histology(morphology) or implied


def _schemes(topography: str, icd10: str, morphology: str) -> str:
    sites, histology = _sites(icd10, topography), _histology(icd10, morphology)
    if not sites:
        return NO_TABLE if histology > "8576" else ""
    if all(has_no_tnm(site, histology) for site in sites):
        return NO_TNM
    found = [schemes_of(site, histology) for site in sites]
    if not all(found):
        return NO_TABLE if histology else ""
    return "|".join(dict.fromkeys(scheme.label for schemes in found for scheme in schemes))


def _rarer_schemes(topography: str, icd10: str, morphology: str) -> str:
    """What else a tumour may be that has no morphology."""
    sites = () if _histology(icd10, morphology) else _sites(icd10, topography)
    return "|".join(scheme.label for site in sites for scheme in schemes_at(site))


def _edition(stated: str, diagnosis_date: str) -> str:
    """The number of the TNM edition, or `EARLY`. A 9 from before that edition is a code for unknown."""
    number = found[1] if (found := re.search(r"(?<![\d.])0?([1-9])(?!\d)", stated)) else ""
    year = diagnosis_date[:4] if diagnosis_date[:4].isdigit() else _NINTH_IN_USE
    if number == "9" and year < _NINTH_IN_USE:
        number = ""
    is_early = number < "5" if number else year < _FIFTH_IN_USE
    return EARLY if is_early else number


def _age_band(ages: str) -> str:
    least, _, most = ages.partition("/")
    ends = (max((limit for limit in _AGE_LIMITS if limit <= quantity(age)), default=0) for age in (least, most))
    return "-".join(map(str, ends)) if ages else ""


def _uncorrected(t: str, resected_t: str) -> str:
    """The clinical T, unless a resection shows that a Tis is invasive, or that a T1 to T3 is in situ."""
    clinical, resected = tnm.category(t), tnm.category(resected_t)
    if clinical in ("is", "a"):
        is_corrected = resected.startswith(("1", "2", "3", "4"))
    else:
        is_corrected = resected in ("is", "a") and not clinical.startswith("4")
    return "" if is_corrected else clinical


def _measured_t(t: str, t_prefix: str, y_symbol: str, resected_t: str) -> str:
    """The T that the size was measured for. After neoadjuvant therapy, the size may be from before or after it."""
    is_other = tnm.category(resected_t) not in ("", "x") or tnm.category_prefix(t, t_prefix, y_symbol) == "y"
    return category if (category := tnm.category(t)).startswith(("1", "2", "3", "4")) and not is_other else ""


def _counted_n(n: str) -> str:
    """The N to compare with the count. Nodes with isolated tumour cells are N0, but are often counted as positive."""
    return "" if "+" in n or tnm.category(n) == "x" else tnm.category(n)


def _kind_of_n(n: str, n_prefix: str, y_symbol: str, kind: str, t: str, t_prefix: str) -> str:
    """c, p, yp or "". An N without a prefix has that of its column, or else that of T."""
    prefixes = (n_prefix or _prefix(n), kind, t_prefix or _prefix(t))
    stated = next(filter(None, (prefix.strip("yra") for prefix in prefixes)), "")
    if stated in ("c", "u"):
        return "c"
    return "yp" if y_symbol == "y" or "y" in "".join(prefixes) else stated


def _prefix(category: str) -> str:
    return category[: len(category) - len(category.lstrip("yrcpu"))]


def _positive_nodes(positive: str, examined: str, coding: str) -> str:
    """The count of positive nodes, unless it is a NAACCR code.

    Those also stand in files coded in words, but not in oBDS.
    """
    count = quantity(positive)
    is_counted = quantity(examined) >= count and not _is_node_code(examined)
    is_code = _is_node_code(positive) and coding != "obds" and not is_counted
    return f"{count:g}" if count >= 0 and not is_code else ""


def _is_node_code(count: str) -> bool:
    return f"{quantity(count):g}" in notation.NAACCR_NODE_CODES


def _sizes(size: str) -> str:
    """The millimetres that a size can mean, which are two numbers where it has no unit."""
    found = re.fullmatch(r"([\d.,]+) ?([cm]m)?", size)
    if not found or _SIZE_CODE.fullmatch(plain_code(found[1])) or not (number := quantity(found[1])) > 0:
        return ""
    factors = {"mm": (1,), "cm": (10,), None: (1, 10) if number <= _MOST_CENTIMETRES else (1,)}[found[2]]
    return " ".join(f"{number * factor:g}" for factor in factors)


def _stage(value: str) -> str:
    return str(stage).lower() if (stage := tnm.stage_of(value)) else ""


def _unused_stage(value: str) -> str:
    """A Roman numeral past V, which nephroblastoma has."""
    found = re.fullmatch(r"(?:stage |stadium )?(i{4,}|vi+|iiv|ivi)[a-d]?", value)
    return found[1].upper() if found else ""


_PLACE = ("topography", "icd10")

STAGING_FACTS = FACTS | {
    "schemes": Fact(_PLACE, _schemes, ("morphology",)),
    "rarer_schemes": Fact(_PLACE, _rarer_schemes, ("morphology",)),
    "edition": Fact((), _edition, ("tnm_edition", "diagnosis_date")),
    "age_band": Fact(("age_at_diagnosis",), _age_band),
    **{name: Fact((name,), tnm.category) for name in "tnm"},
    **{f"{name}_prefix": Fact((name,), tnm.category_prefix, (f"{name}_prefix", "y_symbol")) for name in "tm"},
    "any_category": Fact(("t", "n", "m"), lambda *values: "yes" if any(values) else ""),
    "uncorrected_t": Fact(("t",), _uncorrected, (RESECTED_T,)),
    "measured_t": Fact(("t",), _measured_t, ("t_prefix", "y_symbol", RESECTED_T), write=tnm.category_written_like),
    "sizes": Fact(("tumour_size",), _sizes),
    "counted_n": Fact(("n",), _counted_n, write=tnm.category_written_like),
    "kind_of_n": Fact(("n",), _kind_of_n, ("n_prefix", "y_symbol", KIND, "t", "t_prefix")),
    "nodes_positive": Fact(("nodes_positive",), _positive_nodes, ("nodes_examined", "coding")),
    # 90 stands for 90 or more.
    "nodes_examined": Fact(("nodes_examined",), lambda count: "" if quantity(count) == 90 else count),
    "none_examined": Fact(("nodes_examined",), lambda count: "yes" if quantity(count) == 0 else ""),
    "stage": Fact(("stage",), _stage, write=tnm.stage_written_like),
    "unused_stage": Fact(("stage",), _unused_stage),
    # Beside a stage or a site of metastasis, T, N and M list the categories that it may rest on.
    **{f"possible_{name}": Fact((name,)) for name in "tnm"},
    "therapy": Fact((), lambda y, stage: "yes" if y or "y" in tnm.stage_prefix(stage) else "", ("y_symbol", "stage")),
    # A stage without a y may date from before the therapy.
    "shrunk": Fact((), lambda y, stage: y if "y" not in tnm.stage_prefix(stage) else "", ("y_symbol", "stage")),
    "metastasis_site": Fact(("metastasis_site",), lambda sites: sites if sites.startswith(_METASTASIS_SITES) else ""),
}
