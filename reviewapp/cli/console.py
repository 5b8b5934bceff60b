"""What a command shows while it works. All of it goes to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from scoring.messages import Message
from scoring.progress import Progress, no_progress


def one_line(text: str) -> str:
    """Blank the line breaks and control codes that a file's column names can hold, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def tell(message: Message) -> None:
    print(one_line(str(message)), file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Draw a progress bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda done: bar.update(task, completed=done)
