import secrets
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import BlindingLock, Extract
from reviewapp.extracts.population import Population
from reviewapp.extracts.selectors import require_unblinded
from reviewapp.jobs.models import Job
from reviewapp.jobs.parts import cancel
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import require_current_values
from reviewapp.rankings.services import start_ranking
from reviewapp.review.locking import lock, lock_open, lock_with_open_worklist
from reviewapp.review.models import Review, Sample, Study
from reviewapp.review.signals import study_closed
from reviewapp.review.studies.copying import DELETED_AT_ONCE, delete_with_files
from reviewapp.review.studies.drawing import check_design
from reviewapp.review.studies.team import set_reviewer
from reviewapp.review.tasks import delete_study, prepare_if_ready, refill_running_worklist
from reviewapp.web.errors import StateError
from scoring.messages import InputError

LARGEST_SAMPLE = 20_000
MOST_OVERLAP_EXPERTS = 10
LONGEST_INSTRUCTIONS = 20_000

DRAWN = Action("study.drawn", _("Drew a study"), hints_at_scores=True)
INSTRUCTED = Action("study.instructed", _("Changed a study’s instructions"))
CLOSED = Action("study.closed", _("Closed a study"))
DISCARDED = Action("study.discarded", _("Discarded a study"))


def draw_study(
    *,
    actor: User,
    extract: Extract,
    name: str,
    rankings: Sequence[Ranking] = (),
    preset: str = "",
    top_size: int = 300,
    random_size: int = 300,
    sites: Sequence[str] = (),
    filters: dict[str, list[str]] | None = None,
    stratified: bool = False,
    overlap_share: float = 0,
    overlap_experts: int = 2,
    adjudicators: Sequence[User] = (),
    instructions: str = "",
    seed: int | None = None,
    instead_of: Study | None = None,
) -> Study:
    """A preset brings its own rankings and sample sizes. The draw itself is a job, which waits for the rankings.

    The study that it is drawn `instead_of` is discarded.
    """
    require_unblinded(actor, extract.source)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    if preset:
        _check_preset(preset, extract, rankings)
        top_size = random_size = extract.kind.presets[preset].size
    elif not rankings and not random_size:
        raise InputError("A study needs a ranking or a random sample.")
    distinct = bool(preset) and extract.kind.presets[preset].distinct
    population = Population(sites=sorted(sites), filters=filters or {}, distinct=distinct)
    # Before the transaction, since it may read the whole extract.
    check_design(extract, population, stratified_size=random_size if stratified else 0)
    with transaction.atomic():
        if preset:
            rankings = _preset_rankings(actor, extract, preset, population, seed)
        _check_rankings(rankings, extract, population)
        study = Study.objects.create(
            extract=extract,
            settings=extract.settings,
            name=name,
            instructions=instructions,
            blind=True,
            seed=seed,
            created_by=actor,
            preset=preset,
            population=population.to_json(),
            stratified=stratified,
            overlap_share=overlap_share,
            overlap_experts=overlap_experts,
        )
        samples = [Sample(study=study, ranking=ranking, size=top_size) for ranking in dict.fromkeys(rankings)]
        Sample.objects.bulk_create([*samples, Sample(study=study, size=random_size)] if random_size else samples)
        DRAWN.record(
            actor, study, source=extract.source, seed=seed, detectors=[ranking.detector for ranking in rankings]
        )
        for adjudicator in adjudicators:
            set_reviewer(actor=actor, study=study, person=adjudicator, adjudicates=True)
        if instead_of:
            discard_study(actor=actor, study=instead_of)
        prepare_if_ready(study)
    study.refresh_from_db()
    return study


def _check_preset(preset: str, extract: Extract, rankings: Sequence[Ranking]) -> None:
    if rankings:
        raise InputError("A preset makes its own rankings. Choose either a preset or rankings.")
    if preset not in extract.kind.presets:
        raise InputError("There is no preset “%(name)s” for this extract.", name=preset)


def _preset_rankings(actor: User, extract: Extract, preset: str, population: Population, seed: int) -> list[Ranking]:
    return [
        start_ranking(actor=actor, extract=extract, detector=name, parameters=values, seed=seed, population=population)
        for name, values in extract.kind.presets[preset].detectors.items()
    ]


def _check_rankings(rankings: Sequence[Ranking], extract: Extract, population: Population) -> None:
    for ranking in rankings:
        if ranking.extract_id != extract.pk:
            raise InputError("Each ranking must be of the study’s own extract.")
        require_current_values(ranking, extract)
        if ranking.population and Population.from_json(ranking.population) != population:
            raise InputError("A ranking that a preset made covers only that study’s population. Choose another.")


@transaction.atomic
def set_instructions(*, actor: User, study: Study, instructions: str) -> None:
    lock_open(study)
    study.instructions = instructions
    study.save(update_fields=["instructions"])
    INSTRUCTED.record(actor, study, source=study.extract.source)


@transaction.atomic
def close_study(*, actor: User, study: Study) -> None:
    lock_with_open_worklist(study.extract.source, Q(pk=study.pk))
    lock_open(study)
    study.state, study.closed_at = Review.State.CLOSED, timezone.now()
    study.save(update_fields=["state", "closed_at"])
    study.assignments.filter(done=False).exclude(expert=None).update(expert=None, lease_ends_at=None)
    BlindingLock.objects.filter(study_id=study.public_id).delete()
    CLOSED.record(actor, study, source=study.extract.source)
    refill_running_worklist(study.extract.source)
    study_closed.send(Study, study=study, actor=actor)


@transaction.atomic
def discard_study(*, actor: User, study: Study) -> None:
    """Delete a study without verdicts. A large one is hidden at once, and a job then deletes its rows."""
    lock(study)
    if study.verdicts.exists():
        raise StateError("A study that has verdicts cannot be discarded. Close it instead.")
    DISCARDED.record(actor, study, source=study.extract.source)
    BlindingLock.objects.filter(study_id=study.public_id).delete()
    cancel(Job.objects.filter(pk=study.job_id or 0))
    if study.items.count() <= DELETED_AT_ONCE:
        delete_with_files(study)
        return
    study.reviewers.all().delete()
    study.samples.update(ranking=None)
    study.state, study.discarded, study.job = Review.State.CLOSED, True, delete_study.start(study_id=study.pk)
    study.save(update_fields=["state", "discarded", "job"])
