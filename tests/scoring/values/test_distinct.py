import pandas as pd
import pytest

from scoring.values.distinct import distinct_values


@pytest.mark.parametrize("dtype", [object, "str", "category", pd.CategoricalDtype(["unused", "a", "b"])])
def test_values_come_in_the_order_of_their_first_cells_however_they_are_stored(dtype):
    codes, values = distinct_values(pd.Series(["b", None, "a", "b"], dtype=dtype))
    assert (codes.tolist(), values) == ([0, 1, 2, 0], ["b", "", "a"])
