"""The paper's events, and which of them a local code seems to name."""

import re
from collections.abc import Collection

from scoring.messages import translatable
from scoring.values.headers import header_words

EVENTS = {
    "diagnosis": translatable("Diagnosis"),
    "primary_treatment": translatable("Primary treatment"),
    "chemotherapy": translatable("Chemotherapy"),
    "radiation": translatable("Radiation"),
    "mastectomy": translatable("Mastectomy"),
    "surgery": translatable("Other surgery"),
    "biopsy": translatable("Biopsy"),
    "imaging": translatable("Imaging"),
    "oncologist_visit": translatable("Oncologist visit"),
    "death_cancer": translatable("Death from cancer"),
    "death_other": translatable("Death from another or unknown cause"),
    "other_primary": translatable("Primary tumour of another type"),
    "emigration": translatable("Emigration"),
    "other": translatable("Other event"),
}
NUMBER_OF = {event: number for number, event in enumerate(EVENTS)}

_DEATH = r"\b(?:death|died|dead|deceased|tod|verstorben)\b"
_CANCER = r"cancer|carcinom|neoplasm|malignan|tumou?r|krebs|karzinom|\bc\d\d|^(?:1[4-9]\d|20[0-8])(?: ?\d)?$"
_NOT = r"\b(?:non|no|not|without|free|unrelated|kein|nicht)\b|noncancer|other (?:than|cause)"
_UNSPECIFIED_SURGERY = r"^(?:breast )?(?:surgery|operation|op)$"
# The first that fits wins: a surgical biopsy is a biopsy, and a visit to a radiation oncologist is a visit.
_WORDS = {
    "other_primary": r"(?:other|non ?breast) primary|primary (?:other|non ?breast)",
    "primary_treatment": r"(?:primary|initial|index|definitive) (?:treatment|therapy|surgery)|primärtherapie",
    "diagnosis": r"^(?:(?:primary|initial|cancer) )?(?:diagnosis|diagnosed|dx|(?:erst)?diagnose)$",
    "emigration": r"emigrat|moved away|wegzug",
    "biopsy": r"biops|\bfna\b|needle aspiration",
    "imaging": r"imaging|mammogra|ultrasound|sonogra|radiolog|radiograph|bildgebung|\b(?:mri|mrt|ct|pet|scan|x ?ray)\b",
    "oncologist_visit": r"oncologist|onkologe|on[ck]olog\w* (?:visit|consult|clinic)|cancer cent|^(?:visit|oncology)$",
    "chemotherapy": r"chemo|^ctx$",
    "radiation": r"radiation|radiother|brachy|strahl|^(?:rt|xrt|rtx)$",
    "mastectomy": r"maste[ck]tom|\bablatio\b",
    "surgery": r"surg|lumpectom|excision|resection|conserving|operation|^(?:bcs|op)$",
}


def names_cancer(cause: str) -> bool:
    """In words, or as a code of ICD-10 or ICD-9."""
    words = header_words(cause)
    return bool(re.search(_CANCER, words)) and not re.search(_NOT, words)


def propose_events(codes: Collection[str]) -> dict[str, str]:
    """The event of each code that says it in words. Bare "surgery" stands in for a mastectomy where no code is one."""
    proposed = {code: event for code in codes if (event := _named(header_words(code)))}
    if "mastectomy" not in proposed.values():
        proposed |= {code: "mastectomy" for code in proposed if is_unspecified_surgery(code)}
    return proposed


def is_unspecified_surgery(code: str) -> bool:
    return bool(re.search(_UNSPECIFIED_SURGERY, header_words(code)))


def _named(words: str) -> str:
    if re.search(_DEATH, words):
        return "death_cancer" if names_cancer(words) else "death_other"
    return next((event for event, regex in _WORDS.items() if re.search(regex, words)), "")
