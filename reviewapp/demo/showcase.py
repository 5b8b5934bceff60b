"""A source that has been through the whole job: rankings, a finished study and an open worklist."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from django.utils.translation import gettext

from reviewapp.accounts.models import User
from reviewapp.extracts.kinds import Demo, Kind
from reviewapp.extracts.models import Extract
from reviewapp.extracts.services import import_file
from reviewapp.jobs.running import run_now
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.services import start_ranking
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.models import Assignment, Offer, Study, Verdict
from reviewapp.review.studies.services import close_study, draw_study
from reviewapp.review.worklists.services import start_worklist

SLIPS = 0.03
"""The share of simulated answers that are picked blindly, so that there is something to adjudicate."""


def show_kind(
    kind: Kind, admin: User, analyst: User, *, detectors: Sequence[str] = (), size: int, **design: Any
) -> None:
    assert kind.demo
    demo = kind.demo()
    extract = import_demo(kind, demo, admin, source_name(kind))
    rankings = [rank(extract, name, analyst) for name in detectors or [kind.best_detector(extract)]]
    study = draw_study(
        actor=analyst,
        extract=extract,
        name=gettext("Finished study"),
        rankings=rankings,
        top_size=size,
        random_size=size,
        **design,
    )
    run_now(study.job)
    _simulate_verdicts(study, demo)
    close_study(actor=analyst, study=study)
    run_now(start_worklist(actor=analyst, extract=extract, ranking=rankings[-1]).job)


def source_name(kind: Kind) -> str:
    return gettext("%(name)s (simulated)") % {"name": kind.label}


def import_demo(kind: Kind, demo: Demo, admin: User, name: str) -> Extract:
    with TemporaryDirectory() as folder:
        for filename, table in demo.files.items():
            table.to_csv(Path(folder, filename), index=False)
        return import_file(
            actor=admin, path=[Path(folder, filename) for filename in demo.files], name=name, kind=kind.name
        )


def rank(extract: Extract, detector: str, analyst: User) -> Ranking:
    ranking = start_ranking(actor=analyst, extract=extract, detector=detector)
    run_now(ranking.job)
    return ranking


def _simulate_verdicts(study: Study, demo: Demo) -> None:
    """Give the study's verdicts, each in a transaction of its own, so that a visitor's never waits for them all."""
    random, kind = Random(study.seed), study.extract.kind
    reviewers = list(study.reviewers.prefetch_related("user__sites").order_by("pk"))
    for adjudicating in (False, True):
        team = [reviewer.user for reviewer in reviewers if reviewer.adjudicates == adjudicating]
        waiting = study.assignments.filter(done=False).select_related("item", "site").order_by("position", "round")
        turns = {site: cycle([user for user in team if site in user.sites.all()]) for site in {a.site for a in waiting}}
        for assignment in waiting:
            if expert := next(turns[assignment.site], None):
                item = assignment.item
                item.review = study
                slips = assignment.round != Assignment.ADJUDICATION and random.random() < SLIPS
                answer = random.choice(kind.answers).code if slips else demo.truth[item.source_ids[0]]
                details = demo.details.get(item.source_ids[0])
                offer = Offer.objects.create(item=item, expert=expert, adjudicating=adjudicating)
                give_verdict(
                    expert=expert, offer=offer, answer=answer, details=details, origin=Verdict.Origin.SIMULATED
                )
