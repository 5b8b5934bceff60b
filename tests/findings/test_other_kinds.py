import pandas as pd

from reviewapp.findings.comparison import compare_with_previous
from reviewapp.findings.index import Index
from tests.pipeline import judge, make_extract, make_worklist


def test_a_finding_is_fixed_by_a_change_of_the_coded_value_that_no_expert_saw(admin, analyst, expert):
    table = pd.DataFrame({"id": ["a", "b"], "text": ["ER positive", "ER is positive"], "er": "negative"})
    first = make_extract(admin, table, kind="reports")
    judge(expert, make_worklist(analyst, first, "patterns"), "positive", count=2, fields=["report"])
    following = make_extract(admin, table.assign(er=["positive", "negative"]), source=first.source)
    entries = compare_with_previous(Index(following)).entries
    assert {entry.finding.source_id: entry.fate for entry in entries} == {"a/er": "fixed", "b/er": "remains"}
