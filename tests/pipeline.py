"""Takes a table through the product's services, with the jobs done in process."""

import tempfile
from functools import cache
from pathlib import Path

from reviewapp.extracts.services import import_file
from reviewapp.rankings.services import start_ranking
from reviewapp.review.desk.queue import next_offer
from reviewapp.review.desk.verdicts import give_verdict
from reviewapp.review.studies.services import draw_study
from reviewapp.review.worklists.services import start_worklist
from scoring.simulate.registry import simulate_registry
from tests.working import run_jobs


@cache
def simulated(size=300, seed=0):
    """The records, and the ids of the implausible ones."""
    records, truth = simulate_registry(size, seed)
    return records, frozenset(truth["id"][truth["implausible"].astype(int) == 1])


def make_extract(actor, records=None, *, name="registry.csv", **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        (simulated()[0] if records is None else records).to_csv(path, index=False)
        return import_file(actor=actor, path=path, name=name, **options)


def make_ranking(actor, extract, detector="fpof", **options):
    return _finished(start_ranking(actor=actor, extract=extract, detector=detector, **options))


def make_study(actor, extract, rankings=None, **options):
    if rankings is None and "preset" not in options:
        rankings = [make_ranking(actor, extract)]
    options = {"name": "Study", "top_size": 10, "random_size": 10, "seed": 1} | options
    return _finished(draw_study(actor=actor, extract=extract, rankings=rankings or [], **options))


def make_worklist(actor, extract, detector="fpof"):
    return _finished(start_worklist(actor=actor, extract=extract, ranking=make_ranking(actor, extract, detector)))


def judge(expert, review, answer="plausible", *, count=None, **details):
    """Answer the expert's next items, or all. `answer` is a code, or a function of the item. Returns the items."""
    items = []
    while len(items) != count and (offer := next_offer(expert=expert, review=review)):
        assert offer.item not in items, "an answered item came back"
        give_verdict(expert=expert, offer=offer, answer=answer(offer.item) if callable(answer) else answer, **details)
        items.append(offer.item)
        if not review.blind:
            run_jobs()
    return items


def by_truth(implausible_ids):
    return lambda item: "implausible" if item.source_ids[0] in implausible_ids else "plausible"


def _finished(row):
    run_jobs()
    row = type(row).objects.get(pk=row.pk)
    assert row.job.state == "done", row.job.error
    return row
