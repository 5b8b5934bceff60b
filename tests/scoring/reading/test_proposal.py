import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from scoring.reading import Ambiguous
from scoring.records import prepare
from scoring.records.next_file import carried_over, shape_changes, with_omitted_columns
from scoring.records.proposal import propose
from scoring.records.settings import Column
from tests.scoring.reading.files import as_csv, read
from tests.scoring.reading.registry_files import NAACCR


def table_of(*, separator=",", options=None, **columns):
    rows = zip(*([str(value) for value in cells] for cells in columns.values()), strict=True)
    return read(as_csv([list(columns), *rows], separator), header_row=1, **options or {})


@pytest.mark.parametrize(
    ("name", "cell", "use"),
    [
        ("x", lambda n: f"{n:05}", ("unscored", "identifier")),
        ("x", lambda n: f"{n % 28 + 1:02}.03.1945", ("unscored", "date")),
        ("x", lambda n: f"seen again after {n} days", ("unscored", "free_text")),
        ("x", lambda n: "same", ("unscored", "constant")),
        ("x", lambda n: "y" if n % 9 else "", ("variable", "")),
        ("x", lambda n: 20 + n % 70, ("number", "")),
        ("x", lambda n: f"{n % 70},5", ("number", "")),
        ("x", lambda n: n % 70 if n % 3 else "[Not Available]", ("number", "")),
        ("x", lambda n: n % 4 + 1, ("variable", "")),
        ("x", lambda n: 8000 + n % 60 * 10, ("variable", "")),
        ("x", lambda n: f"{n % 40:03}", ("variable", "")),
        ("x", lambda n: 1001 + n % 15 * 137, ("variable", "")),
        ("dob", lambda n: 16_000 + n % 15 * 137, ("unscored", "date")),
        ("died", lambda n: n % 2, ("variable", "")),
        ("dateOfBirthFlag", lambda n: 10 + n % 3, ("variable", "")),
        ("x", lambda n: n + 1, ("unscored", "identifier")),
        ("x", lambda n: 500 + n**2, ("number", "")),
        ("hospital", lambda n: n % 40 + 1, ("variable", "")),
        ("hospital_name", lambda n: "AB"[n % 2], ("variable", "")),
        ("Last name", lambda n: "AB"[n % 2], ("dropped", "personal")),
        ("Versichertennummer", lambda n: n, ("dropped", "personal")),
        ("x", lambda n: f"{n}@example.org", ("dropped", "personal")),
        ("x", lambda n: f"Hauptstraße {n}", ("dropped", "personal")),
    ],
)
def test_a_column_is_proposed_for_what_it_holds(name, cell, use):
    column = propose(table_of(**{name: map(cell, range(300)), "sex": "FM" * 150})).columns[0]
    assert (column.use, column.why) == use


def test_ids_site_and_markers_are_proposed():
    proposed = propose(
        table_of(patient_id=[1, 1, 2], tumour_id="abc", code=["C50.4", "C61", "C20"], t=["None", "[Not Available]", 1])
    )
    assert (proposed.id_column, proposed.patient_column, proposed.site_column) == ("tumour_id", "patient_id", "code")
    assert proposed.missing_markers == ("[Not Available]",)


def test_in_a_tiny_table_a_column_of_different_values_is_no_id():
    assert propose(table_of(a="xyz", b="uuv")).named("variable") == ["a", "b"]


def test_an_age_is_derived_from_a_spreadsheet_s_day_numbers_and_that_is_said():
    table = table_of(birth_date=[16466, 20000], diagnosis_date=[43831, 43900], sex="FM")
    proposed = propose(table)
    assert list(prepare.stored(table.frame, proposed)["age_at_diagnosis"]) == ["74", "65"]
    assert "“birth_date” are read as a spreadsheet’s dates" in str(prepare.value_notes(table, proposed)[0])


def test_an_age_is_derived_once_the_day_order_is_known():
    dates = {"birth_date": ["01/02/1950", "03/04/1960"], "diagnosis_date": ["02/01/2020", "03/05/2020"]}
    with pytest.raises(Ambiguous, match="“birth_date” could have the day or the month first"):
        propose(table_of(**dates))
    for order, age in (("day-first", "69"), ("month-first", "70")):
        table = table_of(**dates, options={"day_order": order})
        assert prepare.stored(table.frame, propose(table))["age_at_diagnosis"][0] == age


def test_a_mark_that_could_group_thousands_is_asked_about():
    days = {"days": [990, *(f"1.{n:03}" for n in range(20))], "sex": "F" * 21}
    with pytest.raises(Ambiguous, match="“days”"):
        propose(table_of(**days, separator=";"))
    assert propose(table_of(**days, separator=";", options={"decimal_mark": "comma"})).decimal_mark == "comma"


CELLS = st.sampled_from(
    ["", "1", "007", "2.5", "NA", "C50.4", "8500/3", "2020-03-02", "F", "a b c d", "-3", "²", "1e99"]
)
NAMES = st.sampled_from(["age", "sex", "icd10", "birth_date", "diagnosis_date", "note", "grade", "x", "days"])


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.integers(1, 25).flatmap(lambda n: st.dictionaries(NAMES, st.lists(CELLS, min_size=n, max_size=n), min_size=1))
)
def test_accepting_the_proposal_works_on_any_table(columns):
    rows = len(next(iter(columns.values())))
    table = table_of(id=range(rows), **columns, options={"first_row": 2})
    proposed = propose(table)
    prepare.check_settings(table.frame, proposed)
    prepare.value_notes(table, proposed)
    assert len(prepare.variables(prepare.stored(table.frame, proposed), proposed, binned=True)) == rows


def test_the_next_file_keeps_what_was_confirmed_and_says_what_changed():
    first = propose(table_of(id="123", a="xxy", b="uvv"))
    confirmed = replace(first, columns=(*first.columns[:2], Column("b", "dropped")), bins=7)
    assert carried_over(table_of(b="uvv", a="xxy", id="456"), confirmed) == confirmed
    changed = table_of(id="456", b="uvv", c="kkl")
    assert [str(change).rpartition(": ")[2] for change in shape_changes(changed, confirmed)] == ["a.", "c."]
    carried = carried_over(changed, confirmed)
    assert (carried.named("variable"), carried.named("dropped"), carried.bins) == (["c"], ["b"], 7)


def test_an_item_that_no_tumour_has_this_month_is_no_change_of_shape():
    proposed = propose(read(NAACCR))
    table = with_omitted_columns(read(NAACCR.replace('<Item naaccrId="laterality">0</Item>', "")), proposed)
    assert shape_changes(table, proposed) == []
    assert list(table.frame["laterality"]) == ["", ""]
