import io
import zipfile

import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.services import import_file
from reviewapp.findings.corrections import correction_list
from reviewapp.findings.index import Index
from reviewapp.findings.selectors import findings_of
from reviewapp.review.studies.services import close_study
from scoring.simulate.reports import simulate_reports
from tests.pipeline import judge, make_extract, make_ranking, make_study, make_worklist

pytestmark = pytest.mark.django_db

TABLE, TRUTH = simulate_reports(60, seed=3, miscoded=0.1)


def truth(item):
    report, marker = item.source_ids[0].split("/")
    return TRUTH.set_index("report_id").loc[report, marker]


@pytest.fixture
def extract(admin):
    return make_extract(admin, TABLE, kind="reports")


def get(client, route, row, **query):
    response = client.get(reverse(route, args=[row.public_id]), query)
    assert response.status_code == 200
    return response


def final(client, extract):
    content = b"".join(get(client, "reports:statuses", extract, file="final.csv").streaming_content)
    return pd.read_csv(io.BytesIO(content), keep_default_na=False)


def test_a_study_hides_mentions_and_answers_and_rates_the_reading(analyst, expert, extract, pages_of, api_of):
    assert "No status has been read yet" in get(pages_of(analyst), "reports:statuses", extract).text
    study = make_study(analyst, extract, [make_ranking(analyst, extract, "patterns")], random_size=40)
    desk = get(pages_of(expert), "review:desk", study).text
    assert "Not stated" in desk
    assert not any(hint in desk for hint in ("<mark", "reads as", "registry has"))

    judged = judge(expert, study, truth)
    assert set(final(pages_of(analyst), extract)["origin"]) == {"model"}
    close_study(actor=analyst, study=study)

    assert (final(pages_of(analyst), extract)["origin"] == "expert").sum() == len(judged)
    assert "differs from the coded one" in get(pages_of(analyst), "dashboard:results", study).text
    assert "Confusion tables" in get(pages_of(analyst), "reports:statuses", extract).text
    tables = {
        table["key"]: table["rows"] for table in get(api_of(analyst), "reports:api-statuses", extract).json()["tables"]
    }
    assert sum(row["right_total"] for row in tables["f1"]) == 40
    assert min(row["weighted_f1"] for row in tables["f1"]) > 0.8
    assert tables["review"][-1]["right"] == pytest.approx(1)
    assert len(make_ranking(analyst, extract, "patterns").shaped_by) == len(judged)


def test_a_worklist_marks_mentions_and_leads_with_miscoded_statuses(analyst, expert, extract, pages_of):
    worklist = make_worklist(analyst, extract, "patterns")
    desk = get(pages_of(expert), "review:desk", worklist).text
    assert '<mark id="mention-1">' in desk
    assert "The registry has it as" in desk

    judged = judge(expert, worklist, truth, count=5)
    [silent] = judge(expert, worklist, "not_stated", count=1)

    assert [item.outcome for item in [*judged, silent]] == ["finding"] * 5 + ["clear"]
    statuses = final(pages_of(analyst), extract).set_index(["id", "marker"])
    assert statuses.loc[tuple(silent.source_ids[0].split("/")), "status"] == "not_stated"
    corrections = correction_list(findings_of(Index(extract))).set_index("source_id")["values"]
    assert (
        f"coded = {judged[0].concealed['coded']} | report = {judged[0].answer}" in corrections[judged[0].source_ids[0]]
    )
    get(pages_of(analyst), "findings:list", extract)


def test_without_coded_statuses_a_misreading_is_a_finding(admin, analyst, expert, pages_of):
    extract = make_extract(admin, pd.DataFrame({"text": ["ER positive, PR negative"]}), kind="reports")
    judged = judge(expert, make_worklist(analyst, extract, "patterns"), "positive")

    outcomes = {item.source_ids[0]: item.outcome for item in judged}
    assert outcomes == {"1/er": "clear", "1/pr": "finding", "1/her2": "finding"}
    assert "read differently: 2 of 3" in get(pages_of(analyst), "reports:statuses", extract).text


def test_the_download_has_the_evidence_unless_an_expert_overruled_it(admin, analyst, expert, pages_of):
    table = pd.DataFrame({"text": ["ER 90%. PR: <1%. HER2 1+."], "er": ["negative"]})
    extract = make_extract(admin, table, kind="reports")
    judge(expert, make_worklist(analyst, extract, "patterns"), "negative", count=1)

    assert final(pages_of(analyst), extract)[["percent", "her2_score", "her2_low", "words"]].to_numpy().tolist() == [
        ["", "", "", ""],
        ["<1", "", "", "PR: <1%"],
        ["", "1+", "low", "HER2 1+"],
    ]


def test_a_ranking_records_the_servers_embeddings(admin, analyst, pages_of, settings, tmp_path):
    (tmp_path / "en.vec").write_text("1 2\npositive 1 0\n")
    settings.REPORT_EMBEDDINGS = f"fasttext:{tmp_path / 'en.vec'}"
    extract = make_extract(admin, TABLE[:2], kind="reports")
    ranking = make_ranking(analyst, extract, "cnn", parameters={"generated": 100, "steps": 1})

    assert ranking.parameters["embeddings"] == settings.REPORT_EMBEDDINGS
    assert "en.vec" in get(pages_of(analyst), "rankings:ranking", ranking).text


def test_markup_in_a_report_stays_text(admin, analyst, expert, pages_of):
    extract = make_extract(admin, pd.DataFrame({"text": ["<b>ER</b> negative"], "er": ["positive"]}), kind="reports")

    desk = get(pages_of(expert), "review:desk", make_worklist(analyst, extract, "patterns")).text

    assert '&lt;b&gt;<mark id="mention-1">ER</mark>&lt;/b&gt;' in desk


def test_an_archive_and_loose_text_files_make_one_extract(admin, tmp_path):
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        archive.writestr("one.txt", "ER positive")
    (tmp_path / "two.txt").write_text("ER positive")

    extract = import_file(
        actor=admin, path=[tmp_path / "texts.zip", tmp_path / "two.txt"], name="Texts", kind="reports"
    )

    items = ExtractData.of(extract).items
    assert items["source_id"].tolist()[2:4] == ["one/her2", "two/er"]
    assert (items["fingerprint"].nunique(), set(items["site"])) == (3, {"breast"})


def test_the_demo_knows_every_answer(admin):
    demo = KINDS["reports"].demo()
    extract = make_extract(admin, demo.files["reports.csv"], kind="reports")

    assert set(ExtractData.of(extract).items["source_id"]) == demo.truth.keys()
