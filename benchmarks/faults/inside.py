"""What the drill does and checks on the product's own database. Each function prints JSON."""

import json

from django.conf import settings
from django.db.models import Count, F, Q

from reviewapp.accounts.models import Site, User
from reviewapp.accounts.services.tokens import make_token
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract
from reviewapp.extracts.storage import listing
from reviewapp.jobs.broker import send
from reviewapp.jobs.models import Job
from reviewapp.jobs.running import run_now
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import start_ranking
from reviewapp.review.models import Item, Review, Verdict
from reviewapp.review.studies.services import draw_study
from reviewapp.review.worklists.services import start_worklist
from scoring.messages import Message
from tests.pipeline import make_extract, simulated
from tests.standing.traces import files_that_hold, tables_that_hold


def prepare(experts: int, items: int, worklist: bool, mark: str) -> None:
    """Another source, with people of its own. Each record's id begins with the `mark`."""
    seed = Extract.objects.count()
    manager = User.objects.create(username=f"manager-{seed}", is_admin=True, is_analyst=True)
    team = [User.objects.create(username=f"expert-{seed}-{number}", is_expert=True) for number in range(experts)]
    for expert in team:
        expert.sites.set(Site.objects.all())
    records = simulated(items, seed)[0]
    extract = make_extract(manager, records.assign(record_id=mark + records["record_id"]))
    if worklist:
        ranking = start_ranking(actor=manager, extract=extract, detector="fpof")
        run_now(ranking.job)
        review: Review = start_worklist(actor=manager, extract=extract, ranking=ranking)
    else:
        review = draw_study(actor=manager, extract=extract, name="Drill", random_size=items, overlap_share=0.2)
    run_now(review.job)
    tokens = [make_token(actor=person, name="drill") for person in (manager, *team)]
    ids = {"extract": str(extract.public_id), "review": str(review.public_id)}
    print(json.dumps(ids | {"manager": tokens[0], "experts": tokens[1:]}))


def traces(extract_id: str, mark: str) -> None:
    """The extract's files, and each table and each file of the data folder that holds the `mark`."""
    folders, files = listing(Extract(public_id=extract_id).prefix)
    print(json.dumps([*folders, *files, *tables_that_hold(mark), *files_that_hold(mark, settings.DATA_DIR)]))


def send_every_job_twice() -> None:
    for job in [*Job.objects.all()] * 2:
        send(job)
    print(json.dumps(Job.objects.count()))


def state() -> None:
    judged = Item.objects.annotate(planned=Count("assignments", filter=Q(assignments__round__gt=0), distinct=True))
    jobs = Job.objects.all()
    report = {
        "notes": list(Verdict.objects.values_list("note", flat=True)),
        "judged_too_often": judged.annotate(given=Count("verdicts", distinct=True))
        .filter(given__gt=F("planned"))
        .count(),
        "jobs_done": jobs.filter(state=Job.State.DONE).count(),
        "jobs_unfinished": jobs.filter(state__in=Job.UNFINISHED).count(),
        "failures": [str(Message.from_json(job.error)) for job in jobs.filter(state=Job.State.FAILED)],
        "broken_results": sum(not _is_whole(ranking) for ranking in Ranking.objects.all())
        + sum(len(ExtractData.of(extract).items) != extract.item_count for extract in Extract.objects.all()),
    }
    print(json.dumps(report))


def _is_whole(ranking: Ranking) -> bool:
    if not ranking.ready:
        return ranking.job.state != Job.State.DONE
    size = ranking.extract.item_count
    return len(read_scores(ranking, ["row"])) == size
