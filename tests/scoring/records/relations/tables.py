"""A table with a relation of each form, and a slip against each."""

import numpy as np
import pandas as pd

from scoring.records.settings import Column, RecordSettings

SETTINGS = RecordSettings(
    (
        *map(Column, ("code", "group", "size_class", "word", "ward")),
        *(Column(name, "number") for name in ("size", "age", "examined", "positive", "negative")),
        *(Column(name, "unscored", why="date") for name in ("born", "seen", "left")),
    )
)
SLIPS = {
    "group": "G0",
    "size_class": "large",
    "word": "Carcinomma",
    "ward": "12-W",
    "size": "many",
    "age": "3",
    "positive": "70",
    "examined": "9000",
    "born": "2092-01-01",
    "left": "2016-01-01",
}


def records(seed, size=2_000):
    rng = np.random.default_rng(seed)
    code, sizes, examined = rng.integers(0, 12, size), rng.integers(1, 60, size), rng.integers(0, 30, size)
    positive, lived = rng.integers(0, examined + 1), rng.integers(30 * 365, 90 * 365, size)
    code[:20], sizes[:20] = 11, 5
    seen = np.datetime64("2019-01-01") + rng.integers(0, 1500, size)
    return pd.DataFrame(
        {
            "code": [f"C{each}" for each in code],
            "group": [f"G{each // 3}" for each in code],
            "size": np.where(np.arange(size) % 50 == 49, 999, sizes),
            "size_class": np.where(sizes > 20, "large", "small"),
            "word": rng.choice(["Carcinoma", "Sarcoma", "Lymphoma"], size),
            "ward": [f"W{each}" for each in rng.integers(10, 60, size)],
            "examined": examined,
            "positive": positive,
            "negative": examined - positive,
            "born": seen - lived,
            "seen": seen,
            "left": seen + rng.integers(0, 100, size),
            "age": (lived / 365.25).astype(int),
        }
    ).astype(str)


def with_split_dates(table):
    """In ENCR’s layout, which has years and months, with the first record out of order."""
    table = table[["born", "seen", "left", "code"]].copy()
    table.loc[0, ["seen", "left"]] = "2021-09-01", "2021-03-01"
    table = table.assign(Sex="1", Topo="C619", Morpho="8140", Beh="3", BoD="7", Vit_stat="2")
    for name, letter in (("born", "B"), ("seen", "I"), ("left", "F")):
        day = table.pop(name)
        table[f"Mo{letter}"], table[f"Yo{letter}"] = day.str[5:7], day.str[:4]
    return table


def with_slips(table):
    for row, (name, value) in enumerate(SLIPS.items()):
        table.loc[row, name] = value
    return table
