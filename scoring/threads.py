"""Networks and threads. Further ones gain a small network nothing, and on a busy machine slow it tens of times."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Lock

from threadpoolctl import threadpool_limits

_TORCH_GENERATOR = Lock()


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


@contextmanager
def seeded_torch(seed: int) -> Iterator[None]:
    """Seed torch's generator for a training. A worker's jobs are threads that share it, so they take turns."""
    import torch

    with _TORCH_GENERATOR, torch.random.fork_rng():
        torch.manual_seed(seed)
        yield
