"""Small simulated files of each kind."""

from functools import cache

from scoring.simulate.care_events import simulate_care_events
from scoring.simulate.observations import simulate_observations
from scoring.simulate.registry import simulate_registry
from scoring.simulate.reports import simulate_reports
from scoring.simulate.visits import simulate_visits

_SIMULATORS = {
    "records": lambda: simulate_registry(200, seed=1)[:1],
    "observations": lambda: simulate_observations(12)[:1],
    "visits": lambda: simulate_visits(40)[:1],
    "care-events": lambda: simulate_care_events(150, labelled=0.8)[:2],
    "reports": lambda: simulate_reports(25, miscoded=0.1)[:1],
}
ID_COLUMNS = {
    "records": "record_id",
    "observations": "observation_id",
    "visits": "id",
    "care-events": "patient_id",
    "reports": "report_id",
}


@cache
def sample_tables(kind):
    return _SIMULATORS[kind]()


def write_sample(kind, folder, tables=None):
    """Write the kind's sample, or other `tables` in its place, and give the paths."""
    tables = tables or sample_tables(kind)
    paths = [folder / f"{kind}-{number}.csv" for number in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        table.to_csv(path, index=False)
    return paths
