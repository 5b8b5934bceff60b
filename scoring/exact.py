"""Matrix products whose last digits don't depend on the processor, the size of a batch or a row's place in it.

A BLAS kernel adds in an order of its own, which differs from row to row, and each order rounds differently. Multiples
of `GRID` leave nothing to round: in double precision their products and sums are exact while they stay below 2**21.
"""

import numpy as np

GRID = 2.0**-16


def on_grid(values: np.ndarray) -> np.ndarray:
    """Round to multiples of `GRID`. Sums and differences of the results lie on the grid too."""
    return np.rint(values / GRID) * GRID


def exact_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The product of two matrices whose values lie on the grid."""
    return np.matmul(left, right, dtype=np.float64)
