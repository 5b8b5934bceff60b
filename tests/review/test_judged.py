import pytest

from reviewapp.review import judged
from reviewapp.review.studies.services import close_study
from tests.pipeline import judge, make_extract, make_study, simulated

pytestmark = pytest.mark.database


def test_looking_verdicts_up_finds_only_the_sources_released_ones(admin, analyst, expert, monkeypatch):
    monkeypatch.setattr(judged, "SOUGHT_AT_ONCE", 2)
    own, other = (make_extract(admin, simulated(8)[0], name=name) for name in ("own.csv", "other.csv"))
    studies = [make_study(analyst, extract, []) for extract in (own, other, own)]
    items = [judge(expert, study) for study in studies]
    sought = items[0][:3]
    for study in studies[:2]:
        close_study(actor=analyst, study=study)
    parts = judged.judged_about(own.source, [item.fingerprint for item in sought], len(sought))
    assert {item for part in parts for item in part} == set(sought)
