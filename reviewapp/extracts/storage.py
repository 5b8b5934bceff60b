"""Parquet tables and other files in Django's storage."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from numpy.typing import ArrayLike
from safetensors import numpy as safetensors

from scoring.values.long_texts import is_long, rows_in_a_piece

ROWS_IN_A_GROUP = 32_768
LONG_DICTIONARY = 1_000
"""pandas takes a shorter one whole in less time than cutting it would."""
COPIED_AT_ONCE = 16 * 2**20


def write_table(path: str, table: pd.DataFrame, rows_in_a_group: int = ROWS_IN_A_GROUP) -> str:
    """Store a table as Parquet, and return the path that it got."""
    # Each group of rows repeats a categorical column's whole dictionary.
    dictionaries = [len(dtype.categories) for dtype in table.dtypes if isinstance(dtype, pd.CategoricalDtype)]
    group = max(rows_in_a_group, 8 * max(dictionaries, default=0))
    # A page that shows one record reads its whole group.
    group = min([group, *(rows_in_a_piece(cells) for _, cells in table.items() if is_long(cells))])
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        table.to_parquet(file, index=False, compression="zstd", row_group_size=group)
        return default_storage.save(path, File(file))


def read_table(path: str, columns: list[str] | None = None, only: tuple[str, list[Any]] | None = None) -> pd.DataFrame:
    """`only` is a column with the values to keep."""
    with default_storage.open(path) as file:
        filters = [(only[0], "in", only[1])] if only else None
        # Each of Arrow's threads would leave gaps in a heap of its own.
        return pd.read_parquet(file, columns=columns, filters=filters, pre_buffer=False, use_threads=False)


def read_rows(path: str, rows: ArrayLike, columns: list[str] | None = None) -> pd.DataFrame:
    """These rows in this order, indexed by their positions. It reads only their groups of rows, one at a time."""
    wanted = np.asarray(rows, np.int64)
    table, places = _distinct_rows(path, wanted, columns)
    return _with_short_dictionaries(table).to_pandas().iloc[places].set_axis(wanted)


def read_plain_rows(path: str, rows: ArrayLike, columns: list[str]) -> pd.DataFrame:
    """As `read_rows`, with plain objects as cells. pandas takes longer to type a column than Arrow to read it."""
    wanted = np.asarray(rows, np.int64)
    table, places = _distinct_rows(path, wanted, columns)
    cells = np.empty((len(wanted), table.num_columns), object)
    for place, column in enumerate(table.columns):
        # Of a dictionary, `to_numpy` puts another value in place of a null.
        cells[:, place] = np.asarray(column.to_pylist() if column.null_count else column.to_numpy(), object)[places]
    return pd.DataFrame(cells, wanted, table.column_names, object)


def _distinct_rows(path: str, wanted: np.ndarray, columns: list[str] | None) -> tuple[pa.Table, np.ndarray]:
    """The wanted rows, each once, and the place of each among them."""
    distinct, places = np.unique(wanted, return_inverse=True)
    with default_storage.open(path) as file:
        stored = pq.ParquetFile(file)
        starts = np.cumsum([0, *(stored.metadata.row_group(group).num_rows for group in range(stored.num_row_groups))])
        groups = np.searchsorted(starts, distinct, side="right") - 1
        parts = [
            stored.read_row_group(group, columns, use_threads=False).take(distinct[groups == group] - starts[group])
            for group in np.unique(groups).tolist()
        ]
        return pa.concat_tables(parts) if parts else stored.read_row_groups([], columns), places


def _with_short_dictionaries(table: pa.Table) -> pa.Table:
    """Cut each long dictionary, such as that of all birth dates, to the values in these rows. They keep their order."""
    for place, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            cells = table.column(place).combine_chunks()
            if len(cells.dictionary) > max(len(cells), LONG_DICTIONARY):
                used = cells.indices.drop_null().unique().sort()
                codes = pc.index_in(cells.indices, used).cast(field.type.index_type)
                short = pa.DictionaryArray.from_arrays(codes, cells.dictionary.take(used), ordered=field.type.ordered)
                table = table.set_column(place, field, short)
    return table


def read_codes(path: str, rows: Mapping[str, ArrayLike]) -> Iterator[tuple[str, np.ndarray]]:
    """Each of these columns' cells in its own rows, as numbers that are equal where the values are."""
    with default_storage.open(path) as file:
        stored = pq.ParquetFile(file)
        for name, wanted in rows.items():
            cells = stored.read([name], use_threads=False).column(0).take(np.asarray(wanted, np.int64))
            yield name, cells.combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy()


def read_in_parts(path: str, columns: list[str]) -> Iterator[pa.RecordBatch]:
    with default_storage.open(path) as file:
        yield from pq.ParquetFile(file).iter_batches(ROWS_IN_A_GROUP, columns=columns)


def column_names(path: str) -> list[str]:
    with default_storage.open(path) as file:
        return pq.read_schema(file).names


def write_json(path: str, content: Any) -> str:
    return default_storage.save(path, ContentFile(json.dumps(content).encode()))


def read_json(path: str) -> Any:
    with default_storage.open(path) as file:
        return json.load(file)


def write_arrays(path: str, arrays: dict[str, np.ndarray]) -> str:
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return default_storage.save(path, ContentFile(safetensors.save(contiguous)))


def read_arrays(path: str) -> dict[str, np.ndarray]:
    with default_storage.open(path) as file:
        return safetensors.load(file.read())


@contextmanager
def local_path(path: str) -> Iterator[Path]:
    """The stored file on this machine's disk, copied there if the storage is elsewhere."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(path))
        return
    with default_storage.open(path) as stored, local_copy(stored) as copy:
        yield copy


@contextmanager
def local_copy(file: File) -> Iterator[Path]:
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        path = Path(folder) / "file"
        with path.open("wb") as copy:
            copy.writelines(file.chunks(COPIED_AT_ONCE))
        yield path


def listing(prefix: str) -> tuple[list[str], list[str]]:
    """The folders and the files directly below a prefix."""
    try:
        return default_storage.listdir(prefix)
    except FileNotFoundError:
        return [], []


def delete_below(prefix: str) -> None:
    folders, files = listing(prefix)
    for folder in folders:
        delete_below(f"{prefix}/{folder}")
    for name in files:
        default_storage.delete(f"{prefix}/{name}")
    # A job that has not yet noticed may have put a file here meanwhile. The next sweep takes it.
    with suppress(OSError):
        default_storage.delete(prefix)
