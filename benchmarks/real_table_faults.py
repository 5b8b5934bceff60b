"""The faults that real_tables.py puts into tables."""

import string
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

Random = np.random.Generator
Fault = Callable[[pd.DataFrame, int, Random], dict[str, str]]
"""Gives the new values of one record, or none if the fault cannot strike it."""


class Planted(NamedTuple):
    records: pd.DataFrame
    kinds: pd.Series
    """The kind of fault, by the position of each record that has one."""
    columns: dict[int, list[str]]


def plant(table: pd.DataFrame, faults: Mapping[str, Fault], each: int, seed: int) -> Planted:
    random, records = np.random.default_rng(seed), table.copy()
    rows, kinds, columns = iter(random.permutation(len(table)).tolist()), {}, {}
    for kind, fault in faults.items():
        for _ in range(each):
            row, values = next((row, values) for row in rows if (values := fault(table, row, random)))
            records.loc[row, list(values)] = list(values.values())
            kinds[row], columns[row] = kind, list(values)
    return Planted(records, pd.Series(kinds), columns)


def against_pairs(*pairs: tuple[str, str]) -> Fault:
    """Another record's value in either column of a pair, such that no record has the combination."""

    def fault(table: pd.DataFrame, row: int, random: Random) -> dict[str, str]:
        changed, kept = random.permutation(pairs[random.integers(len(pairs))])
        value = table[changed].iat[random.integers(len(table))]
        beside = table[changed][table[kept] == table[kept].iat[row]]
        return {} if len(beside) < 2 or (beside == value).any() else {changed: value}

    return fault


def other_value(*columns: str) -> Fault:
    def fault(table: pd.DataFrame, row: int, random: Random) -> dict[str, str]:
        column = random.choice(columns)
        value = table[column].iat[random.integers(len(table))]
        return {} if value == table[column].iat[row] else {column: value}

    return fault


def typo(edit: Callable[[str, int, str], str]) -> Fault:
    """A slip at a letter, in any column whose value has a word of four letters, that gives a value not seen before."""

    def fault(table: pd.DataFrame, row: int, random: Random) -> dict[str, str]:
        record = table.iloc[row, 1:]
        column = random.choice(record.index[record.str.contains("[A-Za-z]{4}")])
        value = record[column]
        place = random.choice([place for place, sign in enumerate(value) if sign.isalpha()])
        mistyped = edit(value, place, random.choice(list(string.ascii_lowercase)))
        return {} if (table[column].str.lower() == mistyped.lower().strip()).any() else {column: mistyped}

    return fault


TYPOS = {
    "a letter changed": typo(lambda text, at, letter: text[:at] + letter + text[at + 1 :]),
    "a letter added": typo(lambda text, at, letter: text[:at] + letter + text[at:]),
    "a letter dropped": typo(lambda text, at, _: text[:at] + text[at + 1 :]),
    "two letters swapped": typo(lambda text, at, _: text[:at] + text[at : at + 2][::-1] + text[at + 2 :]),
}

DATES = ["date_of_birth", "date_of_diagnosis", "date_of_last_contact", "date_of_death"]


def swapped_dates(table: pd.DataFrame, row: int, random: Random) -> dict[str, str]:
    first, second = random.choice(DATES, 2, replace=False)
    values = {first: table[second].iat[row], second: table[first].iat[row]}
    return values if all(values.values()) and values[first] != values[second] else {}


def changed_date(edit: Callable[[str, Random], str]) -> Fault:
    def fault(table: pd.DataFrame, row: int, random: Random) -> dict[str, str]:
        column = random.choice(DATES)
        day = table[column].iat[row]
        changed = edit(day, random) if len(day) == len("2024-12-31") else day
        return (
            {column: changed}
            if changed != day and pd.notna(pd.to_datetime(changed, "coerce", format="%Y-%m-%d"))
            else {}
        )

    return fault


def _mistyped(day: str, random: Random) -> str:
    place = random.choice([2, 3, 5, 6, 8, 9])
    return f"{day[:place]}{random.integers(10)}{day[place + 1 :]}"


DATE_FAULTS = {
    "swapped": swapped_dates,
    "shifted": changed_date(lambda day, random: f"{int(day[:4]) + random.choice([-10, -2, -1, 1, 2, 10])}{day[4:]}"),
    "mistyped": changed_date(_mistyped),
}


def contradicts(records: pd.DataFrame) -> pd.Series:
    """Whether a simulated record's dates are out of order, or disagree with its age or year."""
    born, found, seen, died = (pd.to_datetime(records[name], "coerce", format="%Y-%m-%d") for name in DATES)
    age = (found.dt.strftime("%Y%m%d").astype(float) - born.dt.strftime("%Y%m%d").astype(float)) // 10_000
    is_out_of_order = (born > found) | (found > seen) | (found > died) | (seen > died)
    wrong = [
        (age - pd.to_numeric(records["age_at_diagnosis"])).abs(),
        (found.dt.year - records["year"].astype(int)).abs(),
    ]
    return is_out_of_order | (wrong[0] > 0) | (wrong[1] > 0)


def shuffled(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    return pd.DataFrame({name: column.array.take(random.permutation(len(table))) for name, column in table.items()})
