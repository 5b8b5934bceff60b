"""Draws a study's samples and copies their items into the database."""

import numpy as np
import pandas as pd
from django.db import connection
from msgspec.structs import replace

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData, fingerprint_keys, fingerprint_text
from reviewapp.extracts.models import Extract
from reviewapp.extracts.population import Population
from reviewapp.jobs.running import Run
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import rows_without_partners
from reviewapp.review.locking import lock
from reviewapp.review.models import Assignment, Draw, Item, Review, Sample, Study
from reviewapp.review.standing.entering import ItemRecords
from reviewapp.review.studies.team import enrol_experts
from scoring.evaluation.sampling import in_overlap, random_sample, review_positions
from scoring.messages import InputError
from scoring.order import item_keys

CHECKED_AT_ONCE = 20_000
"""Up to this many items, filtering an extract is quick enough to be done while the analyst waits."""

ROWS_AT_ONCE = 2_000
"""Building one statement for a large study would leave its transaction silent for longer than PostgreSQL allows."""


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
    run.progress(0.3)
    ordered = {ranking: _in_rank_order(ranking, rows, len(data.items)) for ranking in study.rankings}
    draws = pd.concat([_sample(sample, study, data, rows, ordered) for sample in study.samples.all()])
    draws = draws.join(data.items, on="row")
    ranks = {str(ranking.public_id): _ranks(draws["row"], order) for ranking, order in ordered.items()}
    run.progress(0.6)
    items = _items(study, data, draws)
    records = ItemRecords(study)
    records.read(item.fingerprint for item in items.values())
    study.left_out = len(kept) - len(rows)
    study.site_counts = _counts(data.items["site"].iloc[rows])
    study.value_counts = _value_counts(data, rows)
    with run.finishing():
        lock(study)
        if study.is_closed:
            return
        records.save(items.values())
        Draw.objects.bulk_create(_draws(draws, items, ranks), ROWS_AT_ONCE)
        Assignment.objects.bulk_create(_assignments(study, items), ROWS_AT_ONCE)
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


def _items(study: Study, data: ExtractData, draws: pd.DataFrame) -> dict[int, Item]:
    """By fingerprint, and in its order, so that not even primary keys follow the samples."""
    records = draws.drop_duplicates("row").sort_values(["fingerprint", "row"])
    source_ids = records.groupby("fingerprint")["source_id"].agg(list)
    first = records.drop_duplicates("fingerprint")
    rows = first["row"].to_numpy()
    sites = Site.objects.in_bulk(field_name="slug")
    return {
        record.fingerprint: Item(
            review=study,
            fingerprint=fingerprint_text(record.fingerprint),
            row=record.row,
            source_ids=ids,
            site=sites[record.site],
            shown=shown,
            concealed=concealed,
            variables=variables,
        )
        for record, ids, shown, concealed, variables in zip(
            first.itertuples(),
            source_ids,
            data.kind.show(data, rows),
            data.kind.conceal(data, rows),
            data.variables.iloc[rows].to_dict("records"),
            strict=True,
        )
    }


def _draws(draws: pd.DataFrame, items: dict[int, Item], ranks: dict[str, dict[int, int]]) -> list[Draw]:
    return [
        Draw(
            sample_id=draw.sample,
            item=items[draw.fingerprint],
            position=draw.position,
            row=draw.row,
            source_id=draw.source_id,
            group=fingerprint_text(draw.group),
            weight=draw.weight,
            ranks={ranking: of_row[draw.row] for ranking, of_row in ranks.items()},
        )
        for draw in draws.itertuples()
    ]


def _assignments(study: Study, items: dict[int, Item]) -> list[Assignment]:
    fingerprints = np.array(list(items), np.uint64)
    positions = review_positions(fingerprints, study.seed).tolist()
    rounds = np.where(in_overlap(fingerprints, study.overlap_share, study.seed), study.overlap_experts, 1).tolist()
    return [
        Assignment(item=item, review=study, site=item.site, round=number, position=position)
        for item, position, count in zip(items.values(), positions, rounds, strict=True)
        for number in range(1, count + 1)
    ]


def _counts(values: pd.Series) -> dict[str, int]:
    return {str(value): int(count) for value, count in values.value_counts().items() if count}


def _value_counts(data: ExtractData, rows: np.ndarray) -> list[tuple[str, dict[str, dict[str, int]]]]:
    by_site = {site: rows[places] for site, places in data.items.iloc[rows].groupby("site").indices.items()}
    return [
        (str(name), {site: _counts(values.iloc[site_rows]) for site, site_rows in by_site.items()})
        for name, values in data.variables.items()
    ]
