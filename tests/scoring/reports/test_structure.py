from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SIGNS = {"positive": "+", "negative": "-", "equivocal": "?", "not_stated": "."}
# Invented and model-labelled. A line has the signs of ER, PR and HER2, and then the report.
LINES = Path(__file__).with_name("structured_reports.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", LINES)
def test_reads(patterns, items_of, line):
    expected, text = line.replace("\\n", "\n").replace("\\t", "\t").split(" ", 1)

    assert "".join(patterns.extract(items_of(text))["status"].map(SIGNS)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "ESTROGEN RECEPTORS: pMX. PROGESTERONE RECEPTORS: positive. HER2/NEU: negative.",
        "PR: positive. negative. HER2: 0",
        "PR negative (90%)",
        "PR probably positive",
        "PR HER2 negative",
        "There is no loss of PR expression.",
        "PR had been called positive elsewhere.",
        "PR: 0%, which may be an error.",
        "PR positive breast cancer",
        "Result: negative\nTest: PR\nResult: positive\nTest: HER2",
        "Clinical history: carcinoma, PR positive.",
        "Outside report from 2016: PR positive, 70%.\nDiagnosis: scar.",
    ],
)
def test_text_that_is_unaccounted_for_lowers_the_confidence(patterns, items_of, text):
    assert patterns.extract(items_of(text))["confidence"][1] <= 0.7
    assert "does not account for" in patterns.explain(items_of(text))[1].reason.render()


def test_a_correction_outweighs_what_it_corrects(patterns, items_of):
    read = patterns.extract(items_of("ER: 0%. Synopsis: ER negative.\nAmended report: ER: 85%")).loc[0]

    assert (read["status"], read["percent"]) == ("positive", "85")
    assert read["confidence"] > 0.8


@pytest.mark.parametrize(
    ("text", "row", "expected"),
    [
        ("ER: positive (more than 90%). Ki-67 20%", 0, [">90", "", "", "ER: positive (more than 90%)"]),
        ("ER positive, Ki-67 20%", 0, ["", "", "", "ER positive"]),
        ("ER negative. Unstained: 100%", 0, ["", "", "", "ER negative"]),
        ("ER: &lt;1%", 0, ["<1", "", "", "ER: &lt;1%"]),
        ("ER/PR: 90%/10-20%", 1, ["10-20", "", "", "PR: 90%/10-20%"]),
        ("PR (positiv ab 1 %): 0,5 %", 1, ["0.5", "", "", "PR (positiv ab 1 %): 0,5 %"]),
        ("HER2 2+. FISH: not amplified.", 2, ["", "2+", "low", "HER2 2+ … FISH: not amplified"]),
        ("HER2 2+, FISH pending", 2, ["", "2+", "", "HER2 2+"]),
        ("HER2 score revised from 3+ to 1+", 2, ["", "1+", "low", "HER2 score revised from 3+ to 1+"]),
        ("HER2-ultralow (IHC 0)", 2, ["", "0", "ultralow", "HER2-ultralow (IHC 0)"]),
        ("ER: positive [ ] negative [X]", 0, ["", "", "", "ER: positive [ ] negative [X]"]),
        ("HER2: 0", 2, ["", "0", "no", "HER2: 0"]),
        ("HER2 negative (0 or 1+)", 2, ["", "", "", "HER2 negative (0 or 1+)"]),
        ("Her mother had an ER 90% carcinoma", 0, ["", "", "", ""]),
    ],
)
def test_a_status_comes_with_its_evidence(patterns, items_of, text, row, expected):
    assert (
        patterns.extract(items_of(text)).loc[row, ["percent", "her2_score", "her2_low", "words"]].tolist() == expected
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(" ".join(LINES).replace("\\n", " \n ").split(" ")), max_size=25).map(" ".join))
def test_the_supporting_words_are_the_reports_own(patterns, items_of, text):
    quotes = [quote for words in patterns.extract(items_of(text))["words"] for quote in words.split(" … ")]

    assert all(quote in " ".join(text.split()) for quote in quotes)
