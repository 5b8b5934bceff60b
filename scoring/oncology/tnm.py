"""TNM categories and stage groups, as registries write them. Each function takes text in lower case."""

import re

STAGE_GROUPS = ("0", "i", "ii", "iii", "iv")

_CATEGORY = re.compile(r"(?P<prefix>[yra]{0,2}[cpu]?)[tnm]?(?P<category>x|is|[0-4](?:mi|[a-e])?)(?:c|\d)? ?(?:\(.*\))?")
_STAGE = re.compile(
    r"(?:(?:stage|stadium|uicc|ajcc) ?)*(?P<prefix>y?[cp]?)(?P<group>iv|i{1,3}|[0-4])(?:[a-d]\d?|is|[.,]0)?"
)


def category(value: str) -> str:
    """A T, N or M without its prefix, letter and suffix, or "": ypT1a(m) is 1a."""
    return found["category"] if (found := _CATEGORY.fullmatch(value)) else ""


def category_prefix(value: str, prefix: str, y_symbol: str) -> str:
    """c, p, u, or y for anything after neoadjuvant therapy. It may be a column or be written into the category."""
    found = _CATEGORY.fullmatch(value)
    written = prefix or (found["prefix"] if found else "")
    return "y" if "y" in written or y_symbol == "y" else written


def stage_group(value: str) -> str:
    """One of the `STAGE_GROUPS`, or "". NAACCR writes stage IVA as 4A."""
    group = found["group"] if (found := _STAGE.fullmatch(value)) else ""
    return STAGE_GROUPS[int(group)] if group.isdigit() else group


def stage_prefix(value: str) -> str:
    """c for a clinical stage, p for a pathological one, and y before either after therapy, or ""."""
    return found["prefix"] if (found := _STAGE.fullmatch(value)) else ""
