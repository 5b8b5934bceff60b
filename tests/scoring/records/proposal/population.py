"""Simulated tumours with dates, follow-up and treatments, for the writers in `countries`. No patient is real."""

import numpy as np
import pandas as pd

from scoring.simulate.registry import simulate_registry

END_OF_FOLLOW_UP = pd.Timestamp("2024-12-31")
OTHER_SITES = pd.DataFrame(
    [
        ("C34.1", "C34.1", "8070/3", "", True),
        ("C34.3", "C34.3", "8041/3", "", True),
        ("C67.9", "C67.9", "8130/3", "", False),
        ("C43.5", "C44.5", "8743/3", "", False),
        ("C83.3", "C77.8", "9680/3", "", False),
        ("C91.1", "C42.1", "9823/3", "", False),
        ("C64", "C64.9", "8310/3", "", True),
        ("C25.0", "C25.0", "8140/3", "", False),
        ("C54.1", "C54.1", "8380/3", "W", False),
        ("C62.1", "C62.1", "9061/3", "M", True),
    ],
    columns=["icd10", "topography", "morphology", "sex", "is_paired"],
)


def population(rows=1500, seed=0, only=""):
    """The simulator's tumours with their planted faults, and other sites. `only` keeps topographies that begin so."""
    random = np.random.default_rng(seed)
    tumours = simulate_registry(max(500, rows * (6 if only else 1)), seed=seed)[0].astype(str)
    if only:
        tumours = tumours[tumours.topography.str.match(only)]
    tumours = tumours.head(rows).reset_index(drop=True)
    if not only:
        _add_other_sites(tumours, random)
    _add_dates(tumours, random)
    _add_findings(tumours, random)
    return tumours


def _add_other_sites(tumours, random):
    rows = np.flatnonzero((random.random(len(tumours)) < 0.4) & tumours.morphology.str.endswith("3"))
    drawn = OTHER_SITES.sample(len(rows), replace=True, random_state=random).set_axis(rows)
    drawn["morphology"] = drawn.morphology.mask(tumours.morphology[rows] == "8000/3", "8000/3")
    drawn["sex"] = drawn.sex.mask(drawn.sex == "", random.choice(["M", "W"], len(rows)))
    drawn["laterality"] = np.where(drawn.pop("is_paired"), random.choice(["L", "R"], len(rows)), "T")
    tumours.loc[rows, list(drawn)] = drawn


def _add_dates(tumours, random):
    size = len(tumours)

    def days(numbers):
        return pd.to_timedelta(np.floor(numbers), "D")

    age = pd.to_numeric(tumours.age_at_diagnosis, errors="coerce").fillna(70).clip(0, 105)
    tumours["age"] = age.astype(int)
    tumours["diagnosed"] = pd.Timestamp("2014-01-01") + days(random.uniform(0, 8 * 365, size))
    tumours["born"] = tumours.diagnosed - days((age + random.uniform(0.01, 0.99, size)) * 365.25)
    hazard = 0.06 * np.exp((age - 68) / 15) * np.where(tumours.m.str.startswith("1"), 6, 1)
    survival = np.where(tumours.basis_of_diagnosis == "0", 0, random.exponential(365 / hazard).clip(0, 9000))
    died = tumours.diagnosed + days(survival)
    tumours["died"] = died.where(died <= END_OF_FOLLOW_UP)
    tumours["is_dead"] = tumours.died.notna()
    tumours["seen"] = tumours.died.fillna(pd.Series(END_OF_FOLLOW_UP - days(random.exponential(120, size))))
    tumours["registered"] = tumours.diagnosed + days(random.uniform(30, 300, size))
    operated = tumours.diagnosed + days(random.uniform(5, 70, size))
    tumours["operated"] = operated.where(tumours.t_prefix.str.endswith("p") & (operated < tumours.seen))
    recurred = tumours.diagnosed + (tumours.seen - tumours.diagnosed) * random.uniform(0.3, 0.9, size)
    tumours["recurred"] = recurred.where(random.random(size) < 0.12)


def _add_findings(tumours, random):
    size = len(tumours)
    t, n, m = (tumours[letter].str[:1] for letter in "tnm")
    stages = [m == "1", n.isin(["1", "2", "3"]), t.isin(["2", "3", "4"]), t == "1", t == "i"]
    tumours["stage"] = np.select(stages, ["4", "3", "2", "1", "0"], "")
    tumours["substage"] = np.where(tumours.stage.isin(["2", "3"]), random.choice(["A", "B"], size), "")
    positive = n.map({"1": 1, "2": 4, "3": 10}).fillna(0) + n.isin(["1", "2", "3"]) * random.integers(0, 3, size)
    has_nodes = tumours.n_prefix.str.endswith("p") & n.isin(list("0123"))
    tumours["positive"] = positive.where(has_nodes)
    tumours["examined"] = (positive + random.integers(1, 25, size)).where(has_nodes)
    other_causes = random.choice(["I21.9", "I64", "J18.9", "I50.9", "G30.9"], size)
    tumours["cause"] = tumours.icd10.where(random.random(size) < 0.7, other_causes).where(tumours.is_dead, "")
    tumours["patient"] = np.arange(size) + 70_001
    tumours["weight"] = random.lognormal(4.3, 0.2, size).round()
    tumours["has_chemotherapy"] = random.random(size) < np.where(tumours.stage >= "3", 0.6, 0.15)
    tumours["ecog"] = random.choice(list("01234"), size, p=[0.45, 0.3, 0.15, 0.07, 0.03])
    tumours["education"] = random.choice(list("123459"), size)
    tumours["district"] = random.choice(30, size, p=random.dirichlet(np.ones(30))) + 1
