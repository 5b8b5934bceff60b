import pytest

from scoring import score_files
from scoring.care_events.validity import Counts
from scoring.messages import InputError
from scoring.simulate.care_events import simulate_care_events
from tests.shared_data import shared_file


def score(files, **request):
    told = []
    result = score_files(*files, kind="care-events", tell=told.append, **request)
    return result, " ".join(map(str, told))


@pytest.fixture
def files(tmp_path):
    (tmp_path / "p.csv").write_text("patient_id,age,stage,follow_up_days\n007,50,II,900\n7,60,IV,900\n8,41,I,90\n")
    (tmp_path / "e.csv").write_text("patient_id,day,event\n7,400,RT9\n007,400,chemotherapy\n")
    return [tmp_path / "e.csv", tmp_path / "p.csv"]


def test_without_labels_the_published_tree_scores_every_patient(files):
    result, told = score(files)

    assert list(result)[:5] == ["id", "rank", "score", "reason", "flagged"]
    assert dict(zip(result["id"], result["status"], strict=True)) == {
        "007": "recurrence",
        "7": "no_recurrence",
        "8": "too_short",
    }
    assert "Scored by: published." in told
    assert "anchor is the diagnosis: 3." in told


@pytest.mark.parametrize(
    ("parameters", "flagged"),
    [
        ({"rows": "administration"}, []),
        ({"code.RT9": "radiation"}, ["007", "7"]),
        ({"code.RT9": "radiation", "exclusions": "true"}, ["007"]),
        ({"window": "540"}, []),
    ],
)
def test_settings_can_be_given(files, parameters, flagged):
    result = score(files, parameters=parameters)[0]
    assert list(result["id"][result["flagged"] == 1]) == flagged


@pytest.mark.parametrize(
    "parameters", [{"rows": "x"}, {"code.RT9": "x"}, {"x.y": "z"}, {"patients.age": "x"}, {"x": 1}]
)
def test_a_wrong_setting_is_refused(files, parameters):
    with pytest.raises(InputError):
        score(files, parameters=parameters)


def test_events_alone_name_their_patients(files):
    assert list(score(files[:1])[0]["id"]) == ["007", "7"]


def test_trees_from_training_files_score_new_patients(tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(4)]
    new = simulate_care_events(200, seed=1, labelled=0)
    for table, path in zip([*simulate_care_events(400, labelled=1)[:2], *new[:2]], paths, strict=True):
        table.to_csv(path, index=False)

    result, told = score(paths[2:], train=paths[:2])

    result = result.merge(new[2])
    assert "Scored by: cart." in told
    assert Counts.of(result["flagged"] == 1, result["recurrence"] == 1).f_score() > 0.75
    assert (result["estimated_date"][result["flagged"] == 1] != "").all()


def test_the_published_tree_on_tcga():
    files = [shared_file(f"care-events/{name}.csv") for name in ("patients", "events")]
    assert "Sensitivity 51/71" in score(files, method="published")[1]
