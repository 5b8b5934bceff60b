import numpy as np
import pytest

from scoring.exact import GRID, exact_product, on_grid


@pytest.mark.parametrize("seed", range(5))
def test_a_product_on_the_grid_equals_that_of_whole_numbers(seed):
    random = np.random.default_rng(seed)
    rows, units, columns = random.integers(1, 300, 3)
    left, right = (random.normal(0, 20, shape).astype(np.float32) for shape in ((rows, units), (units, columns)))
    assert np.abs(on_grid(left) - left).max() <= GRID / 2
    steps = [np.rint(each / GRID).astype(np.int64) for each in (left, right)]
    assert np.array_equal(exact_product(on_grid(left), on_grid(right)) / GRID**2, steps[0] @ steps[1])
