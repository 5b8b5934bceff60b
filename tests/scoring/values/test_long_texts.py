"""A column of long notes is worked on in pieces, with the same results as any other column."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from scoring.delivery import Changes, Naming, merge
from scoring.records.cleaning import cleaned
from scoring.records.profile import Profile
from scoring.records.settings import Column, RecordSettings
from scoring.values import long_texts
from scoring.values.fingerprints import fingerprints
from tests.scoring.reading.files import as_csv, read

NOTES = [f"Größe {number % 17}\n" + "und  so " * 80 if number % 5 else " n/a" for number in range(40)]


@pytest.fixture
def notes(monkeypatch):
    monkeypatch.setattr(long_texts, "PIECE_BYTES", 3000)
    cells = pd.Series(pa.chunked_array([NOTES[:7], NOTES[7:30], NOTES[30:]]), dtype="str", name="notes")
    assert len(long_texts.pieces(cells)) > 3
    return cells


def test_notes_have_the_profile_fingerprints_and_cleaned_values_of_categories(notes):
    settings = RecordSettings((Column("notes", "unscored", "free_text"),), missing_markers=("N/A",))
    plain, coded = notes.to_frame(), notes.astype("category").to_frame()
    assert Profile.of(plain["notes"]) == Profile.of(coded["notes"])
    assert fingerprints(plain, ["notes"]).tolist() == fingerprints(coded, ["notes"]).tolist()
    cleaned_plain, cleaned_coded = (cleaned(frame, settings, ["notes"])["notes"] for frame in (plain, coded))
    assert cleaned_plain.tolist() == cleaned_coded.tolist()
    assert long_texts.is_long(cleaned_plain)


def test_rows_are_taken_in_any_order(notes):
    rows = np.random.default_rng(0).integers(len(NOTES), size=50)
    assert long_texts.taken(notes, rows).tolist() == [NOTES[row] for row in rows]


def test_a_changed_note_is_merged_and_counted(notes):
    earlier = pd.DataFrame({"id": list(map(str, range(len(NOTES)))), "notes": notes})
    additions = pd.DataFrame({"id": ["31", "8", "new"], "notes": pd.Categorical([NOTES[31], "changed", "added"])})
    merged = merge(Naming({"records": ["id"]}, ids=[]), {"records": earlier}, {"records": additions})
    assert merged.frames["records"]["notes"].tolist() == [*NOTES[:8], "changed", *NOTES[9:], "added"]
    assert merged.pair.changes(is_whole=False) == Changes(added=1, changed=1, unchanged=1, gone=0)


def test_notes_are_read_as_plain_text_even_where_some_are_missing():
    table = read(as_csv([["id", "notes"], *([str(number), note] for number, note in enumerate(NOTES))]))
    assert table.frame["notes"].tolist() == NOTES
    assert long_texts.is_long(table.frame["notes"])
