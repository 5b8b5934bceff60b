"""What a user can settle when a file does not say it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from scoring.messages import InputError, Message, translatable

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}

DayOrder = Literal["day-first", "month-first"]
DecimalMark = Literal["point", "comma"]


class ReadOptions(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Each is told from the file when it is left out."""

    sheet: Annotated[str | None, Meta(description=translatable("The name of the workbook's sheet to read."))] = None
    member: Annotated[str | None, Meta(description=translatable("The name of the file to read in a zip archive."))] = (
        None
    )
    separator: Annotated[
        Literal["comma", "semicolon", "tab", "pipe"] | None,
        Meta(description=translatable("The character between the cells of a row.")),
    ] = None
    encoding: Annotated[
        str | None, Meta(description=translatable("The text's encoding, such as utf-8, utf-16 or windows-1252."))
    ] = None
    header_row: Annotated[
        Annotated[int, Meta(ge=0, le=100)] | None,
        Meta(description=translatable("The line that holds the column names, or 0 if there is none.")),
    ] = None
    first_row: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None,
        Meta(description=translatable("The line on which the data begins.")),
    ] = None
    ragged: Annotated[
        Literal["skip", "pad"] | None,
        Meta(description=translatable("Leave out rows with too few or too many cells, or pad the short ones.")),
    ] = None
    day_order: Annotated[DayOrder | None, Meta(description=translatable("How to read dates such as 01/02/2024."))] = (
        None
    )
    decimal_mark: Annotated[
        DecimalMark | None, Meta(description=translatable("The decimal mark in numbers such as 1,234."))
    ] = None
    join_column: Annotated[
        str | None,
        Meta(description=translatable("The tumours' column with the patient's id, if patients have their own table.")),
    ] = None


def about_file(name: str, text: Message) -> Message:
    return Message("%(file)s: %(text)s", file=name, text=text)


@contextmanager
def naming_file(name: str, *, applies: bool = True) -> Iterator[None]:
    """Put the file's name before any refusal or question."""
    try:
        yield
    except InputError as error:
        if applies:
            error.message = about_file(name, error.message)
            error.args = (error.message.render(),)
        raise


@contextmanager
def mendable_by(option: str, *, applies: bool) -> Iterator[None]:
    """Turn a refusal into a `Misread`, if it `applies` that the option could lead to another table."""
    try:
        yield
    except InputError as error:
        if not applies or isinstance(error, Misread):
            raise
        raise Misread("%(text)s", option=option, text=error.message) from None


class NoRows(InputError):
    """A file that is empty, or has a header and no more."""


class Unusable(InputError):
    """The table was read rightly, and no option makes it fit for use."""


class Misread(InputError):
    """A file that can't be read as it was, but perhaps with another value for `option`."""

    def __init__(self, key: str, /, *, option: str, **values: Any) -> None:
        super().__init__(key, **values)
        self.option = option


class Ambiguous(Misread):
    """A question that one of the `ReadOptions` answers. `choices` has a label for each value that it can take."""

    choices: dict[str, Message | str]

    def __init__(self, key: str, /, *, option: str, choices: Mapping[str, Message | str], **values: Any) -> None:
        super().__init__(key, option=option, **values)
        self.choices = dict(choices)
