"""The faults of the table of all sites: those of the three sites, and faults of other sites, dates and stages."""

from collections.abc import Callable

import numpy as np

from scoring.simulate.registry.faults import THREE_SITE_FAULTS, Change, Fault
from scoring.simulate.registry.patients import calendar_parts, ordinals
from scoring.simulate.registry.table import NO_NUMBER, Table


def _swap(one: str, other: str) -> Change:
    def change(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
        records.put(rows, **{one: records[other][rows], other: records[one][rows]})

    return change


def _rewrite(name: str, wrong: Callable[[np.ndarray, np.random.Generator], np.ndarray]) -> Change:
    """Changes the numbers or dates of a column, where it has any."""

    def change(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
        rows = rows[records[name][rows] != NO_NUMBER]
        records[name][rows] = wrong(records[name][rows], rng)

    return change


def _shift_years(name: str, *years: int) -> Change:
    def shifted(days: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        year, month, day = calendar_parts(days)
        return ordinals(year + rng.choice(years, len(days)), month, day)

    return _rewrite(name, shifted)


def _find_more_nodes_than_examined(records: Table, rows: np.ndarray, rng: np.random.Generator) -> None:
    rows = rows[records["nodes_examined"][rows] != NO_NUMBER]
    records.put(rows, nodes_positive=records["nodes_examined"][rows] + rng.integers(1, 30, len(rows)))


_ALIVE = {"vital_status": "alive"}
_DEAD = {"vital_status": "dead"}
_VERIFIED = {"basis_of_diagnosis": "7"}
_INNER_ORGANS = {"site": "lung|stomach|pancreas|kidney|bladder|corpus uteri|oesophagus", **_VERIFIED}

# fmt: off
ALL_SITE_FAULTS = (
    *(fault._replace(weight=fault.weight / 2) for fault in THREE_SITE_FAULTS if fault.fields != "age_at_death"),
    Fault(3, {"site": "ovary|cervix|corpus uteri|vulva"}, "sex", "M:1"),
    Fault(1, {"site": "testis|penis"}, "sex", "W:1"),
    Fault(2, {"site": "stomach|pancreas|oesophagus|cervix"}, "laterality", "L:1 R:1"),
    Fault(2, {"site": "lung|kidney|testis"}, "laterality", "T:1"),
    Fault(5, _INNER_ORGANS, "morphology", "8170/3:2 9440/3:2 9061/3:1 8090/3:2 8743/3:1 9530/3:1 9510/3:1"),
    Fault(2, {"site": "brain|bone|leukaemia|lymphoma"}, "morphology", "8140/3:2 8070/3:1 8500/3:1"),
    Fault(3, {"site": "liver|brain|kidney|testis|melanoma", **_VERIFIED}, "topography", "C18.7:1 C34.1:1 C16.3:1"),
    Fault(3, _INNER_ORGANS, "icd10", "C18.7:1 C43.5:1 C22.0:1 C73:1 C78.0:1"),
    Fault(1, {"site": "melanoma", "morphology": "8743/3|8721/3"}, "icd10", "C44.5:2 C44.7:1"),
    Fault(2, {"site": "leukaemia|lymphoma|myeloma"}, "icd10", "C77.9:1 C41.9:1 C80.9:1"),
    Fault(2, {"morphology": "8070/3|8310/3|8380/3|9680/3|8743/3"}, "basis_of_diagnosis", "1:1 2:2"),
    Fault(1, {"morphology": "8041/3|9440/3|8021/3"}, "grade", "1:1"),
    Fault(2, _VERIFIED, "topography", "C99.9:1 C43.5:1 C61.1:1 C27.0:1 C34.7:1", "code that does not exist"),
    Fault(2, _VERIFIED, "morphology", "8104/3:1 8599/3:1 1840/3:1 8140/5:1", "code that does not exist"),
    Fault(4, {"stage": "IIIA|IIIB|IIIC|IV|IVA|IVB"}, "stage", "I:2 IA:1"),
    Fault(3, {"stage": "I|IA|IB", "site": "breast|colorectal|lung|kidney|stomach|melanoma"}, "stage", "IV:2 III:1"),
    Fault(2, {"site": "kidney|prostate|cervix|liver", "n": "0|1"}, "n", "3:2 3a:1"),
    Fault(2, {"site": "lung|pancreas|corpus uteri", "t_prefix": "p"}, "t", "4d:1 a:1"),
    Fault(2, {"site": "breast|colorectal|stomach", "n_prefix": "p", "n": "0"}, "nodes_positive",
          _rewrite("nodes_positive", lambda counts, rng: counts + 1), "wrong number"),
    Fault(2, {"site": "breast|colorectal|stomach", "n_prefix": "p"}, "nodes_positive", _find_more_nodes_than_examined,
          "wrong number"),
    Fault(3, {"site": "breast|lung|kidney", "t_prefix": "p", "t": "1b|1c"}, "tumour_size_mm",
          _rewrite("tumour_size_mm", lambda sizes, rng: sizes * 10), "wrong number"),
    Fault(2, _DEAD, "vital_status", "alive:1"),
    Fault(2, _DEAD, "date_of_diagnosis|date_of_death", _swap("date_of_diagnosis", "date_of_death"), "swapped dates"),
    Fault(1, _ALIVE, "date_of_birth|date_of_diagnosis", _swap("date_of_birth", "date_of_diagnosis"), "swapped dates"),
    Fault(2, _ALIVE, "date_of_diagnosis|date_of_last_contact", _swap("date_of_diagnosis", "date_of_last_contact"),
          "swapped dates"),
    Fault(3, _VERIFIED, "date_of_birth", _shift_years("date_of_birth", -20, -10, 10, 20), "shifted date"),
    Fault(2, _DEAD, "date_of_death", _shift_years("date_of_death", -10, -20), "shifted date"),
    Fault(2, _ALIVE, "date_of_last_contact", _shift_years("date_of_last_contact", -10, -20), "shifted date"),
    Fault(2, _VERIFIED, "date_of_diagnosis", _shift_years("date_of_diagnosis", 70, 72, 180), "mistyped date"),
    Fault(1, _VERIFIED, "date_of_birth", _shift_years("date_of_birth", 100, -100), "mistyped date"),
)
# fmt: on
