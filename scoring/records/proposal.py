"""Proposes a source's settings from its first file. Accepting them always works."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.messages import InputError
from scoring.oncology.sites import PAPER_SITES
from scoring.reading import Table, Unusable
from scoring.records.column_use import has_id_header, has_patient_header, holds_dates, use_of
from scoring.records.meanings import SAMPLE_ROWS, propose_meanings
from scoring.records.profile import Profile, profiles
from scoring.records.settings import Column, DerivedAge, RecordSettings
from scoring.values import dates
from scoring.values.codes import CODE_SHARE
from scoring.values.conventions import proven_day_order, settle_day_order, settle_decimal_mark
from scoring.values.distinct import distinct_values
from scoring.values.missing import trimmed
from scoring.values.numbers import without_unit

_AGES = {"age_at_diagnosis": "diagnosis_date", "age_at_death": "death_date"}


def propose(table: Table, *, id_column: str = "") -> RecordSettings:
    """`id_column` is the user's own choice, where there is one."""
    check_id_column(table, id_column)
    known, found = table.known, {profile.name: profile for profile in profiles(table.frame)}
    meanings, coding = (known.meanings, known.coding) if known.coding else propose_meanings(_tidied(table.frame, found))
    id_column = id_column or known.id_column
    columns = _columns(found, meanings, {id_column, known.patient_column, *known.identifiers})
    identifiers = [found[column.name] for column in columns if column.why == "identifier"]
    ages = _derived_ages(meanings, found)
    settings = RecordSettings(
        columns=(*columns, *(Column(age.name, "number", meaning=age.name) for age in ages)),
        id_column=id_column or _id_column(identifiers),
        patient_column=known.patient_column or next((p.name for p in identifiers if has_patient_header(p)), ""),
        site_column=known.site_column
        or _site_column(meanings, [found[c.name] for c in columns if c.why != "personal"]),
        missing_markers=tuple(sorted({marker for profile in found.values() for marker in profile.markers})),
        coding=coding,
        derived_ages=ages,
    )
    return _with_conventions(_with_a_variable(settings), found, table)


def check_id_column(table: Table, name: str) -> None:
    if name and name not in table.frame:
        raise InputError(
            "The file has no column “%(name)s”. It has: %(columns)s.", name=name, columns=list(table.frame)[:50]
        )


def _tidied(frame: pd.DataFrame, found: dict[str, Profile]) -> pd.DataFrame:
    """A sample without markers or units and with dates as ISO, so that how a value is written hides no meaning."""
    sample = {}
    for name, cells in frame.iloc[:: max(1, len(frame) // SAMPLE_ROWS)].items():
        codes, written = distinct_values(cells)
        values = without_unit(trimmed(written, found[str(name)].markers))
        if found[str(name)].share(dates.is_date) > 0.5 or holds_dates(found[str(name)]):
            values = dates.iso_dates(values, "day-first")
        sample[name] = np.array(values, object)[codes]
    return pd.DataFrame(sample, dtype="str")


def _columns(found: dict[str, Profile], meanings: dict[str, str], identifiers: set[str]) -> list[Column]:
    meaning_of = {name: meaning for meaning, name in meanings.items()}
    return [
        Column(name, "unscored", "identifier")
        if name in identifiers
        else Column(name, *use_of(profile, meaning_of.get(name, "")), meaning_of.get(name, ""))
        for name, profile in found.items()
    ]


def _id_column(identifiers: Sequence[Profile]) -> str:
    """The identifier that best tells rows apart. A few repeats are faults to report, not a reason to pass it over."""
    fitting = [
        p
        for p in identifiers
        if p.distinct >= (0.5 if has_id_header(p) and not has_patient_header(p) else 0.9) * p.rows
    ]
    best = max(
        fitting,
        key=lambda p: (has_id_header(p), not has_patient_header(p), p.distinct, "uuid" not in p.words),
        default=None,
    )
    return best.name if best else ""


def _site_column(meanings: dict[str, str], kept: Sequence[Profile]) -> str:
    tumour_code = re.compile(r"[CD]\d\d[.,]?\d{0,2}", re.IGNORECASE)
    coded = (p.name for p in kept if p.share(tumour_code.fullmatch) >= CODE_SHARE and not has_id_header(p))
    named = (p.name for p in kept if p.share(lambda value: value.lower() in PAPER_SITES) >= 0.5)
    return meanings.get("icd10") or meanings.get("topography") or next(coded, "") or next(named, "")


def _derived_ages(meanings: dict[str, str], found: dict[str, Profile]) -> tuple[DerivedAge, ...]:
    return tuple(
        DerivedAge(age, meanings["birth_date"], meanings[event])
        for age, event in _AGES.items()
        if {"birth_date", event} <= meanings.keys() and age not in meanings and age not in found
        if found[meanings[event]].filled and found[meanings["birth_date"]].filled
    )


def _with_a_variable(settings: RecordSettings) -> RecordSettings:
    """Where nothing looks worth scoring, as in a table of one row, score what there is."""
    if settings.named("variable", "number"):
        return settings
    needed = (settings.id_column, settings.patient_column)
    spare = [c for c in settings.columns if c.use != "dropped" and c.name not in needed]
    if not spare:
        raise Unusable("There is nothing to score: the file has only identifiers or personal details.")
    chosen = [column for column in spare if column.why != "identifier"] or spare
    columns = tuple(replace(c, use="variable", why="") if c in chosen else c for c in settings.columns)
    return replace(settings, columns=columns)


def _with_conventions(settings: RecordSettings, found: dict[str, Profile], table: Table) -> RecordSettings:
    """Settle the day order and the decimal mark for the columns that leave them open, from those that do not."""
    dated = {column.name: found[column.name].values for column in settings.columns if column.why == "date"}
    numeric = {name: found[name].values for name in settings.named("number") if name in found}
    # Other dates are only shown, so an open order is worth no more than a note.
    of_ages = {name: found[name].values for age in settings.derived_ages for name in (age.born, age.at)}
    order = settle_day_order(of_ages, table.options.day_order or proven_day_order(dated))
    mark = settle_decimal_mark(numeric, table)
    return replace(settings, day_order=order, decimal_mark=mark)
