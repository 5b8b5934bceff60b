"""Tables that would be ranked to no purpose, most often because a column plays the wrong role."""

import numpy as np
import pandas as pd

from scoring.dataset import most_left_out
from scoring.messages import Message, translatable
from scoring.observations.measures import FEWEST_VALUES
from scoring.observations.table import Observations
from scoring.values.roles import Columns


def obstacle_in(observations: Observations, columns: Columns) -> Message | None:
    codes, results = observations.texts["code"], observations.texts["value"]
    has_number, has_code = observations.numbers["value"].notna().to_numpy(), (codes != "").to_numpy()
    if not has_number.any():
        return Message("There are no numeric results, so nothing can be scored. Check which column holds the value.")
    # Results in words, and rows without any, are usual in a laboratory's export.
    unread = ~has_number & _begin_like_numbers(results) & has_code
    counts = {
        translatable("Results without a code: %(count)s."): int((has_number & ~has_code).sum()),
        translatable("Results with digits that are no number: %(count)s."): int(unread.sum()),
    }
    causes = [Message(sentence, count=count) for sentence, count in counts.items() if count]
    if most := most_left_out(sum(counts.values()), int((has_number | unread).sum()), causes):
        return most[0]
    if has_number.sum() >= FEWEST_VALUES and observations.numbers["value"][has_number].isin([0, 1]).all():
        return Message(
            "Every number is 0 or 1, as for a yes or no. Check which column holds the value, and that this is a table "
            "of lab or vital values."
        )
    sizes = codes[has_number & has_code].value_counts()
    if (sizes == 1).sum() > max(FEWEST_VALUES, sizes.sum() / 2) and sizes.max() < FEWEST_VALUES:
        return Message(
            "Nearly every row has a code of its own, so nothing can be compared. Check that “%(name)s” holds the "
            "codes, and that this is a table of lab or vital values.",
            name=columns.get("code", ""),
        )
    return None


def _begin_like_numbers(column: pd.Series) -> np.ndarray:
    """Whether each result begins like a number. A grade such as 2+ is a result in words."""
    return np.asarray(column.cat.categories.str.match(r"[-+<>]?\d(?!\+)"), bool)[column.cat.codes]
