"""Simulated patients whose history matters, with some of their diagnoses and medications replaced.

A condition lasts days or years, and its patient stays on one of its drugs. A visit records most, not all, of what the
patient has. The codes are ICD-10 and ATC, but the frequencies are invented.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from scoring.simulate.visit_conditions import CONDITIONS, LABS, Condition
from scoring.visits.planting import plant
from scoring.visits.table import DIAGNOSIS, LAB, MEDICATION

RECORDED = {DIAGNOSIS: 0.75, MEDICATION: 0.8, LAB: 0.8}
RETURNS = 0.62
"""The chance that a patient has a further visit."""
DRUGS_EACH = 8


class Scale(NamedTuple):
    """How much happens in a visit. Further conditions and labs have made-up codes."""

    further_conditions: int = 0
    further_drugs: int = 0
    further_labs: int = 0
    new_conditions: float = 1.1
    drugs_taken: int = 2
    routine_labs: int = 2


SMALL = Scale()
HOSPITAL = Scale(7_000, 4_000, 700, new_conditions=7.5, drugs_taken=5, routine_labs=60)
"""With 60,000 visits, about as many codes and edges as MIMIC-III."""


class Catalogue(NamedTuple):
    codes: pd.DataFrame
    """`type`, `code`, `label`, and for a lab its `mean` and `spread`."""
    conditions: pd.DataFrame
    """`weight`, `days`, the `diagnosis` and the `lab` as positions in `codes`, and that lab's `shift`."""
    drugs: np.ndarray
    """The drugs of each condition."""


def simulate_visits(
    visits: int = 1_200, seed: int = 0, *, planted: float = 0.02, scale: Scale = SMALL
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The long table, and for each diagnosis and medication its `id`, `implausible` and whether its visit is `first`.

    A planted code is drawn by its frequency, so that rarity gives nothing away.
    """
    random = np.random.default_rng(seed)
    catalogue = _catalogue(scale, random)
    first = np.r_[True, random.random(visits - 1) > RETURNS]
    gaps = np.where(first, random.integers(0, 700, visits), np.exp(random.uniform(np.log(4), np.log(900), visits)))
    patients, gaps = np.cumsum(first), gaps.astype(int)
    days = pd.Series(gaps).groupby(patients).cumsum().to_numpy()
    rows = _entries(_courses(first, gaps, catalogue, scale, random), visits, catalogue, scale, random)
    visit, types = rows["visit"].to_numpy(), catalogue.codes["type"].cat.codes.to_numpy()
    nodes, wrong = plant(
        visit, rows["node"].to_numpy(), types, np.bincount(rows["node"], minlength=len(types)), planted, random
    )
    table = catalogue.codes.iloc[nodes].reset_index(drop=True)
    values = (table.pop("mean") * np.exp(table.pop("spread") * (rows["shift"] + random.normal(size=len(rows))))).round(
        1
    )
    table.insert(0, "id", np.arange(1, len(rows) + 1).astype(str))
    table.insert(1, "patient", _text(patients)[visit])
    table.insert(2, "visit", _text(np.arange(1, visits + 1))[visit])
    table.insert(3, "date", _text(np.datetime64("2012-01-01") + days)[visit])
    table["value"] = values
    truth = pd.DataFrame({"id": table["id"], "implausible": wrong.astype(int), "first": first[visit]})
    return table, truth[table["type"] != LAB].reset_index(drop=True)


def _text(values: np.ndarray) -> pd.Categorical:
    return pd.Categorical(values.astype(str))


def _catalogue(scale: Scale, random: np.random.Generator) -> Catalogue:
    labs = LABS | {f"L{number}": (f"Lab {number}", 50, 0.2) for number in range(scale.further_labs)}
    conditions, lab_codes = list(CONDITIONS), list(labs)
    for number in range(scale.further_conditions):
        drugs = (scale.further_drugs * random.random(DRUGS_EACH) ** 3).astype(int)
        days, lab = random.choice([20, 120, 5000]), lab_codes[random.integers(len(labs))]
        named = ", ".join(f"M{drug} Drug {drug}" for drug in drugs)
        conditions.append(Condition(f"XX{number} Condition {number}", 250 / (number + 10), days, named, lab, 3))
    entries = {(DIAGNOSIS, each.diagnosis) for each in conditions}
    entries |= {(MEDICATION, drug) for each in conditions for drug in each.drugs.split(", ")}
    named_entries = [(kind, *name.split(" ", 1), np.nan, np.nan) for kind, name in sorted(entries)]
    codes = pd.DataFrame(
        named_entries + [(LAB, code, *about) for code, about in labs.items()],
        columns=["type", "code", "label", "mean", "spread"],
    ).astype({"type": pd.CategoricalDtype([DIAGNOSIS, MEDICATION, LAB]), "code": "category", "label": "category"})
    place = {code: position for position, code in enumerate(codes["code"])}

    def node(name: str) -> int:
        return place.get(name.split(" ")[0], -1)

    table = pd.DataFrame(conditions).assign(
        diagnosis=lambda t: t["diagnosis"].map(node), lab=lambda t: t["lab"].map(node)
    )
    choices = np.array([np.resize(list(map(node, each.drugs.split(", "))), DRUGS_EACH) for each in conditions])
    return Catalogue(codes, table, choices)


def _courses(
    first: np.ndarray, gaps: np.ndarray, catalogue: Catalogue, scale: Scale, random: np.random.Generator
) -> pd.DataFrame:
    """The `condition`s of each `visit`, with the patient's `choice` among their drugs."""
    weights, days = catalogue.conditions["weight"].to_numpy(float), catalogue.conditions["days"].to_numpy()
    visits = np.arange(len(first)).repeat(1 + random.poisson(scale.new_conditions * np.where(first, 1.5, 0.1)))
    conditions = random.choice(len(weights), len(visits), p=weights / weights.sum())
    ongoing = pd.DataFrame(
        {"visit": visits, "condition": conditions, "choice": random.integers(DRUGS_EACH, size=len(visits))}
    )
    courses, next_gap = [], np.r_[np.where(first, np.inf, gaps)[1:], np.inf]
    while len(ongoing):
        courses.append(ongoing)
        lasts = random.random(len(ongoing)) < np.exp(-next_gap[ongoing["visit"]] / days[ongoing["condition"]])
        ongoing = ongoing[lasts].assign(visit=lambda table: table["visit"] + 1)
    return pd.concat(courses[::-1]).drop_duplicates(["visit", "condition"])


def _entries(
    courses: pd.DataFrame, visits: int, catalogue: Catalogue, scale: Scale, random: np.random.Generator
) -> pd.DataFrame:
    visit, condition, choice = (courses[name].to_numpy() for name in ("visit", "condition", "choice"))
    about = catalogue.conditions.iloc[condition]

    def recorded(kind: str, visit: np.ndarray, node: np.ndarray, shift: np.ndarray | float = 0.0) -> pd.DataFrame:
        rows = pd.DataFrame({"visit": visit, "node": node, "shift": shift})
        return rows[(node >= 0) & (random.random(len(rows)) < RECORDED[kind])]

    labs = np.flatnonzero(catalogue.codes["type"] == LAB)
    routine = labs[(len(labs) * random.random(visits * scale.routine_labs) ** 3).astype(int)]
    parts = [
        recorded(DIAGNOSIS, visit, about["diagnosis"].to_numpy()),
        *(
            recorded(MEDICATION, visit, catalogue.drugs[condition, (choice + n) % DRUGS_EACH])
            for n in range(scale.drugs_taken)
        ),
        recorded(LAB, visit, about["lab"].to_numpy(), about["shift"].to_numpy(float)),
        recorded(LAB, np.arange(visits).repeat(scale.routine_labs), routine),
    ]
    return pd.concat(parts).drop_duplicates(["visit", "node"]).sort_values("visit", kind="stable", ignore_index=True)
