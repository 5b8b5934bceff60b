import pandas as pd
import pytest
from msgspec.structs import replace

from scoring.messages import InputError
from scoring.oncology.sites import USUAL_SITES
from scoring.records import prepare
from scoring.records.items import record_names, site_of
from scoring.records.settings import Column, DerivedAge, RecordSettings
from tests.scoring.reading.files import read


def cleaned(values, *use, binned=False, **settings):
    frame, settings = pd.DataFrame({"x": values}), RecordSettings((Column("x", *use),), **settings)
    return list(
        (prepare.variables(frame, settings, binned=True) if binned else prepare.cleaned(frame, settings, "x")).x
    )


def notes(content, *columns, **settings):
    return [str(note) for note in prepare.value_notes(read(content), RecordSettings(columns, **settings))]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (["c50.4", "C504", "C50.4 ", "C50,4"], "C50.4"),
        (["8500/3", "85003", "M8500/3"], "8500/3"),
        (["2", "2.0", "2,0", " 2", "2.", "２"], "2"),
        (["7.", "7.", "7"], "7"),
        (["Left", "Left", "LEFT", "left\u00a0", "left.", "Ｌｅｆｔ"], "Left"),
    ],
)
def test_one_code_in_several_spellings_is_one_value(written, value):
    assert set(cleaned(written)) == {value}


@pytest.mark.parametrize(
    "written", [["007", "7", "None", "0", ""], ["85003", "80331"], ["H001", "H002"], ["7.1", "7.10"]]
)
def test_different_codes_stay_as_they_are(written):
    assert cleaned(written) == written


def test_only_confirmed_markers_are_missing():
    assert cleaned(["[Not Available]", "NA", "1"], missing_markers=("[not available]",)) == ["", "NA", "1"]


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["61,5", "1.200,50", "1.200", "099"], ["61.5", "1200.5", "1200", "99"]),
        (["61.5", "1,200", "-0.50", "1e3", "about 5"], ["61.5", "1200", "-0.5", "1000", "about 5"]),
        (["2.018e+03", "1,5"], ["2018", "1.5"]),
        (["61 kg", "70,5 kg", ""], ["61", "70.5", ""]),
        (["3 cm", "30 mm"], ["3 cm", "30 mm"]),
    ],
)
def test_a_column_of_numbers_has_one_decimal_mark(written, numbers):
    assert cleaned(written, "number") == numbers


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        (["29.01.1945", "02.03.1945"], ["1945-01-29", "1945-03-02"]),
        (["01/29/1945", "02/03/1945"], ["1945-01-29", "1945-02-03"]),
        (["29/01/1945", "02/03/1945"], ["1945-01-29", "1945-03-02"]),
        (["01/02/1945", "03/03/1945"], ["01/02/1945", "1945-03-03"]),
        (["19450129", "2011-2-8", "2 Mar 1945", "00.03.1945"], ["1945-01-29", "2011-02-08", "1945-03-02", "1945-03"]),
        (["00.00.1945", "194503", "1945"], ["1945", "1945-03", "1945"]),
        (["43831", "43832.5", "16466", "9000"], ["2020-01-01", "2020-01-02", "1945-01-29", "1924-08-21"]),
        (["43831", "43832", "1945", "99999"], ["2020-01-01", "2020-01-02", "1945", ""]),
        (["21915", "21916", "-5450"], ["21915", "21916", "-5450"]),
        (["31.02.1945", "02.03.45"], ["31.02.1945", "1945-03-02"]),
    ],
)
def test_a_column_of_dates_has_one_day_order(written, dates):
    assert cleaned(written, "unscored", "date") == dates


def test_bins_hold_equal_counts_and_missing_is_a_value_of_its_own():
    bins = pd.Series(cleaned([*map(str, range(100)), "", ""], "number", binned=True)).value_counts().to_dict()
    assert bins == {"0–19": 20, "20–39": 20, "40–59": 20, "60–79": 20, "80–99": 20, "": 2}


def test_a_very_common_number_has_a_bin_of_its_own():
    assert set(cleaned(["0"] * 60 + [str(n) for n in range(1, 41)], "number", binned=True)) == {"0", "1–20", "21–40"}


def test_an_age_is_whole_years_and_outlives_its_dropped_birth_date():
    frame = pd.DataFrame({"born": ["02.03.1945", "02.03.1945", "1945", ""], "at": ["2020-03-01", *["2020-03-02"] * 3]})
    columns = (Column("born", "dropped"), Column("at", "unscored", "date"), Column("age", "number"))
    settings = RecordSettings(columns, derived_ages=(DerivedAge("age", "born", "at"),))
    assert list(prepare.stored(frame, settings)) == ["at", "age"]
    assert list(prepare.stored(frame, settings)["age"]) == ["74", "75", "74", ""]
    assert list(prepare.attributes(prepare.cleaned(frame, settings, ["at"]), settings)["at (year)"]) == ["2020"] * 4


@pytest.mark.parametrize("given", [{}, {"age_at_diagnosis": ["70"] * 3}, {"age_at_death": ["69"] * 3}])
def test_a_date_known_to_the_year_invents_no_death_before_the_diagnosis(given):
    days = {"birth_date": "1945-09-01", "diagnosis_date": ["2015-11", "2015-11", "2015-11-20"]}
    frame = pd.DataFrame({**days, "death_date": ["2015", "2015", "2015-07-01"], **given})
    events = {"age_at_diagnosis": "diagnosis_date", "age_at_death": "death_date"}
    ages = tuple(DerivedAge(age, "birth_date", event) for age, event in events.items() if age not in given)
    columns = tuple(Column(name, meaning=name) for name in dict.fromkeys([*frame, *events]))
    stored = prepare.stored(frame, RecordSettings(columns, derived_ages=ages))[list(events)].astype(int)
    assert list(stored["age_at_death"] - stored["age_at_diagnosis"]) == [0, 0, -1]


def test_repeated_ids_are_reported_by_line_and_007_is_not_7():
    said = notes("id,x\n007,a\n7,b\n8,c\n8,d\n,e\n", Column("id", "unscored"), Column("x"), id_column="id")
    assert said == [
        "Rows without an id in the column “id”: 1 (line 6).",
        "Rows that share an id in the column “id”: 2 (line 4, 5). All are kept.",
    ]


def test_codes_turned_into_dates_are_reported_and_not_repaired():
    (note,) = notes("morphology\n8500/3\nMar-40\n07. Jan\n", Column("morphology"))
    assert "“morphology”" in note
    assert "2 (line 3, 4)" in note
    assert cleaned(["8500/3", "Mar-40"]) == ["8500/3", "Mar-40"]


@pytest.mark.parametrize(("meaning", "site"), [("topography", "blood"), ("icd10", "other")])
def test_lymph_nodes_are_a_lymphoma_s_seat_but_a_metastasis_in_icd10(meaning, site):
    settings = RecordSettings((Column("x", meaning=meaning),), site_column="x")
    sites = {slug: codes for slug, (_name, codes) in USUAL_SITES.items()}
    assert list(site_of(pd.DataFrame({"x": ["C77.3"]}), settings, sites)) == [site]


@pytest.mark.parametrize(
    ("naming", "names"),
    [
        ({"tumour_number_column": "t"}, ["07-1", "07-2", "8", ""]),
        ({"tumour_number_column": "t", "id_column": "p"}, ["07-1", "07-2", "8", ""]),
        ({"named_by_patient": True}, ["07", "07", "8", ""]),
        ({}, ["1", "2", "3", "4"]),
    ],
)
def test_a_record_without_an_id_is_named_by_its_patient(naming, names):
    frame = pd.DataFrame({"p": ["07", "07", "8", ""], "t": ["1", "2", "", "1"]}, dtype="category")
    settings = RecordSettings((Column("p", "unscored"), Column("t")), patient_column="p", **naming)
    assert list(record_names(frame, settings)) == names


def test_the_longest_prefix_decides_the_site():
    frame = pd.DataFrame({"x": ["c504", "C50.1", "D01.2", "D01.3", "", "Breast"]})
    sites = {"breast": ["C50"], "central": ["C50.1"], "colorectal": ["D01.2"]}
    found = site_of(frame, RecordSettings((Column("x"),), site_column="x"), sites)
    assert list(found) == ["breast", "central", "colorectal", "other", "other", "breast"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"columns": (Column("a"),)}, "New: b"),
        ({"columns": (Column("a", "unscored"), Column("b", "dropped"))}, "No column is scored"),
        ({"id_column": "c"}, "“c” is needed"),
        ({"id_column": "a"}, "can’t be scored"),
        ({"coding": "morse"}, "no coding system"),
        ({"derived_ages": (DerivedAge("age", "a", "b"),)}, "entry of its own"),
    ],
)
def test_settings_that_do_not_fit_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        prepare.check_settings(["a", "b"], replace(RecordSettings((Column("a"), Column("b"))), **change))


def test_a_variable_with_too_many_values_is_refused():
    with pytest.raises(InputError, match="more than 100,000 different"):
        cleaned(list(map(str, range(100_001))), binned=True)


@pytest.mark.parametrize(
    ("meaning", "fitting", "contradicting"),
    [
        ("age_at_diagnosis", ["999", "999", "60-64", "70 years", "250"], ["23004", "9918", "999", "61"]),
        ("topography", ["504", "c18.7", "colon"], ["colon", "rectum", "C20"]),
        ("morphology", ["M85003", "8140", "x"], ["ductal", "lobular"]),
    ],
)
def test_a_meaning_that_most_values_contradict_is_noted(meaning, fitting, contradicting):
    def noted(values):
        return notes("x,y\n" + "".join(f"{value},1\n" for value in values), Column("x", meaning=meaning))

    assert noted(fitting) == []
    assert "Most values of “x” are no" in noted(contradicting)[0]
