"""Results with two numbers, such as a blood pressure of 120/80. The second is judged as a measure of its own."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from scoring.observations.measures import numbers_in
from scoring.values import cells
from scoring.values.distinct import distinct_values

SECOND = " (second number)"
"""Ends the code of such a measure."""

_NUMBER = r"(\d{1,5}(?:[.,]\d)?)"
# 1/160 is a titre.
_TWO_NUMBERS = re.compile(rf"(?!1 ?/){_NUMBER} ?/ ?{_NUMBER}(?: ?mm ?hg)?", re.IGNORECASE | re.ASCII)


def first_numbers(results: Sequence[str]) -> list[str]:
    """The first number of each result such as 120/80. Any other result stays as it is."""
    return [match[1] if (match := _TWO_NUMBERS.fullmatch(result)) else result for result in results]


def second_number(result: str) -> float:
    return float(match[2].replace(",", ".")) if (match := _TWO_NUMBERS.fullmatch(result)) else np.nan


def with_second_numbers(data: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The data with a further row for each number in its column `second`, and the rows that those came from."""
    seconds = numbers_in(data, "second")
    origins = np.flatnonzero(~np.isnan(seconds))
    if not len(origins):
        return data, origins
    positions, codes = distinct_values(data["code"])
    codes += [code and code + SECOND for code in codes]
    both = data.take(np.append(np.arange(len(data)), origins)).reset_index(drop=True)
    both["code"] = cells.categories(np.append(positions, positions[origins].astype(np.intp) + len(codes) // 2), codes)
    both["value"] = np.append(numbers_in(data, "value"), seconds[origins])
    return both, origins
