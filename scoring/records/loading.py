"""Files of records as one table with proposed settings, for work without a database."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from scoring.messages import Message, translatable
from scoring.progress import Progress, Tell
from scoring.reading import ReadOptions
from scoring.reading.several import first_names, joined, read_tables
from scoring.records import prepare
from scoring.records.proposal import propose
from scoring.records.settings import RecordSettings

_NOT_SCORED = {
    "identifier": translatable("Not scored, as identifiers: %(columns)s."),
    "date": translatable("Not scored, as dates: %(columns)s."),
    "free_text": translatable("Not scored, as free text: %(columns)s."),
    "constant": translatable("Not scored, as constant: %(columns)s."),
    "personal": translatable("Not scored, as personal details: %(columns)s."),
}


def load_records(
    paths: Sequence[Path], options: ReadOptions, id_column: str, progress: Progress, tell: Tell
) -> tuple[pd.DataFrame, RecordSettings]:
    """The stored frame of all the files' records, and the settings that an upload of them would propose."""
    tables = read_tables(paths, options, progress, tell)
    whole = joined(tables, paths)
    settings = propose(whole, id_column=id_column)
    for sentence in _column_uses(settings):
        tell(sentence)
    # Line numbers only make sense within one file.
    for note in prepare.value_notes(whole, settings) if len(tables) == 1 else ():
        tell(note)
    return prepare.stored(whole.frame, settings), settings


def _column_uses(settings: RecordSettings) -> Iterator[Message]:
    if variables := settings.named("variable"):
        yield Message("Scored as categories: %(columns)s.", columns=first_names(variables))
    if numbers := settings.named("number"):
        yield Message("Scored as numbers: %(columns)s.", columns=first_names(numbers))
    for why, sentence in _NOT_SCORED.items():
        if names := [column.name for column in settings.columns if column.why == why]:
            yield Message(sentence, columns=first_names(names))
