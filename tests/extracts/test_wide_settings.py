"""A wide table's columns are searched and paged, and no edit is lost on the way."""

from html.parser import HTMLParser

import pandas as pd
import pytest
from django.urls import reverse

from reviewapp.extracts.models import Extract
from reviewapp.kinds.records.importing import column_search
from reviewapp.kinds.records.stored import record_settings
from reviewapp.web import column_choice
from tests.working import run_jobs

ITEMS = {f"item{n}": [f"k{(row + n) % 3}" for row in range(6)] for n in range(12)}
NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]
FILE = pd.DataFrame({"record_id": list("123456"), **ITEMS, "surname": NAMES}).to_csv(index=False)


class Tab(HTMLParser):
    """The settings form as a browser holds it, so that only what the page renders is posted."""

    def __init__(self, pages, address):
        super().__init__()
        self.pages = pages
        self.address = address
        self.open(pages.get(address))

    def open(self, response):
        self.response = response
        self.fields = {}
        self.feed(response.text.partition('<form id="settings"')[2].partition("</form>")[0])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in ("input", "select"):
            self.name = attrs["name"]
            self.fields[self.name] = attrs.get("value", "")
        elif tag == "option" and "selected" in attrs:
            self.fields[self.name] = attrs["value"]

    @property
    def listed(self):
        return [row["column"]["name"] for row in self.response.context["form"].rows()]

    def post(self, **changes):
        self.open(self.pages.post(self.address, self.fields | changes))
        run_jobs()
        return self


@pytest.fixture(autouse=True)
def few_columns_are_wide(monkeypatch):
    monkeypatch.setattr(column_choice, "MOST_LISTED_COLUMNS", 10)
    monkeypatch.setattr(column_search, "COLUMNS_ON_A_PAGE", 4)


@pytest.fixture
def preview(pages, upload):
    return Tab(pages, reverse("extracts:upload", args=[upload(FILE).public_id]))


@pytest.fixture
def open_settings(pages, preview):
    preview.post()
    return lambda: Tab(pages, reverse("extracts:settings", args=[Extract.objects.get().public_id]))


def saved(part="use"):
    columns = record_settings(Extract.objects.get().settings).columns
    return {column.name: getattr(column, part) for column in columns}


def test_identifying_columns_come_first_and_edits_outlast_paging_and_searching(preview):
    assert preview.listed == ["surname", "record_id", "item0", "item1"]
    assert "personal numbers: surname." in preview.response.text
    assert "use_9" not in preview.fields

    assert preview.post(use_1="dropped", update="start:4").listed == ["item2", "item3", "item4", "item5"]
    assert preview.post(role_3="context", search="ITEM11, item9", update="").listed == ["item9", "item11"]
    assert preview.post(meaning_12="hospital", search="hospital", update="").listed == ["item11"]
    assert preview.post(search="", update="filter:changed").listed == ["item0", "item2", "item11"]
    assert preview.post(role_3="clinical", column_for_grade="item7", update="").listed == ["item0", "item7", "item11"]
    assert "There is no column called “item77”." in preview.post(site_column="item77").response.text
    preview.post(site_column="")

    assert [name for name, use in saved().items() if use != "variable"] == ["record_id", "item0", "surname"]
    assert set(saved("role").values()) == {"clinical"}
    assert {name: each for name, each in saved("meaning").items() if each} == {"item7": "grade", "item11": "hospital"}


def test_the_next_page_skips_no_column_when_edits_take_some_out_of_the_filter(preview):
    assert preview.post(update="filter:scored").listed == ["item0", "item1", "item2", "item3"]
    start = preview.response.context["form"].search.next_start
    assert preview.post(use_1="dropped", use_2="dropped", update=f"start:{start}").listed[0] == "item4"


def test_a_change_of_all_that_were_found_brings_back_no_withheld_column(preview):
    preview.post(search="item1", update="")
    preview.post(search="typed, and never searched for", change="use:dropped", update="all")
    preview.post(search="item10", update="").post(change="undo", update="all")
    preview.post(search="", update="").post(change="use:number", update="all").post(change="use:unscored", update="all")
    preview.post(use_1="variable")

    assert [name for name, use in saved().items() if use == "dropped"] == ["item1", "item11", "surname"]
    assert [name for name, use in saved().items() if use == "variable"] == ["item0"]
    assert saved("why")["record_id"] == "identifier"


@pytest.mark.parametrize(("search", "hidden"), [("item0", 1), ("item9", 10)], ids=["on its page", "on another"])
@pytest.mark.parametrize("button", [{}, {"update": "start:4"}], ids=["saving", "paging"])
def test_an_older_tab_is_told_and_shows_no_hidden_column_again(open_settings, search, hidden, button):
    older = open_settings()
    open_settings().post(search=search, update="").post(**{f"use_{hidden}": "identifier"})

    assert "changed after you opened the page" in older.post(role_2="context", **button).response.text
    assert saved("role")["item1"] == "clinical"
    assert older.post().response.status_code == 302
    assert (saved("role")["item1"], saved("why")[search]) == ("context", "identifier")


def test_a_change_of_many_in_an_older_tab_spares_what_was_hidden_since(open_settings):
    older = open_settings().post(change="use:number", update="all")
    open_settings().post(search="item9", update="").post(use_10="identifier")
    older.post().post()
    assert (saved()["item8"], saved("why")["item9"]) == ("number", "identifier")

    open_settings().post(update="filter:identifier").post(change="use:variable", update="all").post()
    assert (saved()["item9"], saved("why")["record_id"]) == ("variable", "identifier")


def test_the_overview_is_searched_too_and_damaged_edits_are_refused(pages, open_settings):
    tab = open_settings()
    overview = pages.get(tab.address.removesuffix("settings/"), {"search": "item1", "update": "start:x"}).text
    assert "Columns 1 to 3 of 3" in overview
    assert "item2" not in overview
    assert tab.post(edits='{"use:dropped": "all"}').response.status_code == 400


def test_showing_all_hidden_columns_in_an_older_tab_spares_one_that_it_never_listed(open_settings):
    open_settings().post(use_1="identifier")
    older = open_settings().post(update="filter:identifier")
    open_settings().post(search="item9", update="").post(use_10="identifier")

    assert "changed after you opened the page" in older.post(change="use:variable", update="all").response.text
    older.post()
    assert saved("why")["item9"] == "identifier"
