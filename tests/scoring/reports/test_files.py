import zipfile

import pandas as pd
import pytest

from reviewapp.cli import main
from scoring.messages import InputError
from scoring.reading import ReadOptions, read_table
from scoring.reports.files import read_reports
from scoring.reports.kind import REPORTS_TABLE, ReportDataset
from scoring.reports.measures import weighted_f1
from tests.shared_data import shared_file

TEXTS = {"a": "ER positive,\nPR negative", "more/b": "ЕР негативен, HER2 3+"}


def score(tmp_path, *arguments):
    main(["score", *map(str, arguments), "--kind", "reports", "--out", str(tmp_path / "out.csv")])
    return pd.read_csv(tmp_path / "out.csv", dtype={"id": str}, keep_default_na=False)


def load(tmp_path, **columns):
    pd.DataFrame(columns).to_csv(tmp_path / "reports.csv", index=False)
    table = read_table(tmp_path / "reports.csv")
    dataset = ReportDataset.load({"reports.csv": table}, {})
    return dataset.frames[REPORTS_TABLE], dataset.notes()


@pytest.mark.parametrize("form", ["folder", "reports.zip"])
def test_text_files_are_read_from_a_folder_or_an_archive(tmp_path, form):
    (tmp_path / "folder/more").mkdir(parents=True)
    files = {f"{name}.txt": text.encode("utf-16") for name, text in TEXTS.items()} | {"scan.pdf": b"%PDF-"}
    with zipfile.ZipFile(tmp_path / "reports.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
            (tmp_path / "folder" / name).write_bytes(content)

    statuses = score(tmp_path, tmp_path / form).set_index(["id", "marker"])["status"]

    assert len(statuses) == 6
    assert statuses[statuses != "not_stated"].to_dict() == {
        ("a", "er"): "positive",
        ("a", "pr"): "negative",
        ("more/b", "er"): "negative",
        ("more/b", "her2"): "positive",
    }
    assert read_reports(tmp_path / form, ReadOptions()).report.reported == 1


def test_a_txt_file_with_a_header_is_a_table_and_a_huge_one_is_refused(tmp_path):
    (tmp_path / "table.txt").write_text("id\ttext\n1\tER positive\n2\tER negative\n")
    (tmp_path / "huge.txt").write_text("ER " * 40_000)

    assert len(read_reports(tmp_path / "table.txt", ReadOptions()).frame) == 2
    with pytest.raises(InputError, match="more than 100,000 characters"):
        read_reports(tmp_path / "huge.txt", ReadOptions())


def test_coded_statuses_are_read_in_many_spellings_and_the_rest_is_reported(tmp_path):
    columns = {
        "Inhalt": ["Der Befund ist lang"] * 4,
        "ER status": ["Positiv", "neg", "unknown", "see form"],
        "PgR": ["1", "0", "9", ""],
        "HER-2": ["3+", "2+", "0", "1"],
    }
    reports, notes = load(tmp_path, **columns)

    assert reports["er"].tolist() == reports["pr"].tolist() == ["positive", "negative", "", ""]
    assert reports["her2"].tolist() == ["positive", "equivocal", "negative", "negative"]
    assert "Values of ER status that are no status, and count as not coded: 1 (lines 5)." in map(str, notes)


@pytest.mark.parametrize(
    ("er", "her2", "expected"),
    [
        (["0", "90", "1"], ["0", "1", "1"], "-++ ---"),
        (["<1", "95", "999"], ["3", "2", "0"], "-+. +?-"),
        (["0", "1", "1"], ["0", "1", "9"], "-++ -+."),
        (["010", "020", "999"], ["1", "2", "2"], "... ..."),
        (["1", "2", "99"], ["", "", ""], "... ..."),
    ],
)
def test_a_bare_number_is_read_by_the_rest_of_its_table(tmp_path, er, her2, expected):
    reports, _ = load(tmp_path, text=["a b c"] * 3, er=er, her2=her2)
    signs = {"positive": "+", "negative": "-", "equivocal": "?", "": "."}

    assert " ".join("".join(reports[marker].map(signs)) for marker in ("er", "her2")) == expected


def test_the_rows_of_one_report_are_joined_in_the_order_of_their_lines(tmp_path):
    reports, notes = load(
        tmp_path,
        report_id=["a", "b", "a", "a", "a"],
        line=["10", "1", "1", "2", "2"],
        text=["HER2: 3+", "ER 90%", "Estrogen receptor:", "Negative", "Negative"],
        er=["", "", "", "negative", ""],
    )

    assert reports[["id", "text", "er"]].to_numpy().tolist() == [
        ["a", "Estrogen receptor:\nNegative\nHER2: 3+", "negative"],
        ["b", "ER 90%", ""],
    ]
    assert "Rows with one id are joined. Reports: 2." in map(str, notes)


@pytest.mark.parametrize("other", [{"id": ["", ""]}, {"patient": ["p", "q"]}, {"er": ["positive", "negative"]}])
def test_rows_that_cannot_be_one_report_stay_apart(tmp_path, other):
    assert len(load(tmp_path, **{"id": ["a", "a"], "text": ["ER 90%", "ER 0%"]} | other)[0]) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Récepteurs aux œstrogènes positifs, HER2 négatif",
        "Receptores de progesterona: negativo",
        "Oestrogeenreceptor positief",
        "Рецепторы эстрогена положительные",
        "雌激素受体阳性",
    ],
)
def test_another_language_stops_a_file_and_lowers_a_single_reports_confidence(tmp_path, text):
    with pytest.raises(InputError, match="Give reports in English, German or Bulgarian"):
        load(tmp_path, id=["1"], text=[text])

    _, notes = load(tmp_path, id=["1", "2", "3"], text=[text, "ER 0%", "José Méndez: ER positive"])
    ranked = score(tmp_path, tmp_path / "reports.csv")

    assert any("low confidence: 1 (lines 2)" in str(note) for note in notes)
    assert set(ranked.loc[ranked["confidence"] <= 0.5, "id"]) == {"1"}


def test_an_umlaut_in_two_parts_is_one_letter(tmp_path):
    assert load(tmp_path, id=["1"], text=["O\u0308strogen positiv"])[0]["text"][0] == "Östrogen positiv"


def test_cyrillic_in_an_old_encoding_is_read(tmp_path):
    (tmp_path / "old.csv").write_text("id,text\n1,Естроген позитивен\n", "windows-1251")

    assert "positive" in score(tmp_path, tmp_path / "old.csv")["status"].tolist()


def test_a_table_without_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="No column was found for: text"):
        load(tmp_path, id=["1"], er=["positive"])


def test_a_miscoded_status_ranks_first(tmp_path):
    table = pd.DataFrame({"case": ["007", "7"], "text": ["ER positive", "ER negative"], "er": ["positive"] * 2})
    table.to_csv(tmp_path / "reports.csv", index=False)

    ranked = score(tmp_path, tmp_path / "reports.csv", "--id", "case", "--train", tmp_path / "reports.csv")

    assert list(ranked)[:7] == ["id", "rank", "score", "reason", "marker", "status", "confidence"]
    assert ranked.loc[0, ["id", "marker", "status", "coded"]].tolist() == ["7", "er", "negative", "positive"]


def test_real_reports_are_mostly_read_as_they_are_coded(tmp_path):
    ranked = score(tmp_path, shared_file("reports/tcga_breast_reports.csv.gz"))
    answered = ranked[ranked[["status", "coded"]].isin(["positive", "negative"]).all(axis=1)]

    assert len(answered) > 330
    assert weighted_f1(answered["coded"], answered["status"]) > 0.93


def test_many_reports_of_which_none_names_a_marker_stop_with_the_cause(tmp_path):
    texts = [f"Adenocarcinoma of the colon, block {number}" for number in range(20)]

    def obstacle(texts):
        pd.DataFrame({"text": texts}).to_csv(tmp_path / "reports.csv", index=False)
        return ReportDataset.load({"reports.csv": read_table(tmp_path / "reports.csv")}, {}).obstacle()

    assert "None of the 20 reports names" in str(obstacle(texts))
    assert obstacle([*texts, "ER positive"]) is None
    assert obstacle(texts[:3]) is None
