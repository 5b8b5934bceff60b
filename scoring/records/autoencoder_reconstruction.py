"""What the trained autoencoder makes of records. Unlike torch's, these sums are the same for a record in any batch."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from scoring.exact import row_sums, rowwise_product
from scoring.values.distinct import UNSEEN

_CELLS_AT_ONCE = 1 << 16
_FEWEST_AT_ONCE = 128
"""Each part has an overhead that grows with the width."""


@dataclass
class Reconstruction:
    """A field's binary cross-entropy is the softplus of each of its logits, less the logit of the record's value."""

    codes: np.ndarray
    starts: np.ndarray
    """Each field's first unit."""
    logits: np.ndarray
    value_losses: np.ndarray
    """The part of each field's loss that comes from the record's own value."""

    @classmethod
    def in_parts(cls, weights: list[np.ndarray], records: np.ndarray, sizes: np.ndarray) -> Iterator[Self]:
        layers = [weight.astype(float) for weight in weights]
        width = int(sizes.sum())
        starts = np.cumsum(sizes) - sizes
        step = max(_FEWEST_AT_ONCE, _CELLS_AT_ONCE // width)
        for codes in np.split(records, range(step, len(records), step)):
            seen = codes != UNSEEN
            units = np.maximum(codes, 0) + starts
            cells = seen.ravel(), units.ravel(), np.arange(len(codes) + 1) * len(sizes)
            logits = sparse.csr_array(cells, shape=(len(codes), width)) @ layers[0] + layers[1]
            for matrix, bias in zip(layers[2::2], layers[3::2], strict=True):
                logits = rowwise_product(np.maximum(logits, 0), matrix) + bias
            # An unseen value has no unit. It costs as much as the least expected value that has one.
            unseen = _softplus(-logits.min(axis=1, keepdims=True))
            yield cls(codes, starts, logits, np.where(seen, -np.take_along_axis(logits, units, axis=1), unseen))

    def losses(self) -> np.ndarray:
        total = row_sums(_softplus(self.logits)) + row_sums(self.value_losses)
        return total / self.logits.shape[1]

    def field_losses(self) -> np.ndarray:
        return np.add.reduceat(_softplus(self.logits), self.starts, axis=1) + self.value_losses

    def likeliest_codes(self) -> np.ndarray:
        return np.column_stack([field.argmax(axis=1) for field in np.hsplit(self.logits, self.starts[1:])])


def _softplus(logits: np.ndarray) -> np.ndarray:
    """log(1 + eˣ), several times as fast as `np.logaddexp`."""
    return np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
