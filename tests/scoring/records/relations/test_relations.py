from datetime import date

import numpy as np
import pandas as pd
import pytest

from scoring.records.relations import RelationDetector
from scoring.records.relations.listing import list_relations
from scoring.records.rules import Rule, RuleBook, RuleDetector
from scoring.records.settings import Column, RecordSettings
from tests.scoring.records.relations.recounting import WORDINGS, check_reason
from tests.scoring.records.relations.tables import SETTINGS, SLIPS, records, with_slips


def fitted(table, settings=SETTINGS):
    return RelationDetector(settings=settings).fit(table)


def reasons(detector, table):
    """With the row of each."""
    variables = detector.variables(table, detector.relations_)
    faults = detector.faults(table).items()
    return [(row, str(each)) for row, found in faults for fault in found for each in fault.reasons(variables, row)]


def with_a_column(values):
    table = pd.DataFrame({"text": values})
    return fitted(table, RecordSettings((Column("text"),))).assess(table)


def test_each_slip_is_found_with_its_field_and_nothing_else():
    table = with_slips(records(0))
    assessment = fitted(table).assess(table)
    explanations = assessment.item_explanations()
    assert np.flatnonzero(assessment.scores).tolist() == list(range(len(SLIPS)))
    assert all(name in each.fields for name, each in zip(SLIPS, explanations, strict=False))
    assert [each.proposed for each in explanations[:3]] == [
        (("group", "G3"),),
        (("size_class", "small"),),
        (("word", "Carcinoma"),),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_every_reason_is_borne_out_by_a_recount(seed):
    table, rng = records(seed), np.random.default_rng(seed)
    table["finding"] = [f"Carcinoma of lobe {each}" for each in rng.integers(0, 900, len(table))]
    table.loc[50, "finding"] = "Carcinmoa of lobe 950"
    for name in table:
        table.loc[rng.integers(100, len(table), 8), name] = table[name].sample(8, random_state=rng).to_numpy()
        table.loc[rng.integers(100, len(table), 30), name] = ""
    table = with_slips(table)
    detector = fitted(table, RecordSettings((*SETTINGS.columns, Column("finding"))))
    stated = table.replace({"size": {"999": ""}})
    checks = {check_reason(text, stated, row) for row, text in reasons(detector, table)}
    assert checks == {check.__name__ for check in WORDINGS}


@pytest.mark.parametrize("size", [5, 12, 30, 100, 2_000])
def test_shuffled_columns_have_no_relation(size):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        table = records(seed)[-size:].reset_index(drop=True).apply(rng.permutation)
        assert [each.describe() for each in fitted(table).listed_relations()] == []


@pytest.mark.parametrize("size", [40, 1_000])
def test_hundreds_of_unrelated_columns_have_no_relation(size):
    rng, columns = np.random.default_rng(size), {}
    for number in range(200):
        levels = rng.choice([2, 3, 10, 40])
        values = rng.choice(levels, size, p=rng.dirichlet(np.full(levels, 0.3))).astype(str)
        columns[f"item_{number}"] = np.where(rng.random(size) < rng.choice([0.05, 0.3, 1]), values, "")
    settings = RecordSettings(tuple(Column(name, "variable" if n % 4 else "number") for n, name in enumerate(columns)))
    assert [each.describe() for each in fitted(pd.DataFrame(columns), settings).relations_ if each.columns[1:]] == []


def test_a_rare_code_beside_its_like_is_no_slip():
    values = ["Stage IIA"] * 800 + ["Stage IIB"] * 700 + ["Stage IIC"] * 60 + ["Stage IIq", "Sttage IIA"]
    assert np.flatnonzero(with_a_column(values).scores).tolist() == [1560, 1561]


def test_one_wrong_key_may_be_struck_throughout():
    *_, last = with_a_column(["carcinoma"] * 50 + ["lymphoma"] * 50 + ["cxrcinomx"]).item_explanations()
    assert last.proposed == (("text", "carcinoma"),)


@pytest.mark.parametrize(("other", "is_slip"), [("19", True), ("A7", False)])
def test_a_letter_for_a_digit_is_a_slip_only_where_codes_have_none(other, is_slip):
    assert bool(with_a_column(["08"] * 90 + [other] * 50 + ["xx"] * 9 + ["O8"]).scores[-1]) == is_slip


STAGES = ["Stage IIA", "Stage IIB", "Stage IV", "Stage NOS"]
SIDES = ["L-Upper", "R-Upper", "Left", "Wall of bladder", "Lobe IV of liver"]


@pytest.mark.parametrize(
    ("usual", "rare", "is_slip"),
    [
        (STAGES, "Stage IAI", True),
        (STAGES, "Stage IoIB", True),
        (STAGES, "Stage VI", False),
        (STAGES, "Stage IVB", False),
        ([*STAGES, "Stage I", "Stage II"], "Stage 0", False),
        (["T1", "T2", "T2a", "TX"], "Y2", True),
        (["M0", "M1", "MX"], "MO", True),
        (["M0", "M1", "MX"], "FX", True),
        (["M0", "M1", "MX"], "cM0", False),
        (["G1", "G2", "High grade"], "GG2", True),
        (["A1", "A2", "B1"], "C1", False),
        (["DE", "DK"], "BE", False),
        (["C32.0", "C50.9", "D05.1"], "D32.0", False),
        (["Group A", "Group B", "Group C"], "Group N", False),
        (["Group A", "Group B", "Group C"], "Gruop A", True),
        (SIDES, "Lpft", True),
        (["KIRC", "KIRP", "SKCM"], "SKxCM", True),
        (["KIRC", "KIRP", "SKCM"], "SKCP", False),
        (["grade i", "grade ii", "grade iii"], "grade iiii", False),
    ],
)
def test_a_short_word_is_a_code_only_where_it_looks_like_one(usual, rare, is_slip):
    assert bool(with_a_column(usual * 40 + [rare]).scores[-1]) == is_slip


def test_rare_combinations_of_common_words_make_a_slip_no_less_sure():
    places = ["Rectum", "Sigmoid", "Caecum", "Flexure", "Appendix", "Junction", "Transverse"]
    combinations = [f"{one}|{other}" for one in places for other in places if one != other]
    plain, combined = (with_a_column(places * 50 + more + ["Rectuem"]).scores[-1] for more in ([], combinations))
    assert plain == combined > 0


def test_a_band_of_one_number_is_named_by_it():
    nodes = np.random.default_rng(0).choice([0, 0, 1, 2, 5], 600)
    table = pd.DataFrame({"nodes": nodes, "n": np.where(nodes, "N1", "N0")}).astype(str)
    table.loc[0] = ["5", "N0"]
    settings = RecordSettings((Column("nodes", "number"), Column("n")))
    assert "where n is “N0”, nodes is 0 in" in str(fitted(table, settings).explain(table)[0].reason)


def test_a_groups_own_codes_are_no_exceptions_in_the_ranking_the_list_or_the_rule():
    table = records(0)[["code", "group"]].assign(ward="W1")
    table.loc[100:111, ["group", "ward"]] = "own", "W2"
    table.loc[100:111, "code"] = [f"C{number}" for number in range(12)]
    table.loc[0, "group"] = "G0"
    detector = fitted(table, RecordSettings(tuple(map(Column, table))))
    (listed,) = (each for each in list_relations(detector, table, date.today()) if each.relation.excused)
    rule = Rule("adopted", "warning", "Wrong group.", listed.draft.conditions)
    by_rule = RuleDetector(settings=detector.settings, rules=[rule]).fit(table).anomaly_score(table)
    assert [*np.flatnonzero(detector.anomaly_score(table))] == [*listed.rows] == [*np.flatnonzero(by_rule)] == [0]
    assert str(listed.description).endswith("which are no exceptions: 12.")


def test_dates_that_merely_tend_to_follow_each_other_have_no_order():
    rng, table = np.random.default_rng(0), records(0)[["seen"]]
    seen = table["seen"].to_numpy("M8[D]")
    table["reported"] = (seen + rng.integers(0, 120, len(seen))).astype(str)
    table["left"] = (seen + rng.integers(0, 2_000, len(seen))).astype(str)
    table.loc[:29, "left"] = (seen[:30] - rng.integers(1, 700, 30)).astype(str)
    settings = RecordSettings(tuple(Column(name, "unscored", why="date") for name in table))
    orders = {each.columns for each in fitted(table, settings).relations_ if each.form == "order"}
    assert orders == {("seen", "reported"), ("seen", "left")}


def test_a_date_that_passes_two_others_is_the_one_at_fault():
    table = records(0)[["seen", "left"]]
    table["died"] = (table["left"].to_numpy("M8[D]") + np.random.default_rng(0).integers(0, 99, len(table))).astype(str)
    table.loc[0] = "2021-03-01", "2021-04-01", "2020-05-01"
    settings = RecordSettings(tuple(Column(name, "unscored", why="date") for name in table))
    assert fitted(table, settings).explain(table)[0].fields == ("died",)


@pytest.mark.parametrize(
    ("born", "group", "first", "proposed"),
    [("1961", "G6", "age", (("age", "60"),)), ("1961", "", "age", ()), ("2024", "", "born", ())],
)
def test_an_age_is_proposed_only_if_another_column_sides_with_the_dates(born, group, first, proposed):
    table = records(0)
    table["decade"] = [f"G{age // 10}" for age in table["age"].astype(int)]
    table.loc[0, ["born", "seen", "left", "age", "decade"]] = f"{born}-01-01", "2021-06-01", "2021-07-01", "70", group
    explanation = fitted(table, RecordSettings((*SETTINGS.columns, Column("decade")))).explain(table)[0]
    assert (explanation.fields[0], explanation.proposed) == (first, proposed)
    assert ("born" in explanation.fields) != bool(proposed)


def test_a_dependence_that_leaves_out_a_common_value_does_not_claim_all():
    table = records(0)[["code", "group"]]
    open_cases = np.flatnonzero(table["code"] == "C0")
    table.loc[open_cases[:40], "group"] = "G1"
    relations = fitted(table, RecordSettings(tuple(map(Column, table)))).listed_relations()
    held = f"{len(table) - len(open_cases):,}"
    assert f"from some values of code, in {held} of the {held} records" in str(relations[0].describe())


def of_numbers(**columns):
    """A column named `state` is one of codes."""
    table = pd.DataFrame(columns).astype(str)
    settings = RecordSettings(tuple(Column(name, "variable" if name == "state" else "number") for name in table))
    return fitted(table, settings).assess(table)


@pytest.mark.parametrize("share", [0.03, 0.08])
def test_two_times_that_differ_only_after_an_event_have_no_exceptions(share):
    rng = np.random.default_rng(0)
    followed, recurred = rng.integers(2, 200, 1_500), rng.random(1_500) < share
    free = np.where(recurred, rng.integers(1, followed), followed)
    assert not of_numbers(followed=followed, free=free, state=recurred).scores.any()


def test_an_age_from_days_may_be_rounded_either_way():
    days = np.random.default_rng(0).integers(10_000, 30_000, 1_000)
    days[:3] = 26_654, 29_100, 22_702
    ages = np.append([73, 80, 78], days[3:] // 365.25).astype(int)
    assessment = of_numbers(days=-days, age=ages)
    assert np.flatnonzero(assessment.scores).tolist() == [2]
    assert set(assessment.item_explanations()[2].fields) == {"age", "days"}


def test_a_reason_never_shows_the_same_number_twice():
    table = records(0)
    table.loc[0, ["born", "seen", "left", "age"]] = "1950-06-10", "2021-06-01", "2021-07-01", "71"
    assert "age is 71, but the time in years from born (1950-06-10) to seen (2021-06-01) is 70.98" in str(
        fitted(table).explain(table)[0].reason
    )


@pytest.mark.parametrize("has_date", [True, False])
def test_a_year_orders_no_date_that_is_merely_near_its_own(has_date):
    rng, table = np.random.default_rng(0), records(0, 5_000)[["seen"]]
    table["visit"] = (table["seen"].to_numpy("M8[D]") - rng.exponential(10, len(table)).astype(int)).astype(str)
    table["year"] = table["seen"].str[:4]
    table.loc[0] = "2020-06-01", "2020-05-30", "2021"
    dates = (Column(name, "unscored", why="date") for name in ["visit", "seen"][: 1 + has_date])
    assessment = fitted(table, RecordSettings((*dates, Column("year", "number")))).assess(table)
    assert np.flatnonzero(assessment.scores).tolist() == [0] * has_date
    assert assessment.item_explanations()[0].proposed == (("year", "2020"),) * has_date


def test_a_year_that_cannot_be_one_is_an_exception():
    table = pd.DataFrame({"year": ["0205", "9999", *(str(1990 + number % 30) for number in range(900))]})
    settings = RecordSettings((Column("year", "number", meaning="diagnosis_date", part="year"),))
    detector = fitted(table, settings)
    (listed,) = list_relations(detector, table, date.today())
    rule = Rule("adopted", "warning", "No year.", listed.draft.conditions)
    (hits,) = RuleBook(settings, [rule], built_in=()).apply(table, date.today())
    assert np.flatnonzero(detector.anomaly_score(table)).tolist() == hits.rows.tolist() == [0]


def test_a_gap_ends_a_range_unless_the_tail_is_long():
    rng = np.random.default_rng(0)
    nodes = np.append([1_200, 1_300], rng.lognormal(2.7, 0.75, 4_000)).astype(int)
    assert np.flatnonzero(of_numbers(nodes=nodes).scores).tolist() == [0, 1]
    assert not of_numbers(psa=rng.lognormal(2, 2, 4_000).round(2)).scores.any()


def test_scattered_slips_of_one_shape_are_no_format():
    values = [str(10_000 + number % 45) for number in range(985)] + [f"1xx{number}" for number in range(10, 25)]
    assert np.flatnonzero(with_a_column(values).scores).tolist() == list(range(985, 1_000))


@pytest.mark.parametrize("start", ["", "K"])
def test_a_numbering_may_run_on_into_more_digits(start):
    values = [f"{start}{number}" for number in [*range(10)] * 100 + [10, 10, 11, 14, "1x2"]]
    assert np.flatnonzero(with_a_column(values).scores).tolist() == [1_004]


@pytest.mark.parametrize(("common", "is_slip"), [(70, False), (700, True)])
def test_a_value_that_recurs_is_a_slip_only_from_a_far_commoner_one(common, is_slip):
    assert with_a_column(["other"] * common + ["blood"] * 90 + ["mother"] * 7).scores.any() == is_slip


def test_an_age_belongs_to_one_date_and_not_to_others_near_it():
    table = records(0)[["born", "seen", "age"]]
    delays = np.random.default_rng(0).exponential(40, len(table)).astype(int)
    delays[:20] = 800
    table["operated"] = (table["seen"].to_numpy("M8[D]") + delays).astype(str)
    dates = (Column(name, "unscored", why="date") for name in ("born", "seen", "operated"))
    relations = fitted(table, RecordSettings((*dates, Column("age", "number")))).relations_
    assert [each.columns for each in relations if each.form == "difference"] == [("age", "born", "seen")]


def test_many_exceptions_among_columns_without_a_meaning_count_less_and_no_others():
    rng, table = np.random.default_rng(1), with_slips(records(0))[["code", "group", "word"]]
    for number in range(8):
        codes = rng.integers(0, 12, len(table))
        is_wrong = np.arange(len(table)) // 10 == number + 1
        table[f"town{number}"], table[f"region{number}"] = codes.astype(str), ((codes // 3 + is_wrong) % 4).astype(str)
    others = tuple(map(Column, table.columns[1:]))
    plain, with_core = (
        fitted(table, RecordSettings((Column("code", meaning=meaning), *others))).anomaly_score(table)
        for meaning in ("", "stage")
    )
    assert with_core[[0, 2]].tolist() == plain[[0, 2]].tolist() != [0, 0]
    assert plain[10:20] - with_core[10:20] == pytest.approx([np.log(4)] * 10)
