"""One column's distinct values under its settings: without those for unknown, in one spelling, and as words."""

from collections.abc import Sequence

from scoring.oncology import notation
from scoring.oncology.codings import code_key, code_table
from scoring.records.settings import Column, RecordSettings
from scoring.values import dates, registry_dates
from scoring.values.codes import plain_code, standard_spellings
from scoring.values.missing import trimmed
from scoring.values.numbers import is_number, plain_numbers

AGES = ("age_at_diagnosis", "age_at_death")


def known_values(written: Sequence[str], column: Column, settings: RecordSettings) -> list[str]:
    """The values trimmed, with "" for the source's markers of missing and for the column's codes for unknown."""
    values = trimmed(written, settings.missing_markers)
    unknown = set(map(code_key, trimmed(column.unknown)))
    if settings.coding == "naaccr" and column.meaning.startswith("nodes_"):
        unknown.update(notation.NAACCR_NODE_CODES)
    return ["" if code_key(value) in unknown else value for value in values] if unknown else values


def standard_values(
    written: Sequence[str], counts: Sequence[int], column: Column, settings: RecordSettings
) -> list[str]:
    """Each value in the one spelling in which it is compared, and "" for a missing one."""
    values = known_values(written, column, settings)
    if column.is_date_part:
        return _date_parts(values, column.part)
    if column.meaning in AGES:
        values = list(map(_age_without_unit, values))
    if column.use == "number":
        return plain_numbers(values, settings.decimal_mark)
    if column.holds_dates:
        return registry_dates.read_dates(values, settings.day_order)
    if column.why in ("identifier", "free_text") and not column.meaning:
        return values
    return standard_spellings(bare_codes(values, column.meaning), counts, column.meaning)


def listed_spellings(value: str, column: Column, settings: RecordSettings) -> set[str]:
    """The standard values that a rule means by a listed one. An analyst may list 504 for C50.4, as the file has it."""
    is_respelled = column.meaning or column.holds_dates or column.unknown
    if not is_respelled or trimmed([value], settings.missing_markers) == [""]:
        return {value}
    return {value, *standard_values([value], [1], column, settings)}


def bare_codes(values: list[str], meaning: str) -> list[str]:
    """The codes of a tumour's place or morphology, without their labels."""
    if meaning == "topography":
        return notation.topography_codes(values)
    if meaning in ("icd10", "cause_of_death"):
        return list(map(notation.icd10_code, values))
    return list(map(notation.morphology_code, values)) if meaning == "morphology" else values


def scored_value(value: str, column: Column) -> str:
    """A standard value as the statistics take it: a code such as the age 999 is missing, and 90+ counts as 90."""
    if notation.is_unknown(value, column.meaning):
        return ""
    if column.meaning in AGES and column.use == "number" and (ages := notation.age_range(value)):
        return value if is_number(value) else f"{ages[0]:g}"
    return value.lstrip("0") or "0" if value.isdecimal() else value


def words_of_codes(column: Column, settings: RecordSettings) -> dict[str, str] | None:
    """The standard word of each `code_key`. None where the column holds no such codes, or they can't be read yet."""
    return code_table("precision" if column.part == "precision" else column.meaning, settings.coding, column.codes)


def _age_without_unit(value: str) -> str:
    ages = None if is_number(value) else notation.age_range(value)
    return f"{ages[0]:g}" if ages and ages[0] == ages[1] else value


def _date_parts(values: list[str], part: str) -> list[str]:
    if part == "year":
        return registry_dates.read_years(values)
    plain = list(map(plain_code, values))
    if part == "precision":
        return plain
    numbers = [dates.month_number(value) if part == "month" or value.isdecimal() else 0 for value in plain]
    return [
        "" if value.strip("0") in ("", "99") else str(number or value)
        for value, number in zip(plain, numbers, strict=True)
    ]
