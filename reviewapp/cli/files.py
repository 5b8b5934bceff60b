"""Options and care for the commands that read files and write one."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import msgspec
from msgspec import inspect

from scoring.messages import InputError, Message
from scoring.reading.options import Ambiguous, ReadOptions

MAX_SEED = 2**31 - 1


def seed(text: str) -> int:
    if not (text.isdecimal() and int(text) <= MAX_SEED):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {MAX_SEED}")
    return int(text)


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files", ReadOptions.__doc__)
    described: Any = inspect.type_info(ReadOptions)
    for option in described.fields:
        given = option.type.type.types[0]
        choices = getattr(given, "values", None)
        group.add_argument(
            _flag(option.name),
            help=option.type.extra_json_schema["description"].replace("%", "%%"),
            choices=choices,
            metavar=None if choices else "N" if isinstance(given, inspect.IntType) else "NAME",
        )


@contextmanager
def read_options(args: argparse.Namespace) -> Iterator[ReadOptions]:
    """A question about a file, raised inside the block, becomes an error that names the option which settles it."""
    options = ReadOptions()
    for name in ReadOptions.__struct_fields__:
        try:
            options = msgspec.convert(
                msgspec.to_builtins(options) | {name: getattr(args, name)}, ReadOptions, strict=False
            )
        except msgspec.ValidationError as error:
            why = str(error).partition(" - at ")[0]
            raise InputError("%(option)s is not valid: %(why)s.", option=_flag(name), why=why) from None
    try:
        yield options
    except Ambiguous as question:
        choices = [f"“{choice}”" for choice in question.choices]
        remedy = Message("Settle it with %(option)s: %(choices)s.", option=_flag(question.option), choices=choices)
        raise InputError("%(text)s", text=[question.message, remedy]) from None


@contextmanager
def whole_file(path: Path, *, inputs: Sequence[Path], option: str = "--out") -> Iterator[IO[bytes]]:
    """An output file that appears only if the block succeeds.

    Open it before the work, to refuse a wrong path at once.
    """
    for source in inputs:
        if not (source.is_file() or source.is_dir()):
            raise InputError("There is no file %(path)s.", path=str(source))
        if path.exists() and path.samefile(source):
            raise InputError(
                "%(option)s would overwrite %(path)s. Choose another file.", option=option, path=str(source)
            )
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must not be replaced.
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError("There is no folder %(path)s to write to.", path=str(path.parent))
    with TemporaryDirectory(dir=target.parent, prefix=".plausibly-") as folder:
        partial = Path(folder, target.name)
        with partial.open("wb") as file:
            yield file
        partial.replace(target)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
