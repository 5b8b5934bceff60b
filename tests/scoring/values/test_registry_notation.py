from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.oncology import notation, tnm
from scoring.values import registry_dates
from scoring.values.codes import plain_code
from scoring.values.dates import day_range

TODAY = date(2026, 6, 15)
seeded = settings(derandomize=True, max_examples=150, deadline=None)
last_century = st.dates(date(1926, 6, 16), TODAY)


@seeded
@given(
    last_century,
    st.sampled_from(["%Y%m%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%y", "%d-%b-%y", "%d%b%Y", "%Y-%m-%d", "%d.%m.%y 10:30"]),
)
def test_a_whole_date_is_read_back(day, shape):
    assert registry_dates.read_dates([day.strftime(shape)], "day-first", TODAY) == [day.isoformat()]


@seeded
@given(
    last_century,
    st.sampled_from(
        [
            *("%Y%m99", "%Y%m00", "%Y%m", "99.%m.%Y", "XX.%m.%Y", ".%m.%Y", "%m/%Y", "%m/99/%Y", "%Y-%m-99", "%b %Y"),
            *("%Y9999", "%Y0000", "%Y99%d", "%d.99.%Y", "..%Y", "%Y-XX-XX", "%Y", "99.99.%Y"),
        ]
    ),
)
def test_a_partial_date_is_the_range_that_holds_its_day(day, shape):
    (read,) = registry_dates.read_dates([day.strftime(shape)], today=TODAY)
    first, last = day_range(read)
    assert first <= day.isoformat() <= last
    assert read == day.isoformat()[: 7 if "%m" in shape or "%b" in shape else 4]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("99999999 00000000 99.99.9999 9999-99-99 00.00.0000 9999-12-31 99/99/99", [""] * 7),
        ("12062019 1012020 31122018", ["2019-06-12", "2020-01-01", "2018-12-31"]),
        ("19-06-12 19-01-31 19-03-05", ["2019-06-12", "2019-01-31", "2019-03-05"]),
        ("06/30/19 07/01/45", ["2019-06-30", "1945-07-01"]),
        ("1.9701121E+07 31.02.2019 soon", ["1970-11-21", "31.02.2019", "soon"]),
    ],
)
def test_a_column_of_dates_is_read_as_a_whole(written, read):
    assert registry_dates.read_dates(written.split(), "day-first", TODAY) == read


def test_99_is_a_year_only_among_short_years():
    assert registry_dates.read_years(["99", "5", "26", "27"], TODAY) == ["1999", "2005", "2026", "1927"]
    assert registry_dates.read_years(["99", "9999", "2019.0"], TODAY) == ["", "", "2019"]


@seeded
@given(st.integers(1900, 2030), st.integers(0, 99), st.integers(0, 99))
def test_split_dates_give_a_day_that_exists_or_less(year, month, day):
    read = registry_dates.from_parts(str(year), str(month), str(day))
    try:
        assert read == date(year, month, day).isoformat()
    except ValueError:
        assert read == (f"{year}-{month:02}" if 1 <= month <= 12 else str(year))


@seeded
@given(
    st.integers(0, 80),
    st.integers(0, 9),
    st.sampled_from(["C{0:02}.{1}", "c{0:02}{1}", "{0:02}{1}", "{2}", "{2}.0", "{0}.{1}", "{2:.2E}"]),
    st.sampled_from(["", "-Upper-outer quadrant", ": Lung, NOS", " Brustdrüse", " (Colon)"]),
)
def test_a_topography_is_read_in_any_spelling(organ, subsite, shape, label):
    def written(organ, subsite):
        return shape.format(organ, subsite, organ * 10 + subsite) + ("" if shape.endswith(("E}", ".0")) else label)

    assert notation.topography_codes([written(organ, subsite), written(50, 4)]) == [f"C{organ:02}.{subsite}", "C50.4"]


def test_two_digits_are_organs_where_no_code_has_a_subsite():
    assert notation.topography_codes(["50", "18", "999", "breast"]) == ["C50", "C18", "999", "breast"]


@pytest.mark.parametrize("written", ["8500/3: Infiltrating duct", "85003", "M-8500/3", "8.5003E+04", "Duct (8500/3)"])
def test_a_morphology_is_read_in_any_spelling(written):
    assert notation.morphology_code(written) == "8500/3"


@pytest.mark.parametrize("written", ["C50.4; C18.7", "C18-C20", "Other"])
def test_several_codes_are_not_taken_for_the_first(written):
    assert notation.icd10_code(written) == written


@pytest.mark.parametrize(
    ("written", "ages"),
    [
        ("065", (65, 65)),
        ("65 years", (65, 65)),
        ("4.8E+01", (48, 48)),
        ("90+ years", (90, 120)),
        ("85 and over", (85, 120)),
        ("01-04 years", (1, 4)),
        ("<1", (0, 0)),
        ("6 months", None),
        ("64-60", None),
    ],
)
def test_an_age_is_a_range(written, ages):
    assert notation.age_range(written) == ages


@seeded
@given(st.integers(0, 99_999_999))
def test_a_code_written_as_a_float_is_the_code(number):
    assert plain_code(f"{number:.7E}") == str(number)


@seeded
@given(
    st.tuples(st.sampled_from(["", "c", "p", "yp"]), st.sampled_from(["is", "x", "0", "1a", "1c", "1mi", "2", "4d"])),
    st.tuples(st.sampled_from(["", "c", "p"]), st.sampled_from(["x", "0", "1", "1mi", "2a", "3c"])),
    st.tuples(st.sampled_from(["", "c", "p"]), st.sampled_from(["x", "0", "1", "1b"])),
    st.sampled_from([" ", ", ", "/", ""]),
    st.sampled_from(["", "(sn)", " (0/12)"]),
    st.sampled_from(["", " l0 v0 pn1 r0", " g2"]),
)
def test_tnm_in_one_cell_is_read_as_three(t, n, m, space, suffix, rest):
    expected = [f"{prefix}{letter}{category}" for letter, (prefix, category) in zip("tnm", (t, n, m), strict=True)]
    read = tnm.split(f"{expected[0]}{space}{expected[1]}{suffix}{space}{expected[2]}{rest}")
    if space:
        assert list(read) == expected
    else:  # A c between two categories may belong to either.
        assert [tnm.category(part)[0] for part in read] == [category[0] for _, category in (t, n, m)]


@seeded
@given(st.text("0123456789.,/-: ²٣+ETNMpcyx()", max_size=12))
def test_no_text_breaks_a_reader(text):
    for read in (registry_dates.read_dates, registry_dates.read_years, notation.topography_codes):
        assert len(read([text])) == 1
    assert registry_dates.from_parts("2020", text, text).startswith("2020")
    assert len(tnm.split(text.lower())) == 3
    assert (ages := notation.age_range(text)) is None or ages[0] <= ages[1]
