from reviewapp.extracts.kinds import Demo
from scoring.simulate.registry import simulate_all_sites


def simulated_registry(size: int = 21_000, seed: int = 0) -> Demo:
    records, truth = simulate_all_sites(size, seed)
    # A study shows no partner, so its experts cannot tell that a record repeats another.
    is_implausible = (truth["implausible"] == "1") & (truth["duplicate_of"] == "")
    answers = is_implausible.map({False: "plausible", True: "implausible"})
    return Demo({"tumours.csv": records}, dict(zip(truth["id"], answers, strict=True)))
