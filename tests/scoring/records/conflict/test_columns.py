import numpy as np
import pandas as pd
import pytest

from scoring.records.conflict.columns import Codes, Numbers, column_of

RANDOM = np.random.default_rng(0)


def read(values, most_codes=400):
    return column_of(pd.Series(values).astype(str), most_codes)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (RANDOM.normal(65, 10, 500).astype(int), Numbers),
        (RANDOM.normal(0, 1, 500), Numbers),
        ([f"{whole},5" for whole in range(30)] + ["unknown", ""], Numbers),
        ([8140] * 300 + [8500] * 200 + list(range(8010, 8400, 20)), Codes),
        ([f"{code:03}" for code in range(30)] * 2, Codes),
        ([1, 2, 3, 4] * 20, Codes),
        (range(500), type(None)),
        ([f"P{number}" for number in range(500)], type(None)),
        (["same"] * 9, type(None)),
    ],
)
def test_quantities_codes_identifiers_and_constants_are_told_apart(values, kind):
    assert isinstance(read(values), kind)


def test_codes_share_their_parts_but_not_what_follows_a_point():
    column = read(["8500/2", "8500/3", "8140/3", "C50.4", "C18.4", "C18.2"])
    shared = {(trait.kind, trait.text) for trait in column.traits() if len(trait.levels) > 1}
    assert shared == {("starts", "8500"), ("ends", "/3"), ("starts", "C18"), ("starts", "C")}


def test_unseen_and_very_rare_codes_share_the_last_level():
    column = read(["a", "a", "b", "b", "c"], most_codes=2)
    assert column.levels(["a", "b", "c", "d"]).tolist() == [0, 1, 2, 2]


def test_a_number_beyond_those_seen_joins_the_outermost_range():
    column = read([*range(20, 80), *range(20, 80), ""])
    assert column.levels(["-5", "20", "79", "500"]).tolist() == [0, 0, len(column.lowest) - 1, len(column.lowest) - 1]
