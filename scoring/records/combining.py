"""Makes one table of tumours from several files or sheets: equal ones are stacked, and patients are joined by id."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from scoring.messages import InputError, Message
from scoring.reading import Table
from scoring.reading.bundles import left_out_note
from scoring.reading.several import are_parts_of_one, check_same_columns, joined
from scoring.reading.statistics_files import CATALOGUE, with_catalogue
from scoring.records.joining import find_key, with_patients

Tables = Mapping[str, Table]

_MORPHOLOGY = re.compile(r"M?-?[89]\d{3}(?:/?[0-369])?(?:\b.*)?")
_SITE = re.compile(r"[CD]\d\d[.,]?\d{0,2}(?:\b.*)?", re.IGNORECASE)
_SAMPLED_ROWS = 200


def combined_files(files: Tables) -> dict[str, Table]:
    """The files as the import report lists them. Those that are merely stacked stay apart, each with its own report."""
    files = _labelled(files)
    first = next(iter(files.values()))
    if not first.events and all(are_parts_of_one(first, table) for table in files.values()):
        return files
    stacks = _stacks(files)
    name, table, unlinked = _linked(stacks)
    if unlinked:
        other = stacks[unlinked[0]]
        if _are_alike(table, other):
            check_same_columns(list(stacks[name].frame), list(other.frame), unlinked[0])
        raise InputError(
            "%(file)s has other columns than %(tumours)s, and no id that joins it to them. Files need the same "
            "columns, or one row for each patient with an id that the tumours have too.",
            file=PurePath(unlinked[0]).name,
            tumours=PurePath(name).name,
        )
    return {name: table}


def combined_bundle(parts: Tables) -> Table | None:
    """One table from an archive's files or a workbook's sheets, or None if nothing shows that they belong together.

    Plain tables with the same columns may be versions of one, so they are stacked only beside their patients.
    """
    parts = _labelled(parts)
    stacks = _stacks(parts)
    name, table, unlinked = _linked(stacks)
    if any(_are_alike(stacks[name], stacks[other]) for other in unlinked):
        return None
    is_joined = len(unlinked) < len(stacks) - 1
    if not (is_joined or len(parts) == 1 or (len(stacks) == 1 and table.known.omits_empty_columns)):
        return None
    if unlinked:
        table.report.remarks.append(left_out_note(unlinked))
    return table


def _labelled(files: Tables) -> dict[str, Table]:
    """The tables with the value labels of any SAS catalogue among them."""
    tables = {name: table for name, table in files.items() if table.report.format != CATALOGUE}
    if not tables:
        raise InputError("This is a SAS catalogue, which holds only labels. Give it together with its table.")
    for catalogue in (table for name, table in files.items() if name not in tables):
        tables = {name: with_catalogue(table, catalogue) for name, table in tables.items()}
    return tables


def _stacks(files: Tables) -> dict[str, Table]:
    """One table for each set of files with the same columns, under the name of the first."""
    groups: list[dict[str, Table]] = []
    for name, table in files.items():
        if not (group := next((g for g in groups if are_parts_of_one(next(iter(g.values())), table)), {})):
            groups.append(group)
        group[name] = table
    return {next(iter(group)): _stacked(group) for group in groups}


def _stacked(group: Tables) -> Table:
    table = joined(group)
    if len(group) == 1 or table.events:
        return table
    report = replace(table.report, kept=len(table.frame), left_out=[], remarks=[], doubts=[])
    for name, part in group.items():
        file = PurePath(name).name
        report.remarks.append(Message("Records read from %(file)s: %(count)s.", file=file, count=len(part.frame)))
        report.take_in(part.report, file)
    return replace(table, report=report)


def _linked(stacks: Tables) -> tuple[str, Table, list[str]]:
    """The name of the tumours' table, that table with all that joins it, and the names of the rest."""
    name = max(stacks, key=lambda name: (*_tumour_codes(stacks[name]), *stacks[name].frame.shape))
    table, unlinked = stacks[name], []
    for other_name, other in stacks.items():
        if other_name == name:
            continue
        if not _are_alike(stacks[name], other) and (key := find_key(table, other)):
            table = with_patients(table, other, key, PurePath(other_name).name)
        else:
            unlinked.append(other_name)
    return name, table, unlinked


def _tumour_codes(table: Table) -> tuple[bool, bool]:
    """Whether the table has a column of morphologies, and one of sites. Patients may have a cause of death."""
    sample = table.frame.iloc[:: max(1, len(table.frame) // _SAMPLED_ROWS)]
    columns = [[cell for cell in column.tolist() if cell] for _, column in sample.items()]

    def has(code: re.Pattern[str]) -> bool:
        return any(sum(map(bool, map(code.fullmatch, cells))) > 0.8 * len(sample) for cells in columns)

    return has(_MORPHOLOGY) and has(_SITE), has(_SITE) or has(_MORPHOLOGY)


def _are_alike(tumours: Table, other: Table) -> bool:
    """Whether the other is rather a table of tumours too, such as another year's with a column more."""
    shared = len(tumours.frame.columns.intersection(other.frame.columns))
    return shared > max(1, min(tumours.frame.shape[1], other.frame.shape[1]) / 2) or _tumour_codes(other)[0]
