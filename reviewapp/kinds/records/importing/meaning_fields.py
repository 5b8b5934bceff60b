"""The fields in which an admin confirms what a column means: its meaning, its coding and its codes for unknown."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from msgspec.structs import replace

from reviewapp.kinds.records.importing.widgets import QuickSelect
from reviewapp.web.text import render_message
from scoring.oncology.codings import code_key
from scoring.oncology.meanings import MEANINGS
from scoring.records.account import coding_of, meaning_title, qualifier_of
from scoring.records.classifications import TNM_MEANINGS
from scoring.records.settings import Column, RecordSettings
from scoring.records.value_labels import standard_word, standard_words

NO_WORD = "none"
"""Posted for a code that stands for none of the standard words. "" leaves the code to the coding system."""
_DATE_PARTS = ("year", "month", "day", "precision")
_STAGINGS = ("clinical", "pathological")
_SEPARATOR = ";"


def meaning_choice(column: Column) -> str:
    """The value of the column's meaning field, such as "sex", "t:clinical" or "birth_date:year"."""
    return f"{column.meaning}:{qualifier_of(column)}".rstrip(":") if column.meaning else ""


def meaning_choices(columns: Sequence[Column]) -> list[tuple[str, str]]:
    """Every usual choice, and any other that these columns were given through the API."""
    qualifiers = {meaning: dict.fromkeys(("", *_qualifiers(meaning))) for meaning in MEANINGS}
    for column in columns:
        if column.meaning in qualifiers:
            qualifiers[column.meaning][qualifier_of(column)] = None
    pairs = [(meaning, qualifier) for meaning, listed in qualifiers.items() for qualifier in listed]
    return [("", "–"), *((":".join(pair).rstrip(":"), render_message(meaning_title(*pair))) for pair in pairs)]


def with_meaning(column: Column, choice: str) -> Column:
    """The column with the chosen meaning. A coding belongs to its meaning, and goes with it."""
    if choice == meaning_choice(column):
        return column
    meaning, _, qualifier = choice.partition(":")
    part, staging = (qualifier, "") if qualifier in _DATE_PARTS else ("", qualifier)
    changed = replace(column, meaning=meaning, part=part, staging=staging)
    return changed if standard_words(changed) == standard_words(column) else replace(changed, codes={})


def _qualifiers(meaning: str) -> Sequence[str]:
    return _DATE_PARTS if meaning.endswith("_date") else _STAGINGS if meaning in (*TNM_MEANINGS, "tnm") else ()


class CodingFields:
    """A field for each code of a column that has a meaning, and one for its codes for unknown."""

    def __init__(self, position: int, column: Column, codes: Sequence[str], settings: RecordSettings) -> None:
        self.column = column
        self.unknown = f"unknown_{position}"
        self.read_as = coding_of(column, codes, settings)
        self.names = {code: f"code_{position}_{column.meaning}_{codes.index(code)}" for code in self.read_as}
        own = {code_key(code): word or NO_WORD for code, word in column.codes.items()}
        self.initial = {name: own.get(code_key(code), "") for code, name in self.names.items()}
        self.initial[self.unknown] = f"{_SEPARATOR} ".join(column.unknown)

    def fields(self) -> dict[str, forms.Field]:
        name = self.column.name
        label = gettext("Codes for unknown in %(name)s") % {"name": name}
        widget: forms.Widget = forms.TextInput({"aria-label": label})
        fields: dict[str, forms.Field] = {
            self.unknown: forms.CharField(label=label, required=False, max_length=10_000, widget=widget)
        }
        for code, key in self.names.items():
            label = gettext("What %(code)s stands for in %(name)s") % {"code": code, "name": name}
            widget = QuickSelect({"aria-label": label})
            choices = [("", "–"), *self._words().items()]
            fields[key] = forms.ChoiceField(label=label, required=False, choices=choices, widget=widget)
        return fields

    def offered(self, code: str, value: str, column: Column, settings: RecordSettings) -> list[tuple[str, str]]:
        """The choices as they are shown. A code that is left to the coding system shows what that makes of it."""
        words = self._words()
        if value:
            return list(words.items())
        word = standard_word(code, column, settings)
        return [("", words.pop(word) if word in words else gettext("not known")), *words.items()]

    def applied(self, column: Column, chosen: Mapping[str, Any]) -> Column:
        """The column with the answers. Once one code is changed, the others keep the words that were shown."""
        changed = {name for name, initial in self.initial.items() if chosen[name] != initial}
        if self.unknown in changed:
            column = replace(
                column, unknown=tuple(filter(None, map(str.strip, chosen[self.unknown].split(_SEPARATOR))))
            )
        if changed.isdisjoint(self.names.values()) or column.meaning != self.column.meaning:
            return column
        words = {code: chosen[name] or self.read_as[code] for code, name in self.names.items()}
        answered = set(map(code_key, words))
        kept = {code: word for code, word in column.codes.items() if code_key(code) not in answered}
        return replace(column, codes=kept | {code: "" if w == NO_WORD else w for code, w in words.items()})

    def _words(self) -> dict[str, str]:
        words = {word: gettext(label) for word, label in standard_words(self.column).items()}
        return words | {NO_WORD: gettext("None of these")}
