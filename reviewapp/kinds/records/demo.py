import pandas as pd

from reviewapp.extracts.kinds import Demo
from scoring.simulate.registry import simulate_all_sites


def simulated_registry(size: int = 21_000, seed: int = 0) -> Demo:
    records, truth = simulate_all_sites(size, seed)
    _plant_coding_break(records, truth["implausible"] == "0")
    # A study shows no partner, so its experts cannot tell that a record repeats another.
    is_implausible = (truth["implausible"] == "1") & (truth["duplicate_of"] == "")
    answers = is_implausible.map({False: "plausible", True: "implausible"})
    return Demo({"tumours.csv": records}, dict(zip(truth["id"], answers, strict=True)))


def _plant_coding_break(records: pd.DataFrame, is_sound: pd.Series) -> None:
    """The largest hospital stops reporting the tumour's size in its last three years. Planted faults stay whole."""
    years = records["year"].astype(int)
    is_affected = (records["hospital"] == records["hospital"].mode()[0]) & (years > years.max() - 3)
    records.loc[is_affected & is_sound, "tumour_size_mm"] = ""
