"""Reads a reason as a registrar would, from its words alone, and counts in the table whether it is so."""

import re

import numpy as np
import pandas as pd

COUNTS = r"in ([\d,]+) of the ([\d,]+) records"
DAYS = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}


def check_reason(text, table, row):
    """Returns the name of the check that knows the wording. `table` has "" for whatever is not stated."""
    for check, wording in WORDINGS.items():
        if found := re.fullmatch(wording, text):
            check(table, table.iloc[row], *found.groups())
            return check.__name__
    raise AssertionError(f"No check knows the wording: {text}")


def assert_counts(holds, holding, records):
    assert (f"{holds.sum():,}", f"{len(holds):,}") == (holding, records)
    assert holds.mean() > 0.5


def amounts(values):
    """Numbers, or days since 1970."""
    days = (pd.to_datetime(values, "coerce", format="%Y-%m-%d") - pd.Timestamp(0)).dt.days
    return pd.to_numeric(values, errors="coerce").fillna(days)


def amount(text):
    return amounts(pd.Series([text]))[0]


def dependence(table, record, column, value, condition, usual, *counts):
    assert record[column] == value != usual
    for name, given in re.findall(r"(?:^| and )(\S+) is “(.*?)”", condition):
        assert record[name] == given
        table = table[table[name] == given]
    assert_counts(table[column][table[column] != ""] == usual, *counts)


def bands(table, record, number, written, column, value, band, *counts):
    assert (record[number], record[column]) == (written, value)
    limits = [float(each) for each in re.findall(r"-?[\d.]+", band)]
    least, most = -np.inf if "at most" in band else limits[0], np.inf if "at least" in band else limits[-1]
    assert not least <= float(written) <= most
    assert_counts(amounts(table[number][table[column] == value]).dropna().between(least, most), *counts)


def order(table, record, later, second, earlier, first, *counts):
    assert (record[earlier], record[later]) == (first, second)
    assert amount(second) < amount(first)
    assert_counts((amounts(table[later]) - amounts(table[earlier])).dropna() >= 0, *counts)


def difference(table, record, result, value, formula, computed, *counts):
    terms = dict(re.findall(r"([^\s−]+) \((.*?)\)", formula))
    assert record[[result, *terms]].tolist() == [value, *terms.values()]
    first, *second = (amounts(table[name]) for name in terms)
    if formula.startswith("the time"):
        expected = second[0] - first
    else:
        expected = first - second[0] if second else -first if formula.startswith("−") else first
    unit = re.search(r"(?:time in|into) (\w+)", formula)
    expected /= DAYS[unit[1] if unit else "days"]
    assert abs(expected[record.name] - float(computed)) < 0.051
    miss = (expected - amounts(table[result])).dropna()
    slack = 3 / DAYS[unit[1]] + 1e-9 if unit and unit[1] in ("months", "years") else 1e-6
    roundings = [(0, 0), (0, 1), (-0.5, 0.5), (-1, 0), (-1, 1)] if unit else [(0, 0)]
    agreeing = (miss.between(low - slack, high + slack) for low, high in roundings)
    assert any(f"{each.sum():,}" == counts[0] and not each[record.name] for each in agreeing)
    assert f"{len(miss):,}" == counts[1]


def outside(table, record, column, value, least, most, *counts):
    assert record[column] == value
    assert not amount(least) <= amount(value) <= amount(most)
    assert_counts(amounts(table[column]).dropna().between(amount(least), amount(most)), *counts)


def slip(table, record, column, value, usual, rare, common):
    assert record[column] == value
    assert [f"{(table[column] == each).sum():,}" for each in (value, usual)] == [rare, common]


def slip_in_word(table, record, column, value, word, usual, rare, common):
    assert record[column] == value
    words = table[column].map(lambda text: re.findall(r"[^\W_]+", text))
    assert word in words[record.name]
    assert [f"{sum(each in held for held in words):,}" for each in (word, usual)] == [rare, common]


def odd_format(table, record, column, value, examples, holding, odd):
    assert record[column] == value
    stated, examples = table[column][table[column] != ""], pd.Series(re.findall("“(.*?)”", examples))
    shapes, usual = (each.replace({r"[^\W\d_]": "A", r"\d": "9"}, regex=True) for each in (stated, examples))
    runs, usual_runs = (each.replace(r"([A9])\1+", r"\1", regex=True) for each in (shapes, usual))
    readings = (shapes.isin(usual), runs.isin(usual_runs))
    (alike, *_) = (each for each in readings if f"{each.sum():,}" == holding and not each[record.name])
    assert 1 <= int(odd.replace(",", "")) <= (~alike).sum()


def unreadable(table, record, column, value, holding, odd):
    assert record[column] == value
    is_read = amounts(table[column][table[column] != ""]).notna()
    assert (is_read[record.name], f"{is_read.sum():,}", f"{(~is_read).sum():,}") == (False, holding, odd)


WORDINGS = {
    dependence: rf"(\S+) is “(.*)”, but where (.*), \1 is “(.*)” {COUNTS} that state it\.",
    bands: rf"(\S+) is (\S+), but where (\S+) is “(.*)”, \1 is (.*) {COUNTS} that state it\.",
    order: rf"(\S+) \((\S+)\) is (?:before|less than) (\S+) \((\S+)\)\. .* {COUNTS} with both\.",
    difference: rf"(\S+) is (\S+), but (.*) is (\S+)\. They agree {COUNTS} that state them\.",
    outside: rf"(\S+) is “(.*)”, but it is from (\S+) to (\S+) {COUNTS} that state it\.",
    slip: r"(\S+) is “(.*)”, one slip from “(.*)”\. Records with the first: (\S+); with the second: (\S+)\.",
    slip_in_word: r"(\S+) is “(.*)”, and the word “(.*)” is one slip from “(.*)”\. .*: (\S+); with the second: (\S+)\.",
    unreadable: r"(\S+) is “(.*)”, but it is a (?:number|valid date) in (\S+) records\. Odd values: (\S+)\.",
    odd_format: r"(\S+) is “(.*)”, but it is written like (.*) in (\S+) records\. Odd values: (\S+)\.",
}
