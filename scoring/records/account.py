"""What was understood of a table, in plain words: for the preview, the API and the command."""

from collections.abc import Iterator, Mapping, Sequence

from scoring.messages import Message, translatable
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.reading.several import first_names
from scoring.records.column_values import known_values
from scoring.records.profile import Profile
from scoring.records.rules import Unlock
from scoring.records.settings import Column, RecordSettings
from scoring.records.value_labels import standard_word, standard_words

MOST_CODES = 20
"""A column with more different values than this has no coding to confirm one by one."""
MOST_CODE_LENGTH = 100

QUALIFIED = {
    "clinical": translatable("%(meaning)s, clinical"),
    "pathological": translatable("%(meaning)s, pathological"),
    "year": translatable("%(meaning)s, year"),
    "month": translatable("%(meaning)s, month"),
    "day": translatable("%(meaning)s, day"),
    "precision": translatable("%(meaning)s, mark for an estimate"),
}


def qualifier_of(column: Column) -> str:
    """The column's part of a date, or its TNM classification, or ""."""
    return column.part if column.is_date_part else column.staging


def meaning_title(meaning: str, qualifier: str = "") -> Message:
    """Such as “Sex”, “T category, clinical” or “Date of birth, year”."""
    title = Message(MEANINGS[meaning])
    return Message(QUALIFIED[qualifier], meaning=title) if qualifier else title


def codes_in(profile: Profile) -> list[str]:
    """A column's values in order, if they are few enough to be codes."""
    are_codes = profile.distinct <= MOST_CODES and all(len(value) <= MOST_CODE_LENGTH for value in profile.values)
    return sorted(set(profile.values)) if are_codes else []


def coding_of(column: Column, codes: Sequence[str], settings: RecordSettings) -> dict[str, str]:
    """The standard word of each of these codes, or "" where it has none. Codes for unknown are left out."""
    if not standard_words(column):
        return {}
    return {code: standard_word(code, column, settings) for code in filter(None, known_values(codes, column, settings))}


def meant_columns(settings: RecordSettings) -> list[Column]:
    """The columns whose meaning the rules use, in the order of the `MEANINGS`."""
    order = list(MEANINGS)
    return sorted((column for column in settings.shown if column.meaning), key=lambda each: order.index(each.meaning))


def describe_settings(settings: RecordSettings, codes: Mapping[str, Sequence[str]]) -> Iterator[Message]:
    """`codes` are those that each column holds."""
    yield from describe_layout(settings)
    columns = meant_columns(settings)
    if not columns:
        yield Message("No column’s meaning was found.")
    for column in columns:
        yield Message("%(text)s", text=list(_describe_column(column, codes.get(column.name, ()), settings)))
    yield from describe_roles(settings)


def describe_roles(settings: RecordSettings) -> Iterator[Message]:
    if context := [column.name for column in settings.shown if column.role == "context"]:
        yield Message("Context, which conflict never blames: %(columns)s.", columns=first_names(context))
    if derived := [column.name for column in settings.shown if column.role == "derived"]:
        yield Message("Derived from others, and left out of conflict: %(columns)s.", columns=first_names(derived))


def describe_naming(settings: RecordSettings) -> Message:
    if settings.naming_columns:
        return Message("Records are named by: %(columns)s.", columns=list(settings.naming_columns))
    return Message("Records are named by their row, so they can’t be followed into the next file.")


def describe_layout(settings: RecordSettings) -> Iterator[Message]:
    if settings.layout:
        yield Message("Recognised layout: %(name)s.", name=settings.layout)
    if settings.coding:
        yield Message("Coding system: %(name)s.", name=Message(CODINGS[settings.coding]))


def describe_unlock(unlock: Unlock) -> Message:
    meaning = meaning_title(unlock.meaning)
    if unlock.column:
        return Message(
            "Say what the codes of “%(name)s” stand for. Further rules then: %(count)s.",
            name=unlock.column,
            count=unlock.rules,
        )
    return Message("More rules with a column for “%(meaning)s”: %(count)s.", meaning=meaning, count=unlock.rules)


def _describe_column(column: Column, codes: Sequence[str], settings: RecordSettings) -> Iterator[Message]:
    title = meaning_title(column.meaning, qualifier_of(column))
    yield Message("%(meaning)s is in “%(name)s”.", meaning=title, name=column.name)
    labels = standard_words(column)
    for code, word in coding_of(column, codes, settings).items():
        if word in labels and code.casefold() != labels[word].casefold():
            yield Message("%(code)s is “%(word)s”.", code=code, word=Message(labels[word]))
    if column.unknown:
        yield Message("Codes for unknown: %(codes)s.", codes=list(column.unknown))
