"""Coding breaks in small simulated tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from reviewapp.cli import main
from scoring.evaluation.breaks.peers import funnel
from scoring.messages import InputError
from scoring.records.cleaning import cleaned
from scoring.records.quality.breaks import breaks_of, sentence
from scoring.records.settings import Column, RecordSettings
from tests.shared_data import shared_file

SEEDS = range(5)
KNOWN = {
    column.name: column
    for column in (
        Column("site", meaning="topography"),
        Column("day", "unscored", "date", "diagnosis_date"),
        *(Column(name, "number") for name in ("size", "followed", "registered")),
    )
}


class Registry:
    def __init__(self, seed, size=12_000, hospitals=10):
        self.rng = np.random.default_rng(seed)
        self.size = size
        self.year = self.rng.integers(2010, 2020, size)
        self.hospital = self.rng.integers(0, hospitals, size)
        self.table = pd.DataFrame({"hospital": [f"H{each}" for each in self.hospital], "year": self.year.astype(str)})
        self.table["grade"] = self.rng.choice(["1", "2", "3"], size, p=[0.2, 0.5, 0.3])
        self.table["size"] = self.rng.integers(5, 60, size).astype(str)

    def some(self, share):
        return self.rng.random(self.size) < share

    def flag(self, name, share):
        self.table[name] = np.where(self.some(share), "yes", "no")

    def breaks(self, by="hospital", time="year"):
        settings = RecordSettings(tuple(KNOWN.get(name, Column(name)) for name in self.table))
        return breaks_of(cleaned(self.table, settings, list(self.table)), settings, by=by, time=time)

    def found(self, **columns):
        return [(each.form, each.group, each.field, each.period) for each in self.breaks(**columns)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_step_at_one_hospital_is_told_once_with_counts_that_the_table_bears_out(seed):
    registry = Registry(seed)
    table = registry.table
    table.loc[(registry.hospital == 3) & (registry.year >= 2014) & registry.some(1 / 3), "grade"] = ""
    (found,) = registry.breaks()
    assert (found.form, found.group, found.field, found.value, found.period) == ("step", "H3", "grade", "", "2014")
    after = table[(table["hospital"] == "H3") & table["year"].isin(found.changed)]
    assert (found.before, found.after, found.records) == (0, (after["grade"] == "").mean(), len(after))
    assert str(sentence(found)) == (
        f"At H3, the coding changed in 2014: grade is missing in {found.after:.0%} of {len(after)} records "
        "of 2014 to 2018, against 0% in 2010 to 2013."
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_trends_and_spread_beyond_chance_are_no_breaks(seed):
    registry = Registry(seed)
    years, rng = registry.year - 2010, registry.rng
    registry.flag("trend", 0.2 + 0.05 * years)
    registry.flag("own_trend", np.where(registry.hospital == 2, 0.2 + 0.06 * years, 0.47))
    registry.flag("restless", rng.beta(8, 12, (10, 10))[registry.hospital, years])
    registry.flag("habit", rng.beta(8, 12, 10)[registry.hospital])
    registry.table["registered"] = (registry.year + registry.some(0.3)).astype(str)
    assert registry.found() == []


@pytest.mark.parametrize("seed", SEEDS)
def test_the_shorter_follow_up_of_recent_cases_is_no_break(seed):
    registry = Registry(seed)
    available = (2020 - registry.year - registry.rng.random(registry.size)) * 365
    survival = registry.rng.exponential(2_000, registry.size)
    registry.table["followed"] = np.minimum(available, survival).astype(int).astype(str)
    registry.table["dead"] = np.where(survival < available, "1", "0")
    registry.table["five_years"] = np.where(np.minimum(available, survival) > 5 * 365, "1", "0")
    registry.flag("recurred", 0.3 * np.minimum(available / 1_200, 1))
    assert registry.found() == []


def test_a_change_everywhere_is_one_break_and_one_at_a_large_hospital_is_that_hospitals():
    registry = Registry(0)
    registry.table.loc[registry.hospital < 4, "hospital"] = "Large"
    registry.flag("payer", np.select([registry.year < 2014, registry.year == 2014], [0.8, 0.4], 0.02))
    registry.flag("surgery", np.where((registry.hospital < 4) & (registry.year >= 2016), 0.9, 0.3))
    found = {(group, field) for _, group, field, _ in registry.found()}
    assert found == {("", "payer"), ("Large", "surgery")}
    assert ("step", "", "surgery", "2016") in registry.found(by="")


def test_a_hospital_that_joins_changes_nothing_for_the_others():
    registry = Registry(1)
    registry.table.loc[(registry.year >= 2015) & registry.some(0.4), "hospital"] = "New"
    registry.flag("surgery", np.where(registry.table["hospital"] == "New", 0.95, 0.3))
    assert registry.found() == [("peers", "New", "surgery", "")]


def test_an_episode_and_another_unit_are_found():
    registry = Registry(2)
    table = registry.table
    table.loc[(registry.hospital == 1) & (registry.year == 2013) & registry.some(0.7), "grade"] = "9"
    table.loc[(registry.hospital == 5) & (registry.year >= 2017), "size"] += "0"
    assert sorted(registry.found()) == [("episode", "H1", "grade", "2013"), ("step", "H5", "size", "2017")]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hospital_differs_from_its_peers_only_beyond_its_mix_of_cases(seed):
    registry = Registry(seed)
    is_breast = registry.some(np.where(registry.hospital == 0, 0.9, 0.2))
    registry.table["site"] = np.where(is_breast, "C50.9", "C34.9")
    registry.flag("surgery", np.where(is_breast, 0.9, 0.3))
    registry.flag("biopsy", np.where(registry.hospital == 7, 0.4, 0.8))
    assert registry.found() == [("peers", "H7", "biopsy", "")]


def test_a_large_hospital_does_not_hide_an_odd_one_that_makes_up_half_of_its_peers():
    counts, totals = np.array([200.0, 100, 5, 4, 6, 5, 5]), np.array([500.0, 2_000, 100, 100, 100, 100, 100])
    deviation = funnel(counts, totals, (counts.sum() - counts) / (totals.sum() - totals)).deviation
    assert deviation[0] > 10
    assert np.abs(deviation[1:]).max() < 1


def test_a_change_in_the_mix_of_cases_is_told_by_the_site_with_what_follows_from_it():
    registry = Registry(3)
    is_breast = registry.some(np.where((registry.hospital == 0) & (registry.year >= 2015), 0.9, 0.2))
    registry.table["site"] = np.where(is_breast, "C50.9", "C34.9")
    registry.flag("surgery", np.where(is_breast, 0.9, 0.2))
    assert [(each.group, each.field, each.related) for each in registry.breaks()] == [("H0", "site", ("surgery",))]


def test_sites_that_come_and_go_are_no_change_of_coding_in_other_fields():
    registry = Registry(5)
    others = np.array([f"C{site}.9" for site in (15, 16, 18, 22, 25, 34, 53, 56, 61, 64, 67, 73)])
    is_early = registry.some(np.where(registry.year < 2015, 0.6, 0.45))
    registry.table["site"] = np.where(
        is_early, *(registry.rng.choice(half, registry.size) for half in np.split(others, 2))
    )
    registry.flag("surgery", np.where(is_early, 0.98, 0.02))
    assert "surgery" not in {field for _, _, field, _ in registry.found()}


def test_a_break_names_the_values_that_took_the_place_of_another():
    registry = Registry(6)
    is_split = (registry.year >= 2015) & (registry.table["grade"] == "2")
    registry.table.loc[is_split, "grade"] = registry.rng.choice(["2a", "2b"], is_split.sum(), p=[0.7, 0.3])
    assert [(each.value, each.opposite) for each in registry.breaks()] == [("2", ("2a", "2b"))]


def test_small_reporters_without_a_rare_value_do_not_move_a_funnels_centre():
    counts, totals = np.array([134.0, 10, 0, 0, 0]), np.array([6_700.0, 800, 34, 34, 34])
    found = funnel(counts, totals, np.array([0.012, 0.02, 0.019, 0.019, 0.019]))
    assert found.limit(totals, 0) == pytest.approx(0.019, abs=0.0005)
    assert found.adjusted[1] == pytest.approx(0.0125, abs=0.002)


def test_a_short_span_is_cut_into_quarters_and_stray_years_are_left_out():
    registry = Registry(4)
    days = pd.Timestamp("2022-01-01") + pd.to_timedelta(registry.rng.integers(0, 730, registry.size), "D")
    registry.table = registry.table.drop(columns="year").assign(day=days.strftime("%d.%m.%Y"))
    registry.table.loc[:3, "day"] = ["01.01.1922", "01.01.2092", "01.01.2002", ""]
    registry.table.loc[(registry.hospital == 2) & (days >= "2023-04-01") & registry.some(0.5), "grade"] = "X"
    assert registry.found(time="day") == [("step", "H2", "grade", "2023-Q2")]


def test_tiny_tables_have_no_breaks_and_a_column_that_is_no_time_is_refused():
    assert Registry(0, size=3).found() == []
    registry = Registry(0)
    registry.table["note"] = [f"n{row}" for row in range(registry.size)]
    with pytest.raises(InputError, match="“note” must hold dates"):
        registry.found(time="note")
    with pytest.raises(InputError, match="“note” has too many different values"):
        registry.found(by="note")
    registry.table["grade"] = registry.rng.choice(["1", "2", "U"], registry.size)
    with pytest.raises(InputError, match="“grade” must hold dates"):
        registry.found(time="grade")


def test_the_command_finds_the_fall_of_sao_paulos_unknown_payer(tmp_path, capsys):
    words = ["breaks", str(shared_file("fosp/colorectal.csv.gz")), "--out", str(tmp_path / "out.csv")]
    assert main([*words, "--by", "IBGEATEN", "--time", "ANODIAG"]) == 0
    written = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert list(written) == ["group", "field", "value", "period", "before", "after", "records"]
    assert ["(all)", "CATEATEND", "9", "2012"] in written.iloc[:10, :4].to_numpy().tolist()
    assert main([*words, "--by", "hospital", "--time", "ANODIAG"]) == 2
    assert "There is no column “hospital”" in capsys.readouterr().err
