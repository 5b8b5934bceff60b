"""Finds each column's meaning and coding. Each step builds on what the steps before it have found."""

from typing import NamedTuple

from msgspec.structs import replace

from scoring.oncology.codings import SYSTEMS, code_key, code_table, word_of
from scoring.reading import KnownColumn, Table
from scoring.records.proposal import pathology, staging
from scoring.records.proposal.basis import as_basis
from scoring.records.proposal.dates import holds_whole_dates
from scoring.records.proposal.follow_up import find_follow_up
from scoring.records.proposal.laterality import as_laterality
from scoring.records.proposal.layouts import Layout, recognise
from scoring.records.proposal.sample import Sample, SampledColumn
from scoring.records.proposal.sex import as_sex
from scoring.records.proposal.timeline import find_timeline
from scoring.records.proposal.tumour import find_tumour_codes, organs
from scoring.records.proposal.vital_status import as_spelled_status
from scoring.records.proposal.vocabulary import Hint, read_header
from scoring.records.proposal.weighing import settle
from scoring.records.settings import Column

_OF_TUMOURS = ("behaviour", "basis", "laterality", "grade", "t", "n", "m", "nodes_examined", "nodes_positive")
_CODED = ("sex", "laterality", "vital_status", "basis")


class Understanding(NamedTuple):
    columns: dict[str, Column]
    """The settings of each column that has a meaning, but for its use."""
    coding: str
    layout: Layout
    other_dates: frozenset[str] = frozenset()
    """The columns of dates that have no meaning."""


def understand(table: Table) -> Understanding:
    known = table.known
    if known.coding:
        given = {name: _as_given(name, column) for name, column in known.columns.items() if column.meaning}
        return Understanding(given, known.coding, Layout())
    layout = recognise([str(name) for name in table.frame])
    sample = _searched(table, layout)
    if layout.name and not _bears_out(sample):
        layout = Layout()
        sample = _searched(table, layout)
    coding = _coding(sample, layout.coding)
    columns = {
        c.name: _with_needed_codes(sample.found[c.name], c, coding) for c in sample.columns if c.name in sample.found
    }
    dated = frozenset(c.name for c in sample.columns if c.name not in columns and holds_whole_dates(c))
    return Understanding(columns, coding, layout, dated)


def _searched(table: Table, layout: Layout) -> Sample:
    claims = {str(name): layout.claim(str(name)) for name in table.frame}
    known = {name: _described(table.known.columns.get(name, KnownColumn()), claims[name], layout) for name in claims}
    sample = Sample(table.frame, {name: _hint(name, known[name], bool(claims[name])) for name in claims}, known)
    find_tumour_codes(sample)
    staging.find_spelled_staging(sample)
    organ = organs(sample)
    settle(
        sample, [*as_sex(sample, organ), *as_laterality(sample, organ), *as_basis(sample), *as_spelled_status(sample)]
    )
    staging.find_staging(sample)
    timeline = find_timeline(sample)
    staging.find_node_counts(sample)
    pathology.find_grade(sample)
    find_follow_up(sample, timeline)
    pathology.find_by_header(sample)
    if not sample.is_registry and len({sample.found[c.name].meaning for c in sample.having(*_OF_TUMOURS)}) == 1:
        # Pupils have a grade too, and kidneys a side.
        for column in sample.having(*_OF_TUMOURS):
            del sample.found[column.name]
    return sample


def _as_given(name: str, known: KnownColumn) -> Column:
    return Column(
        name, meaning=known.meaning, staging=known.staging, part=known.part, codes=known.codes, unknown=known.unknown
    )


def _described(known: KnownColumn, claim: KnownColumn | None, layout: Layout) -> KnownColumn:
    """What the file says of a column, with what its layout claims."""
    if claim is None:
        return known
    codes = claim.codes or SYSTEMS.get(layout.coding, {}).get(claim.meaning, {})
    return KnownColumn(claim.meaning, claim.staging, claim.part, codes, claim.unknown, known.label, known.value_labels)


def _hint(name: str, known: KnownColumn, is_claimed: bool) -> Hint:
    if known.meaning:
        return Hint(frozenset({known.meaning}), known.staging, known.part)
    if is_claimed:
        return Hint(topics=frozenset({"other"}))
    hint = read_header(name)
    return read_header(known.label) if known.label and not hint.meanings else hint


def _bears_out(sample: Sample) -> bool:
    """Whether most of the filled columns are what the layout claims."""
    claimed = [column for column in sample.columns if column.known.meaning and column.shares]
    confirmed = [column for column in claimed if column in sample.having(column.known.meaning)]
    return len(confirmed) > len(claimed) / 2


def _coding(sample: Sample, claimed: str) -> str:
    """The coding system that reads most of the codes as the data do, and none otherwise."""
    coded = [(sample.found[column.name].meaning, column) for column in sample.having(*_CODED)]
    settled = [
        (meaning, value, word)
        for meaning, column in coded
        for value, word in sample.words[column.name].items()
        if value in column.shares
    ]
    in_digits = {meaning for meaning, column in coded if column.share(r"\d.*") > 0.5}

    def read_alike(system: str) -> int:
        readings = [
            ((code_table(meaning, system) or {}).get(code_key(value)), word) for meaning, value, word in settled
        ]
        is_contradicted = any(reading not in (None, word) for reading, word in readings)
        return -1 if is_contradicted else sum(reading == word for reading, word in readings)

    # A system would also give a reading to a column that the data leave open.
    if any(not sample.words[column.name] for _, column in coded):
        return ""
    if claimed and read_alike(claimed) >= 0:
        return claimed
    telling = {meaning for meaning, _, _ in settled} & in_digits & {"basis", "vital_status"}
    systems = ("encr", "naaccr") if in_digits - {"basis"} else ("obds", "naaccr")
    best = max(systems, key=read_alike)
    if telling and read_alike(best) > 0 and _reads(best, in_digits, settled):
        return best
    if in_digits or not coded:
        return ""
    in_letters = any(meaning != "vital_status" and column.share("[mwflrt]") > 0.5 for meaning, column in coded)
    return "obds" if in_letters and read_alike("obds") >= 0 else "words"


def _reads(system: str, meanings: set[str], settled: list[tuple[str, str, str]]) -> bool:
    return all(
        code_key(value) in (code_table(meaning, system) or {}) for meaning, value, _ in settled if meaning in meanings
    )


def _with_needed_codes(column: Column, sampled: SampledColumn, coding: str) -> Column:
    """A column needs no codes of its own where the coding system reads it alike, and reads no code that is open."""
    if column.meaning in _CODED and column.codes:
        table = code_table(column.meaning, coding, column.codes) or {}
        misread = [code for code in sampled.written if code not in column.codes and word_of(code, table)]
        column = replace(column, codes=column.codes | dict.fromkeys(misread, ""))
    table = code_table(column.meaning, coding) or {}
    is_read_alike = all(word_of(code, table) == word for code, word in column.codes.items())
    return replace(column, codes={}) if is_read_alike else column
