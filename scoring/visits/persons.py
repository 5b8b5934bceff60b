"""The patient's sex and age at a visit."""

import numpy as np
import pandas as pd

from scoring.oncology.codings import WORDS
from scoring.values.births import OLDEST
from scoring.values.codes import plain_code
from scoring.visits.table import FEMALE, MALE

_SEXES = WORDS["sex"] | {"man": MALE, "mann": MALE, "8507": MALE, "woman": FEMALE, "frau": FEMALE, "8532": FEMALE}
_ISO_5218 = {"1": MALE, "2": FEMALE}


def sexes_named(words: list[str]) -> list[str]:
    """The sex that each of a column's values names, or "". Beside a 0 and no 2, a 1 may be either."""
    keys = [plain_code(word).casefold() for word in words]
    known = _SEXES if "0" in keys and "2" not in keys else _SEXES | _ISO_5218
    return [known.get(key, "") for key in keys]


def with_one_person(rows: pd.DataFrame) -> pd.DataFrame:
    """Give all rows of a visit its sex and its age, which an export may write in only one of them."""
    if (rows["sex"] == "").all() and rows["age"].isna().all():
        return rows
    facts = pd.DataFrame({"age": rows["age"].where(rows["age"].between(0, OLDEST))})
    facts = facts.assign(**{sex: rows["sex"] == sex for sex in (FEMALE, MALE)})
    of_visit = facts.groupby([rows["patient"], rows["visit"]], observed=True)
    is_female, is_male = (of_visit[sex].transform("any") for sex in (FEMALE, MALE))
    sexes = (is_female & ~is_male) + 2 * (is_male & ~is_female)
    return rows.assign(
        sex=pd.Categorical.from_codes(sexes, pd.Index(["", FEMALE, MALE], dtype="str")),
        age=np.floor(of_visit["age"].transform("min")),
    )
