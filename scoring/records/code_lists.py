"""Code lists: the label beside each code, and the codes that a list lacks."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.messages import Message, translatable
from scoring.oncology.built_in_lists import BUILT_IN_LISTS
from scoring.reading import Table
from scoring.records.column_values import bare_codes, known_values
from scoring.records.profile import Profile
from scoring.records.settings import Column, RecordSettings
from scoring.values.cells import noted
from scoring.values.codes import are_icd, are_morphologies, icd, morphology, plain_code
from scoring.values.distinct import distinct_values

FITTING_SHARE = 0.8


class CodeList:
    """Finds a code in any of its spellings."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self.labels = labels

    def label(self, value: str, behaviour: str = "") -> str:
        """`behaviour` completes a morphology that is kept as four digits."""
        if value in self.labels:
            return self.labels[value]
        return self._by_key.get(_key(value)) or self._by_key.get(_key(f"{value}/{behaviour.lstrip('/')}"), "")

    def __contains__(self, value: str) -> bool:
        return _key(value) in self._by_key or _key(value) in self._histologies

    @cached_property
    def place_meaning(self) -> str:
        """Topography has only codes with C."""
        return "topography" if all(code.upper().startswith("C") for code in self.labels) else "icd10"

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {_key(code): label for code, label in self.labels.items()}

    @cached_property
    def _histologies(self) -> set[str]:
        return {key[:4] for key in self._by_key if are_morphologies([key])}


def _key(code: str) -> str:
    return morphology(icd(plain_code(code.strip()))).casefold()


def list_of(column: Column, coding: str, uploaded: Mapping[str, CodeList]) -> CodeList | None:
    """The list that an admin chose for the column, or else the built-in one, if the column has no coding of its own."""
    if column.code_list in uploaded:
        return uploaded[column.code_list]
    if column.value_labels:
        return CodeList(column.value_labels)
    labels = BUILT_IN_LISTS.get(coding, {}).get(column.meaning)
    return CodeList(labels) if labels and not column.codes else None


def with_fitting_lists(
    frame: pd.DataFrame, settings: RecordSettings, uploaded: Mapping[str, CodeList]
) -> RecordSettings:
    """Give each variable the list that has nearly all its codes, if their names agree or its codes are distinctive."""

    def fitted(column: Column) -> Column:
        if not uploaded or column.use != "variable" or column.name not in frame:
            return column
        profile = Profile.of(frame[column.name], settings.missing_markers)
        distinctive = are_icd(profile.values, profile.counts) or are_morphologies(profile.values)
        for name, listed in uploaded.items():
            named = name.casefold() in (column.name.casefold(), column.meaning)
            # ICD-10 and topography share most codes, but not their labels.
            telling = column.meaning == "morphology" or (distinctive and column.meaning == listed.place_meaning)
            if (named or telling) and profile.share(listed.__contains__) >= FITTING_SHARE:
                return replace(column, code_list=name)
        return column

    return replace(settings, columns=tuple(map(fitted, settings.columns)))


def unlisted_codes(table: Table, settings: RecordSettings, uploaded: Mapping[str, CodeList]) -> list[Message]:
    notes: list[Message] = []
    # A file may label only a few of a column's values, such as the code for an unknown age.
    for column in (column for column in settings.shown if column.code_list or not column.value_labels):
        if column.name in table.frame and (listed := list_of(column, settings.coding, uploaded)) is not None:
            codes, written = distinct_values(table.frame[column.name])
            values = bare_codes(known_values(written, column, settings), column.meaning)
            notes += noted(
                translatable("Codes in the column “%(name)s” that its code list lacks: %(count)s (line %(lines)s)."),
                table.lines[np.array([bool(value) and value not in listed for value in values])[codes]],
                name=column.name,
            )
    return notes
