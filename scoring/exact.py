"""Matrix products whose last digits don't depend on the processor, the size of a batch or a row's place in it.

A BLAS kernel adds in an order of its own, which differs from row to row, and each order rounds differently. There are
two ways out. Multiples of `GRID` leave nothing to round: in double precision their products and sums are exact while
they stay below 2**21. `rowwise_product` takes any values and is slower, since it does without BLAS.
"""

import numpy as np
from scipy import sparse

GRID = 2.0**-16


def on_grid(values: np.ndarray) -> np.ndarray:
    """Round to multiples of `GRID`. Sums and differences of the results lie on the grid too."""
    return np.rint(values / GRID) * GRID


def exact_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The product of two matrices whose values lie on the grid."""
    return np.matmul(left, right, dtype=np.float64)


def rowwise_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right`, in which each row's terms are added from first to last, as a sparse product adds them."""
    product = sparse.csr_array(np.atleast_2d(right.T)) @ left.T
    return product.T.reshape(len(left), *right.shape[1:])


def row_sums(matrix: np.ndarray) -> np.ndarray:
    """`matrix.sum(axis=1)` in one order. NumPy's depends on the matrix's layout, which a single row does not keep."""
    return rowwise_product(matrix, np.ones(matrix.shape[1], matrix.dtype))
