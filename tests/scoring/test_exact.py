import numpy as np
import pytest

from scoring.exact import GRID, exact_product, on_grid, row_sums, rowwise_product


@pytest.mark.parametrize("seed", range(5))
def test_a_product_on_the_grid_equals_that_of_whole_numbers(seed):
    random = np.random.default_rng(seed)
    rows, units, columns = random.integers(1, 300, 3)
    left, right = (random.normal(0, 20, shape).astype(np.float32) for shape in ((rows, units), (units, columns)))
    assert np.abs(on_grid(left) - left).max() <= GRID / 2
    steps = [np.rint(each / GRID).astype(np.int64) for each in (left, right)]
    assert np.array_equal(exact_product(on_grid(left), on_grid(right)) / GRID**2, steps[0] @ steps[1])


@pytest.mark.parametrize("seed", range(5))
def test_a_rowwise_product_is_the_same_for_a_row_alone_and_in_any_layout(seed):
    random = np.random.default_rng(seed)
    rows, terms, columns = random.integers(1, 100, 3)
    left, right = random.normal(size=(rows, terms)), random.normal(size=(terms, columns))
    for product in (row_sums, lambda matrix: rowwise_product(matrix, right)):
        assert np.array_equal(product(np.asfortranarray(left)), np.concatenate([product(row[None]) for row in left]))
    assert rowwise_product(left, right) == pytest.approx(left @ right)
    assert row_sums(left) == pytest.approx(left.sum(axis=1))
