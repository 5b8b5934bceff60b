import json
from io import BytesIO

import pytest

from reviewapp.audit.models import AuditEntry
from reviewapp.kinds.records.models import OwnRule
from reviewapp.rankings.selectors import read_scores
from scoring.messages import InputError
from scoring.runner import score_files
from tests.findings.registry import records
from tests.findings.test_own_rules import RULE
from tests.pipeline import make_extract, make_ranking

ELSEWHERE = RULE | {"message": "No ward.", "conditions": [{"column": "ward", "test": "is_missing"}]}


def file_of(*rules, encoding="utf-8", **more):
    content = {"format": "plausibly-rules", "version": 1, "rules": rules} | more
    file = BytesIO(json.dumps(content, ensure_ascii=False).encode(encoding))
    file.name = "rules.json"
    return file


@pytest.fixture
def upload(api, url):
    return lambda file, **of: api.post(url("records:api-rule-file", **of), {"file": file}, format="multipart")


def test_rules_go_to_another_source_and_to_the_command(admin, analyst, judged, api, pages, url, upload, tmp_path):
    api.post(url("records:api-rules"), RULE)
    api.post(url("records:api-rule-switch"), {"key": "female-male-organ", "on": False})
    path = tmp_path / "rules.json"
    path.write_bytes(pages.get(url("records:rules-file")).getvalue())
    other = make_extract(admin, records().head(40), name="other.csv")
    for added in (1, 0):
        with path.open("rb") as file:
            counts = upload(file, of=other).json()
        assert counts == {"added": added, "changed": 0, "unchanged": 1 - added, "cannot_run": 0, "switched_off": added}
    original, copy = OwnRule.objects.all()
    assert copy.shaped_by == original.shaped_by != []
    assert AuditEntry.objects.filter(action__in=["rules.downloaded", "rules.uploaded"]).count() == 3

    records().head(40).to_csv(tmp_path / "other.csv", index=False)
    scored = score_files(tmp_path / "other.csv", method="rules", rules=path)
    assert scored["score"].tolist() == read_scores(make_ranking(analyst, other, "rules"))["score"].tolist()
    assert scored["reason"][0].startswith(RULE["message"])
    with pytest.raises(InputError, match="applies no rules"):
        score_files(tmp_path / "other.csv", method="fpof", rules=path)


def test_an_edited_file_changes_its_rules_and_keeps_those_that_cannot_run(api, pages, url):
    saved = api.post(url("records:api-rules"), RULE).json()
    edited = {"id": saved["id"], "message": "Größer", "severity": "warning"}
    edited["conditions"] = [{"column": "grade", "test": "greater_than", "values": ["2"]}]
    page = pages.post(url("records:rules-file"), {"file": file_of(edited, ELSEWHERE, encoding="utf-16")}, follow=True)
    assert "added: 1; changed: 1" in page.text
    assert "The source has no column “ward”." in page.text
    assert list(OwnRule.objects.values_list("message", flat=True)) == ["Größer", "No ward."]


def test_a_rule_that_was_changed_at_its_source_changes_its_copy(admin, api, url, upload):
    other = make_extract(admin, records().head(40), name="other.csv")
    filed = RULE | {"id": api.post(url("records:api-rules"), RULE).json()["id"]}
    upload(file_of(filed), of=other)
    counts = upload(file_of(filed | ELSEWHERE), of=other).json()
    assert (counts["added"], counts["changed"]) == (0, 1)
    assert upload(file_of(filed, filed), of=other).json()["added"] == 1


def test_the_command_says_which_rule_did_not_run(tmp_path):
    records().to_csv(tmp_path / "records.csv", index=False)
    (tmp_path / "rules.json").write_bytes(file_of(ELSEWHERE).read())
    told = []
    score_files(tmp_path / "records.csv", method="rules", rules=tmp_path / "rules.json", tell=told.append)
    assert "The rule “No ward.” did not run. The source has no column “ward”." in map(str, told)


def test_a_faulty_file_changes_nothing(api, url, upload):
    api.post(url("records:api-rules"), RULE)
    faulty = {
        "Rule 2 of the file: It is not valid": file_of(ELSEWHERE, RULE | {"severity": "grave"}),
        "Rule 1 of the file: A rule needs 1 to 20": file_of(RULE | {"conditions": []}),
        "null character": file_of(RULE | {"message": "a\0"}),
        "The file has another": file_of(ELSEWHERE, version=2),
        "no file of rules": file_of(RULE | {"message": "Größer"}, encoding="cp1252"),
        "switches off “gone”": file_of(ELSEWHERE, switched_off=["gone"]),
        "500 rules": file_of(*[ELSEWHERE] * 500),
    }
    for why, file in faulty.items():
        assert why in upload(file).json()["detail"]
    assert OwnRule.objects.count() == 1
