from functools import partial

import numpy as np

from reviewapp.accounts.models import Role
from reviewapp.extracts.storage import delete_below, write_table
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.parts import MERGE_FROM, SPLIT_AT
from reviewapp.jobs.registry import chore, job_type
from reviewapp.jobs.running import Run, Superseded
from reviewapp.rankings import parts
from reviewapp.rankings.computing import ExtractRanker
from reviewapp.rankings.labels import read_labels, under_every_version
from reviewapp.rankings.listing import (
    delete_abandoned_listings,
    delete_listing,
    new_listing,
    taking_turns,
    write_listing,
    write_unlisted,
)
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.shown import write_shown
from reviewapp.rankings.signals import ranking_finished
from scoring.messages import InputError
from scoring.progress import Progress, part_of


@job_type("rankings.rank", queue=Queue.LONG, role=Role.ANALYST)
def rank(run: Run, ranking_id: str) -> None:
    """A large ranking runs twice: to fit and hand out its parts, and to merge them."""
    ranking = Ranking.objects.filter(public_id=ranking_id).first()
    if ranking is None:
        raise InputError("The ranking has been deleted.")
    if (scored := list(run.job.parts.all())) and parts.is_readable(scored[0].arguments["model"]):
        _merge(run, ranking, scored)
    elif ranking.extract.kind.ranks_in_parts and ranking.extract.item_count > parts.MOST_IN_ONE_JOB:
        _split(run, ranking)
    else:
        ranker = _fitted(run, ranking, part_of(run.progress, 0.05, 0.6))
        score = ranker.own_scores_with_explanations if ranker.lists_every_item else ranker.own_scores
        _finish(run, ranking, ranker, score(part_of(run.progress, 0.6, MERGE_FROM)))


@job_type("rankings.score_part", queue=Queue.LONG, role=Role.ANALYST)
def score_part(run: Run, model: str, inputs: str, positions: str) -> None:
    if not parts.is_readable(model):
        return
    scores = parts.scored(model, inputs, positions)
    run.check()
    run.end(Job.State.DONE, progress=1, result=write_table(f"{inputs}-scores-{run.token}.parquet", scores))


def _fitted(run: Run, ranking: Ranking, progress: Progress) -> ExtractRanker:
    kind = ranking.extract.kind
    prepared = kind.prepare(ranking.detector, ranking.parameters, ranking.settings, ranking.seed)
    detector, shaped_by, own_rules, recorded, rule_count = prepared
    if "as_of" in detector.get_params():
        detector.set_params(as_of=ranking.extract.created_at.date())
    ranker = ExtractRanker(ranking, detector)
    labels, learnt_from = read_labels(ranking, ranker.data, ranker.rows)
    ranker.fit(labels, progress)
    ranking.shaped_by, ranking.version = under_every_version(ranking, [*shaped_by, *learnt_from]), detector.version
    ranking.own_rules, ranking.parameters = own_rules, ranking.parameters | dict(recorded)
    ranking.rules_run = rule_count._asdict() if rule_count else None
    with run.writing():
        ranking.save(update_fields=["shaped_by", "version", "own_rules", "rules_run", "parameters"])
    if not ranking.population and ranking.settings_id == ranking.extract.settings_id:
        kind.keep_learned(run, ranking.extract, detector)
    return ranker


def _split(run: Run, ranking: Ranking) -> None:
    ranker = _fitted(run, ranking, part_of(run.progress, 0.05, 0.2))
    folder = f"{ranking.parts_prefix}/{run.token}"
    try:
        run.split(score_part, parts.write_parts(ranker, folder, part_of(run.progress, 0.2, SPLIT_AT)))
    except Superseded:
        delete_below(folder)
        raise


def _merge(run: Run, ranking: Ranking, scored: list[Job]) -> None:
    if not all(part.result for part in scored):
        raise InputError("The workers run different versions of Plausibly. Upgrade them all, and try again.")
    ranker = ExtractRanker(ranking, parts.read_model(scored[0].arguments["model"]))
    _finish(run, ranking, ranker, parts.merged([part.result for part in scored], len(ranker.rows)))
    delete_below(ranking.parts_prefix)


def _finish(run: Run, ranking: Ranking, ranker: ExtractRanker, own_scores: np.ndarray) -> None:
    data, folder = ranker.data, f"{ranking.prefix}/{run.token}"
    table = ranker.table(own_scores, part_of(run.progress, MERGE_FROM, 0.93))
    ranking.item_count, ranking.listed_count = len(table), int(table["reason"].count())
    ranking.suspect_fields = sorted({name for fields in table["fields"].dropna() for name in fields})
    listing = new_listing(ranking, run.token)
    with run.writing():
        listing.save()
    try:
        if not data.kind.shows_rows_alone:
            rows = table["row"].to_numpy()[: ranking.listed_count]
            ranking.shown_path = write_shown(f"{folder}/shown.parquet", data, rows, part_of(run.progress, 0.93, 1))
        results = data.kind.with_results(table, ranker.detector, data)
        write_listing(listing, results[: ranking.listed_count], partial(taking_turns, run.writing))
        ranking.scores_path = write_unlisted(f"{folder}/unlisted.parquet", results, ranking.listed_count)
        with run.finishing():
            ranking.listing = listing
            ranking.save(
                update_fields=["listing", "listed_count", "scores_path", "shown_path", "item_count", "suspect_fields"]
            )
            ranking_finished.send(Ranking, ranking=ranking)
    except Exception:
        # After a lost connection the commit may have happened all the same, so ask before the result goes.
        if not Ranking.objects.filter(listing=listing).exists():
            delete_below(folder)
            delete_listing(listing)
        raise


chore(delete_abandoned_listings)
