"""Which queue a job on an extract joins. Uploads and refills wait behind whatever is in the short one."""

from reviewapp.extracts.models import Extract
from reviewapp.jobs.models import Queue

FEWEST_COLUMNS = 20
"""An item costs at least as much as a record of so many columns."""
ROWS_FOR_A_COLUMN = 2_000
"""Reading a column's distinct values costs about as much as so many further rows, however short the table is."""


def queue_by_size(extract: Extract, quick_cells: int) -> Queue:
    """The queue of a job that gets through `quick_cells`, rows times columns, in a few seconds."""
    columns = max(len(extract.source.column_uses), FEWEST_COLUMNS)
    return Queue.SHORT if (extract.item_count + ROWS_FOR_A_COLUMN) * columns <= quick_cells else Queue.LONG
