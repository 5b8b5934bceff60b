"""Files of visits, in either layout, as one table."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from scoring.progress import Progress, Tell, no_progress
from scoring.reading import Limits, ReadOptions, Table
from scoring.reading.several import joined, read_tables
from scoring.values.roles import Columns, described
from scoring.visits.columns import propose_columns
from scoring.visits.long_table import Loaded, long_rows
from scoring.visits.mimic import mimic_rows, mimic_tables
from scoring.visits.table import Visits

LONG = "uploaded"
LIMITS = Limits(rows=40_000_000)
"""MIMIC-III has 28 million lab results."""


def arranged(files: Mapping[str, Table]) -> dict[str, Table]:
    """MIMIC's tables by their names, or else all the files as the one table `LONG`."""
    return mimic_tables(files) or {LONG: joined(list(files.values()), list(map(Path, files)))}


def loaded(tables: Mapping[str, Table], columns: Columns) -> Loaded:
    result = long_rows(tables[LONG], columns) if LONG in tables else mimic_rows(tables, columns.get("id", ""))
    Visits.of(result.rows).check()
    return result


def read_visits(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    chosen: Columns | None = None,
    progress: Progress = no_progress,
    tell: Tell = lambda sentence: None,
) -> Visits:
    """The files under the columns that an upload of them would propose, but for those that are `chosen`."""
    read, columns = read_tables(paths, options or ReadOptions(), progress, tell, LIMITS), chosen or {}
    names = [f"{number}/{path.name}" for number, path in enumerate(paths)]
    tables = arranged(dict(zip(names, read, strict=True)))
    if LONG in tables:
        columns = propose_columns(tables[LONG].frame, columns)
    rows, notes = loaded(tables, columns)
    for sentence in [described(columns), *notes] if LONG in tables else notes:
        tell(sentence)
    return Visits.of(rows)
