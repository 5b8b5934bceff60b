"""Adds what follows from a tumour's TNM: its stage group, its size and its counts of nodes."""

import re

import numpy as np

from scoring.simulate.registry.sites import SITES
from scoring.simulate.registry.table import Table

WITH_A_TNM_OF_THEIR_OWN = "8240/3|8243/3|8249/3"
"""Neuroendocrine tumours, whose categories the profiles don't hold."""
YOUNG_THYROID_AGE = 55
STATED_SHARE = 0.9
"""How often a registry knows a size or a count of nodes."""


def add_stages(records: Table, rng: np.random.Generator) -> None:
    unstaged = records.having(morphology=WITH_A_TNM_OF_THEIR_OWN) | records.having(topography="C18.1")
    records.put(unstaged, t_prefix="", t="", n_prefix="", n="", m_prefix="", m="", metastasis_site="")
    records["stage"] = records.apply(_stage_group, "site", "t", "n", "m")
    young = records.having(site="thyroid") & (records["age_at_diagnosis"] < YOUNG_THYROID_AGE)
    records.put(young & records.having(m="0"), stage="I")
    records.put(young & records.having(m="1"), stage="II")
    # Clinical and post-therapy stage groups of these sites differ from the pathological ones in the profiles.
    records.put(records.having(site="stomach|oesophagus", t_prefix="c|yp", m="0"), stage="")

    measured = records.having(t_prefix="p|c") & (rng.random(records.size) < STATED_SHARE)
    counted = records.having(n_prefix="p|yp") & (rng.random(records.size) < STATED_SHARE)
    for site, profile in SITES.items():
        here = records.having(site=site)
        if profile.sizes:
            _draw_numbers(records, here & measured, "t", profile.sizes, "tumour_size_mm", rng)
        if profile.node_counts:
            _draw_numbers(records, here & counted, "n", f"0:0-0 0(sn):0-0 {profile.node_counts}", "nodes_positive", rng)
    rows = np.flatnonzero(records["nodes_positive"] >= 0)
    negative = np.where(records.having(n="0(sn)|1(sn)|1mi")[rows], rng.integers(1, 4, len(rows)), 0)
    negative = np.where(negative, negative, 1 + rng.negative_binomial(6, 0.3, len(rows)))
    records.put(rows, nodes_examined=records["nodes_positive"][rows] + negative)


def _stage_group(site: str, *categories: str) -> str:
    for entry in SITES[site].stages.split():
        stage, patterns = entry.split(":")
        if all(map(re.match, patterns.split("/"), categories)):
            return stage
    return ""


def _draw_numbers(records: Table, among: np.ndarray, by: str, ranges: str, name: str, rng: np.random.Generator) -> None:
    rows = np.flatnonzero(among)
    categories = records[by][rows]
    for entry in ranges.split():
        category, least, most = re.split("[:-]", entry)
        chosen = rows[categories == records.encode([category])[0]]
        records[name][chosen] = rng.triangular(int(least), int(least), int(most) + 1, len(chosen))
