import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.messages import InputError
from scoring.progress import no_progress
from scoring.reading import Ambiguous, ReadOptions
from scoring.reading.several import read_files
from scoring.records.kind import TABLE, RecordDataset
from tests.scoring.reading.files import as_csv, as_xlsx, as_zip, notes_of, rows_of

PATIENTS = [["id", "sex"], ["1", "F"], ["2", "M"], ["3", "F"], ["4", "M"]]
TUMOURS = [
    ["id", "patient_id", "site", "morphology"],
    ["1", "2", "C61.9", "8140/3"],
    ["2", "1", "C50.4", "8500/3"],
    ["3", "1.0", "C18.7", "8140/3"],
    ["4", "9", "C20.9", "8140/3"],
]
JOINED = [[*row, sex] for row, sex in zip(TUMOURS, ["sex", "M", "F", "F", ""], strict=True)]


def arranged(files, **options):
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, name) for name in files}
        for name, content in files.items():
            paths[name].write_bytes(content if isinstance(content, bytes) else as_csv(content))
        tables = read_files(paths, RecordDataset.read_file, ReadOptions(**options), no_progress, name_in_errors=True)
    return RecordDataset.arrange(RecordDataset.combine_files(tables))[TABLE]


@pytest.mark.parametrize(
    "files",
    [
        {"p": PATIENTS, "t": TUMOURS},
        {"t1": TUMOURS[:3], "p": PATIENTS, "t2": [TUMOURS[0], *TUMOURS[3:]]},
        {"zip": as_zip({"p": as_csv(PATIENTS), "t": as_csv(TUMOURS), "guide.pdf": "%PDF-1.4"})},
        {"book": as_xlsx(Cover=[["Export"], ["of March"]], p=PATIENTS, t=TUMOURS)},
    ],
    ids=["files", "stacked", "zip", "sheets"],
)
def test_patients_are_joined_to_their_tumours_and_the_unmatched_are_reported(files):
    table = arranged(files)
    assert rows_of(table) == JOINED
    assert table.known.patient_column == "patient_id"
    assert "Rows of p without a tumour: 2 (line 4, 5)." in notes_of(table)
    assert any(note.startswith("Tumours without a row in p: 1 ") for note in notes_of(table))
    assert (table.report.kept, table.report.reported) == (4, 2)


def test_each_unmatched_row_is_named():
    table = arranged({"p": [*PATIENTS[:3], *([str(number), "F"] for number in range(100, 130))], "t": TUMOURS})
    assert f"Rows of p without a tumour: 30 (line {', '.join(map(str, range(4, 34)))})." in notes_of(table)


def test_a_repeated_patient_doubles_no_tumour_and_decides_no_dispute():
    table = arranged({"p": [*PATIENTS, ["2", "M"], ["1", "M"]], "t": TUMOURS})
    assert table.frame["sex"].tolist() == ["M", "", "", ""]
    assert any("disagree: 1 (line 2)" in note for note in notes_of(table))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sets(st.integers(1, 9)), st.lists(st.sampled_from(["", *"123456789"]), max_size=12), st.booleans())
def test_every_tumour_keeps_its_one_row_and_gets_its_own_patient(patients, owners, has_repeat):
    patients, owners = [20, 21, *patients, *[20] * has_repeat], ["20", *owners]
    tumours = [[owner, "C50.4", "8500/3"] for owner in owners]
    table = arranged(
        {
            "p": [["pat_id", "town"], *([str(number), f"town {number}"] for number in patients)],
            "t": [["pat_id", "site", "morphology"], *tumours],
        }
    )
    towns = {str(number): f"town {number}" for number in patients}
    assert rows_of(table)[1:] == [[*row, towns.get(row[0], "")] for row in tumours]
    assert table.report.reported == len(patients) - len(towns.keys() & set(owners))


def test_headers_that_say_nothing_are_joined_by_their_values_and_two_keys_are_a_question():
    patients = [["v1", "v2"], *([f"{n}", "FM"[n % 2]] for n in range(1, 41))]
    tumours = [["x1", "x2", "x3", "x4"], *([f"{30 + n % 9}", f"{41 - n}", "C50.4", "8500/3"] for n in range(1, 41))]
    assert arranged({"p": patients, "t": tumours}).frame["v2"].tolist()[:2] == ["F", "M"]

    numbered = [tumours[0], *([f"{n}", *row[1:]] for n, row in enumerate(tumours[1:], 1))]
    with pytest.raises(Ambiguous) as question:
        arranged({"p": patients, "t": numbered})
    assert (question.value.option, list(question.value.choices)) == ("join_column", ["x1", "x2"])
    assert arranged({"p": patients, "t": numbered}, join_column="x2").frame["v2"].tolist()[:2] == ["F", "M"]


def test_neither_row_numbers_nor_dates_of_birth_pass_for_the_patient_s_id():
    patients = [["id", "born", "sex", "town"], *([f"{n}", f"1950-01-{n:02}", "F", "A"] for n in range(1, 21))]
    tumours = [["id", "born", "whose", "site"], *([*patients[n][:2], f"{n % 14 + 1}", "C50.4"] for n in range(1, 21))]
    with pytest.raises(Ambiguous) as question:
        arranged({"p": patients, "t": tumours})
    assert list(question.value.choices) == ["id", "whose"]


def test_the_column_named_for_patients_joins_and_a_name_in_both_tables_is_dropped_twice():
    patients = [
        ["id", "patient_id", "surname", "a", "b", "c"],
        *([f"{n}", f"{5 - n}", f"N{n}", *"abc"] for n in range(1, 5)),
    ]
    table = arranged({"p": patients, "t": [[*row, "surname", "d"] for row in TUMOURS]})
    assert table.frame["patient surname"].tolist() == ["N3", "N4", "N4", ""]
    assert RecordDataset.propose({TABLE: table}, {}).named("dropped") == ["surname", "patient surname"]


def test_files_with_the_same_columns_stack_and_those_that_nearly_do_are_not_joined():
    assert len(arranged({"a": TUMOURS, "b": TUMOURS}).frame) == 8
    with pytest.raises(InputError, match="All files need the same columns"):
        arranged({"a": TUMOURS, "b": JOINED})
    with pytest.raises(InputError, match="no id that joins"):
        arranged({"t": TUMOURS, "p": [["code", "name"], ["a", "x"], ["b", "y"]]})


@pytest.mark.parametrize(
    "members",
    [{"a": as_csv(TUMOURS), "b": as_csv(TUMOURS)}, {"p": as_csv(PATIENTS), "t": as_csv(TUMOURS), "t2": b'a,b\n"1,2'}],
    ids=["versions", "damaged"],
)
def test_an_archive_is_a_question_where_combining_could_double_or_lose_tumours(members):
    with pytest.raises(Ambiguous, match="Which one is the table"):
        arranged({"zip": as_zip(members)})
