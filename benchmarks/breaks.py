"""Coding breaks that are planted in a simulated registry, false alarms, and speed."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_table, timed
from rules import as_uploaded
from scale import start_embedded

from scoring.records.quality.breaks import breaks_of
from scoring.simulate.registry import simulate_all_sites

RUNS = 20
YEARS = range(2017, 2025)
FIELDS = ["grade", "basis_of_diagnosis", "laterality", "t", "n", "m", "stage", "morphology", "sex"]
CHANGED_SHARE = 1 / 3
PAGES = ["extracts:extract", "records:problems", "records:indicators", "records:breaks", "records:quality-report"]


def changed(values: pd.Series, way: str, rng: np.random.Generator) -> pd.Series:
    """The values with a third of them emptied, given a new code, or given the rarest of the field's usual codes."""
    shares = values[values != ""].value_counts(normalize=True)
    new = {"emptied": "", "a new code": "99x", "another code": shares[shares >= 0.02].index[-1]}[way]
    others = values.index[(values != new) & (values != "")]
    return values.mask(values.index.isin(rng.permutation(others)[: round(CHANGED_SHARE * len(values))]), new)


def planted() -> None:
    trials, alarms = [], []
    for seed in range(RUNS):
        records, _ = simulate_all_sites(30_000, seed, hospitals=20, years=YEARS)
        data, settings = as_uploaded(records)
        alarms.append(bool(breaks_of(data, settings, by="hospital", time="year")))
        rng = np.random.default_rng(seed)
        for way in ("emptied", "a new code", "another code"):
            field, year = rng.choice(FIELDS), rng.choice(YEARS[1:])
            hospital = rng.choice(records["hospital"].unique())
            rows = (records["hospital"] == hospital) & (records["year"] >= str(year))
            broken = records.copy()
            broken.loc[rows, field] = changed(records.loc[rows, field], way, rng)
            found = breaks_of(*as_uploaded(broken), by="hospital", time="year")
            is_found = any(
                (each.group, each.field) == (hospital, field) and each.period and abs(int(each.period) - year) <= 1
                for each in found
            )
            trials.append({"way": way, "found": is_found, "reported": len(found)})
            if not is_found:
                print(f"Missed: {field}, {way}, from {year}, among {rows.sum()} records")
    results = pd.DataFrame(trials)
    means = pd.concat([results, results.assign(way="all")]).groupby("way").mean().round(2)
    print_table(["A third of the values are", "Found", "Breaks reported"], means.itertuples())
    print(f"With nothing planted, {RUNS - sum(alarms)} of {RUNS} runs report no break.")


def speed() -> None:
    """The job that counts the problems, indicators and breaks of a million records, and then each page."""
    from django.test import Client
    from django.urls import reverse

    from reviewapp.accounts.models import User
    from tests.pipeline import make_extract
    from tests.working import run_jobs

    analyst = User.objects.create(username="analyst", is_admin=True, is_analyst=True)
    extract = make_extract(analyst, simulate_all_sites(1_000_000, hospitals=100)[0])
    print(f"The job: {timed(run_jobs)[1]:.1f} CPU s")
    client = Client(headers={"Host": "localhost"})
    client.force_login(analyst)

    def show(address: str) -> None:
        assert client.get(address).status_code == 200

    addresses = {route: reverse(route, args=[extract.public_id]) for route in PAGES}
    addresses["extracts:sources"] = reverse("extracts:sources")
    rows = [(route, f"{1000 * timed(partial(show, address), 3)[1]:.0f}") for route, address in addresses.items()]
    print_table(["Page", "CPU ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["planted", "speed"])
    if parser.parse_args().question == "planted":
        planted()
        return
    with tempfile.TemporaryDirectory(prefix="plausibly-breaks-") as folder:
        start_embedded(Path(folder, "data"))
        speed()


if __name__ == "__main__":
    main()
