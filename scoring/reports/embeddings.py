"""Pretrained vectors for words. A network gets them beside the character n-grams that it learns itself."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from scoring.exact import rowwise_product
from scoring.messages import InputError
from scoring.reports.spelling import folded, unfolded

MOST_WORDS = 500_000
MOST_ANCHORS = 20_000

Vectors = Callable[[Sequence[str]], np.ndarray]
"""A row for each folded word."""


def pretrained(choice: str) -> Vectors:
    source, _, place = choice.partition(":")
    if not choice:
        return lambda words: np.zeros((len(words), 0), np.float32)
    if source == "fasttext" and place:
        return AlignedVectors([Path(name) for name in place.split(",")])
    if source == "model" and place:
        return _model_vectors(place)
    raise InputError("Write the embeddings as fasttext:FILE.vec,FILE.vec or as model:NAME.")


class VectorFile:
    """fastText's text format, commonest word first. A vector is read only when it is wanted."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.offsets: dict[str, int] = {}
        try:
            with path.open("rb") as file:
                _count, self.width = map(int, (header := file.readline(100)).split())
                offset = len(header)
                for line in islice(file, MOST_WORDS):
                    self.offsets.setdefault(folded(line.partition(b" ")[0].decode(errors="replace")), offset)
                    offset += len(line)
        except (OSError, ValueError):
            raise self._unreadable() from None

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        rows = np.empty((len(words), self.width), np.float32)
        with self.path.open("rb") as file:
            for row, word in zip(rows, words, strict=True):
                file.seek(self.offsets[word])
                try:
                    row[:] = np.array(file.readline().split()[1:], np.float32).reshape(self.width)
                except ValueError:
                    raise self._unreadable() from None
        return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)

    def _unreadable(self) -> InputError:
        return InputError(
            "%(file)s can’t be read as fastText vectors. Give an unpacked .vec file.", file=self.path.name
        )


class AlignedVectors:
    """Each further language is rotated onto the first by SVD, with the words that both spell alike as anchors."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.files = [VectorFile(path) for path in paths]
        self.rotations = [np.eye(self.files[0].width), *map(self._rotation, self.files[1:])]

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """Each word's vector, from the language in which it is commonest. An unknown word gets zeros."""
        rows = np.zeros((len(words), self.files[0].width), np.float32)
        offsets = np.array([[file.offsets.get(word, np.inf) for word in words] for file in self.files])
        for number, (file, rotation) in enumerate(zip(self.files, self.rotations, strict=True)):
            own = np.flatnonzero((offsets.argmin(axis=0) == number) & np.isfinite(offsets[number]))
            rows[own] = rowwise_product(file.vectors([words[place] for place in own.tolist()]), rotation)
        return rows

    def _rotation(self, file: VectorFile) -> np.ndarray:
        first = self.files[0]
        anchors = list(islice(filter(first.offsets.__contains__, file.offsets), MOST_ANCHORS))
        if file.width != first.width or len(anchors) < first.width:
            raise InputError(
                "%(file)s can’t be aligned. It needs vectors of length %(width)s, and as many words in common with "
                "the first file.",
                file=file.path.name,
                width=first.width,
            )
        left, _, right = np.linalg.svd(file.vectors(anchors).T @ first.vectors(anchors))
        return left @ right


def _model_vectors(name: str) -> Vectors:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError("A model’s embeddings need an extra: pip install 'plausibly[embeddings]'.") from None
    try:
        model = SentenceTransformer(name, device="cpu")
    except (OSError, ValueError):
        raise InputError("The model “%(name)s” can’t be loaded. Check its name or folder.", name=name) from None
    # One at a time, since a batch's padding changes the last digits. The encoder asks for each word only once.
    return lambda words: model.encode(list(map(unfolded, words)), normalize_embeddings=True, batch_size=1)
