from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import RestrictedError
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.cost import queue_by_size
from reviewapp.extracts.models import Extract
from reviewapp.extracts.population import Population
from reviewapp.extracts.storage import delete_below
from reviewapp.jobs.services import cancel_job
from reviewapp.rankings.models import MAX_SEED, Ranking
from reviewapp.rankings.signals import labels_wanted
from reviewapp.rankings.tasks import rank
from reviewapp.web.errors import StateError
from scoring.detector import detector_named
from scoring.messages import InputError

STARTED = Action("ranking.started", _("Started a ranking"), hints_at_scores=True)
DELETED = Action("ranking.deleted", _("Deleted a ranking"), hints_at_scores=True)


@transaction.atomic
def start_ranking(
    *,
    actor: User | None,
    extract: Extract,
    detector: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    seed: int = 0,
    population: Population | None = None,
) -> Ranking:
    """Queue a ranking of the extract. With a `population`, only its items are fitted and ranked."""
    detector = detector or extract.kind.best_detector(extract)
    chosen = detector_named(extract.kind.detectors, detector)
    if not 0 <= seed <= MAX_SEED:
        raise InputError("The seed must be a whole number from 0 to %(limit)s.", limit=MAX_SEED)
    public_id = uuid4()
    ranking = Ranking.objects.create(
        public_id=public_id,
        extract=extract,
        settings=extract.settings,
        detector=detector,
        parameters=chosen.checked_parameters(parameters or {}),
        seed=seed,
        version=chosen.version,
        population=population.to_json() if population else None,
        created_by=actor,
        job=rank.start(queue=queue_by_size(extract, chosen.quick_cells), ranking_id=str(public_id)),
    )
    if chosen.learns:
        labels_wanted.send(Ranking, ranking=ranking)
    STARTED.record(actor, ranking, source=extract.source, detector=ranking.detector, seed=seed)
    return ranking


def recommended_ranking(*, actor: User | None, extract: Extract) -> Ranking:
    """Start a ranking by the kind's best detector, unless one is ready that it would only repeat."""
    name = extract.kind.best_detector(extract)
    best = extract.kind.detectors[name]
    if not best.learns:
        defaults = best.checked_parameters({})
        prepared = extract.kind.prepare(name, defaults, extract.settings, 0)
        wanted = (defaults | dict(prepared.recorded), list(prepared.own_rules))
        alike = extract.rankings.filter(detector=name, version=best.version, settings=extract.settings)
        for ranking in alike.filter(population__isnull=True).exclude(scores_path="").order_by("-pk"):
            if (ranking.parameters, ranking.own_rules) == wanted:
                return ranking
    return start_ranking(actor=actor, extract=extract)


def repeated_ranking(earlier: Ranking, extract: Extract) -> Ranking:
    """Rank the extract with an earlier ranking's detector, parameters and seed.

    Where those were the recommended ones, or can no longer be used, it takes what is recommended now.
    """
    kind = extract.kind
    with suppress(InputError):
        detector = detector_named(kind.detectors, earlier.detector)
        parameters = {name: value for name, value in earlier.parameters.items() if name in detector.parameters()}
        recommended = (kind.best_detector(earlier.extract), detector.checked_parameters({}), 0)
        if (earlier.detector, detector.checked_parameters(parameters), earlier.seed) != recommended:
            return start_ranking(
                actor=None, extract=extract, detector=earlier.detector, parameters=parameters, seed=earlier.seed
            )
    return recommended_ranking(actor=None, extract=extract)


@transaction.atomic
def delete_ranking(*, actor: User, ranking: Ranking) -> None:
    DELETED.record(actor, ranking, source=ranking.extract.source, detector=ranking.detector)
    try:
        ranking.delete()
    except RestrictedError:
        raise StateError("A study or a worklist uses this ranking, so it cannot be deleted.") from None
    # The job's row is locked after the ranking's, as by the job itself, which may have ended meanwhile.
    with suppress(StateError):
        cancel_job(actor=actor, job=ranking.job)
    transaction.on_commit(partial(delete_below, ranking.prefix))
