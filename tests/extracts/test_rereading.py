"""Options for reading a file: chosen for one upload, remembered by its source, and checked against the next file."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Upload
from reviewapp.extracts.services import accept_upload, reread_upload
from tests.extracts.samples import MARCH, page_of
from tests.scoring.reading.files import ROWS, as_xlsx, as_zip
from tests.working import run_jobs

HEADER = "id,sex,town\n"


def rows(count=10, start=0):
    return "".join(f"{number},{'MW'[number % 2]},München\n" for number in range(start, start + count))


def towns(extract):
    return set(ExtractData.of(extract).tables["records"]["town"])


@pytest.fixture
def accept(admin):
    def imported(waiting):
        accept_upload(actor=admin, upload=waiting)
        run_jobs()
        return Upload.objects.get(pk=waiting.pk).extract

    return imported


@pytest.fixture
def source_read_with(admin, upload, accept):
    def first_file(content, **options):
        waiting = upload(content)
        reread_upload(actor=admin, upload=waiting, options=options)
        run_jobs()
        return accept(waiting).source

    return first_file


@pytest.mark.parametrize(
    ("options", "first", "alike", "unlike", "why"),
    [
        (
            {"encoding": "cp1250"},
            (HEADER + rows()).encode("cp1250"),
            (HEADER + rows(11)).encode("cp1250"),
            HEADER + rows(),
            "The file is UTF-8.",
        ),
        (
            {"encoding": "utf-8"},
            HEADER + rows(),
            HEADER + rows(11),
            (HEADER + rows()).encode("cp1252"),
            "encoding: utf-8",
        ),
        (
            {"ragged": "skip"},
            HEADER + "x\n" + rows(),
            HEADER + "x\n" + rows(11),
            HEADER + "1,M\n" * 8 + rows(2),
            "8 of 10 rows",
        ),
        (
            {"ragged": "pad"},
            HEADER + "x\n" + rows(),
            HEADER + "x\n" + rows(11),
            HEADER + "1,M\n" * 8 + rows(2),
            "8 of 10 rows",
        ),
        (
            {"separator": "comma"},
            HEADER + rows(),
            HEADER + rows(11),
            (HEADER + rows()).replace(",", ";"),
            "fits this file: Semicolons",
        ),
        ({"header_row": 0}, rows(), rows(11), HEADER + rows(), "Line 1 looks like the header"),
        (
            {"first_row": 3},
            HEADER + "key,who,where\n" + rows(),
            HEADER + "key,who,where\n" + rows(11),
            HEADER + rows(),
            "look like data",
        ),
        (
            {"sheet": "A"},
            as_xlsx(A=ROWS, B=ROWS),
            as_xlsx(A=ROWS[:3], B=ROWS),
            as_xlsx(A=ROWS, B=ROWS, C=ROWS),
            "3 sheets",
        ),
        (
            {"member": "a"},
            as_zip({"a": MARCH, "b": "1"}),
            as_zip({"a": MARCH, "b": "2"}),
            as_zip({"a": MARCH, "b": "", "c": ""}),
            "3 files",
        ),
    ],
    ids=["cp1250", "utf-8", "skip", "pad", "separator", "header_row", "first_row", "sheet", "member"],
)
def test_a_remembered_option_serves_a_like_file_and_stops_another_at_the_preview(
    pages, source_read_with, upload, options, first, alike, unlike, why
):
    source = source_read_with(first, **options)
    assert upload(alike, source).state == "imported"
    waiting = upload(unlike, source)
    assert waiting.state == "preview"
    assert why in page_of(pages, waiting)


def test_a_source_takes_on_the_encoding_that_disproves_its_own_and_asks_at_each_change(
    source_read_with, upload, accept
):
    source = source_read_with((HEADER + rows()).encode("cp1250"), encoding="cp1250")
    changed = accept(upload(HEADER + rows(), source))
    assert (towns(changed), changed.settings.read_options) == ({"München"}, {"encoding": "UTF-8"})
    assert towns(upload(HEADER + rows(11), source).extract) == {"München"}
    assert upload((HEADER + rows(12)).encode("cp1250"), source).state == "preview"


def test_a_named_encoding_that_the_file_disproves_is_doubted_and_not_remembered(admin, pages, upload, accept):
    waiting = upload(HEADER + rows())
    reread_upload(actor=admin, upload=waiting, options={"encoding": "cp1250"})
    run_jobs()
    assert "The file is UTF-8." in page_of(pages, waiting)
    assert accept(waiting).settings.read_options == {}


def test_the_api_says_why_it_stops_and_obeys_an_option_named_with_the_file(api_of, admin, source_read_with):
    api, source = api_of(admin), source_read_with(HEADER + "x\n" + rows(), ragged="skip")

    def sent(**options):
        fields = {"file": SimpleUploadedFile("a.csv", (HEADER + "x\n" * 8 + rows(2)).encode()), **options}
        sent = api.post(reverse("extracts:api-uploads"), fields | {"source_id": source.public_id}, format="multipart")
        run_jobs()
        return api.get(reverse("extracts:api-upload", args=[sent.json()["id"]])).json()

    assert sent()["preview"]["changes"][0] == "8 of 10 rows have too few or too many cells."
    assert sent(ragged="skip", delivery="additions")["state"] == "imported"


def test_dates_that_prove_another_day_order_stop_at_the_preview(pages, imported, upload, accept):
    dated = "id,sex,from,to\n1,W,01/02/1950,{}/2020\n2,M,03/04/1960,03/05/2020\n"
    source = imported(dated.format("20/01"), age_name="age", age_born="from", age_at="to").source
    waiting = upload(dated.format("01/20"), source)
    assert "this one has the month first" in page_of(pages, waiting)
    assert list(ExtractData.of(accept(waiting)).tables["records"]["age"]) == ["70", "60"]


def test_reading_again_keeps_the_choices_made_so_far(upload, submit):
    waiting = upload((MARCH.replace("C34.1", "ň")).encode("cp1250"))
    choices = {
        "use_4": "identifier",
        "use_5": "dropped",
        "bins": 7,
        "age_name": "age",
        "age_born": "born",
        "age_at": "seen",
    }
    page = submit("extracts:upload", waiting, reread="", **{"read-encoding": "cp1250"}, **choices)
    assert "ň" in page.text
    submit("extracts:upload", waiting, reread="", **{"read-encoding": "cp1250", "read-day_order": "month-first"})
    extract = submit("extracts:upload", waiting).context["extract"]
    assert [extract.source.column_uses[name] for name in ("grading", "born", "age")] == ["hidden", "dropped", "number"]
    assert (extract.settings.values["bins"], extract.settings.values["day_order"]) == (7, "month-first")


def test_a_refused_file_that_is_gone_is_not_offered_another_reading(pages, upload):
    refused = upload(b"%PDF-1.7")
    page = page_of(pages, refused)
    assert "so it is deleted" in page
    assert "Read again" not in page
    assert pages.post(reverse("extracts:reread", args=[refused.public_id]), {"encoding": "cp850"}).status_code == 409


@pytest.mark.parametrize(
    ("option", "first", "second"), [("day_order", "day-first", "month-first"), ("decimal_mark", "point", "comma")]
)
def test_the_newest_answer_on_a_convention_counts(
    api_of, admin, source_read_with, upload, submit, option, first, second
):
    def next_file(count, **options):
        file = SimpleUploadedFile("next.csv", (HEADER + rows(count)).encode())
        api_of(admin).post("/api/uploads/", {"file": file, "source_id": source.public_id, **options}, "multipart")
        run_jobs()
        return Upload.objects.latest("pk").extract

    source = source_read_with(HEADER + rows(), **{option: first})
    assert next_file(11, **{option: second}).settings.values[option] == second
    submit("extracts:settings", next_file(12), **{option: first})
    assert next_file(13).settings.values[option] == first

    waiting = upload(HEADER + rows(14), source, preview="on")
    submit("extracts:upload", waiting, reread="", bins=7, **{f"read-{option}": first})
    reread_upload(actor=admin, upload=waiting, options={option: second})
    run_jobs()
    assert submit("extracts:upload", waiting).context["extract"].settings.values[option] == second


def test_choices_for_an_upload_that_was_imported_meanwhile_are_not_lost_unsaid(pages, upload, accept):
    waiting = upload(MARCH)
    accept(waiting)
    page = pages.post(reverse("extracts:upload", args=[waiting.public_id]), {"use_5": "dropped"}, follow=True)
    assert "so that changed nothing" in page.text
