"""Streams XML one patient at a time. A document type is refused, so no entity is ever expanded or fetched."""

from collections.abc import Container, Iterator
from itertools import chain
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from scoring.messages import InputError
from scoring.reading.limits import Limits

_LINE = "line number"
"""No attribute of a real document has a space in its name."""
_WITH_LINE = {"Patient", "Tumor", "Meldung"}
_FEED_BYTES = 2**16


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])


def parts(blocks: Iterator[bytes], limits: Limits, passed_over: Container[str]) -> Iterator[Element]:
    """The root without its content, then each patient and each other child of the root.

    Tags have no namespace, and the elements that are passed over come empty.
    """
    splitter = _Splitter(limits, passed_over)
    pieces = (block[start : start + _FEED_BYTES] for block in blocks for start in range(0, len(block), _FEED_BYTES))
    for piece in chain(pieces, [b""]):
        yield from splitter.feed(piece)


class _Splitter:
    def __init__(self, limits: Limits, passed_over: Container[str]) -> None:
        self.limits, self.passed_over, self.skipping = limits, passed_over, ""
        self.depth = self.part_depth = self.unfinished_bytes = 0
        self.tree: TreeBuilder | None = None
        self.finished: list[Element] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._refuse_document_type
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end

    def feed(self, piece: bytes) -> list[Element]:
        self.unfinished_bytes += len(piece)
        self.limits.check("patient_bytes", self.unfinished_bytes, self.parser.CurrentLineNumber)
        try:
            self.parser.Parse(piece, not piece)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError):
            raise InputError(
                "The XML is damaged, cut short or not in the encoding that it names, at line %(line)s.",
                line=str(self.parser.CurrentLineNumber),
            ) from None
        finished, self.finished = self.finished, []
        return finished

    def _refuse_document_type(self, *declaration: object) -> None:
        raise InputError("The XML declares a document type, which no registry format does. Remove its DOCTYPE.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        tag = name.rpartition(":")[2] if ":" in name else name
        if self.depth > self.limits.nesting:
            self.limits.check("nesting", self.depth, self.parser.CurrentLineNumber)
        if tag in _WITH_LINE:
            attributes[_LINE] = str(self.parser.CurrentLineNumber)
        if self.tree is None:
            if self.depth == 1:
                self.finished.append(Element(tag, attributes))
            if self.depth == 1 or tag == "Menge_Patient":
                return
            self.tree, self.part_depth = TreeBuilder(), self.depth
            self.parser.CharacterDataHandler = self.tree.data
        self.tree.start(tag, attributes)
        if tag in self.passed_over:
            self.skipping = name
            self.parser.StartElementHandler = self.parser.CharacterDataHandler = None
            self.parser.EndElementHandler = self._end_of_skipped

    def _end_of_skipped(self, name: str) -> None:
        if name == self.skipping and self.tree is not None:
            self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
            self.parser.CharacterDataHandler = self.tree.data
            self._end(name)

    def _end(self, name: str) -> None:
        if self.tree is not None:
            element = self.tree.end(tag := name.rpartition(":")[2] if ":" in name else name)
            if element.tag != tag:
                raise ValueError("An element that is passed over holds another of its name, which no schema allows.")
            if self.depth == self.part_depth:
                self.finished.append(element)
                self.tree = self.parser.CharacterDataHandler = None
                self.unfinished_bytes = 0
        self.depth -= 1
