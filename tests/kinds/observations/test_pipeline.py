import numpy as np
import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.accounts.services.sites import add_site
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import KINDS
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.studies.services import close_study
from scoring.messages import InputError
from scoring.reading import Report, Table
from tests.pipeline import by_truth, judge, make_extract, make_ranking, make_study, make_worklist
from tests.working import run_jobs

pytestmark = pytest.mark.django_db


def test_a_ranking_puts_the_faults_first_and_lists_no_raw_series(analyst, extract, simulated, pages_of):
    ranking = make_ranking(analyst, extract, "robust")
    faults = simulated[1]

    assert len(faults & set(read_scores(ranking)["source_id"][: len(faults)])) >= len(faults) - 1
    page = pages_of(analyst).get(reverse("rankings:ranking", args=[ranking.public_id])).text
    assert "Converted from °F to °C" in page
    assert "hours" not in page


def test_a_study_shows_the_series_but_no_distribution_and_reaches_the_dashboard(
    analyst, expert, extract, simulated, pages_of
):
    study = make_study(analyst, extract, preset="paper", top_size=5, random_size=5)
    page = pages_of(expert).get(reverse("review:desk", args=[study.public_id])).text

    assert {ranking.item_count for ranking in extract.rankings.all()} == {len(simulated[0])}
    assert "<polyline" in page
    assert "All values of this code" not in page
    assert "P000" not in page

    judge(expert, study, by_truth(simulated[1]), count=12)
    close_study(actor=analyst, study=study)
    for route, row in [("dashboard:results", study), ("findings:list", extract), ("dashboard:quality", extract)]:
        assert pages_of(analyst).get(reverse(route, args=[row.public_id])).status_code == 200


@pytest.mark.parametrize("detector", ["robust", "super-encoder"])
def test_a_worklist_also_shows_the_distribution(analyst, expert, extract, pages_of, detector):
    worklist = make_worklist(analyst, extract, detector)

    page = pages_of(expert).get(reverse("review:desk", args=[worklist.public_id])).text

    assert "All values of this code" in page
    assert "observations.css" in page


def test_an_admin_routes_groups_of_codes_to_sites(admin, extract, pages_of):
    add_site(actor=admin, name="Vital signs")
    url = reverse("extracts:settings", args=[extract.public_id])
    form = pages_of(admin).get(url).context["form"]

    pages_of(admin).post(url, {f.name: f.value() or "" for f in form} | {"site-vital-signs": "temperature\r\nHeart*"})
    run_jobs()

    extract.refresh_from_db()
    assert extract.site_counts == {"vital-signs": 960, "other": 180}


def test_a_code_goes_to_one_site_only(extract):
    values = extract.settings.values
    with pytest.raises(InputError, match="one site only"):
        extract.kind.importer.checked(values | {"sites": {"breast": ["K"], "prostate": ["k"]}}, values, imported=True)


def test_columns_without_a_role_are_not_stored(admin, simulated):
    extract = make_extract(admin, simulated[0].assign(surname="Private"), kind="observations")

    assert "surname" not in ExtractData.of(extract).tables["texts"]


def test_columns_that_can_not_be_told_or_are_gone_wait_for_an_admin():
    frame = pd.DataFrame({"a": ["1"], "b": ["2"], "c": ["3"]}, dtype=str)
    tables, importer = {"uploaded": Table(frame, np.array([2]), Report("csv"))}, KINDS["observations"].importer
    chosen = {"columns": {"code": "b", "value": "c"}, "sites": {"breast": ["2"]}}

    assert "Choose them below" in str(importer.propose(tables, None).changes[0])
    assert "columns differ" in str(importer.propose(tables, {"columns": {"value": "d"}}).changes[0])
    values, changes = importer.propose(tables, chosen)
    assert (values | chosen, changes) == (values, ())


def test_a_fingerprint_changes_with_a_neighbour_but_not_with_the_order_of_rows(admin):
    table = pd.DataFrame({"patient": "a", "code": "HR", "time": range(20), "value": range(60, 80)})

    def fingerprints(table):
        data = ExtractData.of(make_extract(admin, table, kind="observations"))
        return pd.Series(data.items["fingerprint"].to_numpy(), table.index).sort_index()

    assert fingerprints(table[::-1]).equals(before := fingerprints(table))
    assert (fingerprints(table.replace({"value": {60: 6}})) != before).tolist() == [True] * 7 + [False] * 13


def test_the_demo_has_an_answer_for_each_value():
    demo = KINDS["observations"].demo()
    (table,) = demo.files.values()

    assert list(demo.truth) == list(table["observation_id"])
    assert set(demo.truth.values()) == {"plausible", "implausible"}
