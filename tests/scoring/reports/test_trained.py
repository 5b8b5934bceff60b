import numpy as np
import pandas as pd
import pytest

from scoring.hashing import hash_texts
from scoring.messages import InputError
from scoring.reports.calibration import Scaling
from scoring.reports.embeddings import pretrained
from scoring.reports.rule_reader import RuleReader
from scoring.reports.table import detector_items
from scoring.reports.trained import BiGru, Cnn, Svm
from scoring.simulate.reports import simulate_reports


def labelled_items(count, seed):
    table, truth = simulate_reports(count, seed)
    return detector_items(truth.assign(text=table["text"], key=hash_texts(table["text"])))


@pytest.mark.parametrize(
    ("detector", "least"),
    [
        (RuleReader(), 0.93),
        (Cnn(generated=400, steps=150), 0.75),
        (BiGru(generated=400, steps=150), 0.75),
        (Svm(generated=300), 0.6),
    ],
    ids=["patterns", "cnn", "bigru", "svm"],
)
def test_reads_generated_reports_whatever_they_are_read_with(detector, least):
    items = labelled_items(80, seed=7)
    read = detector.fit(items).extract(items)
    detector.read_.clear()

    assert (read["status"].astype(str) == items["label"]).mean() > least
    assert detector.extract(items.iloc[30:33]).equals(read.iloc[30:33].reset_index(drop=True))


def test_labels_teach_a_network_a_laboratorys_own_words():
    words = {"positive": "quorbex", "negative": "zintalu"}
    rows = [(f"Case {n}. PR {words[status]}. End", "pr", "", status) for n in range(20) for status in words]
    items = pd.DataFrame(rows, columns=["text", "marker", "coded", "label"])

    taught = Cnn(generated=150, steps=100).fit(items, items["label"])

    assert taught.extract(items)["status"].tolist() == items["label"].tolist()


def test_labels_that_contradict_the_rules_lower_their_confidence(patterns, items_of):
    items = items_of(*(f"Case {number}: ER positive" for number in range(60)))
    labels = pd.Series(["positive", "", "", "negative", "", ""] * 30)

    assert (
        RuleReader().fit(items, labels).extract(items)["confidence"][0] < patterns.extract(items)["confidence"][0] - 0.1
    )


def test_calibration_brings_confidence_to_the_accuracy():
    confidence, right = np.repeat([0.99, 0.8], 1000), np.concatenate([np.arange(1000) < 900, np.arange(1000) < 600])

    scaled = Scaling.fit(confidence, right, np.ones(2000)).applied(np.array([0.99, 0.8]))

    assert scaled == pytest.approx([0.9, 0.6], abs=0.02)


def write_vectors(path, words, vectors):
    rows = [" ".join([word, *map(str, vector)]) + " " for word, vector in zip(words, vectors, strict=True)]
    path.write_text("\n".join([f"{len(words)} {vectors.shape[1]}", *rows]), encoding="utf-8")
    return path


def test_a_second_languages_vectors_are_rotated_onto_the_first_and_reach_the_network(tmp_path, items_of):
    random, shared = np.random.default_rng(0), [f"word{number}" for number in range(20)]
    vectors, rotation = random.normal(size=(21, 6)), np.linalg.qr(random.normal(size=(6, 6)))[0]
    english = write_vectors(tmp_path / "en.vec", [*shared, "good"], vectors)
    bulgarian = write_vectors(tmp_path / "bg.vec", [*shared, "лъв"], vectors @ rotation)
    choice = f"fasttext:{english},{bulgarian}"

    good, translated, unknown = pretrained(choice)(["good", "лъb", "absent"])

    assert good @ translated == pytest.approx(1, abs=1e-4)
    assert not unknown.any()
    assert Cnn(generated=100, steps=2, embeddings=choice).fit(items_of("")).network_.words.projection.shape[0] == 6


@pytest.mark.parametrize(("choice", "why"), [("fasttext:none.vec", "can’t be read"), ("glove", "Write the embeddings")])
def test_unusable_embeddings_are_refused(choice, why):
    with pytest.raises(InputError, match=why):
        pretrained(choice)
