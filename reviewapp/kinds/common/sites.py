import pandas as pd

from reviewapp.extracts.models import SourceSettings
from scoring.oncology.sites import site_of_codes
from scoring.values.cells import blank

BREAST_CANCER = "C50"


def breast_site(count: int, settings: SourceSettings) -> pd.Categorical:
    """For each of so many items, the site that has the code of breast cancer."""
    return site_of_codes(pd.Series(blank(count, BREAST_CANCER)), settings.sites)
