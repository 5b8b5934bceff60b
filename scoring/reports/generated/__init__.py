"""Reports in English, German and Bulgarian, put together from phrases, on which detectors train and calibrate.

A change to a phrase changes the scores of real reports.
"""

from collections.abc import Sequence
from random import Random

from scoring.reports.generated.bulgarian import BULGARIAN
from scoring.reports.generated.english import ENGLISH
from scoring.reports.generated.german import GERMAN
from scoring.reports.generated.writer import Writer, Written

__all__ = ["LANGUAGES", "MIX", "Written", "write_reports"]

LANGUAGES = {"en": ENGLISH, "de": GERMAN, "bg": BULGARIAN}
MIX = ("en", "en", "de", "bg")


def write_reports(
    count: int, seed: int | str, languages: Sequence[str] = MIX, *, fillers: int = 1, rambling: bool = False
) -> list[Written]:
    """Up to `fillers` sentences on other things stand on either side of the results. Rambling text is for training."""
    random = Random(seed)
    return [
        Writer(LANGUAGES[random.choice(languages)], ENGLISH, random, rambling).report(fillers) for _ in range(count)
    ]
