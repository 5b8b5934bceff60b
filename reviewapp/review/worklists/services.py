from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import require_unblinded
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import require_current_values
from reviewapp.rankings.services import recommended_ranking
from reviewapp.review.models import Worklist
from reviewapp.review.tasks import start_waiting_reviews
from reviewapp.review.worklists.refill import close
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
    ranking = ranking or recommended_ranking(actor=actor, extract=extract)
    require_current_values(ranking, extract)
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
    start_waiting_reviews()
    worklist.refresh_from_db()
    return worklist


@transaction.atomic
def close_worklist(*, actor: User, worklist: Worklist) -> None:
    close(worklist)
    CLOSED.record(actor, worklist, source=worklist.extract.source)
