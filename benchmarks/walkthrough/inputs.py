"""The simulated inputs. The seed is one that nothing was tuned to."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from unrelated_columns import with_unrelated

from scoring.simulate.care_events import simulate_care_events
from scoring.simulate.observations import simulate_observations
from scoring.simulate.registry import simulate_all_sites
from scoring.simulate.reports import simulate_reports
from scoring.simulate.visits import simulate_visits
from walkthrough import other_forms

SEED = 4242
MOST_COLUMNS = 800
RECORDS_FOR_EACH_COLUMN = 5
REPORTS_IN_A_NOTE = 12
"""They make a note of about 5,000 characters."""
NEXT_MONTH_SHARE = 0.02
BREAK_YEAR = "2021"

Tables = tuple[pd.DataFrame, ...]
"""The tables of a delivery, and last their truth."""


def tumours(size: int, seed: int) -> Tables:
    """From one year on, the largest hospital has no grade, so that there is a coding break to decide on."""
    records, truth = simulate_all_sites(size, seed)
    is_largest = records["hospital"] == records["hospital"].mode()[0]
    is_ungraded = is_largest & (records["year"].astype(str) >= BREAK_YEAR)
    return records.assign(grade=records["grade"].astype(str).mask(is_ungraded, "")), truth


def wide_tumours(size: int, seed: int) -> Tables:
    """A short table is narrower too, since much of the time goes by the column."""
    records, truth = tumours(size, seed)
    columns = min(size // RECORDS_FOR_EACH_COLUMN, MOST_COLUMNS)
    return with_unrelated(records, columns - records.shape[1], seed), truth


def tumours_with_notes(size: int, seed: int) -> Tables:
    records, truth = tumours(size, seed)
    texts = simulate_reports(1_000, seed)[0]["text"].to_numpy(object)
    drawn = np.random.default_rng(seed).choice(texts, (size, REPORTS_IN_A_NOTE))
    return records.assign(note=["\n".join(note) for note in drawn]), truth


def care_events(size: int, seed: int) -> Tables:
    patients, events, truth = simulate_care_events(size, seed)
    return patients, events, truth.rename(columns={"recurrence": "implausible"})


def reports(size: int, seed: int) -> Tables:
    table, stated = simulate_reports(size, seed)
    coded, truth = (
        each.melt("report_id", list(stated.columns[1:]), var_name="marker").rename(columns={"report_id": "id"})
        for each in (table, stated)
    )
    return table, truth.assign(implausible=(coded["value"] != truth.pop("value")).astype(int))


class Input(NamedTuple):
    kind: str
    simulate: Callable[[int, int], Tables]
    unit: str
    sizes: tuple[int, int]
    id_column: str
    delivered_by: str
    """The rows with one value of this column arrive in the same month."""
    other_forms: dict[str, other_forms.Writer]


INPUTS = {
    "records": Input("records", tumours, "records", (2_000, 100_000), "record_id", "record_id", other_forms.OF_TUMOURS),
    "wide": Input(
        "records", wide_tumours, f"records of up to {MOST_COLUMNS} columns", (300, 20_000), "record_id", "record_id", {}
    ),
    "long": Input("records", tumours_with_notes, "records with notes", (300, 20_000), "record_id", "record_id", {}),
    "observations": Input(
        "observations",
        simulate_observations,
        "patients",
        (200, 20_000),
        "observation_id",
        "patient_id",
        other_forms.OF_OBSERVATIONS,
    ),
    "visits": Input("visits", simulate_visits, "visits", (500, 14_000), "id", "visit", other_forms.OF_VISITS),
    "care-events": Input(
        "care-events", care_events, "patients", (600, 60_000), "patient_id", "patient_id", other_forms.OF_CARE_EVENTS
    ),
    "reports": Input("reports", reports, "reports", (200, 10_000), "report_id", "report_id", {}),
}


class Files(NamedTuple):
    first: list[Path]
    next_month: list[Path]
    truth: Path
    other_forms: dict[str, list[Path]]


def write_files(given: Input, size: int, folder: Path) -> Files:
    """The first delivery has `size`, and the next month's additions come on top."""
    folder.mkdir()
    added = max(round(size * NEXT_MONTH_SHARE), 1)
    *tables, truth = given.simulate(size + added, SEED + size)
    arriving_later = tables[0][given.delivered_by].unique()[-added:]
    first, next_month = (
        [table[table[given.delivered_by].isin(arriving_later) == is_later] for table in tables]
        for is_later in (False, True)
    )

    def write(name: str, tables: list[pd.DataFrame]) -> list[Path]:
        return other_forms.write_tables(folder, {f"{name}-{number}": table for number, table in enumerate(tables)})

    forms = {name: write_form(folder, *first) for name, write_form in given.other_forms.items()}
    return Files(write("first", first), write("next", next_month), write("truth", [truth])[0], forms)
