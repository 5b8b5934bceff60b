"""Items with one cause share the top with others, take one answer, and teach the worklist."""

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.cli import main
from reviewapp.extracts.services import import_file
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.desk.alike import items_like, settle_alike
from reviewapp.review.models import Item, Offer
from scoring import score_files
from scoring.replay import Pool
from scoring.runner import load_files
from tests.kinds.samples import ID_COLUMNS, write_sample
from tests.kinds.systematic import KINDS, with_one_cause
from tests.pipeline import make_worklist

FINDING = {"observations": "implausible", "visits": "implausible", "care-events": "recurrence", "reports": "positive"}


@pytest.mark.parametrize("kind", KINDS)
def test_one_cause_leaves_room_at_the_top_and_one_answer_settles_it(admin, analyst, expert, pages_of, tmp_path, kind):
    tables, hit = with_one_cause(kind)
    extract = import_file(actor=admin, path=write_sample(kind, tmp_path, tables), name="Sample", kind=kind)
    worklist = make_worklist(analyst, extract, extract.kind.best_detector(extract))
    ranked = read_scores(worklist.ranking)
    assert 0 < ranked["source_id"][:15].isin(hit).sum() <= 10

    cause = ranked["cause"][ranked["source_id"].isin(hit)].mode()[0]
    group = set(ranked["source_id"][ranked["cause"] == cause])
    item = next(item for item in Item.objects.filter(review=worklist) if item.source_ids[0] in group)
    offer = Offer.objects.create(item=item, expert=expert)
    others = items_like(expert, offer).others
    page = pages_of(expert).get(reverse("review:desk-alike", args=[worklist.public_id, item.public_id])).text
    settle_alike(expert=expert, offer=offer, keys=[other.key for other in others], answer=FINDING[kind])

    found = {name for item in worklist.items.filter(outcome="finding") for name in item.source_ids}
    assert found == group
    assert len(found & hit) > 0.7 * max(len(hit), len(found))
    assert all(other.gist[0] for other in others)
    assert page.count('class="gist"') == len(others) + 1


@pytest.mark.parametrize("kind", KINDS)
def test_the_answers_on_a_cause_decide_how_often_it_is_asked_about(tmp_path, kind):
    tables, hit = with_one_cause(kind)
    dataset = load_files(*write_sample(kind, tmp_path, tables), kind=kind, choices={"id": ID_COLUMNS[kind]})
    pool, is_hit = Pool.ranked(dataset, dataset.best_detector(), 0), dataset.items["source_id"].isin(hit).to_numpy()

    if_wrong, if_right = (is_hit[pool.play(answers, 50)].sum() for answers in (is_hit, ~is_hit))

    assert if_wrong >= if_right + 10


@pytest.mark.parametrize("by_id", [False, True])
@pytest.mark.parametrize("kind", [*KINDS, "wide"])
def test_replay_names_items_as_score_does(tmp_path, kind, by_id):
    names, tables = ["id", "marker"] if kind == "reports" else ["id"], None
    if kind == "wide":
        values = np.random.default_rng(0).normal([80, 37], [9, 0.5], (60, 2)).round(1)
        tables = [pd.DataFrame(values, columns=["pulse", "temperature"]).assign(observation_id=np.arange(60) + 900)]
        kind, names = "observations", ["id", "code"]
    paths, id_column = write_sample(kind, tmp_path, tables), ID_COLUMNS[kind] if by_id else ""
    ranked = score_files(*paths, kind=kind, id_column=id_column).astype(str)
    truth = ranked[names].assign(implausible=np.where(ranked.index < 3, "1", "0"))
    truth[::-1].to_csv(truth_file := tmp_path / "truth.csv", index=False)
    options = ["--kind", kind, "--id", id_column, "--truth", truth_file, "--budget", 30, "--out", tmp_path / "out.csv"]

    assert main(["replay", *map(str, [*paths, *options])]) == 0

    asked = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert len(asked.drop_duplicates(names)) == 30
    assert asked.equals(asked[names].merge(truth))
    assert (asked["implausible"] == "1").sum() == 3
