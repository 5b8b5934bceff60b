"""Memory that the process has freed, but still holds."""

import pyarrow as pa


def give_back_freed_memory() -> None:
    """The C library keeps the gaps in its heaps until it is asked to trim them. Arrow's pool asks it."""
    pa.system_memory_pool().release_unused()
