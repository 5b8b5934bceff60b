"""Turns a table's pairs into the hits of rules, and into each record's partner with its weight and its reason."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.partners import Pairing, Partners
from scoring.records.cleaning import Cleaner
from scoring.records.items import record_names
from scoring.records.pairs.differences import differences_between, worded
from scoring.records.rules.detector import rule_weight, trust
from scoring.records.rules.families.pairs import SUSPICIONS, PairRule
from scoring.records.rules.family import Hits
from scoring.records.settings import RecordSettings


def pair_hits(pairs: pd.DataFrame, rules: Sequence[PairRule], size: int) -> Iterator[Hits]:
    """The hits of each rule. Both records of a pair fail."""
    for rule in rules:
        rows = np.unique(pairs.loc[pairs["rule"] == rule.key, ["first", "second"]])
        yield Hits(rule, rows, size, (), Message(rule.message))


def partners_of(
    pairs: pd.DataFrame, rules: Sequence[PairRule], frame: pd.DataFrame, settings: RecordSettings, cleaned: Cleaner
) -> Partners:
    """Each record's weightiest partner under these rules. `pairs` are those of the stored `frame`."""
    weights = {
        rule.key: rule.strength * rule_weight(rule.severity, trust(hits, len(frame), own=False))
        for rule, hits in zip(rules, pair_hits(pairs, rules, len(frame)), strict=True)
    }
    pairs = pairs[pairs["rule"].isin(weights)]
    rows = pairs[["first", "second"]].to_numpy()
    keys = pairs["rule"].repeat(2).to_numpy()
    table = pd.DataFrame({"row": rows.ravel(), "partner": rows[:, ::-1].ravel(), "rule": keys})
    table = table.assign(weight=table["rule"].map(weights).astype(float))
    table = table.sort_values("weight", ascending=False, kind="stable").drop_duplicates("row").set_index("row")
    return Partners(table, partial(_pairings, frame, settings, cleaned))


def _pairings(frame: pd.DataFrame, settings: RecordSettings, cleaned: Cleaner, table: pd.DataFrame) -> list[Pairing]:
    rows, partners = table.index.to_numpy(), table["partner"].to_numpy()
    names = [""] * len(table)
    if settings.naming_columns:
        naming = frame[list(settings.naming_columns)]
        own, other = (record_names(naming.iloc[each], settings).tolist() for each in (rows, partners))
        names = [name if name != own_name else "" for own_name, name in zip(own, other, strict=True)]
    differences = differences_between(cleaned, settings, rows, partners)
    return [
        Pairing(tuple(each.column for each in found), SUSPICIONS[key], _named(name, partner), worded(found))
        for key, name, partner, found in zip(table["rule"], names, partners.tolist(), differences, strict=True)
    ]


def _named(name: str, row: int) -> Message:
    if name:
        return Message("The other record has the id %(name)s.", name=name)
    return Message("The other record is row %(row)s.", row=str(row + 1))
