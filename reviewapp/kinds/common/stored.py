from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from reviewapp.extracts.data import ExtractData

T = TypeVar("T")


def once(work: Callable[[ExtractData], T]) -> Callable[[ExtractData], T]:
    """Keeps the result with the `ExtractData` that it was worked out from."""

    @wraps(work)
    def kept(data: ExtractData) -> T:
        if work.__name__ not in data.memo:
            data.memo[work.__name__] = work(data)
        return data.memo[work.__name__]

    return kept
