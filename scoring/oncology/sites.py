"""Routes each record to a site by its ICD-10 code."""

from collections.abc import Mapping, Sequence

import pandas as pd

from scoring.values.cells import blank
from scoring.values.distinct import distinct_values

Sites = Mapping[str, Sequence[str]]
"""The beginnings of the ICD-10 codes of each site, by its slug."""

OTHER = "other"
BREAST_CANCER = "C50"

PAPER_SITES = {
    "breast": ("C50", "D05"),
    "colorectal": ("C18", "C19", "C20", "D01.0", "D01.1", "D01.2"),
    "prostate": ("C61", "D07.5"),
}


def site_of_codes(cells: pd.Series, sites: Sites) -> pd.Categorical:
    """The site with the longest prefix of each code. A cell may also hold a site's own name."""
    slugs = pd.Index(list(dict.fromkeys([*sites, OTHER])), dtype="str")
    named = {_bare(slug): slug for slug in sites}
    owners = {_bare(prefix): slug for slug, prefixes in sites.items() for prefix in prefixes}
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
