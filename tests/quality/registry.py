"""A small simulated registry with two coding breaks."""

from functools import cache

import numpy as np
import pandas as pd

SIZE = 3_003
MEN_WITH_A_CERVIX = 13
HOSPITALS = ["<b>North</b>", "East", "South", "West", "Lakeside", "Hillside"]


@cache
def registry(since=2021):
    """North stops giving half of its grades, and Lakeside alone has many tumours of unknown basis."""
    rng = np.random.default_rng(0)
    hospital, year = rng.choice(HOSPITALS, SIZE), rng.integers(2018, 2024, SIZE)
    table = pd.DataFrame({"record_id": [f"R{row:05}" for row in range(SIZE)], "hospital": hospital})
    table["date_of_diagnosis"] = [f"{each}-{rng.integers(1, 13):02}-15" for each in year]
    table["sex"], table["topography"], table["morphology"] = rng.choice(["M", "W"], SIZE), "C18.7", "8140/3"
    table.loc[(table["sex"] == "M") & (rng.random(SIZE) < 0.2), "topography"] = "C61.9"
    table["grade"] = rng.choice(["1", "2", "3"], SIZE)
    table["basis_of_diagnosis"] = np.where(rng.random(SIZE) < np.where(hospital == "Lakeside", 0.4, 0.05), "9", "7")
    table.loc[(hospital == HOSPITALS[0]) & (year >= since) & (rng.random(SIZE) < 0.5), "grade"] = ""
    table.loc[: MEN_WITH_A_CERVIX - 1, ["sex", "topography"]] = ["M", "C53.9"]
    return table
