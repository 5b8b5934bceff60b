import datetime
import gzip
import random
from contextlib import suppress

import pandas as pd
import pyreadstat
import pytest

from scoring.messages import InputError
from scoring.reading import Report, Table
from scoring.reading.statistics_files import CATALOGUE
from scoring.records.code_lists import list_of
from scoring.records.combining import combined_files
from scoring.records.kind import TABLE, RecordDataset
from scoring.records.proposal import propose
from scoring.records.withholding import with_column_uses
from scoring.runner import score_files
from tests.scoring.reading.files import as_statistics_file, read, rows_of

FRAME = pd.DataFrame(
    {
        "id": ["007", "7", "8"],
        "sex": [1, 2, 9],
        "size": [1.1, None, 12345678901.0],
        "day": [datetime.date(2020, 3, 2), None, datetime.date(1899, 12, 1)],
        "place": ["Plzeň", "", "C61"],
    }
)
TEXT = [
    list(FRAME),
    ["007", "1", "1.1", "2020-03-02", "Plzeň"],
    ["7", "2", "", "", ""],
    ["8", "9", "12345678901", "1899-12-01", "C61"],
]
SEXES = {"sex": {1: "Hombre", 2: "Mujer"}}


@pytest.mark.parametrize(
    ("writer", "options"),
    [("sav", {}), ("sav", {"compress": True}), ("dta", {}), ("dta", {"version": 14}), ("xport", {})],
)
def test_each_format_reads_like_its_csv(writer, options):
    assert rows_of(read(gzip.compress(as_statistics_file(FRAME, writer, **options)))) == TEXT


def test_labels_and_user_missing_values_are_known_and_the_codes_stay():
    content = as_statistics_file(
        FRAME,
        "sav",
        variable_value_labels=SEXES,
        column_labels={"sex": "Sexo"},
        missing_ranges={"sex": [{"lo": 8, "hi": 99}], "place": ["C61"]},
        variable_format={"sex": "N2"},
    )
    table = read(content)
    sex = table.known.columns["sex"]
    assert table.frame["sex"].tolist() == ["01", "02", "09"]
    assert (sex.label, sex.value_labels, sex.unknown) == ("Sexo", {"01": "Hombre", "02": "Mujer"}, ("09",))
    assert table.known.columns["place"].unknown == ("C61",)
    assert list_of(propose(table).column("sex"), "", {}).label("02") == "Mujer"


def test_stata_s_own_missing_values_and_dates():
    frame = pd.DataFrame({"age": [61, "a"], "day": [21976, 0], "month": [722, -1]})
    formats = {"day": "%tdDD/NN/CCYY", "month": "%tm"}
    table = read(as_statistics_file(frame, "dta", missing_user_values={"age": ["a"]}, variable_format=formats))
    assert rows_of(table)[1:] == [["61", "2020-03-02", "2020-03"], [".a", "1960-01-01", "1959-12"]]
    assert table.known.columns["age"].unknown == (".a",)


def test_a_sas_catalogue_labels_the_variables_of_its_formats():
    table = read(as_statistics_file(FRAME, "xport", variable_format={"sex": "SEXF8."}))
    labels = pd.DataFrame([["sexf", "1", "Hombre"], ["other", "1", "No"]])
    catalogue = Table(labels, table.lines[:2], Report(CATALOGUE))
    assert combined_files({"a": table, "b": catalogue})["a"].known.columns["sex"].value_labels == {"1": "Hombre"}
    with pytest.raises(InputError, match="only labels"):
        combined_files({"b": catalogue})


@pytest.mark.parametrize("writer", ["sav", "dta", "xport"])
def test_a_file_that_is_cut_short_is_refused(writer):
    content = as_statistics_file(pd.concat([FRAME] * 100), writer)
    with pytest.raises(InputError, match="damaged, cut short"):
        read(content[: len(content) - 1001])


@pytest.mark.parametrize("writer", ["sav", "dta"])
def test_damage_anywhere_gives_a_table_or_a_clear_error(writer):
    content, chance = as_statistics_file(FRAME, writer, variable_value_labels=SEXES), random.Random(1)
    for _ in range(4):
        damaged = bytearray(content)
        for position in chance.sample(range(12, len(content)), 6):
            damaged[position] = 0xFF
        with suppress(InputError):
            assert list(map(len, rows_of(read(bytes(damaged))))) == [len(FRAME.columns)] * len(TEXT)


def test_limits_hold():
    content = as_statistics_file(FRAME, "sav")
    for limits, cause in (({"rows": 2}, "more than 2 rows"), ({"statistics_bytes": 99}, "larger than 99 bytes")):
        with pytest.raises(InputError, match=cause):
            read(content, limits)


def test_one_table_in_spss_stata_and_csv_gives_one_ranking(tmp_path):
    chance = random.Random(0)
    sites = chance.choices(["C61.9", "C50.4", "C18.7"], k=300)
    frame = pd.DataFrame(
        {
            "id": range(1, 301),
            "sex": [2, *({"C61.9": 1, "C50.4": 2}.get(site, chance.choice([1, 2])) for site in sites[1:])],
            "topography": ["C61.9", *sites[1:]],
            "age": [chance.randint(45, 90) for _ in sites],
            "diagnosed": [datetime.date(2020, 1, 1) + datetime.timedelta(chance.randrange(700)) for _ in sites],
        }
    )
    frame.to_csv(tmp_path / "csv", index=False)
    pyreadstat.write_sav(frame, tmp_path / "sav", variable_value_labels=SEXES)
    pyreadstat.write_dta(frame, tmp_path / "dta", variable_value_labels=SEXES)
    csv, sav, dta = (score_files(tmp_path / name)[["id", "rank", "score"]] for name in ("csv", "sav", "dta"))
    assert csv.equals(sav)
    assert csv.equals(dta)


def labelled(labels):
    return read(as_statistics_file(FRAME, "sav", variable_value_labels={"sex": labels}))


def test_the_next_file_adds_labels_and_stops_where_they_have_gone_to_other_codes():
    first = labelled({1: "Male", 2: "Female"})
    settings = propose(first)
    added, changes = RecordDataset.carry_over({TABLE: labelled({1: "Male", 2: "Female", 9: "Not said"})}, settings)
    assert (added.column("sex").value_labels["9"], changes) == ("Not said", [])

    swapped = labelled({1: "Female", 2: "Male"})
    anew, changes = RecordDataset.carry_over({TABLE: swapped}, settings)
    assert anew.column("sex").value_labels == {"1": "Female", "2": "Male"}
    assert "other codes than before: sex" in str(changes[-1])
    with pytest.raises(InputError, match="stand for other codes"):
        RecordDataset.arrange({"first": first, "second": swapped})
    assert with_column_uses(settings, {"sex": "dropped"}, imported=False).column("sex").value_labels == {}


def test_labels_tell_personal_columns_and_are_dropped_with_them():
    frame = pd.DataFrame({name: [1, 2, 3, 4] * 2 for name in ("surname", "v2", "v3")} | {"v4": [0, 1] * 4})
    names, mails = ({code: text.format(code) for code in range(1, 5)} for text in ("Name{}", "{}@example.org"))
    content = as_statistics_file(
        frame,
        "dta",
        column_labels={"v2": "Patient's name", "v4": "Followed up by phone"},
        variable_value_labels={"surname": names, "v2": names, "v3": mails},
    )
    settings = propose(read(content))
    assert settings.named("dropped") == ["surname", "v2", "v3"]
    assert not any(column.value_labels for column in settings.columns)
