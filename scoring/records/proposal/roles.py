"""Proposes each column's role, from the values first and the header second."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from msgspec.structs import replace

from scoring.records.cleaning import as_scored, cleaned
from scoring.records.intervals import date_columns, day_number, read_dates
from scoring.records.proposal import derived
from scoring.records.proposal.sample import MOST_SAMPLED_ROWS, evenly
from scoring.records.proposal.vocabulary import read_header
from scoring.records.settings import Column, RecordSettings, Role
from scoring.values.coded import Coded

CONTEXT_MEANINGS = {"hospital", "area", "reporting_source"}
CONTEXT_TOPICS = {"hospital", "area", "paperwork", "administration", "social"}
DISEASE_TOPICS = {"topography", "morphology", "nodes", "metastasis", "stage", "tnm", "grade", "therapy", "death"}
"""A header such as “treatment in hospital” or “regional nodes” is about the disease all the same."""
MANY_CODES = 40
"""A column with so many numbers as codes, of which the tumour tells nothing, names places or people."""
LEAST_AGREEMENT = 0.15
"""Records with the same clinical code agree in their tumours by this share of what chance leaves open."""
TUMOUR_MEANINGS = {"icd10", "topography", "morphology", "stage"}
MOST_DATES = 20
"""Intervals are sought between so many dates, those with a meaning first."""


def with_roles(frame: pd.DataFrame, settings: RecordSettings) -> RecordSettings:
    """`frame` has the file's columns as written."""
    columns = [c for c in settings.shown if c.name in frame and (c.use != "unscored" or c.why == "date")]
    names = [column.name for column in columns]
    roles = _Sample(cleaned(_sampled(frame[names]), settings, names), columns, settings).roles() if names else {}
    roles |= dict.fromkeys(_derived_ages_at_death(settings), "derived")
    return replace(settings, columns=tuple(replace(c, role=roles.get(c.name, "clinical")) for c in settings.columns))


def _derived_ages_at_death(settings: RecordSettings) -> list[str]:
    """The interval from the diagnosis to the death says the same, and names a date that the registry can mend."""
    has_interval = any(column.meaning == "diagnosis_date" for column in date_columns(settings))
    ages = [age.name for age in settings.derived_ages if has_interval]
    return [name for name in ages if settings.column(name).meaning == "age_at_death"]


def _sampled(frame: pd.DataFrame) -> pd.DataFrame:
    """Some records in random order. Twins would make any column seem to follow from one of many values."""
    sample = frame.iloc[evenly(np.arange(len(frame)), MOST_SAMPLED_ROWS)].drop_duplicates()
    return sample.iloc[np.random.default_rng(0).permutation(len(sample))].reset_index(drop=True)


class _Sample:
    def __init__(self, data: pd.DataFrame, columns: list[Column], settings: RecordSettings) -> None:
        self.meanings = {column.name: column.meaning for column in columns}
        self.topics = {c.name: read_header(f"{c.name} {c.label}").topics for c in columns}
        self.scored = {str(name): Coded.of(cells) for name, cells in as_scored(data, settings).items()}
        self.numbers = {
            name: derived.as_numbers(self.scored[name]) for name in settings.named("number") if name in data
        }
        self.tumour = [cells for name, cells in self.scored.items() if self.meanings[name] in TUMOUR_MEANINGS]
        dates = sorted(date_columns(settings), key=lambda column: not column.meaning)[:MOST_DATES]
        dated = read_dates(data, settings, [column.name for column in dates])
        self.days = {name: cells.each(day_number) for name, cells in dated.items()}

    def roles(self) -> dict[str, Role]:
        """The role of each column that is not clinical."""
        context = set(filter(self._is_context, self.meanings))
        computed = self._computed_numbers()
        for source, target in self._lesser_columns():
            if context.isdisjoint(source):
                computed.add(target)
            elif self._is_blind_to_tumour(target):
                # A region follows from the town. But an organ may follow from a specialised clinic.
                context.add(target)
        roles: dict[str, Role] = dict.fromkeys(context, "context")
        return roles | dict.fromkeys(computed, "derived")

    def _is_context(self, name: str) -> bool:
        if self.meanings[name]:
            return self.meanings[name] in CONTEXT_MEANINGS
        is_coded = name in self.scored and name not in self.numbers
        codes = [value for value in self.scored[name].values if any(map(str.isdigit, value))] if is_coded else []
        if len(codes) >= MANY_CODES and self._is_blind_to_tumour(name):
            return True
        topics = self.topics[name]
        return "administration" in topics or bool(topics & CONTEXT_TOPICS and not topics & DISEASE_TOPICS)

    def _is_blind_to_tumour(self, name: str) -> bool:
        """Whether records with the same value hardly agree more often in their tumours than any two do."""
        cells = self.scored[name]
        filled = np.flatnonzero(cells.each(bool))
        left, right = (filled[rows] for rows in derived.neighbours(cells.codes[filled]))
        if self.meanings[name] or not self.tumour or len(left) < MANY_CODES:
            return False

        def agreement(codes: np.ndarray) -> float:
            by_chance = ((np.bincount(codes[filled]) / len(filled)) ** 2).sum()
            return ((codes[left] == codes[right]).mean() - by_chance) / max(1 - by_chance, 0.1)

        return all(agreement(column.codes) < LEAST_AGREEMENT for column in self.tumour)

    def _computed_numbers(self) -> set[str]:
        """Intervals between dates, and one of any three that add up: the longest, which is nearly a copy of another."""

        def length(name: str) -> float:
            return float(np.nanmean(np.abs(self.numbers[name])))

        spans = derived.between_dates(self.numbers, self.days)
        # The interval from the diagnosis to the death stands for these.
        replaced = ("days_to_death", "age_at_death") if "diagnosis_date" in map(self.meanings.get, self.days) else ()
        found = {name for name in spans if self.meanings[name] in ("", *replaced)}
        for summed in sorted(derived.sums(self.numbers), key=lambda names: -max(map(length, names))):
            if found.isdisjoint(summed) and (free := [name for name in summed if not self.meanings[name]]):
                found.add(max(free, key=length))
        return found

    def _lesser_columns(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each source with a column that follows from it and says less. Of two copies, only one is the lesser."""
        if not self.scored:
            return
        hinted = {name for name in self.scored if "computed" in self.topics[name]}
        standing = {
            name: (bool(self.meanings[name]), name not in hinted, len(cells.values), -position)
            for position, (name, cells) in enumerate(self.scored.items())
        }
        pairs = list(derived.functions(self.scored, self.numbers, hinted))
        links = {(source[0], target) for source, target in pairs if len(source) == 1}
        for source, target in pairs:
            if all((target, part) in links for part in source) and standing[target] > max(
                map(standing.__getitem__, source)
            ):
                continue
            # A registry of two organs does not compute the sex from them.
            source_meaning = self.meanings[source[0]] if len(source) == 1 else "several"
            if self.meanings[target] in ("", source_meaning or "vital_status"):
                yield source, target
