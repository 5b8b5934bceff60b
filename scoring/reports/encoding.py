"""Regions as numbers for the networks."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.reports.embeddings import Vectors
from scoring.reports.polarity import polarity
from scoring.reports.regions import NAMES, Region

WORDS_BEFORE = 8
WORDS_AFTER = 15
"""A result more often follows its marker than leads it."""
LENGTH = WORDS_BEFORE + 1 + WORDS_AFTER
MOST_PIECES = 16
PLACE_FEATURES = 4


class Encoded(NamedTuple):
    words: np.ndarray
    """By region and position, with the marker always at `WORDS_BEFORE`: a row of the tables below. 0 is padding."""
    places: np.ndarray
    """By region and position: is it the marker, how near before it, how near after it, is it past another marker."""
    pieces: np.ndarray
    fixed: np.ndarray
    """Each word's pretrained vector."""
    polarity: np.ndarray


class Encoder:
    def __init__(self, regions: Sequence[Region], vectors: Vectors, *, with_polarity: bool) -> None:
        counts = Counter(word for region in regions for word in region.words)
        known = dict.fromkeys(piece for word, count in counts.items() if count > 1 for piece in _pieces(word))
        self.pieces = {piece: number for number, piece in enumerate(known, 1)}
        self.vectors = vectors
        self.with_polarity = with_polarity
        self._fixed: dict[str, np.ndarray] = {}

    def encode(self, regions: Sequence[Region]) -> Encoded:
        numbers = {"": 0}
        words = np.zeros((len(regions), LENGTH), np.int64)
        for row, region in zip(words, regions, strict=True):
            before = region.before[-WORDS_BEFORE:]
            kept = (*before, region.name, *region.after[:WORDS_AFTER])
            first = WORDS_BEFORE - len(before)
            row[first : first + len(kept)] = [numbers.setdefault(word, len(numbers)) for word in kept]
        pieces = np.zeros((len(numbers), MOST_PIECES), np.int64)
        for row, word in zip(pieces, numbers, strict=True):
            known = [self.pieces[piece] for piece in _pieces(word) if piece in self.pieces][:MOST_PIECES]
            row[: len(known)] = known
        if new := [word for word in numbers if word not in self._fixed]:
            self._fixed.update(zip(new, self.vectors(new), strict=True))
        polarities = np.array([polarity(word) * self.with_polarity for word in numbers], np.float32)
        places = _places(np.array([word in NAMES for word in numbers])[words])
        return Encoded(words, places, pieces, np.stack([self._fixed[word] for word in numbers]), polarities)


def _pieces(word: str) -> list[str]:
    """The word and its character n-grams. A number has its shape instead, so that 81% is much like 75%."""
    if not word[:1].isalpha() or word in NAMES:
        return [word, "#" + re.sub("[1-9]", "9", word)] if word else []
    marked = f"<{word}>"
    return [word, *(marked[start : start + 4] for start in range(len(marked) - 3))]


def _places(is_name: np.ndarray) -> np.ndarray:
    distance = np.arange(LENGTH) - WORDS_BEFORE
    places = np.zeros((*is_name.shape, PLACE_FEATURES), np.float32)
    places[..., 0] = distance == 0
    places[..., 1] = (distance < 0) * (1 + distance / (WORDS_BEFORE + 1))
    places[..., 2] = (distance > 0) * (1 - distance / (WORDS_AFTER + 1))
    places[:, WORDS_BEFORE + 1 :, 3] = is_name[:, WORDS_BEFORE + 1 :].cumsum(axis=1) > 0
    places[:, :WORDS_BEFORE, 3] = is_name[:, WORDS_BEFORE - 1 :: -1].cumsum(axis=1)[:, ::-1] > 0
    return places
