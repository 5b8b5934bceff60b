"""What waits for whom in a source. It hints at scores, so only the unblinded may see it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from reviewapp.accounts.models import Role
from reviewapp.extracts.models import Extract, Upload
from reviewapp.findings.index import Index
from reviewapp.findings.queries.counts import count_queries
from reviewapp.findings.queries.selectors import queries_of
from reviewapp.review.models import Review


class Waiting(NamedTuple):
    who: str
    what: str
    number: int
    page: str
    role: Role = Role.ANALYST
    """Who may open the page."""


def waiting_in(extract: Extract) -> list[Waiting]:
    """The reviews and uploads of the extract's source, and the queries about its own records."""
    return [each for each in (*_for_experts(extract), *_queries(extract), *_for_admins(extract)) if each.number]


def _for_experts(extract: Extract) -> Iterator[Waiting]:
    reviews = Review.objects.filter(extract__source=extract.source_id, state=Review.State.OPEN).order_by("blind", "pk")
    counted = reviews.annotate(wanted=Count("assignments", filter=Q(assignments__done=False)))
    for review in counted.values("public_id", "name", "blind", "wanted", "extract__public_id", "worklist__unqueued"):
        if review["blind"]:
            what = _("Verdicts in the study “%(name)s”") % review
            yield Waiting(_("Experts"), what, review["wanted"], reverse("review:study", args=[review["public_id"]]))
        else:
            items = review["wanted"] + sum(review["worklist__unqueued"].values())
            page = reverse("review:worklist", args=[review["extract__public_id"]])
            yield Waiting(_("Experts"), _("Items in the worklist, most suspicious first"), items, page)


def _queries(extract: Extract) -> Iterator[Waiting]:
    counts = count_queries(queries_of(Index(extract))).overall
    page = reverse("findings:queries", args=[extract.public_id])
    yield Waiting(_("Analysts"), _("Queries to send"), counts.not_sent, page)
    yield Waiting(_("Reporters"), _("Queries to answer, not yet overdue"), counts.sent, page)
    yield Waiting(_("Reporters"), _("Queries that are overdue"), counts.overdue, page)


def _for_admins(extract: Extract) -> Iterator[Waiting]:
    uploads = Upload.objects.filter(source=extract.source_id, extract=None).count()
    yield Waiting(_("Admins"), _("Uploads that are not imported"), uploads, reverse("extracts:sources"), Role.ADMIN)
