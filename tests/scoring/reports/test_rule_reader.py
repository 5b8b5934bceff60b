import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.reports.mentions import scanned
from scoring.reports.regions import region_of
from scoring.reports.spelling import folded

SIGNS = {"positive": "+", "negative": "-", "equivocal": "?", "not_stated": "."}

# ER, PR and HER2, in that order.
PAPER = {
    "негативна ексПресия на HER2": "..-",
    "HER2-негативен": "..-",
    "PR +": ".+.",
    "Прогестерон-негативен": ".-.",
    "Протестерон-негативен": ".-.",
    "PR75%": ".+.",
    "PR/4т./-Позит": ".+.",
    "ER и PR Позитивна": "++.",
    "ER Позитивна и PR Позитивна": "++.",
    "PR–/+/": ".+.",
    "PRнегат": ".-.",
    "ПР +0%": ".-.",
    "PR +0": ".-.",
    "PR –81%": ".+.",
}
RESULTS = {
    "ER+, PR-, HER2-": "+--",
    "ER-/PR-/HER2+": "--+",
    "ER- PR- HER2-": "---",
    "ER (+) PR (-) HER2 (++)": "+-?",
    "ER/PR+, Her2/neu 1+": "++-",
    "ER: - positive\nPR: - negative": "+-.",
    "ER positive PR negative HER2 positive": "+-+",
    "Triple-negative carcinoma": "---",
    "Positive for ER and PR, HER2 negative.": "++-",
    "Positive for estrogen receptor, negative for. progesterone receptor and HER-2.": "+--",
    "HER2: not amplified. ER: 90%. PR: no staining. Ki-67: 30%": "+--",
    "PR: no staining. HER2: 3+": ".-+",
    "ER 90%, PR <1%, HER2 score 0": "+--",
    "ER 0.5%, PR less than 10%": "-?.",
    "ER: Allred score 8/8; PR: Allred 0/8": "+-.",
    "ER: 5% (negative by this laboratory)": "-..",
    "ER: 0% (positive if >= 1%)": "-..",
    "Estrogen receptor (ER): positive (>90%). Progesterone receptor (PgR): negative (<1%).": "+-.",
    "ESTROGKN RECEPTOR: P0SITIVE. PROGESTERONF RECEPT0R: NEGATLVE. HER-. 2/NEU: 3+": "+-+",
    "ЕR: pоsitivе, РR: nеgаtivе, НЕR2: 3+": "+-+",
    "Östrogen- und Progesteronrezeptor positiv, keine Überexpression von HER2.": "++-",
    "ER-/PR-positiv, Her2/neu-negativ": "++-",
    "Östrogenrezeptor: IRS 12, Progesteronrezeptor: IRS 0, HER2-FISH: nicht amplifiziert": "+--",
    "HER2 (4B5): 0. ER (scored by the guidelines): positive": "+.-",
    "ER and progesterone receptor (PgR): positive\nHER2-Status-": "++-",
    "HER2: weakly positive (2+)": "..?",
    "HER2 2+, FISH pending": "..?",
    "HER2 2+. FISH: not amplified (ratio 1.2)": "..-",
    "HER2 equivocal (2+). Addendum: HER2 is amplified by FISH.": "..+",
    "HER2 (2+), HER2/CEP17 ratio by FISH: 3.4": "..+",
    "HER2 gene amplification not found": "..-",
    "HER2 2+, CISH неамплифициран": "..-",
}
LISTS = {
    "Туморните клетки са неопределен за прогестеронов рецептор HER2/neu - ПР се приема за позитивен": ".?-",
    "Positive for ER PR: less than 1% of nuclei": "+-.",
    "Positive for ER and PR, HER2-FISH: no amplification": "++-",
    "Positive for ER, PR/HER2 negative": "+--",
    "Kein Nachweis von Östrogenrezeptor (ER), Progesteronrezeptor (PR) wird exprimiert": "-+.",
    "The tumour does not overexpress HER2 ER found in 80% of cells": "+.-",
    "Positive for ER, PR, HER2 pending": "++.",
    "Tissue was sent for ER HER2 negative": "..-",
    "Receptor status: ER PR HER2 1+": "..-",
    "Cases with ER, PR, HER2 2+ are tested again": "...",
    "ER PR HER2 negative": "---",
    "Negative for ER PR HER2": "---",
    "Negative for ER, PR, HER2 with positive controls": "---",
    "Positive for ER, PR but negative for HER2": "++-",
    "Staining for ER and PR: positive": "++.",
}
NO_RESULTS = {
    "ER, PR and HER2 are pending. Margins negative.": "...",
    "ER: pending. Lymph node: positive.": "...",
    "HER2 folgt. Er ist mit dem negativen Befund zufrieden.": "...",
    "Internal control for ER: positive.": "...",
    "ER negative, internal control positive, PR positive": "-+.",
    "Reference range: ER/PR negative <1%, positive >=1%.": "...",
    "ER 95%. ER negative <1% positive >=1%.": "+..",
    "Scores of 0 or 1+ are considered negative for HER2.": "...",
    "Patients with HER2-positive cancer may benefit.": "...",
    "HER2 report. Run with positive and negative controls.": "...",
    "HER2: IHC score O. ER positive. Gene assay: ER score: 4.4 negative": "+.-",
    "Her margins were negative; she prefers the operation.": "...",
    "": "...",
}


@pytest.mark.parametrize(("text", "expected"), [*PAPER.items(), *RESULTS.items(), *LISTS.items(), *NO_RESULTS.items()])
def test_reads(patterns, items_of, text, expected):
    assert "".join(patterns.extract(items_of(text))["status"].map(SIGNS)) == expected


def test_mentions_that_disagree_lower_the_confidence(patterns, items_of):
    items = items_of("ER: positive. Addendum: ER: positive.", "ER: positive. Addendum: ER: negative.")
    agreed, disputed = patterns.extract(items)["confidence"][[0, 3]]

    assert disputed < 0.7 < 0.95 < agreed
    assert "another status" in patterns.explain(items)[3].reason.render()


@pytest.mark.parametrize("text", ["ER and PR are positive, negative and negative", "ER PR HER2\npositive negative"])
def test_a_list_with_too_many_or_too_few_results_is_doubtful(patterns, items_of, text):
    assert patterns.extract(items_of(text))["confidence"][:2].max() < 0.7


def test_the_coded_status_moves_the_score_and_never_the_reading(patterns, items_of):
    text = "ER positive. PR: less than 10%. HER2 pending."
    plain, coded = items_of(text), items_of(text, coded="negative")

    assert patterns.extract(plain).equals(patterns.extract(coded))
    assert patterns.anomaly_score(plain).argmax() == 1
    er, pr, her2 = patterns.anomaly_score(coded)
    assert er > pr > 1 > her2
    assert "The registry has it as negative." in patterns.explain(coded)[0].reason.render()


def test_a_region_is_cut_and_cleaned_as_in_the_paper():
    region = region_of(scanned("a " * 40 + "Прогестерон–/+/  PRx ERneg" + " b" * 60), 0)

    assert region.words[14:22] == ("a", "PR", "/", "+", "/", "prx", "ER", "neg")
    assert region_of(scanned("PR +0%, ER –81%"), 0).after == ("0%", ",", "ER", "81%")
    assert (len(region.before), region.after.count("b")) == (15, 20)


PIECES = ["ER", "PR", "HER2", "FISH", "İ", "ß", " ", "\n", "-", "+", "2", "%", "(", ")", "no", "for", "positive", "ПР"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_keeps_its_positions_and_gets_a_score(patterns, items_of, text):
    assert len(folded(text)) == len(text)
    assert np.isfinite(patterns.anomaly_score(items_of(text))).all()


def test_a_reading_in_doubt_shares_no_cause_with_the_sure_ones(patterns, items_of):
    texts = "ER: positive.", "ER is positive (90%).", "ER: positive. ER: positive. ER: negative."

    sure, as_sure, in_doubt = patterns.explain(items_of(*texts, coded="negative"))[::3]

    assert "reads as positive" in in_doubt.reason.render()
    assert sure.cause == as_sure.cause != in_doubt.cause == ""
