"""Routes each record to a site by its ICD-10 code or its topography."""

from collections.abc import Mapping, Sequence

import pandas as pd

from scoring.messages import translatable
from scoring.values.cells import blank
from scoring.values.distinct import distinct_values

Sites = Mapping[str, Sequence[str]]
"""The beginnings of the ICD-10 codes of each site, by its slug."""

OTHER = "other"
BREAST_CANCER = "C50"
_LYMPH_NODES = "C77"
"""As a topography the seat of a lymphoma, but in ICD-10 a metastasis."""
_LYMPHOMA = "C85"

PAPER_SITES = {
    "breast": ("C50", "D05"),
    "colorectal": ("C18", "C19", "C20", "D01.0", "D01.1", "D01.2"),
    "prostate": ("C61", "D07.5"),
}


def _codes(listed: str) -> tuple[str, ...]:
    """Spell out the ranges in a list such as "C60 C62-C68 D07.4"."""
    spans = (entry.partition("-")[::2] for entry in listed.split())
    return tuple(
        code
        for first, last in spans
        for code in ([f"{first[0]}{n:02}" for n in range(int(first[1:]), int(last[1:]) + 1)] if last else [first])
    )


USUAL_SITES = {
    "blood": (translatable("Blood and lymph"), _codes("C42 C81-C86 C88 C90-C96 D45-D47")),
    "bone": (translatable("Bone and soft tissue"), _codes("C40 C41 C46-C49 D48.0 D48.1")),
    "brain": (translatable("Brain, nerves and eye"), _codes("C69-C72 D32 D33 D42 D43")),
    "breast": (translatable("Breast"), _codes("C50 D05 D48.6")),
    "colorectal": (translatable("Colorectal"), _codes("C18-C21 D01.0 D01.1 D01.2 D01.3 D37.3 D37.4 D37.5")),
    "endocrine": (translatable("Endocrine glands"), _codes("C73-C75 D09.3 D35 D44")),
    "gynaecology": (translatable("Gynaecology"), _codes("C51-C58 D06 D07.0 D07.1 D07.2 D07.3 D39")),
    "head-and-neck": (translatable("Head and neck"), _codes("C00-C14 C30-C32 D00.0 D02.0 D37.0 D38.0")),
    "lung": (translatable("Lung and chest"), _codes("C33 C34 C37-C39 C45 D02 D38")),
    "prostate": (translatable("Prostate"), _codes("C61 D07.5 D40.0")),
    "skin": (translatable("Skin"), _codes("C43 C44 D03 D04 D48.5")),
    "upper-digestive": (
        translatable("Upper digestive tract, liver and pancreas"),
        _codes("C15-C17 C22-C26 D00 D01 D37"),
    ),
    "urology": (translatable("Urology"), _codes("C60 C62-C68 D07.4 D07.6 D09.0 D09.1 D40 D41")),
    OTHER: (translatable("Other"), ()),
}
"""The name and codes of each site of a new installation. C42, the blood, is a topography alone."""


def site_of_codes(cells: pd.Series, sites: Sites, *, are_topographies: bool = False) -> pd.Categorical:
    """The site with the longest prefix of each code. A cell may also hold a site's own name."""
    slugs = pd.Index(list(dict.fromkeys([*sites, OTHER])), dtype="str")
    named = {_bare(slug): slug for slug in sites}
    owners = {_bare(prefix): slug for slug, prefixes in sites.items() for prefix in prefixes}
    if are_topographies and _LYMPHOMA in owners:
        owners[_LYMPH_NODES] = owners[_LYMPHOMA]
    longest = max(map(len, owners), default=0)

    def site(code: str) -> str:
        prefixes = (code[:length] for length in range(longest, 0, -1))
        return next((owners[prefix] for prefix in prefixes if prefix in owners), named.get(code, OTHER))

    codes, values = distinct_values(cells)
    return pd.Categorical.from_codes(slugs.get_indexer(pd.Index([site(_bare(v)) for v in values]))[codes], slugs)


def breast_site(count: int, sites: Sites) -> pd.Categorical:
    """For each of so many items, the site that has the code of breast cancer."""
    return site_of_codes(pd.Series(blank(count, BREAST_CANCER)), sites)


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()
