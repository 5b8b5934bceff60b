"""Gives the tumours their hospitals, dates and patients, some of whom have two primaries."""

from datetime import date

import numpy as np

from scoring.simulate.registry.sites import SITES, SYSTEMIC_OR_UNKNOWN
from scoring.simulate.registry.table import NO_NUMBER, Table
from scoring.simulate.registry.tumours import DAYS_A_YEAR

SECOND_PRIMARY_CHANCE = 0.1
DAYS_SINCE_CONTACT = 150
"""The mean, for the living, when the registry closes its file."""
_EPOCH = date(1970, 1, 1).toordinal()


def assign_hospitals(records: Table, count: int, rng: np.random.Generator) -> None:
    """H01 is the largest. Each has its own mix of sites, and children go to the largest two."""
    names = records.encode([f"H{number:02}" for number in range(1, count + 1)])
    sizes = 1 / (np.arange(count) + 3)
    for site, profile in SITES.items():
        rows = np.flatnonzero(records.having(site=site))
        weights = sizes * rng.gamma(4, size=count)
        if profile.oldest <= 18:
            weights[2:] = 0
        records.put(rows, hospital=rng.choice(names, len(rows), p=weights / weights.sum()))


def add_dates(records: Table, years: range, rng: np.random.Generator) -> None:
    """Follow-up ends with the last year, so it is shorter for recent cases."""
    everyone = np.arange(records.size)
    diagnosis = ordinals(records["year"], 1, 1) + rng.integers(0, 365, records.size)
    days_old = (records["age_at_diagnosis"] + rng.uniform(0.01, 0.99, records.size)) * DAYS_A_YEAR
    closing = date(years[-1], 12, 31).toordinal()
    death = diagnosis + records["days_survived"]
    dead = death <= closing
    seen = np.maximum(diagnosis, closing - rng.exponential(DAYS_SINCE_CONTACT, records.size).astype(int))
    records.put(everyone, date_of_diagnosis=diagnosis, date_of_birth=diagnosis - days_old.astype(int))
    records.put(everyone, date_of_death=np.where(dead, death, NO_NUMBER), vital_status="alive")
    records.put(everyone, date_of_last_contact=np.where(dead, death, seen))
    records.put(dead, vital_status="dead")


def assign_patients(records: Table, rng: np.random.Generator) -> None:
    """Joins some tumours of different organs, whose patients have one sex and nearly one birthday, in one patient."""
    records["patient"] = np.arange(records.size, dtype=np.int32)
    order = np.lexsort((records["date_of_birth"], records["sex"]))
    pairs = order[: records.size // 2 * 2].reshape(-1, 2)
    pairs = pairs[rng.random(len(pairs)) < SECOND_PRIMARY_CHANCE]
    first, second = np.take_along_axis(pairs, records["date_of_diagnosis"][pairs].argsort(axis=1), axis=1).T
    organ = records.apply(lambda topography: topography[:3], "topography")
    solid_in_adult = ~records.having(site=SYSTEMIC_OR_UNKNOWN) & (records["age_at_diagnosis"] >= 30)
    joined = (
        (records["sex"][first] == records["sex"][second])
        & (abs(records["date_of_birth"][first] - records["date_of_birth"][second]) < DAYS_A_YEAR)
        & (records["site"][first] != records["site"][second])
        & (organ[first] != organ[second])
        & solid_in_adult[first]
        & solid_in_adult[second]
        & (records["date_of_diagnosis"][first] + records["days_survived"][first] > records["date_of_diagnosis"][second])
        & ~records.having(site="thyroid")[first]  # Its stage depends on the age, which may shift.
    )
    first, second = first[joined], second[joined]
    shared = ("patient", "date_of_birth", "date_of_last_contact", "date_of_death", "vital_status")
    records.put(first, **{name: records[name][second] for name in shared})
    derive_age_and_year(records, first)


def derive_age_and_year(records: Table, rows: np.ndarray) -> None:
    year, month, day = calendar_parts(records["date_of_diagnosis"][rows])
    birth_year, birth_month, birth_day = calendar_parts(records["date_of_birth"][rows])
    before_birthday = month * 100 + day < birth_month * 100 + birth_day
    records.put(rows, year=year, age_at_diagnosis=year - birth_year - before_birthday)


def calendar_parts(days: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The year, month and day of each ordinal."""
    dates = (days - _EPOCH).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    return months.astype(int) // 12 + 1970, months.astype(int) % 12 + 1, (dates - months).astype(int) + 1


def ordinals(year: np.ndarray, month: np.ndarray | int, day: np.ndarray | int) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(int) + day - 1 + _EPOCH
