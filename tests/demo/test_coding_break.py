from reviewapp.kinds.records.demo import simulated_registry
from scoring.records.quality.breaks import breaks_in_dataset
from scoring.runner import load_files


def test_the_demos_registry_has_one_coding_break(tmp_path):
    [table] = simulated_registry(4_000).files.values()
    table.to_csv(tmp_path / "tumours.csv", index=False)
    found = breaks_in_dataset(load_files(tmp_path / "tumours.csv"), by="hospital", time="date_of_diagnosis")
    assert [(each.form, each.field, each.period) for each in found] == [("step", "tumour_size_mm", "2022")]
