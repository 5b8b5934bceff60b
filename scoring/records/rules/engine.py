"""Finds the records that meet a rule's conditions. Each test runs once for each distinct value."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from scoring.records.rules.rule import Condition, Rule, quantity
from scoring.values.coded import Coded

Columns = Callable[[str], Coded]


def failing_rows(rule: Rule, columns: Columns, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the records that fail the rule, and of those that it is about."""
    rows = about = np.arange(size)
    for condition in rule.conditions:
        about = rows
        rows = rows[_holds(condition, columns, rows)]
    return rows, about


def _holds(condition: Condition, columns: Columns, rows: np.ndarray) -> np.ndarray:
    codes, values = columns(condition.column)
    if not condition.other:
        return np.fromiter(map(_test_of(condition), map(_plain, values)), bool, len(values))[codes[rows]]
    other_codes, other_values = columns(condition.other)
    if condition.test == "differs_from":
        both = pd.factorize(np.array([_plain(value) or None for value in (*values, *other_values)], object))[0]
        left, right = both[: len(values)][codes[rows]], both[len(values) :][other_codes[rows]]
        return (left != right) & (left >= 0) & (right >= 0)
    left, right = _quantities(values)[codes[rows]], _quantities(other_values)[other_codes[rows]]
    return left < right if condition.test == "less_than" else left > right


def _test_of(condition: Condition) -> Callable[[str], bool]:
    listed = tuple(map(_plain, condition.values))
    members = frozenset(listed)
    tests: dict[str, Callable[[str], bool]] = {
        "is_one_of": lambda value: value in members,
        "is_not_one_of": lambda value: value != "" and value not in members,
        "starts_with": lambda value: value.startswith(listed),
        "is_missing": lambda value: value == "",
        "is_present": lambda value: value != "",
        "less_than": lambda value: quantity(value) < quantity(listed[0]),
        "greater_than": lambda value: quantity(value) > quantity(listed[0]),
    }
    return tests[condition.test]


def _plain(value: str) -> str:
    return value.strip().casefold()


def _quantities(values: list[str]) -> np.ndarray:
    return np.array([quantity(value) for value in values], float)
