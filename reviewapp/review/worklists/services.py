from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import require_unblinded
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import require_current_values
from reviewapp.rankings.services import recommended_ranking
from reviewapp.review.locking import lock_all
from reviewapp.review.models import Worklist
from reviewapp.review.selectors import later_worklist, running_worklists
from reviewapp.review.tasks import prepare_if_ready
from reviewapp.review.worklists.refill import close
from reviewapp.web.errors import StateError
from scoring.messages import InputError

STARTED = Action("worklist.started", _("Started a worklist"), hints_at_scores=True)
CLOSED = Action("worklist.closed", _("Closed a worklist"), hints_at_scores=True)


@transaction.atomic
def start_worklist(
    *, actor: User, extract: Extract, ranking: Ranking | None = None, instructions: str = ""
) -> Worklist:
    """Without a ranking, it takes the recommended one. Once open, it replaces the source's earlier worklist."""
    require_unblinded(actor, extract.source)
    if ranking and ranking.extract_id != extract.pk:
        raise InputError("The ranking must be of the worklist’s own extract.")
    extract.source.lock()
    if later := later_worklist(extract):
        raise StateError(
            "The source’s worklist runs on the later extract “%(name)s”. Close it before you start one here.",
            name=later.extract.name,
        )
    ranking = ranking or recommended_ranking(actor=actor, extract=extract)
    require_current_values(ranking, extract)
    return create_worklist(actor, extract, ranking, instructions)


def create_worklist(actor: User | None, extract: Extract, ranking: Ranking, instructions: str) -> Worklist:
    worklist = Worklist.objects.create(
        extract=extract,
        settings=extract.settings,
        name=extract.source.name,
        instructions=instructions,
        blind=False,
        seed=ranking.seed,
        ranking=ranking,
        created_by=actor,
    )
    STARTED.record(actor, worklist, source=extract.source, detector=ranking.detector)
    prepare_if_ready(worklist)
    return worklist


@transaction.atomic
def close_worklist(*, actor: User, worklist: Worklist) -> None:
    """With the open worklist goes the one that is being prepared to follow it."""
    running = lock_all(running_worklists(worklist.extract.source))
    ends_all = any(each == worklist and each.is_open for each in running)
    for each in [worklist, *(running if ends_all else ())]:
        close(each)
    CLOSED.record(actor, worklist, source=worklist.extract.source)
