import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from scoring.messages import InputError
from scoring.records.encoding import Vocabulary
from scoring.values.distinct import UNSEEN, distinct_rows


@settings(derandomize=True, deadline=None)
@given(arrays(np.int32, st.tuples(st.integers(0, 12), st.integers(1, 9)), elements=st.sampled_from([-1, 0, 1, 2**30])))
def test_distinct_rows_are_sorted_and_rebuild_the_matrix(codes):
    distinct, positions = distinct_rows(codes)
    assert list(map(tuple, distinct)) == sorted(set(map(tuple, codes)))
    assert np.array_equal(distinct[positions], codes)


def test_codes_widen_for_a_column_of_very_many_values():
    data = pd.DataFrame({"few": ["a", "b"] * 20_000, "many": [f"{number:05}" for number in range(40_000)]})
    assert Vocabulary.learn(data)[1][-1].tolist() == [1, 39_999]


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_missing_is_one_value_however_it_is_spelt(dtype):
    vocabulary, codes = Vocabulary.learn(pd.DataFrame({"grade": ["2", None, "", "1", np.nan]}, dtype=dtype))
    assert vocabulary.values == {"grade": ["", "1", "2"]}
    assert codes[:, 0].tolist() == [2, 0, 0, 1, 0]


def test_columns_are_found_by_name_and_new_values_are_unseen():
    vocabulary = Vocabulary.learn(pd.DataFrame({"sex": ["F", "M"], "grade": ["1", "2"]}))[0]
    assert vocabulary.encode(pd.DataFrame({"grade": ["3"], "extra": ["x"], "sex": ["M"]})).tolist() == [[1, UNSEEN]]


def test_repeated_column_names_are_refused():
    with pytest.raises(InputError, match="same name"):
        Vocabulary.learn(pd.DataFrame([["F", "M"]], columns=["sex", "sex"]))
