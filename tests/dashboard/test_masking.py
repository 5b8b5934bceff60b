"""The report and the workbook say what the pages say, and give away no small count and no exact size."""

import re
from collections import defaultdict
from html import unescape
from io import BytesIO
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from reviewapp.dashboard.exhibit import built
from reviewapp.dashboard.masking import publishable_counts, rounded_down
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.headline import caveats, headline
from reviewapp.dashboard.study.methods import paragraphs
from reviewapp.dashboard.study.pages import PAGES, study_builders
from reviewapp.dashboard.study.published import PublishedEvidence
from reviewapp.dashboard.tables import MASKED
from reviewapp.extracts.services import import_file
from reviewapp.review.studies.services import close_study
from tests.dashboard.paper import judge_at_once
from tests.pipeline import make_extract, make_ranking, make_study, simulated
from tests.shared_data import shared_file
from tests.working import run_jobs

BREAST, BOWEL, PROSTATE = "C50.4", "C18.7", "C61"
LARGE_SITES = defaultdict(lambda: 1000)


def without_figures(sentence):
    return re.sub(r"(about )?\d[\d,.]*", "#", sentence)


def sheet_rows(book, title):
    return next(list(sheet.values)[1:] for sheet in book if sheet.title.startswith(title))


def published_tables(study, pages=PAGES):
    exhibits = built(study_builders(PublishedEvidence(study), pages))
    return {key: exhibit.table.records() for key, exhibit in exhibits.items()}


def published_text(study):
    """Every sentence, cell and mark of a chart, but for the provenance."""
    evidence = PublishedEvidence(study)
    exhibits = built(study_builders(evidence, PAGES.keys() - {"report"})).values()
    shown = [(exhibit.summary, exhibit.table.flat_rows(), exhibit.charts) for exhibit in exhibits]
    return repr([headline(evidence), caveats(evidence), paragraphs(evidence), shown])


def test_pages_report_and_workbook_agree_on_real_records(analyst, expert, page, api, undrawn):
    path = shared_file("tcga/breast_colorectal_prostate.csv")
    study = make_study(analyst, import_file(actor=analyst, path=path, name=path.name), preset="paper", seed=42)
    judge_at_once(expert, study, lambda item: "implausible" if item.row % 7 == 0 else "plausible")
    close_study(actor=analyst, study=study)
    run_jobs()
    results = api("results", study).json()
    tables = {table["key"]: table for table in results["tables"]}
    pages = unescape("".join(page(name, study).text for name in PAGES))
    report = unescape(page("report", study, file="report.html").text)
    book = load_workbook(BytesIO(page("report", study, file="tables.xlsx").getvalue()))
    summary = " ".join(row[0] for row in sheet_rows(book, "Summary"))

    for sentence in [results["headline"], *(table["summary"] for table in tables.values())]:
        assert sentence in pages
        assert without_figures(sentence) in without_figures(report)
        assert without_figures(sentence) in without_figures(summary)
    for text in (pages, report, summary):
        assert results["headline"] in text
        assert "FindFPOF favours the site Colorectal: 97.3% (292 of 300;" in text
    for row, cells in zip(tables["shift"]["rows"], sheet_rows(book, "Shift in"), strict=True):
        assert cells[:2] == (row["sample"], row["variable"])
        assert cells[2:4] == pytest.approx((row["divergence"], row["random_divergence"]), abs=0.03)
        assert cells[4] == (row["over"] or None if row["over_population_count"] >= 10 else "masked")
    for row, cells in zip(tables["sites"]["rows"], sheet_rows(book, "Sites in"), strict=True):
        for count, shown in zip((row[key] for key in row if key.endswith("_count")), cells[1::4], strict=True):
            assert count < 10 if shown == "masked" else count - 5 < shown <= count and not 0 < shown < 5
    size = sum(study.site_counts.values())
    assert f"{size:,}" in pages
    assert f"{size:,}" not in report + summary
    assert f"{study.extract.item_count:,}" not in report + summary


@pytest.fixture
def two_populations(analyst, expert):
    """Draws two studies, of 189 and of 186 records. The three that only the first has are of the smallest site."""
    records = simulated()[0].drop_duplicates(simulated()[0].columns.drop("record_id")).head(189)
    records = records.assign(icd10=[PROSTATE] * 39 + [BOWEL] * 70 + [BREAST] * 80, ward=["B"] * 3 + ["A"] * 186)
    extract = make_extract(analyst, records)
    ranking = make_ranking(analyst, extract)

    def draw(**design):
        for wards in (["A", "B"], ["A"]):
            study = make_study(analyst, extract, [ranking], filters={"ward": wards}, **design)
            judge_at_once(expert, study, lambda item: "implausible" if item.row % 4 == 0 else "plausible")
            yield study

    return draw


@pytest.mark.parametrize(
    "design",
    [
        {"top_size": 30, "random_size": 30},
        {"top_size": 30, "random_size": 30, "stratified": True},
        {"top_size": 30, "random_size": 150, "stratified": True},
        {"top_size": 300, "random_size": 300},
    ],
    ids=["simple", "stratified", "a whole site", "the whole population"],
)
def test_two_reports_do_not_give_away_the_few_items_between_them(two_populations, design):
    def sizes(study):
        evidence, tables = PublishedEvidence(study), published_tables(study)
        random = evidence.random.sample
        return {
            "methods": paragraphs(evidence)[0].partition(" With twins")[0],
            "population": [row["items"] for row in tables["prevalence"]],
            "sites": [(row["population_count"], row["population"]) for row in tables["sites"]],
            "samples": [row["drawn"] for row in tables["precision"]],
            "strata": sorted(zip(random.sites, random.weights, strict=True)) if study.stratified else None,
        }

    larger, smaller = two_populations(**design)
    assert sizes(larger) == sizes(smaller)
    for study in (larger, smaller):
        assert not re.findall(r".{40}(?<![\d.])18[69]\b(?!\.\d).{20}", published_text(study))
        tables = published_tables(study)
        assert sum(row["items"] for row in tables["overlap"]) <= 185
        assert all(row["fpof_count"] % 5 == 0 for row in tables["ranks"])
        assert all(row["population_count"] % 5 == 0 for row in tables["values"] if row["population_count"] != "masked")
        assert all(
            row["drawn"] not in (36, 37, 38, 39) for row in tables["precision_by_site"] if row["site"] == "Prostate"
        )


def test_the_report_says_when_draws_are_left_out(two_populations):
    whole_population = next(two_populations(random_size=300))
    assert "a few draws are left out" in caveats(PublishedEvidence(whole_population))[-1]
    assert "left out" not in " ".join(caveats(Evidence(whole_population)))
    assert "left out" not in " ".join(caveats(PublishedEvidence(next(two_populations(random_size=30)))))


@pytest.mark.parametrize("size", [3, 8])
def test_a_tiny_population_is_published_without_its_size(analyst, expert, size):
    study = make_study(analyst, make_extract(analyst, simulated()[0].head(size)))
    judge_at_once(expert, study, lambda item: "implausible")
    assert f"of {size}" not in published_text(study)
    assert ("fewer than five" if size < 5 else "about 5") in paragraphs(PublishedEvidence(study))[0]


def test_a_small_site_is_masked_and_the_others_are_shown(analyst, expert):
    codes = [BREAST] * 48 + [BOWEL] * 10 + [PROSTATE] * 2
    study = make_study(analyst, make_extract(analyst, simulated()[0].head(60).assign(icd10=codes)), [], random_size=60)
    judge_at_once(expert, study, lambda item: "plausible")
    tables = published_tables(study)
    for key, column in (("sites", "population_count"), ("sites", "random_count"), ("precision_by_site", "drawn")):
        assert [row[column] for row in tables[key]] == [45, 10, "masked"]
    # An interval beside only some sites would tell which counts are exact.
    assert [row["random_low"] for row in tables["sites"]] == [None, None, "masked"]
    counts = {row["value"]: row["population_count"] for row in tables["values"] if row["variable"] == "icd10"}
    assert counts == {BREAST: 45, BOWEL: 10, "Rarer values": "masked"}
    assert {row["site_prostate"] for row in tables["distinct_values"]} <= {"masked"}


def test_a_divergence_does_not_tell_a_masked_count(analyst, expert):
    extract = make_extract(analyst, simulated()[0].head(100).assign(sex=["M", "W"] * 50))
    study = make_study(analyst, extract, [], random_size=40)
    items = list(study.items.all())

    def divergences(men):
        for position, item in enumerate(items):
            item.variables["sex"] = "M" if position < men else "W"
        study.items.bulk_update(items, ["variables"])
        shifts = (built(study_builders(kind(study), ["shift"]))["shift"] for kind in (Evidence, PublishedEvidence))
        return [next(row[2] for row in shift.table.rows if row[1] == "sex") for shift in shifts]

    exact, published = zip(*map(divergences, (1, 2, 3, 4)), strict=True)
    assert len(set(exact)) == 4
    assert set(published) == {published[0]} != {MASKED}
    assert min(exact) < published[0] < max(exact)


def test_what_is_published_of_values_is_the_same_for_none_few_or_several(analyst, expert):
    def published(rare):
        sexes = ["M"] * rare + ["D"] * (9 - rare) + ["W"] * 51
        records = simulated()[0].head(60).assign(icd10=BREAST, sex=sexes)
        study = make_study(analyst, make_extract(analyst, records), [], random_size=60)
        judge_at_once(expert, study, lambda item: "implausible")
        return published_tables(study, ["shift", "variables", "overlap"])

    assert published(0) == published(1) == published(5)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 40)))
def test_only_small_counts_are_masked_and_the_total_does_not_tell_them(drawn):
    shown = publishable_counts(drawn, LARGE_SITES)
    assert not set(shown.values()) & {1, 2, 3, 4}
    assert all(drawn[site] < 10 for site in drawn.keys() - shown.keys())
    assert all(drawn[site] - 10 < count <= drawn[site] for site, count in shown.items())
    if not any(0 < count < 5 for count in drawn.values()):
        assert shown == drawn
    elif any(shown.values()):
        assert sum(drawn.values()) - sum(shown.values()) >= 5


def test_the_shown_counts_and_the_total_leave_several_small_counts_possible():
    total, possible = 30, defaultdict(set)
    for first, second in product(range(1, total), repeat=2):
        drawn = {"a": first, "b": second, "c": total - first - second}
        if drawn["c"] > 0:
            shown = publishable_counts(drawn, LARGE_SITES)
            for site in drawn.keys() - shown.keys():
                possible[tuple(shown.items()), site].add(drawn[site])
    assert min(map(len, possible.values())) >= 3


def test_a_site_that_a_sample_holds_whole_is_not_counted_by_it():
    sizes = {"a": rounded_down(37), "b": 1000}
    assert publishable_counts({"a": 37, "b": 263}, sizes) == publishable_counts({"a": 36, "b": 264}, sizes)
