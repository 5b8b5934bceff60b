"""An admin's unsaved choices for columns. They travel with the form, since a page lists only some of a wide table."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import msgspec
from django.core.exceptions import BadRequest
from msgspec.structs import replace

from reviewapp.kinds.records.importing.meaning_fields import meaning_choice, with_meaning
from reviewapp.kinds.records.importing.words import use_choice
from scoring.records.settings import Column

PARTS = ("use", "role", "meaning", "list")
UNDO = "undo"
_LOOSENS = "!"
_STRICTNESS = {"identifier": 1, "dropped": 2}


def choices_of(column: Column) -> dict[str, str]:
    """The value of the column's field for each of the `PARTS`."""
    use = use_choice(column.use, column.why)
    return {"use": use, "role": column.role, "meaning": meaning_choice(column), "list": column.code_list}


def with_choices(column: Column, choices: Mapping[str, str]) -> Column:
    column = replace(with_meaning(column, choices["meaning"]), code_list=choices["list"], role=choices["role"])
    if choices["use"] == use_choice(column.use, column.why):
        return column
    return hidden(column) if choices["use"] == "identifier" else replace(column, use=choices["use"], why="")


def hidden(column: Column) -> Column:
    return replace(column, use="unscored", why="identifier")


class ColumnEdits:
    """`offered` has the choices for each part. Any other is not taken, nor is one for a column that is `fixed`."""

    def __init__(
        self, stored: Sequence[Column], offered: Mapping[str, Collection[str]], fixed: Collection[int]
    ) -> None:
        self.stored = stored
        self.offered = offered
        self.fixed = fixed
        self.changed: dict[int, dict[str, str]] = {}
        """All choices of each column that has one that is not the stored one."""

    def choices(self, position: int) -> dict[str, str]:
        return self.changed.get(position) or choices_of(self.stored[position])

    def columns(self) -> list[Column]:
        columns = list(self.stored)
        for position, choices in self.changed.items():
            columns[position] = with_choices(columns[position], choices)
        return columns

    def choose(self, position: int, part: str, choice: str) -> None:
        if position in self.fixed or choice not in self.offered.get(part, ()):
            return
        stored = choices_of(self.stored[position])
        self.changed[position] = self.changed.get(position, stored) | {part: choice}
        if self.changed[position] == stored:
            del self.changed[position]

    def choose_for_all(self, positions: Iterable[int], change: str, *, loosens: bool) -> None:
        """`change` is `UNDO` or "PART:CHOICE". Unless it `loosens`, hidden and dropped columns stay at least so."""
        part, _, choice = change.partition(":")
        for position in positions:
            if change == UNDO:
                self.changed.pop(position, None)
            elif position in range(len(self.stored)) and (
                loosens or not _loosens(self.choices(position), part, choice)
            ):
                self.choose(position, part, choice)

    def as_text(self) -> str:
        """JSON with the positions of each "PART:CHOICE".

        One that brings a column back is marked, so that no other undoes what a colleague has withheld meanwhile.
        """
        positions = defaultdict(list)
        for position, choices in self.changed.items():
            stored = choices_of(self.stored[position])
            for part, choice in choices.items() - stored.items():
                positions[f"{_LOOSENS if _loosens(stored, part, choice) else ''}{part}:{choice}"].append(position)
        return json.dumps(positions, separators=(",", ":"), sort_keys=True)

    def read(self, text: str) -> None:
        try:
            changes = msgspec.json.decode(text or "{}", type=dict[str, list[int]])
        except msgspec.DecodeError:
            raise BadRequest("A form's hidden state is damaged.") from None
        for change, positions in changes.items():
            self.choose_for_all(positions, change.removeprefix(_LOOSENS), loosens=change.startswith(_LOOSENS))


def _loosens(choices: Mapping[str, str], part: str, choice: str) -> bool:
    return part == "use" and _STRICTNESS.get(choice, 0) < _STRICTNESS.get(choices["use"], 0)
