"""The verdicts that a ranking learns from, frozen when it starts, so that every attempt gives the same result."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData, fingerprint_keys, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.storage import read_table, write_table
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.signals import judged_rows_wanted


def freeze_labels(ranking: Ranking, answers: Mapping[str, str]) -> None:
    """`answers` holds the code of an answer for each fingerprint. Only those of the ranking's extract are kept."""
    labels = pd.DataFrame({"fingerprint": list(answers), "answer": list(answers.values())})
    labels = labels[fingerprint_keys(answers).isin(StoredIndex(ranking.extract, ranking.settings).fingerprints)]
    if len(labels):
        ranking.labels_path = write_table(f"{ranking.prefix}/labels.parquet", labels)
        ranking.save(update_fields=["labels_path"])


def read_labels(ranking: Ranking, data: ExtractData, rows: np.ndarray) -> tuple[pd.Series | None, list[str]]:
    """The answer for each of these items, or "", and the fingerprints of those that have one."""
    if not ranking.labels_path:
        return None, []
    labels = read_table(ranking.labels_path)
    places = fingerprint_keys(labels["fingerprint"]).get_indexer(data.items["fingerprint"].to_numpy()[rows])
    answers = np.append(labels["answer"].to_numpy(object), "")[places]
    return pd.Series(answers, dtype=str), labels["fingerprint"].iloc[np.unique(places[places >= 0])].tolist()


def under_every_version(ranking: Ranking, fingerprints: Sequence[str]) -> list[str]:
    """These fingerprints, and those that the same records have now: with a later follow-up, or under other settings."""
    if not fingerprints:
        return []
    keys = fingerprint_keys(fingerprints)
    index = StoredIndex(ranking.extract)
    versions = index.fingerprint_versions
    meant = np.any([pd.Index(version).isin(keys) for version in versions], axis=0)
    for _, rows in judged_rows_wanted.send(Ranking, index=index, fingerprints=set(fingerprints)):
        meant[rows] = True
    return sorted({*fingerprints, *(fingerprint_text(key) for version in versions for key in version[meant])})
