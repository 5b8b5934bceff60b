"""A text file as blocks of UTF-8."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import charset_normalizer

from scoring.messages import InputError, Message, translatable
from scoring.reading.code_pages import code_page_of
from scoring.reading.options import Misread
from scoring.reading.table import Doubt, Report

_SINGLE_BYTE = ("cp1252", "cp1250", "cp1251")

NOT_A_TABLE = translatable(
    "The file is binary, or another kind of document. Use CSV, Excel, ODS, Parquet or registry XML."
)

_WIDE_ENCODINGS = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]")
_PROBED_BYTES = 1024


def utf8_blocks(blocks: Iterator[bytes], encoding: str | None, report: Report) -> Iterator[bytes]:
    """An encoding is told where the file first leaves plain ASCII, which may be on its last line."""
    if encoding:
        blocks = _checked_for_unicode(blocks, encoding, report)
    for block in blocks:
        if encoding or not block.isascii() or b"\0" in block:
            report.details["encoding"] = encoding = encoding or _encoding_of(block)
            yield from _decoded(chain([block], blocks), encoding)
        else:
            yield block


def _checked_for_unicode(blocks: Iterator[bytes], encoding: str, report: Report) -> Iterator[bytes]:
    """Other text is almost never valid UTF-8 by chance, so such text disproves an encoding that reads it otherwise."""
    for block in blocks:
        yield block
        if not block.isascii():
            with suppress(UnicodeError):
                if block.decode("utf-8-sig") != block.decode(encoding, "replace").removeprefix("\ufeff"):
                    report.doubts.append(Doubt("encoding", Message("The file is UTF-8."), disproves=True))
            break
    yield from blocks


def _refusal_of(block: bytes) -> InputError:
    """Bytes without control characters, or such text in UTF-16 or UTF-32, can be read once the encoding is named."""
    start = block[:_PROBED_BYTES]
    readings = [start]
    for encoding in _WIDE_ENCODINGS:
        text = start.decode(encoding, "replace")
        if len(text.encode("ascii", "ignore")) > len(text) / 2:
            readings.append(text.encode())
    if all(_CONTROL_BYTES.search(reading) for reading in readings):
        return InputError(NOT_A_TABLE)
    return Misread(
        "The file is binary, or text in an encoding that must be named. Use CSV, Excel, ODS, Parquet or registry XML.",
        option="encoding",
    )


def _encoding_of(block: bytes) -> str:
    # Codes are no prose: the library's measure of mess is switched off, and the strictest encoding that fits is taken.
    sample = block[: len(block) // 2 * 2] if b"\0" in block else block
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=["utf_8", *_SINGLE_BYTE, "utf_16"], threshold=99, preemptive_behaviour=False
    )
    fitting = {name for match in matches for name in match.could_be_from_charset}
    if "utf_8" in fitting:
        return "UTF-8"
    encoding = code_page_of(block) if fitting.intersection(_SINGLE_BYTE) else "UTF-16"
    if codecs.lookup(encoding).name.replace("-", "_") not in fitting:
        raise _refusal_of(block)
    return encoding


def _decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise Misread("There is no encoding called “%(encoding)s”.", option="encoding", encoding=encoding) from None
    first = next(blocks)
    try:
        for text in codecs.iterdecode(chain([first], blocks), encoding):
            if "\0" in text:
                raise _refusal_of(first)
            yield text.encode()
    except UnicodeError:
        raise Misread(
            "The file is not %(encoding)s throughout. Name its encoding, or save it as UTF-8.",
            option="encoding",
            encoding=encoding,
        ) from None
