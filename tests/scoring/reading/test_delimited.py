import csv

import pytest

from scoring.messages import InputError
from scoring.reading import Ambiguous, Misread, formats
from tests.scoring.reading.files import ROWS, as_csv, notes_of, read, rows_of
from tests.shared_data import shared_file

CLEAN = as_csv(ROWS)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(formats, "BLOCK_BYTES", 100)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(("separator", "ending"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_each_encoding_separator_and_line_ending_gives_the_same_table(encoding, separator, ending):
    assert rows_of(read(as_csv(ROWS, separator, ending, encoding))) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        b"Export of the registry\nMarch 2024\n\n" + CLEAN,
        b"Export of the registry,,,\n,,,\n" + CLEAN,
        b"Exported,2024-01-31,by hand\n" + CLEAN,
        b"# Exported, by, hand\n" + CLEAN,
        b"Patient,Patient,Tumour,Tumour\n" + CLEAN,
        as_csv(ROWS[:2]) + as_csv([ROWS[0], *ROWS[2:]]),
        as_csv([ROWS[0], ["", "-", "", "[mm]"], *ROWS[1:]]),
        b"sep=;\n" + as_csv(ROWS, ";"),
        as_csv([["", *row, "", ""] for row in ROWS]),
        as_csv([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
        as_csv(ROWS, quoting=csv.QUOTE_ALL),
        CLEAN.replace(b"\n", b"\n\n") + b",,,\n  \n",
        CLEAN + b"\nExported on Monday\nPage 1\n",
        CLEAN + b"Total,,,3\n",
        CLEAN.rstrip(),
    ],
)
def test_what_surrounds_a_table_is_left_out_and_counted(content):
    table = read(content)
    assert rows_of(table) == ROWS
    assert table.report.read == len(content.splitlines()) - 1


def test_a_second_header_row_is_not_a_record():
    table = read(b"id,sex,age\nid,sex,Age in years\nCDE:1,CDE:2,CDE:3\n1,F,50\n2,M,60\n")
    assert table.frame["age"].tolist() == ["50", "60"]
    assert notes_of(table) == ["Further header rows: 2 (line 2, 3)."]


def test_a_first_record_of_markers_is_a_record():
    assert len(read("id,age,size\nabc,NA,NA\n" + "x,50,3\n" * 9).frame) == 10


def test_a_file_without_a_header_is_asked_about():
    content = "1,F,C50.4\n2,F,C50.4\n3,M,C61\n"
    with pytest.raises(Ambiguous) as question:
        read(content)
    assert (question.value.option, list(question.value.choices)) == ("header_row", ["0", "1"])
    assert rows_of(read(content, header_row=0))[:2] == [["column_1", "column_2", "column_3"], ["1", "F", "C50.4"]]


def test_the_header_and_the_first_row_can_be_named():
    table = read("a,b\nname,code\nwords,more\nx,y\n", header_row=2, first_row=4)
    assert rows_of(table) == [["name", "code"], ["x", "y"]]


def test_decimal_commas_do_not_pass_for_separators():
    assert rows_of(read("a;b\n1,5;2,5\n3,5;4,5\n"))[1] == ["1,5", "2,5"]


def test_two_separators_that_fit_alike_are_asked_about():
    with pytest.raises(Ambiguous) as question:
        read("weight, kg;height\n61,5;170\n")
    assert list(question.value.choices) == ["comma", "semicolon"]


def test_repeated_and_missing_headers_get_names_of_their_own():
    table = read("a,a,a (2),\nw,x,y,z\n")
    assert list(table.frame) == ["a", "a (3)", "a (2)", "column_4"]
    assert "repeated in column 2" in notes_of(table)[0]


def test_rows_keep_their_lines_across_quoted_line_breaks_and_blocks(small_blocks):
    table = read("id,note\n" + "".join(f'{n},"one\r\ntwo"\n' for n in range(100)))
    assert table.lines.tolist() == list(range(2, 202, 2))
    assert set(table.frame["note"]) == {"one\r\ntwo"}


@pytest.mark.parametrize("rows", range(18, 26))
def test_rows_read_are_rows_kept_and_rows_reported_at_the_edge_of_a_block(small_blocks, rows):
    report = read("id,v\n" + "".join(f"{n:02},x\n" for n in range(rows)) + "\n\n\n").report
    assert (report.kept, report.reported, report.read) == (rows, 3, rows + 3)


def test_an_umlaut_on_the_last_line_settles_the_encoding(small_blocks):
    table = read(("id,site\n" + "1,Darm\n" * 100 + "2,Brüste\n").encode("cp1252"))
    assert table.frame["site"].iloc[-1] == "Brüste"


def test_a_named_encoding_is_used():
    assert rows_of(read("město,b\nŘíp,x\n".encode("cp1250"), encoding="cp1250"))[1] == ["Říp", "x"]


@pytest.mark.parametrize("later", ["3,x\n", '3,"quoted"\n', '3,x\n4,"a ""b"""\n'])
def test_a_quote_that_never_closes_is_refused_with_its_line(later):
    with pytest.raises(InputError, match="Line 3 has a quotation mark"):
        read('id,note\n1,fine\n2,"open\n' + later)


def test_a_quote_inside_a_cell_is_text():
    assert rows_of(read('id,size\n1,5" wide\n2,6"\n'))[1:] == [["1", '5" wide'], ["2", '6"']]


def test_a_very_long_row_does_not_pass_for_the_header():
    with pytest.raises(Ambiguous, match="has 2 cells, but line 3 has 6"):
        read("id,site\n1,C50\n2,a,b,c,d,e\n3,C61\n")


def test_ragged_rows_are_refused_until_the_user_says_what_to_do():
    content = "id,sex,site\n1,F,C50\n2,M\n3,F,C50,x\n4,M,C61\n"
    with pytest.raises(Ambiguous, match="has 3 cells, but line 3 has 2"):
        read(content)
    assert notes_of(read(content, ragged="skip")) == ["Rows with too few or too many cells: 2 (line 3, 4)."]
    assert rows_of(read(content, ragged="pad"))[1:] == [["1", "F", "C50"], ["2", "M", ""], ["4", "M", "C61"]]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "is empty"),
        (b"\xef\xbb\xbf \n\n", {}, "is empty"),
        (b"id,sex\n", {}, "no rows of data"),
        (bytes(range(256)), {}, "binary"),
        (b"%PDF-1.7\n", {}, "binary"),
        (CLEAN, {"encoding": "ascii"}, "not ascii throughout"),
        (CLEAN, {"encoding": "zip"}, "no encoding called"),
        (CLEAN, {"header_row": 50}, "no line 50"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


@pytest.mark.parametrize(
    ("name", "rows", "column", "first"),
    [
        ("biotab_rectum.txt", 171, "bcr_patient_barcode", "TCGA-AF-2687"),
        ("breast_colorectal_prostate.csv", 2229, "icd_o_3_histology", "8520/3"),
        ("pancancer.csv", 10956, "days_to_birth", "-21496"),
        ("planted.csv", 10956, "record_id", "00001"),
    ],
)
def test_the_cancer_genome_atlas_is_read_as_published(name, rows, column, first):
    frame = read(shared_file(f"tcga/{name}").read_bytes()).frame
    assert (len(frame), frame[column][0]) == (rows, first)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("Windows-1250", "muž žena Plzeň Středočeský střevo"),
        ("Windows-1250", "mężczyzna płeć Łódź pierś"),
        ("Windows-1250", "férfi nő Győr emlő tüdő vastagbél Pécs Hódmezővásárhely"),
        ("Windows-1251", "мужской женский Москва"),
        ("Windows-1252", "Genève"),
        ("Windows-1252", "à è ß ä"),
        ("Windows-1252", "kjønn død Tromsø Bodø"),
        ("Windows-1252", "età città Forlì sì più Lunedì"),
        ("Windows-1252", "São Paulo não óbito pulmão"),
        ("Windows-1252", "µg/l m² °C ½ €"),
    ],
)
def test_the_code_page_is_told_from_the_words(encoding, words):
    rows = [["id", "word"], *([str(number), word] for number, word in enumerate(words.split() * 3))]
    table = read(as_csv(rows, encoding=encoding))
    assert (rows_of(table), table.report.details["encoding"]) == (rows, encoding)


def test_a_code_page_that_is_not_recognised_is_refused_until_it_is_named():
    content = "id,town\n1,München\n".encode("cp850")
    with pytest.raises(Misread, match="Name its encoding"):
        read(content)
    assert rows_of(read(content, encoding="cp850"))[1] == ["1", "München"]


MEASURED = [["age", "sex", "size"], *([str(50 + n), "FM"[n % 2], f"{n}.5"] for n in range(4))]


@pytest.mark.parametrize(
    "units",
    [["years", "", ""], ["Jahre", "code", "mm"], ["-", "", "-"], ["", "", "ng/ml"], ["[a]", "-", "(cm)"], ["yrs"]],
)
def test_a_row_of_units_is_left_out_and_said(units):
    table = read(as_csv([MEASURED[0], units, *MEASURED[1:]]))
    assert (rows_of(table), notes_of(table)) == (MEASURED, ["Rows of units below the header: 1 (line 2)."])


@pytest.mark.parametrize("first", [["unknown", "F", "-"], ["-", "M", "-"], ["", "F", ""], ["(none)", "F", ""]])
def test_a_record_without_numbers_is_no_row_of_units(first):
    rows = [MEASURED[0], first, *MEASURED[1:]]
    assert rows_of(read(as_csv(rows))) == rows
