"""Who reviews a study. Becoming a reviewer is what blinds a person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Site, User
from reviewapp.audit.services import Action, has_seen_scores
from reviewapp.extracts.models import BlindingLock, Extract, Source
from reviewapp.extracts.overlap import sources_holding
from reviewapp.review.locking import lock, lock_all, lock_open, lock_open_reviews
from reviewapp.review.models import Assignment, Outcome, Review, Reviewer, Study, Verdict
from reviewapp.review.settling import update_dispute
from reviewapp.review.studies.progress import stuck_verdicts_by_item
from reviewapp.web.errors import StateError
from scoring.messages import InputError

REVIEWER_SET = Action("study.reviewer_set", _("Named a reviewer or adjudicator"))
REASSIGNED = Action("study.reassigned", _("Reassigned items"))
WAIVED = Action("study.verdicts_waived", _("Did without verdicts that nobody could give"))


def active_experts() -> QuerySet[User]:
    return User.objects.filter(is_active=True, is_expert=True).order_by("username")


def sites_without_expert(extract: Extract) -> QuerySet[Site]:
    present = [slug for slug, count in extract.site_counts.items() if count]
    return Site.objects.filter(slug__in=present).exclude(experts__in=active_experts())


def enrol_experts(study: Study) -> None:
    """Experts who are also analysts are left to choose, since joining locks them out of their other work."""
    sources = sources_holding(study.extract)
    for expert in active_experts().filter(is_analyst=False, sites__slug__in=list(study.site_counts)).distinct():
        _enrol(study, expert, sources)


@transaction.atomic
def follow_person(person: User) -> None:
    """After a change of roles or sites: join the open studies that now fit, or give back all items."""
    open_reviews = lock_open_reviews()
    if not (person.is_active and person.is_expert):
        _give_back(person, Assignment.objects.filter(done=False))
        return
    if not person.is_analyst:
        sites = person.sites.all()
        for study in Study.objects.filter(pk__in=[review.pk for review in open_reviews]):
            if any(site.slug in study.site_counts for site in sites):
                _enrol(study, person)


@transaction.atomic
def leave_sites(person: User, sites: QuerySet[Site]) -> None:
    """Give back these sites' items, also reassigned ones that are judged, which would else stay open to the person."""
    lock_open_reviews()
    _give_back(person, Assignment.objects.filter(site__in=sites))


def _give_back(person: User, assignments: QuerySet[Assignment]) -> None:
    assignments.filter(expert=person, done=False).update(expert=None, lease_ends_at=None)
    assignments.filter(reserved_for=person).update(reserved_for=None)


@transaction.atomic
def follow_extract(extract: Extract) -> None:
    """The items of a study may be imported again under another source, where their scores would give them away."""
    of_kind = Q(blind=True, extract__source__kind_name=extract.source.kind_name)
    # An import goes on to move the source's worklist, which may be older than a study.
    reviews = Review.objects.filter(of_kind | Q(extract__source=extract.source_id)).exclude(state=Review.State.CLOSED)
    for study in Study.objects.filter(pk__in=[review.pk for review in lock_all(reviews)]):
        team = [reviewer.user for reviewer in study.reviewers.select_related("user")]
        _blind(study, team, sources_holding(study.extract))


@transaction.atomic
def set_reviewer(*, actor: User, study: Study, person: User, adjudicates: bool = False) -> None:
    """An adjudicator gets only the items that others disagree on or are unsure of."""
    lock(study)
    if study.is_closed:
        raise StateError("A closed study’s team can no longer be changed.")
    reviewer = _enrol(study, person)
    if reviewer.adjudicates != adjudicates:
        reviewer.adjudicates = adjudicates
        reviewer.save(update_fields=["adjudicates"])
        _give_back(person, study.assignments.filter(done=False))
    REVIEWER_SET.record(actor, study, source=study.extract.source, person=person.username, adjudicates=adjudicates)


@transaction.atomic
def reassign(*, actor: User, study: Study, site: Site, to: User | None, count: int | None = None) -> int:
    """Keep a site's waiting items for one expert, whatever their sites. With nobody, give them back."""
    lock_open(study)
    waiting = study.assignments.filter(site=site, done=False).order_by("position", "round")
    if to:
        adjudicating = Q(round=Assignment.ADJUDICATION)
        waiting = waiting.filter(adjudicating if _enrol(study, to).adjudicates else ~adjudicating)
        theirs = Assignment.objects.filter(item=OuterRef("item"), reserved_for=to)
        waiting = waiting.exclude(Exists(Verdict.objects.filter(item=OuterRef("item"), expert=to)) | Exists(theirs))
        # Nobody gives two of an item's verdicts, so one assignment of each item moves.
        chosen = list(dict(waiting.values_list("item", "pk")).values())
    else:
        chosen = list(waiting.exclude(reserved_for=None, expert=None).values_list("pk", flat=True))
    moved = study.assignments.filter(pk__in=chosen[:count]).update(reserved_for=to, expert=None, lease_ends_at=None)
    REASSIGNED.record(
        actor, study, source=study.extract.source, site=site.slug, to=to.username if to else None, items=moved
    )
    return moved


@transaction.atomic
def waive_verdicts(*, actor: User, study: Study, site: Site) -> int:
    """Stop waiting for a site's verdicts that nobody in the team can give, so that its disputes can be adjudicated.

    Every item still wants one verdict. Returns how many were waived.
    """
    lock_open(study)
    wanted = study.assignments.filter(site=site).exclude(round=Assignment.ADJUDICATION)
    untaken_first = wanted.order_by("done", *(F(name).asc(nulls_first=True) for name in ("reserved_for", "expert")))
    assignments = defaultdict[int, list[int]](list)
    for item_id, assignment_id in untaken_first.values_list("item", "pk"):
        assignments[item_id].append(assignment_id)
    stuck = stuck_verdicts_by_item(study, site)
    waived = [pk for item_id, count in stuck.items() for pk in assignments[item_id][:-1][:count]]
    if not waived:
        return 0
    study.assignments.filter(pk__in=waived).delete()
    for item in study.items.filter(pk__in=stuck, outcome=Outcome.UNSURE).select_related("review", "site"):
        update_dispute(item)
    WAIVED.record(actor, study, source=study.extract.source, site=site.slug, verdicts=len(waived))
    return len(waived)


def _enrol(study: Study, person: User, sources: Sequence[Source] = ()) -> Reviewer:
    """Make the person a reviewer, blind to the `sources` that hold the study's items. By default these are sought."""
    if not (person.is_active and person.is_expert):
        raise InputError("Only an active expert can review a study.")
    if reviewer := study.reviewers.filter(user=person).first():
        return reviewer
    sources = sources or sources_holding(study.extract)
    _blind(study, [person], sources)
    seen = any(has_seen_scores(person, source) for source in sources)
    return Reviewer.objects.create(study=study, user=person, had_seen_scores=seen)


def _blind(study: Study, people: Iterable[User], sources: Iterable[Source]) -> None:
    locks = [
        BlindingLock(study_id=study.public_id, extract=study.extract, user=person, source=source)
        for person, source in product(people, sources)
    ]
    BlindingLock.objects.bulk_create(locks, ignore_conflicts=True)
