"""A source's ranking and its running worklist follow its newest extract."""

from reviewapp.extracts.models import Extract
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.services import repeated_ranking
from reviewapp.review.locking import lock_all
from reviewapp.review.models import Worklist
from reviewapp.review.selectors import running_worklists
from reviewapp.review.worklists.services import create_worklist


def follow_newest(extract: Extract) -> None:
    """Rank the extract as its source was ranked, and move a running worklist on to it. Lock the source first.

    No worklist starts where none runs: an analyst closed it, or may want a study whose experts have seen no score.
    """
    if running := lock_all(running_worklists(extract.source)):
        _move(running[-1], extract)
        return
    rankings = Ranking.objects.filter(extract__source=extract.source, population__isnull=True)
    if last := rankings.order_by("pk").last():
        repeated_ranking(last, extract)


def move_back_from(extract: Extract) -> None:
    """Before the newest extract is deleted, start its running worklist on the one before it."""
    newest = extract.source.extracts.exclude(pk=extract.pk).order_by("pk").last()
    running = running_worklists(extract.source)
    if newest is None or running.filter(extract=newest, settings=newest.settings).exists():
        return
    if (worklist := running.last()) and worklist.extract_id == extract.pk:
        _move(worklist, newest)


def _move(worklist: Worklist, extract: Extract) -> None:
    """Experts go on with the worklist until its successor opens, so a failed ranking stops nobody."""
    create_worklist(None, extract, repeated_ranking(worklist.ranking, extract), worklist.instructions)
