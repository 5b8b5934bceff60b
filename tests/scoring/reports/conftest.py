import pandas as pd
import pytest

from scoring.reports.rule_reader import RuleReader
from scoring.reports.statuses import MARKERS


@pytest.fixture(scope="session")
def items_of():
    def items(*texts, coded=""):
        return pd.DataFrame(
            [(text, marker, coded) for text in texts for marker in MARKERS], columns=["text", "marker", "coded"]
        )

    return items


@pytest.fixture(scope="session")
def patterns(items_of):
    return RuleReader().fit(items_of(""))
