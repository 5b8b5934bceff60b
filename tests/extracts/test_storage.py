import pandas as pd
import pytest

from reviewapp.extracts import storage
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from tests.extracts.samples import MARCH
from tests.scoring.reading.files import as_csv


@pytest.mark.parametrize("rows", [[99, 0, 24, 23, 24], [50], []])
def test_chosen_rows_are_those_of_the_whole_table(rows):
    table = pd.DataFrame({"id": range(100), "a.b": pd.Categorical(list("zxyx") * 25), "text": "t"})
    path = storage.write_table("table.parquet", table, rows_in_a_group=10)
    assert storage.read_table(path).equals(table)
    expected = table[["a.b", "id"]].iloc[rows]
    assert storage.read_rows(path, rows, ["a.b", "id"]).to_dict("split") == expected.to_dict("split")


def test_a_few_rows_bring_only_their_own_part_of_a_long_dictionary():
    names = [f"n{number}" for number in range(2 * storage.LONG_DICTIONARY, 0, -1)]
    table = pd.DataFrame({"name": pd.Categorical([*names * 10, None], names)})
    path = storage.write_table("table.parquet", table, rows_in_a_group=1)
    read = storage.read_rows(path, [7, len(table) - 1, 9 * len(names) + 3, 7])["name"]
    assert read.cat.categories.tolist() == [names[3], names[7]]
    assert read.cat.codes.tolist() == [1, -1, 0, 1]


def test_long_notes_can_be_shown_filtered_by_and_counted_as_missing(imported):
    notes = [f"Befund  {number}: " + "unauffällig " * 30 if number else "" for number in range(30)]
    rows = [[f"T{number}", "MW"[number % 2], note] for number, note in enumerate(notes)]
    extract = imported(as_csv([["id", "sex", "notes"], *rows]))
    index = StoredIndex(extract)
    assert index.written([7])["notes"].tolist() == [notes[7]]
    assert index.attributes(["notes"])["notes"].tolist() == [" ".join(note.split()) for note in notes]
    assert index.missing()["notes"].tolist() == [not note for note in notes]
    assert index.presence(["notes", "sex"]).iloc[:2].to_numpy().tolist() == [["", "…"], ["…", "…"]]


def test_showing_records_loads_no_table(imported):
    extract = imported(MARCH)
    data = ExtractData.of(extract)
    shown = extract.kind.show(data, [2, 0])
    assert not data.tables.loaded
    assert len(data.items) == 3
    assert shown == extract.kind.show(data, [2, 0])


def test_a_few_rows_of_a_wide_table_read_as_many_do():
    table = pd.DataFrame({"code": ["a", "b", None], "other": ["x", "", "x"]}, dtype="category").assign(note=list("pqr"))
    path = storage.write_table("wide.parquet", table)
    read = storage.read_plain_rows(path, [2, 0, 2], ["note", "code"])
    assert read.to_dict("split") == {
        "index": [2, 0, 2],
        "columns": ["note", "code"],
        "data": [["r", None], ["p", "a"], ["r", None]],
    }
