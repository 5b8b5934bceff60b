"""Proposes the event that each local code stands for."""

import re
from collections.abc import Collection

from scoring.care_events.events import SURGERIES
from scoring.care_events.mapping.classifications import classified_event
from scoring.care_events.mapping.wording import names_the_breast, worded_event
from scoring.values.headers import header_words


def propose_event(code: str) -> str:
    """The event, `other` for a code that is known to be none of them, or "" for one that is not understood."""
    return classified_event(code) or worded_event(code)


def propose_events(codes: Collection[str], *, dated: bool = True) -> dict[str, str]:
    """The event of each code that is understood. Bare "surgery" stands in for a mastectomy where no code is one."""
    proposed = {code: event for code in codes if (event := propose_event(code))}
    if "mastectomy" not in proposed.values():
        proposed |= {code: "mastectomy" for code in proposed if is_unspecified_surgery(code)}
    if not dated:
        # Day numbers count from the diagnosis already, and its code is billed again at each visit.
        proposed |= {code: "other" for code in proposed if proposed[code] == "diagnosis" and not _is_date_of(code)}
    return proposed


def is_breast_surgery(code: str) -> bool:
    """A bare “excision” is an event of a patient with breast cancer, but does not make anybody one."""
    return propose_event(code) in SURGERIES and bool(classified_event(code) or names_the_breast(code))


def is_unspecified_surgery(code: str) -> bool:
    return bool(re.fullmatch(r"(?:breast )?(?:surgery|operation|op)", header_words(code)))


def _is_date_of(diagnosis: str) -> bool:
    return bool(re.search(r"diagnos|\bdx\b", header_words(diagnosis)))
