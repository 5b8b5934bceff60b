"""What a verdict on one record can teach about others: the clashing pairs of values that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from scoring.learning.features import NONE, Features, indicators
from scoring.records.conflict.layout import Layout

MAX_COLUMNS = 40
MAX_PAIRS = 20_000
MAX_PAIRS_PER_RECORD = 30
"""These bound the size of a stored learner and the time of a refill. The last is a mean over the records."""
PAIRS_AT_ONCE = 500
FIELD_EFFECT = 0.7
VALUE_EFFECT = 1.0
"""Prior standard deviations. A verdict says more about records with its values than about those with its fields."""


def learned_columns(names: Sequence[str], fields: Sequence[tuple[str, ...]]) -> list[str]:
    """Of a wide table's scored columns, only those that the ranking names most often are learned from."""
    named = Counter(chain.from_iterable(fields))
    kept = set(sorted(names, key=lambda name: -named[name])[:MAX_COLUMNS])
    return [name for name in names if name in kept]


def named_places(layout: Layout, fields: Sequence[tuple[str, ...]]) -> np.ndarray:
    """For each record, the positions of the first three columns that the ranking names."""
    position = {name: place for place, name in enumerate(layout.names)}
    codes, distinct = pd.factorize(pd.Series(list(fields), dtype=object))
    places = [[*(position[name] for name in names if name in position), NONE, NONE, NONE][:3] for names in distinct]
    return np.array(places)[codes]


def named_levels(levels: np.ndarray, places: np.ndarray) -> np.ndarray:
    with_none = np.column_stack([levels, np.full(len(levels), NONE)])
    return np.take_along_axis(with_none, places, axis=1)


def named_features(levels: np.ndarray, places: np.ndarray) -> list[Features]:
    """The ranking's own account of each record: its suspect field and value, and the fields and values that clash."""
    values = named_levels(levels, places)
    first = places[:, [0, 0]]
    clash = places[:, :2]
    return [
        indicators(places[:, :1], first, FIELD_EFFECT),
        indicators(values[:, :1], first, VALUE_EFFECT),
        indicators(np.sort(clash), clash, FIELD_EFFECT),
        indicators(np.sort(values), clash, VALUE_EFFECT),
    ]


def pair_features(layout: Layout, levels: np.ndarray, suspicion: np.ndarray) -> Features:
    """Pairs of traits that are rarer than chance. The rarer, and the higher its holders rank, the weightier."""
    pairs, rarity = _rare_pairs(layout, levels)
    holders = _holders(layout, levels, pairs)
    rank_of_holders = (holders.T @ suspicion) / np.diff(holders.indptr)
    values = (holders @ sparse.diags_array(np.minimum(rarity, 3) * np.sqrt(rank_of_holders))).tocsr()
    # One clash shows in many related pairs, which must not add up without limit.
    lengths = np.sqrt(values.power(2).sum(axis=1))
    return Features(sparse.diags_array(1.2 / np.maximum(lengths, 0.3) ** 0.25) @ values, layout.trait_fields[pairs])


def _rare_pairs(layout: Layout, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    counts, found = layout.true_of @ layout.count(levels), []
    for pairs, seen in _repeated_pairs(layout, levels):
        expected = counts[pairs].prod(axis=1) / len(levels)
        rarity = np.log((expected + 1) / (seen + 1))
        is_rare = (rarity > 0.5) & (expected - seen > 2.5 * np.sqrt(expected))
        found.append((pairs[is_rare], seen[is_rare], rarity[is_rare]))
    pairs, seen, rarity = map(np.concatenate, zip(*found, strict=True))
    rarest = np.argsort(-rarity, kind="stable")[:MAX_PAIRS]
    rarest = rarest[np.cumsum(seen[rarest]) <= MAX_PAIRS_PER_RECORD * len(levels)]
    return pairs[rarest], rarity[rarest]


def _repeated_pairs(layout: Layout, levels: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each column, the pairs of its traits with later columns' that several records have, and how many do."""
    columns, sizes = (levels - layout.starts[:-1]).T.astype(np.intp, order="C"), np.diff(layout.starts)
    for field, block in enumerate(layout.blocks[:-1]):
        own, later = np.flatnonzero(layout.trait_fields == field), np.flatnonzero(layout.trait_fields > field)
        tables = [
            np.bincount(column * sizes[field] + columns[field], minlength=size * sizes[field]).astype(np.float32)
            for column, size in zip(columns[field + 1 :], sizes[field + 1 :], strict=True)
        ]
        by_level = layout.true_of[later, block.stop :] @ np.concatenate(tables).reshape(-1, sizes[field])
        together = layout.true_of[own, block] @ by_level.T
        first, second = np.nonzero(together >= 2)
        yield np.column_stack([own[first], later[second]]), together[first, second]


def _holders(layout: Layout, levels: np.ndarray, pairs: np.ndarray) -> sparse.csc_array:
    """Which records hold which pairs, found from a set of bits for each trait."""
    traits, positions = np.unique(pairs, return_inverse=True)
    bits = np.zeros((len(traits), len(levels) // 64 + 1), np.uint64)
    columns = levels.T.astype(np.intp, order="C")
    for own, trait in zip(bits.view(np.uint8), traits, strict=True):
        packed = np.packbits(layout.levels_with(trait)[columns[layout.trait_fields[trait]]], bitorder="little")
        own[: len(packed)] = packed
    blocks = [sparse.csc_array((len(levels), 0))]
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        first, second = positions[start : start + PAIRS_AT_ONCE].T
        both = bits[first] & bits[second]
        pair, word = np.nonzero(both)
        found, bit = np.divmod(np.flatnonzero(np.unpackbits(both[pair, word].view(np.uint8), bitorder="little")), 64)
        cells = np.ones(len(found)), (word[found] * 64 + bit, pair[found])
        blocks.append(sparse.csc_array(cells, shape=(len(levels), len(first))))
    return sparse.hstack(blocks, format="csc")
