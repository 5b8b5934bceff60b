"""Streams XML as runs of whole patients. A document type is refused, so no entity is ever expanded or fetched.

A call into Python for each element would cost several times the parsing. So expat only checks the document, which is
then cut before each tag, and each distinct piece is looked at once.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.messages import InputError
from scoring.reading.limits import MIB, Limits
from scoring.reading.text import line_breaks
from scoring.reading.xml_starts import parsed, tags_of

FEED_BYTES = 2 * MIB

_NO_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
"""The only places in well-formed XML without a document type where “<” begins no tag."""
_EMPTY_ELEMENT = re.compile(rb"""<(?:[^"'>/]++|"[^"]*+"|'[^']*+')*+/>""")
_LIST_OF_PATIENTS = re.compile(rb"</?(?:[^\s/>]*:)?Menge_Patient[\s/>]")
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}


class Run(NamedTuple):
    """Elements in the order of their document. The list of patients is left out, so that each patient is a part."""

    starts: pa.Array
    """The distinct start tags as written, each with the text that follows it."""
    codes: np.ndarray
    """Each element's position among those."""
    levels: np.ndarray
    """0 for the root and for its children, the parts. 1 for a part's children, and so on."""
    lines: np.ndarray


def root_and_runs(blocks: Iterator[bytes], limits: Limits) -> tuple[Element, Iterator[Run]]:
    splitter = _Splitter(limits)
    pieces = (block[start : start + FEED_BYTES] for block in blocks for start in range(0, len(block), FEED_BYTES))
    runs = (run for piece, is_last in _with_last(pieces) if len((run := splitter.feed(piece, is_last)).codes))
    if (first := next(runs, None)) is None:
        return Element("Menge_Patient"), runs  # The only root that a run leaves out.
    start = first.starts.take(first.codes[:1])
    return Element(tags_of(start)[0].as_py(), parsed(start)[0].attrib), chain([first], runs)


def _with_last(pieces: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    piece = next(pieces, b"")
    for following in pieces:
        yield piece, False
        piece = following
    yield piece, True


class _Splitter:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.checker = expat.ParserCreate()
        self.checker.XmlDeclHandler = self._note_encoding
        self.checker.StartDoctypeDeclHandler = _refuse_document_type
        self.declared_encoding = "utf-8"
        self.decoder: codecs.IncrementalDecoder | None = None
        self.unfinished = b""
        self.line = 1
        self.depth = 0
        self.level = -1
        """With `line` and `depth`, where in the document the unfinished part begins."""

    def feed(self, piece: bytes, is_last: bool) -> Run:
        try:
            self.checker.Parse(piece, is_last)
            piece = self._as_utf8(piece)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError):
            raise InputError(
                "The XML is damaged, cut short or not in the encoding that it names, at line %(line)s.",
                line=str(self.checker.CurrentLineNumber),
            ) from None
        return self._whole_parts(self.unfinished + piece, is_last)

    def _note_encoding(self, version: str, encoding: str | None, standalone: int) -> None:
        self.declared_encoding = encoding or self.declared_encoding

    def _as_utf8(self, piece: bytes) -> bytes:
        if self.decoder is None:
            self.decoder = codecs.getincrementaldecoder(_UTF_16.get(piece[:2], self.declared_encoding))()
        is_utf8 = isinstance(self.decoder, codecs.getincrementaldecoder("utf-8"))  # type: ignore[arg-type]
        return piece if is_utf8 else self.decoder.decode(piece).encode()

    def _whole_parts(self, data: bytes, is_last: bool) -> Run:
        # The last tag, or its text, may go on in the next piece.
        cuts = np.append(_cuts(data), len(data)) if is_last else _cuts(data)
        tags = pa.Array.from_buffers(pa.large_binary(), len(cuts) - 1, [None, pa.py_buffer(cuts), pa.py_buffer(data)])
        encoded = tags.dictionary_encode()
        codes, distinct = encoded.indices.to_numpy().astype(np.intp), encoded.dictionary
        is_tag, is_end, is_comment, is_instruction = (
            pc.starts_with(distinct, start).to_numpy(zero_copy_only=False) for start in ("<", "</", "<!", "<?")
        )
        is_start = is_tag & ~(is_end | is_comment | is_instruction)
        is_list = _matches(distinct, "Menge_Patient", _LIST_OF_PATIENTS)
        steps = (is_start & ~_matches(distinct, "/>", _EMPTY_ELEMENT)).astype(np.int8) - is_end

        lines = _before_each(line_breaks(distinct)[codes], self.line)
        depths = _before_each(steps[codes], self.depth)
        levels = _before_each(np.where(is_list, 0, steps)[codes], self.level)
        between_parts = np.flatnonzero(levels <= 0)
        self._check("nesting", depths[:-1] + is_start[codes], lines)
        self._check("patient_bytes", np.diff(cuts[between_parts], append=len(data)), lines[between_parts])

        end = between_parts[-1]
        self.unfinished = data[cuts[end] :]
        self.line, self.depth, self.level = lines[end], depths[end], levels[end]
        elements = np.flatnonzero((is_start & ~is_list)[codes[:end]])
        starts, positions = distinct.filter(is_start), np.cumsum(is_start) - 1
        return Run(starts, positions[codes[elements]], levels[elements].clip(0).astype(np.int8), lines[elements])

    def _check(self, limit: str, amounts: np.ndarray, lines: np.ndarray) -> None:
        if (exceeds := amounts > getattr(self.limits, limit)).any():
            self.limits.check(limit, amounts.max(), lines[exceeds.argmax()])


def _refuse_document_type(*declaration: object) -> None:
    raise InputError("The XML declares a document type, which no registry format does. Remove its DOCTYPE.")


def _cuts(data: bytes) -> np.ndarray:
    """The start of the data, and that of each tag."""
    characters = np.frombuffer(data, np.uint8)
    cuts = np.flatnonzero(characters[1:-1] == ord("<")) + 1
    following = characters[cuts + 1]
    if data.startswith((b"<!", b"<?")) or ((following == ord("!")) | (following == ord("?"))).any():
        edges = np.array([edge for found in _NO_TAG.finditer(data) for edge in found.span()], np.int64)
        cuts = cuts[np.searchsorted(edges, cuts, side="right") % 2 == 0]
    return np.append(0, cuts)


def _matches(pieces: pa.Array, sign: str, pattern: re.Pattern[bytes]) -> np.ndarray:
    """Only the few pieces with the `sign` can match. Arrow would compile the pattern anew for each small file."""
    matches = pc.match_substring(pieces, sign).to_numpy(zero_copy_only=False, writable=True)
    matches[matches] = [bool(pattern.match(piece)) for piece in pieces.filter(matches).to_pylist()]
    return matches


def _before_each(steps: np.ndarray, start: int) -> np.ndarray:
    """The running total before each step, and after the last."""
    return np.cumsum(np.append(start, steps))
