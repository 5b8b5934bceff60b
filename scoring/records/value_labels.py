"""The words beside a column's values where no code list is chosen."""

from scoring.messages import Message
from scoring.oncology.built_in_lists import BUILT_IN_LISTS
from scoring.oncology.codings import code_table
from scoring.oncology.labels import icd10_label, morphology_label, topography_label
from scoring.oncology.meanings import STANDARD_WORDS
from scoring.records.settings import Column
from scoring.values.codes import plain_code

_PLACE_LABELS = {"icd10": icd10_label, "cause_of_death": icd10_label, "topography": topography_label}


def standard_words(column: Column) -> dict[str, str]:
    """What the column's codes can stand for, each with its English label. Empty for a column that has no coding."""
    return STANDARD_WORDS.get(column.part or column.meaning, {})


def word_of(column: Column, coding: str, code: str) -> str:
    """The standard word that the rules read for a code: by the column's own coding, or else by the source's."""
    own = {_key(written): word for written, word in column.codes.items()}
    return own.get(_key(code), _word_in_system(column, coding, code))


def value_label(column: Column, coding: str, code: str, behaviour: str = "") -> Message | None:
    """`code` is a cleaned value. `behaviour` is the record's, for a morphology that is kept as four digits."""
    if own := {_key(written): label for written, label in column.value_labels.items()}.get(_key(code)):
        return Message("%(text)s", text=own)
    if column.meaning in _PLACE_LABELS:
        return _PLACE_LABELS[column.meaning](code)
    if column.meaning == "morphology":
        return morphology_label(code, behaviour)
    word = word_of(column, coding, code)
    # A coding system's own label says more ("Left" for one side), unless the column departs from the system.
    if word == _word_in_system(column, coding, code) and not column.part:
        listed = BUILT_IN_LISTS.get(coding, {}).get(column.meaning, {})
        if label := {_key(written): label for written, label in listed.items()}.get(_key(code)):
            return Message(label)
    label = standard_words(column).get(word)
    return Message(label) if label else None


def _word_in_system(column: Column, coding: str, code: str) -> str:
    if column.meaning == "behaviour":
        return digit if (digit := _key(code).lstrip("/")) in STANDARD_WORDS["behaviour"] else ""
    return (code_table(column.meaning, coding) or {}).get(_key(code), "")


def _key(code: str) -> str:
    return plain_code(code.strip()).casefold()
