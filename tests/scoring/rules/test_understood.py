"""Rules, statistics and the next file, under settings that say how a registry writes its values."""

import msgspec
import pandas as pd
import pytest
from msgspec.structs import replace

from scoring.messages import InputError
from scoring.ranker import Ranker
from scoring.reading import read_table
from scoring.records import prepare
from scoring.records.ages import derivable_ages
from scoring.records.conflict.inputs import Inputs
from scoring.records.kind import TABLE, RecordDataset
from scoring.records.rules import BUILT_IN, Condition, Rule, RuleBook, RuleDetector, Unlock, coverage
from scoring.records.rules.counting import count_of
from scoring.records.settings import Column, DerivedAge, RecordSettings
from tests.scoring.reading.files import as_csv, read
from tests.shared_data import shared_file

COLUMNS = {
    column.name: column
    for column in (
        Column("sex", meaning="sex", codes={"M": "female", "H": "male"}),
        Column("alive", meaning="vital_status", codes={"1": "alive", "2": "dead"}),
        Column("age", "number", meaning="age_at_diagnosis", unknown=("888",)),
        Column("top", meaning="topography"),
        Column("icd", meaning="icd10"),
        Column("icd2", meaning="icd10"),
        Column("mor", meaning="morphology"),
        Column("source", meaning="reporting_source"),
        Column("tnm", meaning="tnm"),
        Column("y", meaning="y_symbol"),
        Column("stage", meaning="stage"),
        Column("cStage", meaning="stage", staging="clinical"),
        Column("met", meaning="metastasis_site"),
        Column("pos", meaning="nodes_positive"),
        Column("seen", meaning="nodes_examined"),
        *(Column(f"c{name.upper()}", meaning=name, staging="clinical") for name in "tnm"),
        *(Column(f"p{name.upper()}", meaning=name, staging="pathological") for name in "tnm"),
        *(Column(name, "unscored", "date", f"{name}_date") for name in ("birth", "diagnosis", "death", "last_contact")),
        Column("flag", "unscored", meaning="diagnosis_date", part="precision"),
        *(Column(part, meaning="diagnosis_date", part=part) for part in ("year", "month", "day")),
        *(Column(f"birth_{part}", meaning="birth_date", part=part) for part in ("year", "month")),
    )
}


def settings_of(*names, **others):
    return RecordSettings(tuple(COLUMNS[name] for name in names), **others)


def frame_of(*records):
    return pd.DataFrame([dict(pair.split("=") for pair in record.split(";")) for record in records])


def with_derived_ages(settings):
    ages = derivable_ages(settings)
    columns = (*settings.columns, *(Column(age.name, "number", meaning=age.name) for age in ages))
    return replace(settings, columns=columns, derived_ages=ages)


def cleaned(frame, settings):
    stored = prepare.stored(frame, settings)
    return prepare.cleaned(stored, settings, list(stored))


def failures(record):
    frame = frame_of(record)
    settings = with_derived_ages(settings_of(*frame, coding="naaccr"))
    found = RuleBook(settings).apply(cleaned(frame, settings))
    return {hits.rule.key: " ".join(hits.fields) for hits in found if len(hits.rows)}


@pytest.mark.parametrize(
    ("record", "failed"),
    [
        ("sex=M;top=619", {"female-male-organ": "sex top"}),
        ("sex=m - Mujer;top=C61.9-Prostate gland", {"female-male-organ": "sex top"}),
        ("sex=Female;icd=C50.4;icd2=C61", {"female-male-organ": "sex icd2"}),
        ("top=619;mor=8140/3: Adenocarcinoma;age=35-39 years", {"age-tumour": "age mor"}),
        ("mor=8500/2;tnm=pTis pN1a M0", {"in-situ-nodes": "tnm mor"}),
        ("mor=8500/2;tnm=cTis cN0 cM0 / pTis pN1a", {"in-situ-nodes": "tnm mor"}),
        ("top=187;tnm=pT2 pN0, cT2 cN3 cM0", {"n-category": "tnm top"}),
        ("mor=8500/2;cN=3c;pN=0", {"in-situ-nodes": "cN mor"}),
        ("top=504;mor=8500/2;cT=4d;pT=is", {"in-situ-t": "cT mor"}),
        ("top=187;cM=1;pM=;cStage=cII", {"stage-tnm": "cStage"}),
        ("top=187;tnm=T3N0M0;stage=IV", {"stage-tnm": "stage"}),
        ("cM=0;pM=;met=HEP", {"m0-metastasis": "cM pM met"}),
        ("alive=2.0;last_contact=20100101;diagnosis=20199999", {"death-date": "last_contact diagnosis"}),
        ("year=2019;month=6;day=99;death=31.05.19", {"death-date": "death year month day"}),
        ("diagnosis=2020-07-15;flag=T;death=2020-06-30", {"death-date": "death diagnosis"}),
        ("source=7;alive=1", {"certificate-alive": "alive source"}),
        ("pos=1000;seen=1.7E+01", {"nodes-counted": "pos seen"}),
    ],
)
def test_a_fault_is_found_in_any_notation_and_its_columns_are_named(record, failed):
    assert failures(record) == failed


@pytest.mark.parametrize(
    "record",
    [
        "sex=H;top=619",
        "sex=2;top=619",
        "top=619;mor=8140/3;age=35-44",
        "top=619;mor=8140/3;birth=19809999;diagnosis=20200301",
        *(f"age={age}" for age in ("90+ years", "999", "888", "8.88E+02")),
        "pos=98;seen=00",
        "top=504;mor=8500/3;tnm=ypTis pN0",
        "top=504;mor=8500/3;pT=pIS;y=4",
        "top=504;mor=8500/3;cT=cTis;pT=pT1a",
        "top=187;tnm=pT1cN0cM0",
        "top=504;mor=8500/3;tnm=cTis cN0 cM0, pT1a pN0",
        "top=504;mor=8500/2;tnm=cT1 cN0 pTis pN0",
        "top=504;mor=8500/2;tnm=pTis pN0, rpT2 pN1 M1",
        "top=504;mor=8500/2;tnm=pTis pN0 (report 2)",
        "top=187;tnm=cT3 cN1 cM0 pT3 pN1 pM1;stage=IV",
        "top=187;cM=0;pM=1;stage=IV;met=HEP",
        "top=187;cM=0;pM=1;cStage=II",
        "alive=1;last_contact=20100101;diagnosis=20090505",
        "alive=2;last_contact=99999999;diagnosis=20190505",
        "year=2019;month=99;death=01.01.19",
        *(f"diagnosis=2020-07-01;flag={flag};death=2020-03-10;sex=H" for flag in "MV1"),
        "top=619;mor=8140/3;birth=19900101;diagnosis=20200701;flag=V",
        "birth=21.11.20;diagnosis=12.06.19;sex=H",
        "top=504;mor=8500/3;source=6;alive=1",
    ],
)
def test_no_rule_fails_on_a_guess(record):
    assert failures(record) == {}


def test_each_record_names_its_own_column_and_counts_a_rule_once():
    frame = frame_of("mor=8500/2;cN=1;pN=0", "mor=8500/2;cN=0;pN=1", "mor=8500/2;cN=1;pN=1")
    detector = RuleDetector(settings=settings_of(*frame)).fit(frame)
    scores, explanations = detector.scored_and_explained(frame)
    assert scores.tolist() == [12, 12, 12]
    assert [set(each.fields) - {"mor"} for each in explanations] == [{"cN"}, {"pN"}, {"cN", "pN"}]
    assert len({str(each.reason) for each in explanations}) == 1


@pytest.mark.parametrize(("name", "value"), [("top", "619"), ("death", "99999999"), ("age", "888")])
def test_an_own_rule_may_list_values_as_the_file_has_them(name, value):
    frame = frame_of("top=504;death=20200101;age=70", "top=619;death=99999999;age=888")
    book = RuleBook(settings_of(*frame), [Rule("own", "error", "No.", (Condition(name, "is_one_of", (value,)),))], ())
    assert next(book.apply(cleaned(frame, book.settings))).rows.tolist() == [1]


def test_the_century_of_a_birth_follows_the_diagnosis_and_the_age():
    frame = pd.DataFrame({"birth": ["01.02.20", "01.02.17", "01.02.17"], "diagnosis": "12.06.19", "age": ["", 102, 2]})
    births = cleaned(frame.astype(str), settings_of(*frame))["birth"]
    assert list(births) == ["1920-02-01", "1917-02-01", "2017-02-01"]


@pytest.mark.parametrize(
    ("columns", "ages"),
    [
        ({"birth_year": ["1970", "1970", "9999"], "birth_month": ["11", "99", "1"], "year": "2019"}, ["48", "49", ""]),
        ({"birth": ["19709999", "20199999", "99999999"], "diagnosis": "20190301", "sex": "H"}, ["48", "0", ""]),
        ({"birth": ["01.02.50", "01.02.20", "01.02.17"], "diagnosis": "12.06.19", "sex": "H"}, ["69", "99", ""]),
        ({"birth": ["01.02.15", "01.02.10", "01.02.17"], "diagnosis": "12.06.19", "sex": "H"}, ["4", "9", "2"]),
    ],
)
def test_an_age_is_derived_where_that_is_sound(columns, ages):
    frame = pd.DataFrame(columns)
    assert list(prepare.stored(frame, with_derived_ages(settings_of(*frame)))["age_at_diagnosis"]) == ages


def test_an_older_source_keeps_its_ages_and_so_its_fingerprints():
    frame = frame_of("birth=19709999;diagnosis=20190301", "birth=19700101;diagnosis=20190301")
    stored = msgspec.convert({"name": "age_at_diagnosis", "born": "birth", "at": "diagnosis"}, DerivedAge)
    settings = replace(with_derived_ages(settings_of(*frame)), derived_ages=(stored,))
    assert list(prepare.stored(frame, settings)["age_at_diagnosis"]) == ["", "49"]


def table_of(**columns):
    return {TABLE: read(as_csv([list(columns), *zip(*columns.values(), strict=True)]), header_row=1)}


def dataset_of(**columns):
    settings = settings_of(*columns, site_column="top")
    return RecordDataset(RecordDataset.keep(table_of(**columns), settings), settings)


def test_the_statistics_get_understood_values_and_name_the_columns_as_written():
    dataset = dataset_of(
        top=["504", "C61.9-Prostate"] * 60,
        age=["65 years", "90+ years", "999"] * 40,
        tnm=["pT1cpN0 M0", "cT3, cN1, M1"] * 59 + ["pT1c cN1 M0", "cT3 cN1 M1"],
    )
    for name in ("conflict", "combined"):
        ranker = Ranker(dataset, RecordDataset.build_detector(name, {}, dataset.settings, 0))
        ranker.fit()
        ((_, assessment),) = ranker.assessments()
        assert assessment.scores.argmax() == 118
        assert assessment.item_explanations()[118].fields[0] == "tnm"
        assert {field for each in assessment.explanations for field in each.fields} <= {"top", "age", "tnm"}
    scored = Inputs.of(dataset.detector_data(ranker.detector), dataset.settings).variables
    assert scored.head(3).to_numpy().tolist() == [
        ["C50.4", "65", "pT1c", "N0", "M0"],
        ["C61.9", "90", "cT3", "N1", "M1"],
        ["C50.4", "", "pT1c", "N0", "M0"],
    ]
    assert list(dataset.frames[TABLE]["top"][:2]) == ["504", "C61.9-Prostate"]
    assert list(dataset.items["site"][:2]) == ["breast", "prostate"]


def test_an_answer_unlocks_as_many_rules_as_was_said():
    settings = RecordSettings((Column("x", meaning="sex"), COLUMNS["top"], COLUMNS["age"]))
    running, total, unlocks = coverage(settings)
    assert (running, total) == (count_of(RuleBook(settings)).built_in, len(BUILT_IN))
    assert Unlock("sex", "x", 3) in unlocks
    assert unlocks[0].meaning == "morphology"
    for meaning, name, gain in unlocks:
        answer = Column(name or "new", meaning=meaning, codes={"1": ""})
        answered = replace(settings, columns=(*(c for c in settings.columns if c.name != name), answer))
        assert count_of(RuleBook(answered)).built_in == running + gain


def test_a_code_can_only_stand_for_a_standard_word():
    with pytest.raises(InputError, match="one of: male, female"):
        prepare.check_settings(["x"], RecordSettings((Column("x", meaning="sex", codes={"1": "man"}),)))


FIRST_FILE = {"sex": ["H", "M"] * 20, "top": ["619", "504"] * 20, "month": ["1", "99"] * 20, "year": ["2019"] * 40}


def next_file(previous=None, **changed):
    settings, causes = RecordDataset.carry_over(table_of(**FIRST_FILE | changed), previous or settings_of(*FIRST_FILE))
    return settings, " ".join(map(str, causes))


@pytest.mark.parametrize(
    "changed",
    [
        {},
        {"sex": ["h", "Female", "H", "9"] * 10},
        {"top": ["C61.9-Prostate", "C504"] * 20, "month": ["Jan", "02"] * 20, "year": ["19"] * 40},
    ],
)
def test_another_spelling_in_the_next_file_is_read_without_a_stop(changed):
    assert next_file(**changed) == (settings_of(*FIRST_FILE), "")


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        (
            {"sex": ["H", "M"] * 19 + ["H", "F"]},
            "source’s settings don’t explain: 1 (line 41)",
        ),
        ({"sex": ["M", "F"] * 20}, "“sex” seem to mean something else"),
        ({"top": ["prostate", "breast"] * 20}, "“top” can’t be read as “Topography"),
        ({"year": ["2019-06-01"] * 40}, "“year” can’t be read as “Date of diagnosis”"),
    ],
)
def test_values_that_the_settings_would_misread_stop_the_next_file(changed, cause):
    assert cause in next_file(**changed)[1]


@pytest.mark.parametrize("sexes", [["H", "M"] * 19 + ["H", "Q"], ["M", "F"] * 20])
def test_codes_that_were_confirmed_stop_no_third_file(sexes):
    confirmed, causes = next_file(sex=sexes)
    assert causes
    assert next_file(confirmed, sex=sexes) == (confirmed, "")


def test_proposed_settings_fit_their_own_file_with_its_stray_codes():
    tables = table_of(**FIRST_FILE | {"sex": ["H", "M"] * 19 + ["H", "Q"]})
    settings = RecordDataset.propose(tables, {})
    assert settings.column("sex").codes == {"H": "male", "M": "female", "Q": ""}
    assert RecordDataset.fit_given(tables, settings) == (settings, [])


def test_given_settings_bear_a_stray_code_but_no_other_coding():
    given = RecordDataset.propose(table_of(**FIRST_FILE), {})
    stray = RecordDataset.load(table_of(**FIRST_FILE | {"sex": ["H", "M"] * 19 + ["H", "Q"]}), {}, given)
    assert "don’t explain: 1 (line 41)" in stray.harmless_changes[0].render()
    with pytest.raises(InputError, match="“sex” seems to have another coding"):
        RecordDataset.load(table_of(**FIRST_FILE | {"sex": ["1", "2"] * 20}), {}, given)


def test_a_further_column_joins_a_meaning_without_mixing_classifications():
    previous = RecordSettings((*settings_of(*FIRST_FILE).columns, Column("pT", meaning="t")))
    settings, causes = next_file(previous, pT=["pT1", "pT2", "pT3", "pT4"] * 10, cT=["cT2", "cT1", "cT3", "cT4"] * 10)
    assert "new in this file: cT" in causes
    assert [(c.name, c.staging) for c in settings.with_meaning("t")] == [("pT", "pathological"), ("cT", "clinical")]
    assert settings.column("sex") == COLUMNS["sex"]


@pytest.mark.parametrize("layout", ["canreg", "encr", "german", "naaccr", "seerstat"])
def test_in_each_layout_only_wrong_records_fail_a_rule(layout):
    tables = {TABLE: read_table(shared_file(f"layouts/{layout}.csv"))}
    settings = RecordDataset.propose(tables, {})
    found = RuleBook(settings).apply(cleaned(tables[TABLE].frame, settings))
    failing = {str(row + 1) for hits in found for row in hits.rows}
    errors = pd.read_csv(shared_file("layouts/errors.csv"), index_col=["layout", "error"]).loc[layout, "rows"]
    assert {errors["woman with prostate cancer"], errors["death before diagnosis"]} <= failing
    assert failing <= {row for rows in errors for row in rows.split("|")}
    assert RecordDataset.carry_over(tables, settings) == (settings, [])
