"""A program that follows the manual of 0.1.0 keeps working. Nothing here is ever changed to make it pass."""

import re
from pathlib import Path

import pytest

from scoring import Autoencoder, ConflictDetector, FindFPOF, score_files
from scoring.kinds import dataset_type
from scoring.messages import InputError
from tests.kinds.samples import ID_COLUMNS, sample_tables, write_sample

*EXAMPLES, PLUGIN = re.findall(
    r"```python\n(.*?)```", Path(__file__).with_name("manual-0.1.0.md").read_text(), re.DOTALL
)

OUTPUT = {
    "records": "fields reason source_id",
    "observations": "reason flagged basis source_id code value unit",
    "visits": "reason flagged patient visit type code label",
    "care-events": "reason flagged status combined estimated_day estimated_date anchor recorded",
    "reports": "reason marker status confidence coded percent her2_score her2_low words",
}
PARAMETERS = {
    ("records", "fpof"): "min_support max_length",
    ("records", "autoencoder"): "epochs max_steps batch_size learning_rate dropout head_start",
    ("records", "conflict rules combined"): "",
    ("observations", "robust"): "",
    ("observations", "super-encoder"): "features depth sample margin trim",
    ("visits", "cooccurrence"): "rarity contamination",
    ("visits", "gnn blend"): "rarity contamination history gate epochs",
    ("care-events", "published"): "window mastectomy_from",
    ("care-events", "cart"): "aim",
    ("reports", "patterns"): "",
    ("reports", "svm"): "generated augment",
    ("reports", "cnn bigru"): "generated augment steps polarity embeddings",
}
SETTINGS = {
    "observations": "code value patient unit time text operator name id age sex race",
    "visits": "visit type code patient time value label id",
    "care-events": "anchor rows exclusions code.8-54* patients.age events.time",
    "reports": "text patient er pr her2",
}


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_prints_what_its_comments_say(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sample_tables("records")[0].rename(columns={"record_id": "tumour_id"}).to_csv("export.csv", index=False)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", example)


def test_the_added_detector_ranks(tmp_path, monkeypatch):
    exec(PLUGIN, module := {})
    monkeypatch.setitem(dataset_type("records").detectors, "rarest", module["DETECTOR"])
    (tmp_path / "records.csv").write_text("sex,side\n" + "F,L\nM,R\n" * 5 + "F,both\n")

    ranking = score_files(tmp_path / "records.csv", method="rarest", parameters={"smoothing": "0.5"})

    assert ranking.loc[0, ["id", "fields", "reason"]].tolist() == [11, "side", "The value of side is rare."]


@pytest.mark.parametrize("detector", [FindFPOF(), Autoencoder(max_steps=5), ConflictDetector()], ids=type)
def test_scored_and_explained_gives_scores_and_reasons(detector):
    records = sample_tables("records")[0][["sex", "topography", "morphology"]]
    scores, explanations = detector.fit(records).scored_and_explained(records)

    assert (scores.tolist(), explanations) == (detector.anomaly_score(records).tolist(), detector.explain(records))
    assert issubclass(InputError, ValueError)


@pytest.mark.parametrize("kind", OUTPUT)
def test_the_output_has_its_columns_and_numbers_its_rows(kind, tmp_path):
    ranking, table = score_files(*write_sample(kind, tmp_path), kind=kind), sample_tables(kind)[0]

    assert list(ranking) == ["id", "rank", "score", *OUTPUT[kind].split()]
    assert set(ranking["id"]) <= set(table[ID_COLUMNS[kind]] if kind == "care-events" else table.index + 1)


def test_set_takes_every_name():
    for (kind, methods), names in PARAMETERS.items():
        for method in methods.split():
            assert set(names.split()) <= set(dataset_type(kind).detectors[method].parameters(local=True))
        assert not any(map(dataset_type(kind).is_setting, names.split()))
    for kind, names in SETTINGS.items():
        assert all(map(dataset_type(kind).is_setting, names.split()))
