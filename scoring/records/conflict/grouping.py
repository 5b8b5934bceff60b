"""Sorts a table's columns into groups that tell something about each other. Each group gets its own networks.

A column that is related to no other can contradict nothing, so it is in no group, and costs neither time nor precision.
"""

from collections.abc import Collection

import numpy as np
from scipy.special import chdtri, xlogy

from scoring.records.conflict.layout import Layout

NARROW = 20
"""So few clinical columns form one group unscreened, which keeps relations that show only in three columns at once."""
GROUP_SIZE = 32
CROWDED = 2 * GROUP_SIZE
"""Among more related columns, the core takes in others only up to `NARROW`. Loose ones would blur its networks."""
SMALL_GROUP_SIZE = 12
"""Unrelated groups share their networks up to this size, since even the smallest network has its overhead."""
GUESTS = 4
"""A group also sees so many other columns, clinical or context: those that tell most about one of its own."""
MOST_GROUPS = 5
MOST_SCREENED = 1_000
"""These bound the time and the memory."""
BUCKETS = 4
"""To screen a column, its commonest level is set against so many runs of the others."""
FALSE_LINKS = 0.01
"""The probability that chance links any two columns of a table."""
LEAST_SHARE = 0.01
"""A link must also explain this share of one column's entropy, since in a large table anything is significant."""


def screened_rows(columns: int) -> int:
    """How many records to screen on. The work is their number times the square of the columns."""
    return int(np.clip(1.2e9 / max(columns, 1) ** 2, 4_000, 20_000))


def column_groups(layout: Layout, sample: np.ndarray, core: Collection[str]) -> list[list[str]]:
    """The names of each group's columns. `sample` has no twins. The `core` columns stay together, in the first."""
    clinical = np.flatnonzero(~layout.is_context)
    if len(clinical) < 2:
        return []
    information = mutual_information(_bucketed(layout, sample))
    if len(clinical) <= NARROW:
        groups = [clinical.tolist()]
    else:
        linked = clinical[information[np.ix_(clinical, clinical)].any(axis=1)].tolist()
        groups = _clusters(information, linked, [field for field in linked if layout.names[field] in core])
    return [[layout.names[field] for field in sorted(_with_guests(group, information))] for group in groups]


def mutual_information(buckets: np.ndarray) -> np.ndarray:
    """For each two columns of buckets, their mutual information, or 0 where a G-test leaves it to chance."""
    records, columns = buckets.shape
    held = (buckets[:, :, None] == np.arange(1, BUCKETS + 1)).reshape(records, -1).astype(np.float32)
    # These are counts, which single precision holds exactly. Those with bucket 0 follow from the margins.
    inner = (held.T @ held).astype(np.int32).reshape(columns, BUCKETS, columns, BUCKETS)
    margins = held.sum(axis=0).astype(np.int32).reshape(columns, BUCKETS)
    commonest = records - margins.sum(axis=1)
    edges = margins[:, :, None] - inner.sum(axis=3)
    corners = commonest[None, :] - edges.sum(axis=1)

    n_log_n = xlogy(np.arange(records + 1), np.arange(records + 1))
    of_edges = n_log_n[edges].sum(axis=1)
    joint = np.array([n_log_n[row].sum(axis=(0, 2)) for row in inner]) + of_edges + of_edges.T + n_log_n[corners]
    entropies = (n_log_n[records] - n_log_n[margins].sum(axis=1) - n_log_n[commonest]) / records
    information = entropies[:, None] + entropies - (n_log_n[records] - joint) / records

    freedoms = np.maximum((margins > 0).sum(axis=1), 1)
    critical = chdtri(np.arange(BUCKETS**2 + 1), FALSE_LINKS / (columns**2 / 2))
    is_significant = 2 * records * information > critical[np.outer(freedoms, freedoms)]
    is_telling = information >= LEAST_SHARE * np.minimum.outer(entropies, entropies)
    # Rounded, so that links of equal strength keep their order on any processor.
    return np.where(is_significant & is_telling & ~np.eye(columns, dtype=bool), information.round(9), 0)


def _bucketed(layout: Layout, sample: np.ndarray) -> np.ndarray:
    """Runs of levels in their order keep a code's family, and neighbouring numbers, together."""
    counts = layout.count(sample)
    bucket_of = np.zeros(len(counts), np.int8)
    for block in layout.blocks:
        others = np.delete(np.arange(block.start, block.stop), counts[block].argmax())
        others = others[counts[others] > 0]
        middles = np.cumsum(counts[others]) - counts[others] / 2
        runs = np.arange(len(others)) if len(others) <= BUCKETS else BUCKETS * middles // counts[others].sum()
        bucket_of[others] = 1 + runs
    return bucket_of[sample]


def _clusters(information: np.ndarray, linked: list[int], core: list[int]) -> list[list[int]]:
    """Join the columns along their strongest links first, as Kruskal's algorithm does, while the groups stay small."""
    with_core = list(core)
    cluster_of = {field: with_core if field in core else [field] for field in linked}
    strengths = np.triu(information[np.ix_(linked, linked)])
    links = np.argwhere(strengths)[np.argsort(-strengths[strengths > 0], kind="stable")]
    core_size = NARROW if len(linked) > CROWDED else GROUP_SIZE
    for one, other in links.tolist():
        first, second = cluster_of[linked[one]], cluster_of[linked[other]]
        has_core = bool(core) and (cluster_of[core[0]] is first or cluster_of[core[0]] is second)
        if first is not second and len(first) + len(second) <= (core_size if has_core else GROUP_SIZE):
            first += second
            cluster_of.update(dict.fromkeys(second, first))
    clusters = list({cluster[0]: cluster for cluster in cluster_of.values()}.values())
    clusters.sort(key=lambda cluster: (set(core).isdisjoint(cluster), -information[cluster].max(axis=1).sum()))
    groups: list[list[int]] = []
    for cluster in clusters:
        if groups and len(groups[-1]) + len(cluster) <= SMALL_GROUP_SIZE:
            groups[-1] += cluster
        else:
            groups.append(cluster)
    return groups[:MOST_GROUPS]


def _with_guests(group: list[int], information: np.ndarray) -> list[int]:
    told = information[group].max(axis=0)
    told[group] = 0
    return group + [field for field in np.argsort(-told, kind="stable")[:GUESTS].tolist() if told[field]]
