"""Parquet, with each value as the text that a CSV of the same table would hold."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scoring.messages import InputError
from scoring.reading.builder import TableBuilder
from scoring.reading.limits import Limits
from scoring.reading.table import Report, Table

CELLS_AT_ONCE = 2_000_000

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(file: IO[bytes], limits: Limits, tick: Callable[[], None]) -> Table:
    builder, line = TableBuilder(Report("Parquet"), limits), 1
    try:
        metadata = pq.read_metadata(file)
        _check_size(metadata, limits)
        written = metadata.schema.to_arrow_schema().names
        kept = [position for position, name in enumerate(written) if not _PANDAS_INDEX.fullmatch(name)]
        # As dictionaries, one long value in a million rows is not copied a million times.
        parquet = pq.ParquetFile(
            file,
            metadata=metadata,
            read_dictionary=metadata.schema.names,
            pre_buffer=False,
            # Nanoseconds, the default, overflow outside the years 1677 to 2262.
            coerce_int96_timestamp_unit="us",
        )
        for batch in parquet.iter_batches(max(1, CELLS_AT_ONCE // max(1, len(written))), use_threads=False):
            tick()
            batch.validate(full=True)
            builder.add_columns([_text(batch[position]) for position in kept], np.arange(line, line + len(batch)))
            line += len(batch)
    except (pa.ArrowException, OSError, UnicodeError, KeyError):
        raise InputError("The Parquet file is damaged, or has a column that is not text, numbers or dates.") from None
    return builder.finish([written[position] for position in kept])


def _check_size(metadata: pq.FileMetaData, limits: Limits) -> None:
    limits.check("rows", metadata.num_rows)
    limits.check("columns", metadata.num_columns)
    limits.check("cells", metadata.num_rows * metadata.num_columns)
    limits.check("unpacked_bytes", sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups)))
    if nested := [field.name for field in metadata.schema.to_arrow_schema() if pa.types.is_nested(field.type)]:
        raise InputError("The column “%(name)s” holds lists or records. Flatten it, or leave it out.", name=nested[0])


def _text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        used = pc.dictionary_encode(column.indices, null_encoding="encode")
        return pa.DictionaryArray.from_arrays(used.indices, _text(column.dictionary.take(used.dictionary)))
    if isinstance(column.type, pa.UuidType):
        return pa.array([str(value or "") for value in column.to_pylist()], pa.large_string())
    if pa.types.is_duration(column.type):
        day = pa.scalar(timedelta(days=1), column.type).value
        return _text(pc.divide(column.cast(pa.int64()).cast(pa.float64(), safe=False), float(day)))
    if pa.types.is_timestamp(column.type) and column.type.tz:
        column = pc.local_timestamp(column)
    text = column.cast(pa.large_string())
    if pa.types.is_floating(column.type):
        # pandas stores whole numbers with gaps as floats; a long id must not come out as 1e+10.
        numbers = column.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**53))
        text = pc.if_else(whole, numbers.cast(pa.int64(), safe=False).cast(pa.large_string()), text)
        text = pc.if_else(pc.is_nan(numbers), None, text)
    elif pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        text = pc.replace_substring_regex(text, r"(?: 00:00:00(?:\.0+)?|\.0+)$", "")
    return text.fill_null("")
