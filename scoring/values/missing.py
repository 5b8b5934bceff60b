"""Cells without stray spaces, and the ways in which programs and people write that a value is missing."""

import re
import unicodedata
from collections.abc import Iterable

_MARKER = re.compile(
    r"\[(?:not [a-z ]+|unknown|discrepancy|completed|pending)\]|#?n/a|na|<na>|nan|null|blank\(s\)|\\n|k\. ?a\."
    r"|#(?:nv|value!|wert!|div/0!|ref!|bezug!|num!|zahl!|null!|name\?)|[.?]|'--|--+",
    re.IGNORECASE,
)
_NARROW = {wide: wide - ord("！") + ord("!") for wide in range(ord("！"), ord("～") + 1)} | {0x200B: None, 0xFEFF: None}
"""Full-width characters become plain, and those without a width go."""
_NOT_NARROW = re.compile(f"[{''.join(map(chr, _NARROW))}]")


def is_marker(value: str) -> bool:
    """Whether trimmed text stands for a missing value. "None", "unknown" and "-" can be answers, so they do not."""
    return bool(_MARKER.fullmatch(value))


def trimmed(values: Iterable[str], markers: Iterable[str] = ()) -> list[str]:
    """The values without stray spaces, with accents composed, and with "" for each of these markers."""
    spaced = (" ".join(value.split()) for value in values)
    plain = [value if value.isascii() else _narrow(unicodedata.normalize("NFC", value)) for value in spaced]
    folded = {marker.strip().casefold() for marker in markers}
    longest = max(map(len, folded), default=0)
    return (
        ["" if len(value) <= longest and value.casefold() in folded else value for value in plain] if folded else plain
    )


def _narrow(value: str) -> str:
    # Searching is many times faster than translating.
    return value.translate(_NARROW) if _NOT_NARROW.search(value) else value


def without_markers(values: Iterable[str], *, are_codes: bool = False) -> list[str]:
    """The values `trimmed`, with "" for every marker of a missing value. Among codes, "NA" is sodium and stays."""
    kept = "na" if are_codes else ""
    return ["" if _MARKER.fullmatch(value) and value.lower() != kept else value for value in trimmed(values)]
