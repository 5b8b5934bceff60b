"""How far a study has come, by site and by expert. Nothing here depends on samples or answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Avg, Count, Q

from reviewapp.accounts.models import Site, User
from reviewapp.review.models import Assignment, Reviewer, Study

USUAL_SECONDS = 60
"""Stands in for the time that a verdict takes until the study has some."""
_MEAN_SECONDS = Avg("seconds", filter=Q(seconds__gte=0))
"""Version 0.1.0 stored negative times when the clock was set back."""

Post = tuple[int, bool]
"""A site's id, and whether the work there is adjudication."""


@dataclass(frozen=True)
class SiteProgress:
    site: Site
    wanted: int
    done: int
    to_adjudicate: int
    experts: int
    adjudicators: int
    minutes_left: float
    stuck_verdicts: int
    """Wanted verdicts that nobody in the team can give."""
    stuck_disputes: int
    """Items to adjudicate that nobody in the team can settle."""

    @property
    def lacks_expert(self) -> bool:
        return self.stuck_verdicts > 0 and not self.experts

    @property
    def lacks_second_expert(self) -> bool:
        return self.stuck_verdicts > 0 and self.experts > 0

    @property
    def lacks_adjudicator(self) -> bool:
        return self.stuck_disputes > 0


@dataclass(frozen=True)
class ExpertProgress:
    person: User
    adjudicates: bool
    verdicts: int
    seconds_each: float | None
    reserved: int
    minutes_left: float


@dataclass(frozen=True)
class Progress:
    sites: list[SiteProgress]
    experts: list[ExpertProgress]

    @property
    def wanted(self) -> int:
        return sum(site.wanted for site in self.sites)

    @property
    def done(self) -> int:
        return sum(site.done for site in self.sites)

    @property
    def to_adjudicate(self) -> int:
        return sum(site.to_adjudicate for site in self.sites)

    @property
    def minutes_left(self) -> float:
        return sum(site.minutes_left for site in self.sites)


def progress_of(study: Study) -> Progress:
    reviewers = _reviewers(study)
    teams = _teams(reviewers)
    stuck = Counter[Post]()
    for (_item, post), count in _stuck_assignments(study, teams).items():
        stuck[post] += count
    first_answers = study.verdicts.filter(revision=1)
    pace = first_answers.aggregate(seconds=_MEAN_SECONDS)["seconds"] or USUAL_SECONDS
    counts = _site_counts(study)
    sites = [_site(site, counts[site.pk], teams, stuck, pace) for site in Site.objects.filter(pk__in=counts)]

    by_expert = first_answers.values_list("expert").annotate(Count("pk"), mean=_MEAN_SECONDS)
    given = {expert: (verdicts, seconds) for expert, verdicts, seconds in by_expert}
    waiting = study.assignments.filter(done=False).exclude(reserved_for=None)
    reserved = dict(waiting.values_list("reserved_for").annotate(Count("pk")))
    experts = []
    for reviewer in reviewers:
        (verdicts, seconds), kept = given.get(reviewer.user_id, (0, None)), reserved.get(reviewer.user_id, 0)
        open_key = "open_disputes" if reviewer.adjudicates else "open"
        served = [site.pk for site in reviewer.user.sites.all() if site.pk in counts and _is_active(reviewer)]
        left = kept + sum(counts[site][open_key] / len(teams[site, reviewer.adjudicates]) for site in served)
        minutes = left * (seconds or pace) / 60
        experts.append(ExpertProgress(reviewer.user, reviewer.adjudicates, verdicts, seconds, kept, minutes))
    return Progress(sites, experts)


def stuck_verdicts_by_item(study: Study, site: Site) -> dict[int, int]:
    """For each of the site's items, by its id, how many of its wanted verdicts nobody in the team can give."""
    stuck = _stuck_assignments(study, _teams(_reviewers(study)))
    return {item: count for (item, post), count in stuck.items() if post == (site.pk, False)}


def _reviewers(study: Study) -> list[Reviewer]:
    return list(study.reviewers.select_related("user").prefetch_related("user__sites").order_by("user__username"))


def _is_active(reviewer: Reviewer) -> bool:
    return reviewer.user.is_active and reviewer.user.is_expert


def _site_counts(study: Study) -> dict[int, Mapping[str, Any]]:
    dispute, free = Q(round=Assignment.ADJUDICATION), Q(done=False, reserved_for=None)
    rows = study.assignments.values("site").annotate(
        wanted=Count("pk", filter=~dispute),
        given=Count("pk", filter=~dispute & Q(done=True)),
        disputes=Count("pk", filter=dispute & Q(done=False)),
        open=Count("pk", filter=~dispute & free),
        open_disputes=Count("pk", filter=dispute & free),
    )
    return {row["site"]: row for row in rows}


def _teams(reviewers: Iterable[Reviewer]) -> defaultdict[Post, set[int]]:
    teams = defaultdict[Post, set[int]](set)
    for reviewer in filter(_is_active, reviewers):
        for site in reviewer.user.sites.all():
            teams[site.pk, reviewer.adjudicates].add(reviewer.user_id)
    return teams


def _stuck_assignments(study: Study, teams: defaultdict[Post, set[int]]) -> Counter[tuple[int, Post]]:
    """How many waiting assignments are left over when everyone has taken all they can: one of each item."""
    waiting = study.assignments.filter(done=False)
    answered = study.verdicts.filter(revision=1, item__in=waiting.values("item")).values_list("item", "expert")
    reserved = waiting.exclude(reserved_for=None).values_list("item", "reserved_for")
    involved = defaultdict[int, set[int]](set)
    for item, expert in [*answered, *reserved]:
        involved[item].add(expert)
    free = waiting.filter(reserved_for=None).values_list("item", "site", "round")
    wanted = Counter((item, (site, number == Assignment.ADJUDICATION)) for item, site, number in free)
    return wanted - Counter({(item, post): len(teams[post] - involved[item]) for item, post in wanted})


def _site(
    site: Site, counts: Mapping[str, Any], teams: defaultdict[Post, set[int]], stuck: Counter[Post], pace: float
) -> SiteProgress:
    return SiteProgress(
        site=site,
        wanted=counts["wanted"],
        done=counts["given"],
        to_adjudicate=counts["disputes"],
        experts=len(teams[site.pk, False]),
        adjudicators=len(teams[site.pk, True]),
        minutes_left=(counts["wanted"] - counts["given"] + counts["disputes"]) * pace / 60,
        stuck_verdicts=stuck[site.pk, False],
        stuck_disputes=stuck[site.pk, True],
    )
