"""How far a study has come, by site and by expert. Nothing here depends on samples or answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q

from reviewapp.accounts.models import Site, User
from reviewapp.review.models import Assignment, Reviewer, Study
from reviewapp.web.sql import joined_function, select

USUAL_SECONDS = 60
"""Stands in for the time that a verdict takes until the study has some."""

_PACES = """
    SELECT expert_id, COUNT(*), COUNT(CASE WHEN seconds >= 0 THEN 1 END), SUM(CASE WHEN seconds >= 0 THEN seconds END)
    FROM review_verdict WHERE review_id = %(study)s AND revision = 1 GROUP BY expert_id
"""
"""Version 0.1.0 stored negative times when the clock was set back."""
_WAITING = f"""
    SELECT
        item_id,
        MIN(site_id) AS site,
        COUNT(CASE WHEN reserved_for_id IS NULL AND round != {Assignment.ADJUDICATION} THEN 1 END) AS verdicts,
        COUNT(CASE WHEN reserved_for_id IS NULL AND round = {Assignment.ADJUDICATION} THEN 1 END) AS disputes,
        {{joined}}(CAST(reserved_for_id AS text), ' ') AS reserved_for,
        (
            SELECT {{joined}}(CAST(expert_id AS text), ' ') FROM review_verdict
            WHERE item_id = waiting.item_id AND revision = 1
        ) AS answered_by
    FROM review_assignment waiting WHERE review_id = %(study)s AND done = FALSE GROUP BY item_id
"""
"""For each waiting item, what is open to the team, and the ids of those who can take none of that."""
_WAITING_ALIKE = f"""
    SELECT site, verdicts, disputes, reserved_for, answered_by, COUNT(*) FROM ({_WAITING}) items GROUP BY 1, 2, 3, 4, 5
"""

Post = tuple[int, bool]
"""A site's id, and whether the work there is adjudication."""
Teams = defaultdict[Post, set[int]]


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
    counts = {} if study.state == Study.State.PREPARING else _site_counts(study)
    free, stuck, reserved = _waiting_work(study, teams)
    given, pace = _paces(study)
    sites = [_site(site, counts[site.pk], teams, stuck, pace) for site in Site.objects.filter(pk__in=counts)]

    experts = []
    for reviewer in reviewers:
        (verdicts, seconds), kept = given.get(reviewer.user_id, (0, None)), reserved.get(reviewer.user_id, 0)
        sites_served = [site for site in reviewer.user.sites.all() if site.pk in counts and _is_active(reviewer)]
        posts = [(site.pk, reviewer.adjudicates) for site in sites_served]
        left = kept + sum(free[post] / len(teams[post]) for post in posts)
        minutes = left * (seconds or pace) / 60
        experts.append(ExpertProgress(reviewer.user, reviewer.adjudicates, verdicts, seconds, kept, minutes))
    return Progress(sites, experts)


def stuck_verdicts_by_item(study: Study, site: Site) -> dict[int, int]:
    """For each of the site's items, by its id, how many of its wanted verdicts nobody in the team can give."""
    team = _teams(_reviewers(study))[site.pk, False]
    stuck = {
        item: verdicts - len(team.difference(_ids(reserved_for), _ids(answered_by)))
        for item, site_id, verdicts, _disputes, reserved_for, answered_by in _select(_WAITING, study)
        if site_id == site.pk
    }
    return {item: count for item, count in stuck.items() if count > 0}


def _paces(study: Study) -> tuple[dict[int, tuple[int, float | None]], float]:
    """Each expert's number of verdicts and mean seconds, and the mean seconds of all."""
    rows = select(_PACES, study=study)
    given = {expert: (verdicts, seconds / timed if timed else None) for expert, verdicts, timed, seconds in rows}
    all_timed, all_seconds = sum(row[2] for row in rows), sum(row[3] or 0 for row in rows)
    return given, all_seconds / all_timed if all_seconds else USUAL_SECONDS


def _reviewers(study: Study) -> list[Reviewer]:
    return list(study.reviewers.select_related("user").prefetch_related("user__sites").order_by("user__username"))


def _is_active(reviewer: Reviewer) -> bool:
    return reviewer.user.is_active and reviewer.user.is_expert


def _site_counts(study: Study) -> dict[int, Mapping[str, Any]]:
    dispute = Q(round=Assignment.ADJUDICATION)
    rows = study.assignments.values("site").annotate(
        wanted=Count("pk", filter=~dispute),
        given=Count("pk", filter=~dispute & Q(done=True)),
        disputes=Count("pk", filter=dispute & Q(done=False)),
    )
    return {row["site"]: row for row in rows}


def _teams(reviewers: Iterable[Reviewer]) -> Teams:
    teams = Teams(set)
    for reviewer in filter(_is_active, reviewers):
        for site in reviewer.user.sites.all():
            teams[site.pk, reviewer.adjudicates].add(reviewer.user_id)
    return teams


def _waiting_work(study: Study, teams: Teams) -> tuple[Counter[Post], Counter[Post], Counter[int]]:
    """The waiting assignments that are open to each post's team, those that are stuck, and each person's own.

    Stuck are those that are left over when everyone has taken all they can: one of each item.
    """
    free, stuck, reserved = Counter[Post](), Counter[Post](), Counter[int]()
    for site, verdicts, disputes, reserved_for, answered_by, items in _select(_WAITING_ALIKE, study):
        for person in _ids(reserved_for):
            reserved[person] += items
        for post, wanted in (((site, False), verdicts), ((site, True), disputes)):
            able = teams[post].difference(_ids(reserved_for), _ids(answered_by))
            free[post] += items * wanted
            stuck[post] += items * max(wanted - len(able), 0)
    return free, stuck, reserved


def _select(sql: str, study: Study) -> list[tuple[Any, ...]]:
    return select(sql.format(joined=joined_function()), study=study)


def _ids(joined: str | None) -> list[int]:
    return list(map(int, (joined or "").split()))


def _site(site: Site, counts: Mapping[str, Any], teams: Teams, stuck: Counter[Post], pace: float) -> SiteProgress:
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
