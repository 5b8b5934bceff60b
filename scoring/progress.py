"""Long work reports the share that is done. The callback may raise, which is how a job is cancelled."""

from collections.abc import Callable

from scoring.messages import Message

Progress = Callable[[float], None]

Tell = Callable[[Message], None]
"""Receives the account of what was read and scored, a sentence at a time."""


def no_progress(done: float) -> None:
    pass


def tell_nobody(sentence: Message) -> None:
    pass


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Report a step's own 0 to 1 as `start` to `end` of the whole."""
    return lambda done: progress(start + (end - start) * done)
