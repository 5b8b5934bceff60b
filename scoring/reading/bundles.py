"""The files of an archive or the sheets of a workbook, read as one table where they belong together."""

import re
from collections.abc import Callable, Mapping, Sequence

from scoring.messages import InputError, Message
from scoring.reading.options import Ambiguous, naming_file
from scoring.reading.table import Table

Combine = Callable[[Mapping[str, Table]], Table | None]
"""Makes one table of several, by their names. None if they don't belong together."""

MOST_PARTS = 100

_DOCUMENTATION = re.compile(
    r"read ?_?me|liesmich|licen[cs]e|codebook|\b(?:notes?|info|hinweise?)\b"
    r"|\.(?:pdf|docx?|md|html?|xsd|json|png|jpe?g)$",
    re.IGNORECASE,
)


def read_bundle(names: Sequence[str], read: Callable[[str], Table], combine: Combine, question: Ambiguous) -> Table:
    """Combine the parts, or else ask the `question` which one is the table."""
    if len(names) > MOST_PARTS:
        raise question
    tables, unread = {}, []
    for name in names:
        try:
            with naming_file(name):
                tables[name] = read(name)
        except InputError as error:
            if _DOCUMENTATION.search(name):
                unread.append(name)
            elif isinstance(error, Ambiguous) and error.option != question.option:
                raise
            else:
                # To combine the others would lose this part's records.
                texts = [error.message, question.message]
                raise Ambiguous("%(text)s", option=question.option, choices=question.choices, text=texts) from None
    if len(tables) < 2 or (table := combine(tables)) is None:
        raise question
    if unread:
        table.report.remarks.append(left_out_note(unread))
    return table


def left_out_note(names: Sequence[str]) -> Message:
    return Message(
        "Files or sheets that are not read: %(count)s (%(names)s).", count=len(names), names=list(names[:10])
    )
