"""Whether a cause of death is a cancer."""

import re

from scoring.values.headers import header_words

LONGEST_READ = 300
"""Characters. OMOP allows a concept's name 255; a longer cell is free text."""

_CANCER = (
    r"(?:cancer|[ck]ar[cz]inom|neoplas|malignan(?:cy|cies)|malignom|tumou?r|krebs|metasta|sar[ck]om|melanom|lymphom"
    r"|leuk(?:a?e|ä)mi|myelom|blastom|mesotheliom|bösartige neubildung|\bca\b)"
)
_CANCER_CODE = r"\bc(?!9[89])\d\d|^(?:1[4-9]\d|20[0-8])(?: ?\d)?\b"
_SITE_ALONE = r"^(?:female )?(?:breast|mamma|brust)$"
"""As SEER's recode of the cause names a death from breast cancer."""
_BETWEEN = r"(?:(?:due|related|attributable|caused|evidence|known|to|by|of|from|a|the|an|am|durch|breast) )*"
_DENIED = (
    rf"\b(?:(?:no|not|without|free|unrelated|other than|kein\w*|nicht|ohne) {_BETWEEN}\w*?|non ?){_CANCER}\w*"
    rf"|\w*{_CANCER}\w*? ?(?:(?:related|bedingt) )?(?:free|frei|unrelated|unabhängig|no$|nein$)"
)
_BENIGN = r"benign|gutartig|non ?malignant|uncertain behav|\bd[0-4]\d"
_MALIGNANT = rf"cancer|[ck]ar[cz]inom|krebs|{_CANCER_CODE}"
"""Among several causes, these outweigh a benign one."""
_OTHER_CODE = r"^(?:[abd-z]\d\d|\d{3}(?: ?\d\d?)?\b)"
_OTHER_CAUSE = (
    r"other|unknown|unrelated|natural|andere|unbekannt|alive|heart|card|herz|infar[ck]t|stroke|schlaganfall|vascular"
    r"|pneumon|pulmonary|respirat|copd|sepsis|infe[ck]tion|covid|embol|accident|unfall|injur|sui[cz]id|demen|alzheimer"
    r"|diabet|renal|kidney|failure|versagen|hyperten"
)


def is_cancer(cause: str) -> bool | None:
    """From words, ICD-10 or ICD-9. None for a cause that is not understood."""
    words = header_words(cause[:LONGEST_READ])
    affirmed = re.sub(_DENIED, "", words)
    if re.search(_BENIGN, words) and not re.search(_MALIGNANT, affirmed):
        return False
    if re.search(f"{_CANCER}|{_CANCER_CODE}|{_SITE_ALONE}", affirmed):
        return True
    return False if affirmed != words or re.search(f"^$|{_OTHER_CODE}|{_OTHER_CAUSE}", words) else None
