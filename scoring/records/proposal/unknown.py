"""Proposes a column's own codes for unknown: values that stand where no date or measurement could."""

import re

import numpy as np

from scoring.oncology import notation
from scoring.records.profile import Profile
from scoring.records.settings import Column
from scoring.values import registry_dates
from scoring.values.numbers import as_floats

_STAND_IN = re.compile(r"(?:9{2,}|9{2,}[78]|8{3,}|-1|-9+)(?:[.,]0+)?")
_STAND_IN_DAY = re.compile(r"(?:1800|1900)[-/.]?01[-/.]?01.*|01[-/.]01[-/.](?:1800|1900)|1899-12-3[01].*")


def unknown_codes(column: Column, profile: Profile) -> tuple[str, ...]:
    if column.part in ("month", "day"):
        codes = [value for value in profile.values if re.fullmatch(r"(?:99|0+)(?:[.,]0+)?", value)]
    elif column.part == "year":
        codes = [value for value in profile.values if len(value) > 2 and registry_dates.is_unknown(value)]
    elif column.holds_dates:
        codes = [value for value in profile.values if registry_dates.is_unknown(value)] + _stand_in_days(profile)
    elif column.use == "number" or column.meaning.startswith("nodes_"):
        codes = _usual_codes(profile, column.meaning) + _stand_in_numbers(profile, column.meaning)
    else:
        codes = []
    return tuple(sorted({*column.unknown, *codes}))


def _usual_codes(profile: Profile, meaning: str) -> list[str]:
    codes = [value for value in profile.values if notation.is_unknown(value, meaning)]
    return codes + _node_codes(profile) if meaning.startswith("nodes_") else codes


def _node_codes(profile: Profile) -> list[str]:
    """NAACCR's codes, also under another coding system: 95 to 98, where they recur more than the counts near them."""
    numbers, counts = as_floats(profile.values), np.array(profile.counts)
    is_code = np.isin(numbers, as_floats(notation.NAACCR_NODE_CODES))
    is_near = (numbers >= 80) & (numbers < 150) & ~is_code & ~np.isin(numbers, (90, 99))
    are_codes = counts[is_code].sum() > counts[is_near].sum() + 1
    return [value for value, listed in zip(profile.values, is_code, strict=True) if listed and are_codes]


def _stand_in_days(profile: Profile) -> list[str]:
    """A program's first day, where it is among the commonest dates."""
    commonest = zip(profile.values[:3], profile.counts[:3], strict=True)
    return [value for value, count in commonest if count >= 3 and _STAND_IN_DAY.fullmatch(value)]


def _stand_in_numbers(profile: Profile, meaning: str) -> list[str]:
    """Nines that recur beyond all other numbers, and far more often than the numbers next to them."""
    recurring = {
        value: count
        for value, count in zip(profile.values, profile.counts, strict=True)
        if count >= 3 and _STAND_IN.fullmatch(value)
    }
    if not recurring:
        return []
    numbers, counts = as_floats(profile.values), np.array(profile.counts)
    is_measured = ~np.isnan(numbers) & ~np.isin(profile.values, list(recurring))
    codes = []
    for value, count in recurring.items():
        number = numbers[profile.values.index(value)]
        beyond = is_measured & (numbers < 0 if number < 0 else numbers > number)
        near = is_measured & (abs(numbers - number) <= 0.04 * abs(number))
        # A death before the diagnosis is an error to be found, and no code.
        if count > 2 * counts[beyond | near].sum() + 2 and not (meaning == "days_to_death" and number == -1):
            codes.append(value)
    return codes
