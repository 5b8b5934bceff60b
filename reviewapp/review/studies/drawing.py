"""Draws a study's samples."""

import json
from collections import defaultdict

import numpy as np
import pandas as pd
from django.db import connection
from msgspec.structs import replace

from reviewapp.accounts.models import Site
from reviewapp.audit.services import load_actions
from reviewapp.extracts.data import ExtractData, fingerprint_keys, fingerprint_text
from reviewapp.extracts.models import Extract
from reviewapp.extracts.population import Population
from reviewapp.jobs.running import Run
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import rows_without_partners
from reviewapp.review.locking import lock
from reviewapp.review.models import Assignment, Draw, Item, Review, Sample, Study
from reviewapp.review.signals import study_copied
from reviewapp.review.studies.copying import StudyWriter, delete_items
from reviewapp.review.studies.team import enrol_experts
from scoring.evaluation.sampling import in_overlap, random_sample, review_positions
from scoring.messages import InputError
from scoring.order import item_keys
from scoring.progress import part_of
from scoring.values.distinct import distinct_values

CHECKED_AT_ONCE = 20_000
"""Up to this many items, filtering an extract is quick enough to be done while the analyst waits."""

_DRAW_COLUMNS = ["sample_id", "item_id", "position", "row", "source_id", "group", "weight", "ranks"]
_ASSIGNMENT_COLUMNS = ["item_id", "review_id", "site_id", "round", "position"]


def check_design(extract: Extract, population: Population, stratified_size: int) -> None:
    """Refuse a draw that is bound to fail, where that is quick to tell. Any other says so when its job fails."""
    sites = {slug for slug, count in extract.site_counts.items() if count}
    if population.sites:
        sites &= set(population.sites)
    if not sites:
        raise InputError("The filter keeps no item. Choose a wider one.")
    if population.filters:
        if extract.item_count > CHECKED_AT_ONCE:
            return
        data = ExtractData.of(extract)
        sites = set(data.items["site"].iloc[replace(population, distinct=False).rows(data)])
    if stratified_size:
        _check_strata(stratified_size, site_count=len(sites))


def _check_strata(sample_size: int, site_count: int) -> None:
    if sample_size < 2 * site_count:
        raise InputError("A random sample that is drawn site by site needs at least two items for each site.")


def draw(run: Run, study: Study) -> None:
    data = ExtractData.of(study.extract, study.settings)
    kept = Population.from_json(study.population).rows(data)
    rows = _without_shaping_items(data, kept, study.rankings)
    ordered = {ranking: _in_rank_order(ranking, rows, len(data.items)) for ranking in study.rankings}
    draws = pd.concat([_sample(sample, study, data, rows, ordered) for sample in study.samples.all()])
    draws = draws.join(data.items, on="row")
    ranks = {str(ranking.public_id): _ranks(draws["row"], order) for ranking, order in ordered.items()}
    study.left_out = len(kept) - len(rows)
    study.site_counts = _counts(data.items["site"].iloc[rows])
    study.value_counts = _value_counts(data, rows)
    run.progress(0.1)
    delete_items(run, study)
    writer, items = StudyWriter(run, study), _items(draws)
    item_ids = writer.copy_items(data, items, part_of(run.progress, 0.1, 0.9))
    writer.insert(Draw, _DRAW_COLUMNS, _draws(draws, item_ids, ranks))
    writer.insert(Assignment, _ASSIGNMENT_COLUMNS, _assignments(study, items, item_ids))
    study_copied.send(Study, study=study, run=run)
    # Enrolling needs them, and no verdict should wait for the imports.
    load_actions()
    with run.finishing():
        lock(study)
        if study.is_closed:
            return
        study.state = Review.State.OPEN
        study.save(update_fields=["state", "left_out", "site_counts", "value_counts"])
        enrol_experts(study)
    _update_statistics()


def _update_statistics() -> None:
    """Until PostgreSQL has counted the new rows, it sorts the whole queue to find the first item."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {Assignment._meta.db_table}, {Item._meta.db_table}")


def _without_shaping_items(data: ExtractData, rows: np.ndarray, rankings: list[Ranking]) -> np.ndarray:
    """A ranking is never evaluated on items whose verdicts shaped it, and all samples share one population."""
    shaping = fingerprint_keys(text for ranking in rankings for text in ranking.shaped_by)
    rows = rows[~np.isin(data.items["fingerprint"].to_numpy()[rows], shaping)]
    if not len(rows):
        raise InputError("Every item of this population has shaped one of the rankings, so none can test it.")
    return rows


def _in_rank_order(ranking: Ranking, rows: np.ndarray, item_count: int) -> np.ndarray:
    in_population = np.zeros(item_count, bool)
    in_population[rows] = True
    ranked = rows_without_partners(ranking).to_numpy()
    return ranked[in_population[ranked]]


def _ranks(rows: pd.Series, order: np.ndarray) -> dict[int, int]:
    places = np.flatnonzero(np.isin(order, rows))
    return dict(zip(order[places].tolist(), (places + 1).tolist(), strict=True))


def _sample(
    sample: Sample, study: Study, data: ExtractData, rows: np.ndarray, ordered: dict[Ranking, np.ndarray]
) -> pd.DataFrame:
    if sample.ranking:
        drawn = ordered[sample.ranking][: sample.size]
        weights = np.ones(len(drawn))
    else:
        population = data.items.iloc[rows]
        strata = pd.factorize(population["site"], sort=True)[0] if study.stratified else None
        if strata is not None:
            _check_strata(sample.size, site_count=strata.max() + 1)
        positions, weights = random_sample(item_keys(population), sample.size, study.seed, strata)
        drawn = rows[positions]
    return pd.DataFrame(
        {"sample": sample.pk, "position": np.arange(1, len(drawn) + 1), "row": drawn, "weight": weights}
    )


def _items(draws: pd.DataFrame) -> pd.DataFrame:
    """A row for each item to judge. Of drawn twins, the first in the file stands for all."""
    records, source_ids = draws.drop_duplicates("row").sort_values("row"), defaultdict(list)
    for fingerprint, source_id in zip(records["fingerprint"].tolist(), records["source_id"].tolist(), strict=True):
        source_ids[fingerprint].append(source_id)
    first = records.drop_duplicates("fingerprint")[["fingerprint", "row", "site"]].reset_index(drop=True)
    return first.assign(key=list(map(fingerprint_text, source_ids)), source_ids=pd.Series(list(source_ids.values())))


def _draws(draws: pd.DataFrame, item_ids: dict[str, int], ranks: dict[str, dict[int, int]]) -> list[tuple]:
    return [
        (
            draw.sample,
            item_ids[fingerprint_text(draw.fingerprint)],
            draw.position,
            draw.row,
            draw.source_id,
            fingerprint_text(draw.group),
            draw.weight,
            json.dumps({ranking: of_row[draw.row] for ranking, of_row in ranks.items()}),
        )
        for draw in draws.itertuples()
    ]


def _assignments(study: Study, items: pd.DataFrame, item_ids: dict[str, int]) -> list[tuple]:
    items, site_ids = items.sort_values("fingerprint"), dict(Site.objects.values_list("slug", "pk"))
    fingerprints = items["fingerprint"].to_numpy(np.uint64)
    positions = review_positions(fingerprints, study.seed).tolist()
    rounds = np.where(in_overlap(fingerprints, study.overlap_share, study.seed), study.overlap_experts, 1).tolist()
    return sorted(
        (item_ids[key], study.pk, site_ids[site], number, position)
        for key, site, position, count in zip(items["key"], items["site"], positions, rounds, strict=True)
        for number in range(1, count + 1)
    )


def _counts(values: pd.Series) -> dict[str, int]:
    return {str(value): int(count) for value, count in values.value_counts().items() if count}


def _value_counts(data: ExtractData, rows: np.ndarray) -> list[tuple[str, dict[str, dict[str, int]]]]:
    by_site = {site: rows[places] for site, places in data.items.iloc[rows].groupby("site").indices.items()}

    def counts(codes: np.ndarray, values: list[str]) -> dict[str, int]:
        return {values[code]: count for code, count in enumerate(np.bincount(codes).tolist()) if count}

    counted = []
    for name, column in data.variables.items():
        codes, values = distinct_values(column)
        counted.append((str(name), {site: counts(codes[own], values) for site, own in by_site.items()}))
    return counted
