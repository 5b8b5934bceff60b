"""TNM categories and stage groups, as registries write them. Each function takes text in lower case."""

import re
from typing import NamedTuple

STAGE_GROUPS = ("0", "i", "ii", "iii", "iv")

# A bare digit above 4 is a code for unknown. After its letter it is a category, though of no site.
_CATEGORY = re.compile(
    r"(?P<prefix>[yra]{0,2}?[cpu]?)[tnm]?(?P<category>x|is|a|[0-4](?:mi|[a-e])?|(?<=[tnm])[5-7])"
    r"(?:c|\d|(?<=0)(?:i|m|mol)[+-]|(?<=is) ?p?[ud])? ?(?:\(.*\))?"
)
_STAGE = re.compile(
    r"(?:(?:stage|stadium|uicc|ajcc) ?)*(?P<prefix>y?[cp]?)(?P<group>iv|i{1,3}|[0-4])"
    r"(?: ?(?P<substage>[a-d]\d?|is|s)|[.,]0)?"
)
_PREFIX = r"(?:[yra] ?){0,2}[cpu]?"
_SUFFIX = r"(?: ?\([^()]*\))*"
_IN_CELL = re.compile(
    rf"(?P<prefix>{_PREFIX}) ?(?:\(m\))?(?P<letter>[tnm])[ :=]{{0,2}}"
    rf"(?P<category>x|is|(?<=[cp]t)a|[0-4](?:mic?(?![a-z])|mi|[a-e]\d?)?){_SUFFIX}"
)


class Tnm(NamedTuple):
    """T, N and M, each with its prefix and letter, such as ypt1a, or ""."""

    t: str = ""
    n: str = ""
    m: str = ""


class Stage(NamedTuple):
    """A stage group such as IIIA1, which is 3 and "a1"."""

    main: int
    substage: str = ""

    def __str__(self) -> str:
        return (STAGE_GROUPS[self.main] + self.substage).upper() if self.main else f"0{self.substage}"


def split(cell: str) -> Tnm:
    """T, N and M of one cell, however spaced: “pT2 pN0 M0”, “ypT1cN0(sn)M0”, “T2, N0, M0, G2”."""
    return split_both(cell)[0]


def split_both(cell: str) -> tuple[Tnm, Tnm]:
    """The leading classification of a cell, and the other if it has two. A pathological one leads.

    A recurrence's is passed over. Any other cell is read by its first, since nothing tells which parts belong together.
    """
    first, *later = _classifications_in(cell) or [Tnm()]
    later = [each for each in later if "r" not in each.t]
    # Words such as “part 2” hold a T too.
    if len(later) != 1 or not (first.t and later[0].t.startswith(("c", "p", "y"))):
        return first, Tnm()
    return (later[0], first) if "p" in later[0].t and "p" not in first.t else (first, later[0])


def _classifications_in(cell: str) -> list[Tnm]:
    """A new one begins where the letters fall out of their order. Text that begins otherwise has none."""
    found: list[dict[str, str]] = []
    for match in _IN_CELL.finditer(cell):
        letter, written = match["letter"], match["category"]
        if not found and any(map(str.isalnum, cell[: match.start()].removeprefix("tnm"))):
            break
        if not found or "tnm".index(letter) <= max(map("tnm".index, found[-1])):
            found.append({})
        prefix = match["prefix"].replace(" ", "")
        # In pT1cN0 the c may belong to T1c or to cN0. Both readings are T1.
        has_prefixes = bool(prefix) or not cell.startswith(("t", "n"))
        if has_prefixes and cell.startswith(("n", "m"), match.end("category")):
            written = written.removesuffix("c")
        found[-1][letter] = f"{prefix}{letter}{written}"
    return [Tnm(**categories) for categories in found]


def as_variables(cell: str) -> Tnm:
    """`split` in the usual letter case. Only T keeps its prefix, since a pT beside a cN contradicts nothing."""
    t, n, m = (re.sub(r"[tnm]x?", lambda found: found[0].upper(), part, count=1) for part in split(cell))
    return Tnm(t, n.lstrip("yracpu"), m.lstrip("yracpu"))


def category(value: str) -> str:
    """A T, N or M without its prefix, letter and suffix, or "": ypT1a(m) is 1a."""
    return found["category"] if (found := _CATEGORY.fullmatch(value)) else ""


def category_prefix(value: str, prefix: str, y_symbol: str) -> str:
    """c, p, u, or y for anything after neoadjuvant therapy. It may be a column or be written into the category."""
    found = _CATEGORY.fullmatch(value)
    written = prefix or (found["prefix"] if found else "")
    return "y" if "y" in written or y_symbol == "y" else written


def stage_of(value: str) -> Stage | None:
    """The stage that a value names. NAACCR writes stage IVA as 4A."""
    if not (found := _STAGE.fullmatch(value)):
        return None
    group = found["group"]
    return Stage(int(group) if group.isdigit() else STAGE_GROUPS.index(group), found["substage"] or "")


def stage_group(value: str) -> str:
    """One of the `STAGE_GROUPS`, or ""."""
    return STAGE_GROUPS[stage.main] if (stage := stage_of(value)) else ""


def stage_prefix(value: str) -> str:
    """c for a clinical stage, p for a pathological one, and y before either after therapy, or ""."""
    return found["prefix"] if (found := _STAGE.fullmatch(value)) else ""


def stage_written_like(value: str, cell: str) -> str:
    """A stage in the notation of a cell with another, or "". A stage 0 does not show how the others are written."""
    stage, found = stage_of(value), _STAGE.fullmatch(cell.lower())
    if not stage or not found or found["group"] == "0":
        return ""
    numeral = STAGE_GROUPS[stage.main] if cell[found.start("group")].islower() else STAGE_GROUPS[stage.main].upper()
    is_lower = cell[-1].islower() or not stage.main
    return (
        cell[: found.start("group")]
        + (str(stage.main) if found["group"].isdigit() else numeral)
        + (stage.substage if is_lower else stage.substage.upper())
    )


def category_written_like(category: str, cell: str) -> str:
    """A T or N in the notation of a cell with another, or "": 2a beside pN1b is pN2a, and beside p1B it is p2A."""
    if not (found := _CATEGORY.fullmatch(cell.lower())):
        return ""
    return cell[: found.start("category")] + (
        category.upper() if cell[found.end("category") - 1].isupper() else category
    )


def written(letter: str, category: str) -> str:
    """A category as the manuals print it, such as T1a. One that is not known is X."""
    return letter.upper() + (category or "x").replace("x", "X")
