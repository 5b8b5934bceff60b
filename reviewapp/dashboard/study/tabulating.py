"""Stores what a large study's pages would take seconds to work out. None of it depends on a verdict."""

import msgspec

from reviewapp.dashboard.models import Tabulation
from reviewapp.dashboard.study.drawn import DRAWS, VARIABLES, DrawnRows
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.spread import SHIFTS, variable_shifts
from reviewapp.extracts.storage import delete_below, listing, write_json, write_table
from reviewapp.jobs.running import Run
from reviewapp.review.locking import lock
from reviewapp.review.models import Study

QUICK_CELLS = 50_000
"""Up to so many draws times variables, a page works everything out while the analyst waits."""
FEWEST_VARIABLES = 10
"""A draw costs at least as much as so many values."""
DRAWS_FOR_A_VARIABLE = 1_000
"""Comparing a variable costs about as much as so many further draws, however small the samples are."""


def is_large(study: Study) -> bool:
    return study_cells(study) > QUICK_CELLS


def study_cells(study: Study) -> int:
    population = sum(study.site_counts.values())
    draws = sum(min(sample.size, population) for sample in study.samples.all())
    return (draws + DRAWS_FOR_A_VARIABLE) * max(len(study.value_counts), FEWEST_VARIABLES)


def tabulate(run: Run, study: Study) -> None:
    evidence, folder = Evidence(study), f"{study.prefix}/{run.token}"
    evidence.drawn = DrawnRows(study)
    shifts = {}
    for name, counts in study.value_counts:
        run.progress(0.9)
        shifts[name] = variable_shifts(evidence, name, counts)
    write_table(f"{folder}/{DRAWS}", evidence.drawn.draws)
    write_table(f"{folder}/{VARIABLES}", evidence.drawn.variables, rows_in_a_group=len(evidence.drawn.item_ids))
    write_json(f"{folder}/{SHIFTS}", msgspec.to_builtins(shifts))
    with run.writing():
        lock(study)
        Tabulation.objects.update_or_create(study=study, defaults={"folder": folder, "format": Tabulation.FORMAT})
        earlier_attempts = set(listing(study.prefix)[0]) - {str(run.token)}
    for attempt in earlier_attempts:
        delete_below(f"{study.prefix}/{attempt}")
