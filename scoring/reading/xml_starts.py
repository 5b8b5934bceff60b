"""Reads the starts of elements: start tags of well-formed XML, each with the text after it, such as `<T ID="1">2a`."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_TAG = r"^<(?:[^\s/>]*:)?(?P<tag>[^\s/>]*)"
_PLAIN = r"""^<(?:[^"'/>]|"[^">]*"|'[^'>]*')*>[^&<\r]*$"""
"""A start whose text is just what follows the first “>”. Any other is left to expat."""


def tags_of(starts: pa.Array) -> pa.Array:
    """Without their namespaces."""
    return pc.extract_regex(starts, _TAG).field("tag").cast(pa.large_string())


def texts_of(starts: pa.Array) -> pa.Array:
    is_other = ~_is_plain(starts)
    others = pa.array([element.text or "" for element in parsed(starts.filter(is_other))], pa.large_string())
    return pc.replace_with_mask(_halves(starts, 1).cast(pa.large_string()), is_other, others)


def attributes_of(starts: pa.Array, name: str) -> pa.Array:
    """Tags that differ only in the text after them are parsed once."""
    end, nothing = (pa.scalar(text, starts.type) for text in (b">", b""))
    tags = pc.if_else(_is_plain(starts), pc.binary_join_element_wise(_halves(starts, 0), end, nothing), starts)
    tags = pc.if_else(pc.match_substring(tags, name), tags, pa.scalar(b"<a>", starts.type)).dictionary_encode()
    values = [element.get(name, "") for element in parsed(tags.dictionary)]
    return pa.array(values, pa.large_string()).take(tags.indices)


def parsed(starts: pa.Array) -> list[Element]:
    """An element for each start, with its tag, attributes and text. Its children mean nothing: none is closed here."""
    tree, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = tree.start
    parser.CharacterDataHandler = tree.data
    parser.EndElementHandler = tree.end
    parser.Parse(b"".join([b"<first>", *starts.to_numpy(zero_copy_only=False), b"<last/>"]))
    _, *elements, _ = tree.close().iter()
    return elements


def _is_plain(starts: pa.Array) -> np.ndarray:
    return pc.match_substring_regex(starts, _PLAIN).to_numpy(zero_copy_only=False)


def _halves(starts: pa.Array, half: int) -> pa.Array:
    return pc.list_element(pc.split_pattern(starts, ">", max_splits=1), half)
