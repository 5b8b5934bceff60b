"""Columns that tell nothing about a table's own, of the kinds and in about the shares of a NAACCR export."""

import numpy as np
import pandas as pd

KINDS = {"sparse": 0.35, "skewed": 0.25, "constant": 0.1, "codes": 0.12, "number": 0.1, "date": 0.07, "id": 0.01}
BLOCK = 10
FOLLOWING_SHARE = 0.7


def with_unrelated(table: pd.DataFrame, count: int, seed: int, blocks: int = 0) -> pd.DataFrame:
    """So many `blocks` of ten added columns go loosely together, as the items of one topic do."""
    random = np.random.default_rng(seed)
    columns = [_column(len(table), random) for _ in range(count)]
    for position in range(min(count, BLOCK * blocks)):
        own, leading = columns[position], columns[position - position % BLOCK]
        following = leading.codes.astype(int) % len(own.categories)
        codes = np.where(random.random(len(table)) < FOLLOWING_SHARE, following, own.codes)
        columns[position] = pd.Categorical.from_codes(codes, own.categories)
    added = pd.DataFrame({f"item{position}": column for position, column in enumerate(columns)}, index=table.index)
    return pd.concat([table, added], axis="columns")


def _column(size: int, random: np.random.Generator) -> pd.Categorical:
    kind = random.choice(list(KINDS), p=list(KINDS.values()))
    if kind == "constant":
        return pd.Categorical(np.full(size, random.choice(["", "0", "9"])))
    if kind == "number":
        return pd.Categorical(random.lognormal(3, 0.7, size).astype(int).astype(str))
    if kind == "id":
        return pd.Categorical((10**7 + random.permutation(size)).astype(str))
    if kind == "date":
        days = (np.datetime64("2015-01-01") + random.integers(3_000, size=size)).astype(str)
        return pd.Categorical(np.where(random.random(size) < random.choice([0.05, 0.3, 1]), days, ""))
    levels = random.integers(10, 60) if kind == "codes" else random.integers(2, 9)
    codes = random.choice(levels, size, p=random.dirichlet(np.full(levels, 0.3 if kind == "skewed" else 1)))
    is_filled = random.random(size) < (random.uniform(0.002, 0.2) if kind == "sparse" else 1)
    return pd.Categorical.from_codes((codes + 1) * is_filled, ["", *(f"{code:02}" for code in range(levels))])
