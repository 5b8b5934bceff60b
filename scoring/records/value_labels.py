"""The words beside a column's values where no code list is chosen."""

from collections.abc import Mapping

from scoring.messages import Message
from scoring.oncology.built_in_lists import BUILT_IN_LISTS
from scoring.oncology.codings import code_key, code_table, word_of
from scoring.oncology.labels import icd10_label, morphology_label, topography_label
from scoring.oncology.meanings import STANDARD_WORDS
from scoring.records.column_values import words_of_codes
from scoring.records.settings import Column, RecordSettings

_PLACE_LABELS = {"icd10": icd10_label, "cause_of_death": icd10_label, "topography": topography_label}


def standard_words(column: Column) -> dict[str, str]:
    """What the column's codes can stand for, each with its English label. Empty for a column that has no coding."""
    return STANDARD_WORDS.get(column.part if column.is_date_part else column.meaning, {})


def standard_word(code: str, column: Column, settings: RecordSettings) -> str:
    """What the rules take a code for, or ""."""
    return word_of(code, words_of_codes(column, settings) or {})


def value_label(code: str, column: Column, settings: RecordSettings, behaviour: str = "") -> Message | None:
    """`code` is a standard value. `behaviour` is the record's, for a morphology that is kept as four digits."""
    if column.meaning in _PLACE_LABELS:
        return _PLACE_LABELS[column.meaning](code)
    if column.meaning == "morphology":
        return morphology_label(code, behaviour)
    word = standard_word(code, column, settings)
    # A coding system's own label says more ("Left" for one side), unless the column departs from the system.
    follows_system = word == word_of(code, code_table(column.meaning, settings.coding) or {})
    listed = BUILT_IN_LISTS.get(settings.coding, {}).get(column.meaning, {}) if follows_system else {}
    label = label_in(listed, code) or standard_words(column).get(word)
    return Message(label) if label else None


def label_in(labels: Mapping[str, str], code: str) -> str:
    """The label of a code in any of its spellings, or ""."""
    key = code_key(code)
    return labels.get(code) or next((label for listed, label in labels.items() if code_key(listed) == key), "")
