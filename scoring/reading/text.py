"""A text file as blocks of UTF-8."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.messages import InputError, Message, translatable
from scoring.reading.options import Misread
from scoring.reading.table import Doubt, Report

NOT_A_TABLE = translatable(
    "The file is binary, or another kind of document. Use CSV, Excel, ODS, Parquet or registry XML."
)

_WESTERN = "cp1252"
_ENCODINGS = {
    _WESTERN: "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    **{
        name: name.upper() for name in ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
    },
}
_LEAST_LEAD = 0.05
"""In confidence, over Windows-1252. No sample of 1 to 40 Western words gave another code page so much."""
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}")
_WORDS_WEIGHED = 2_000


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


def line_breaks(texts: pa.Array) -> np.ndarray:
    """How many each text has. CR LF is one, and so is either by itself."""
    feeds, returns = (pc.count_substring(texts, character).to_numpy() for character in "\n\r")
    return feeds + returns - pc.count_substring(texts, "\r\n").to_numpy() if returns.any() else feeds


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


def _encoding_of(block: bytes) -> str:
    # The library is made for prose. Codes, and a value that fills a column, would drown a table's few words.
    words = (word for word in dict.fromkeys(_WORD.findall(block)) if not word.isascii())
    sample = block if b"\0" in block else b" ".join(islice(words, _WORDS_WEIGHED))
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS, empty_input_encoding=_WESTERN, compat_names=False
    )
    confidence = {guess["encoding"]: guess["confidence"] for guess in guesses}
    confidence[_WESTERN] = confidence.get(_WESTERN, 0) + _LEAST_LEAD
    if (best := max(confidence, key=confidence.__getitem__)) is None:
        raise InputError(NOT_A_TABLE)
    return _ENCODINGS[best]


def _decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise Misread("There is no encoding called “%(encoding)s”.", option="encoding", encoding=encoding) from None
    try:
        for text in codecs.iterdecode(blocks, encoding):
            if "\0" in text:
                raise InputError(NOT_A_TABLE)
            yield text.encode()
    except UnicodeError:
        raise Misread(
            "The file is not %(encoding)s throughout. Name its encoding, or save it as UTF-8.",
            option="encoding",
            encoding=encoding,
        ) from None
