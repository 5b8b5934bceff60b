"""Puts the proposed settings together. Accepting them always works."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from scoring.messages import InputError
from scoring.oncology.sites import PAPER_SITES
from scoring.reading import KnownColumn, Table, Unusable
from scoring.records.ages import derivable_ages
from scoring.records.changed_values import with_present_codes
from scoring.records.profile import Profile, profiles
from scoring.records.proposal import identifiers
from scoring.records.proposal.column_use import has_id_header, use_of
from scoring.records.proposal.layouts import among
from scoring.records.proposal.meanings import Understanding, understand
from scoring.records.proposal.roles import with_roles
from scoring.records.proposal.unknown import unknown_codes
from scoring.records.settings import Column, DerivedAge, RecordSettings
from scoring.records.withholding import without_dropped_labels
from scoring.values import registry_dates
from scoring.values.codes import CODE_SHARE
from scoring.values.conventions import proven_day_order, settle_day_order, settle_decimal_mark

_TELLING_DATES = 500


def propose(table: Table, *, id_column: str = "") -> RecordSettings:
    """`id_column` is the user's own choice, where there is one."""
    check_id_column(table, id_column)
    known, found = table.known, {profile.name: profile for profile in profiles(table.frame)}
    understood = understand(table)
    layout = understood.layout
    id_column = id_column or known.id_column
    shared = known.patient_column or identifiers.patient_by_values(found.values(), table.frame, understood.columns)
    given = {id_column, shared, *known.identifiers, *among(list(found), layout.record + layout.patient)}
    columns = [
        _column(profile, understood, known.columns.get(name, KnownColumn()), is_identifier=name in given)
        for name, profile in found.items()
    ]
    ids = [found[column.name] for column in columns if column.why == "identifier"]
    patient = known.patient_column or identifiers.patient_by_header(ids, layout) or shared
    unexplained = [found[c.name] for c in columns if c.why != "personal" and not c.meaning]
    tumour_number = identifiers.tumour_number(unexplained, table.frame, layout, patient)
    id_column = id_column or identifiers.id_column(ids, layout, patient, has_tumour_numbers=bool(tumour_number))
    in_file = RecordSettings(tuple(columns))
    ages = _derived_ages(in_file, found)
    settings = RecordSettings(
        columns=(*columns, *(Column(age.name, "number", meaning=age.name) for age in ages)),
        id_column=id_column,
        patient_column=patient,
        tumour_number_column="" if id_column else tumour_number,
        named_by_patient=True,
        site_column=known.site_column or _site_column(in_file.meanings, unexplained),
        missing_markers=tuple(sorted({marker for profile in found.values() for marker in profile.markers})),
        coding=understood.coding,
        derived_ages=ages,
        layout=layout.name,
    )
    settings = _with_conventions(_with_a_variable(settings), found, table)
    return with_roles(table.frame, with_present_codes(table, settings))


def check_id_column(table: Table, name: str) -> None:
    if name and name not in table.frame:
        raise InputError(
            "The file has no column “%(name)s”. It has: %(columns)s.", name=name, columns=list(table.frame)[:50]
        )


def _column(profile: Profile, understood: Understanding, known: KnownColumn, *, is_identifier: bool) -> Column:
    name = profile.name
    if is_identifier:
        return Column(name, "unscored", "identifier", label=known.label)
    claimed = understood.layout.claim(name) or KnownColumn()
    column = replace(
        understood.columns.get(name, Column(name)),
        unknown=(*known.unknown, *claimed.unknown),
        label=known.label,
        value_labels=known.value_labels,
    )
    use, why = use_of(profile, column, is_date=name in understood.other_dates)
    column = without_dropped_labels(replace(column, use=use, why=why))
    return replace(column, unknown=unknown_codes(column, profile))


def _site_column(meanings: dict[str, str], kept: Sequence[Profile]) -> str:
    tumour_code = re.compile(r"[CD]\d\d[.,]?\d{0,2}", re.IGNORECASE)
    coded = (p.name for p in kept if p.share(tumour_code.fullmatch) >= CODE_SHARE and not has_id_header(p))
    named = (p.name for p in kept if p.share(lambda value: value.lower() in PAPER_SITES) >= 0.5)
    return meanings.get("icd10") or meanings.get("topography") or next(coded, "") or next(named, "")


def _derived_ages(settings: RecordSettings, found: dict[str, Profile]) -> tuple[DerivedAge, ...]:
    return tuple(age for age in derivable_ages(settings) if found[age.born].filled and found[age.at].filled)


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
    dated = {
        c.name: registry_dates.spelled_out(found[c.name].values[:_TELLING_DATES])
        for c in settings.columns
        if c.holds_dates
    }
    numeric = {name: found[name].values for name in settings.named("number") if name in found}
    # Other dates are only shown, so an open order is worth no more than a note.
    of_ages = {name: dated[name] for age in settings.derived_ages for name in (age.born, age.at) if name in dated}
    order = settle_day_order(of_ages, table.options.day_order or proven_day_order(dated))
    mark = settle_decimal_mark(numeric, table)
    return replace(settings, day_order=order, decimal_mark=mark)
