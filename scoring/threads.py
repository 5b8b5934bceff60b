"""Further threads gain small networks nothing, and on a busy machine make them tens of times slower."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from threadpoolctl import threadpool_limits


def one_blas_thread() -> AbstractContextManager[object]:
    return threadpool_limits(1, "blas")


@contextmanager
def one_torch_thread() -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
