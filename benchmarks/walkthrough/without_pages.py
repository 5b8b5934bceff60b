"""The command and the library."""

from functools import partial
from pathlib import Path

from scoring import score_files
from scoring.records.quality.breaks import breaks_in_dataset
from scoring.runner import load_files
from walkthrough.inputs import Files, Input
from walkthrough.stopwatch import Stopwatch

SCORE = "Read, score and explain"
RULES = "Rules and pairs, with given settings"
BREAKS = "Find coding breaks"


def use_each_once(timed: Stopwatch, given: Input, files: Files) -> None:
    """Each feature through one interface."""
    _command(timed, SCORE, files, "score", "--kind", given.kind, "--write-settings", _settings_path(files))
    dataset = timed("Read and propose settings", "Python", partial(load_files, *files.first, kind=given.kind))
    for form, paths in files.other_forms.items():
        timed(f"The same from {form}", "Python", partial(load_files, *paths, kind=given.kind))
    if given.kind == "records":
        timed(BREAKS, "Python", partial(breaks_in_dataset, dataset, by="hospital", time="year"))


def use_the_others(timed: Stopwatch, given: Input, files: Files) -> None:
    """What reads or ranks the whole input once more."""
    timed(SCORE, "Python", partial(score_files, *files.first, kind=given.kind))
    answers = ["--truth", files.truth, "--id", given.id_column, "--budget", 300]
    _command(timed, "Replay 300 verdicts", files, "replay", "--kind", given.kind, *answers)
    if given.kind == "records":
        _command(timed, BREAKS, files, "breaks", "--by", "hospital", "--time", "year")
        _command(timed, RULES, files, "score", "--method", "rules", "--settings", _settings_path(files))
        timed(RULES, "Python", partial(score_files, *files.first, method="rules", settings=_settings_path(files)))
        timed("Learn relations", "Python", partial(score_files, *files.first, method="relations"))


def _command(timed: Stopwatch, feature: str, files: Files, command: str, *options: object) -> None:
    timed.command(feature, command, *files.first, *options, "--out", files.truth.with_name("out.csv"))


def _settings_path(files: Files) -> Path:
    return files.truth.with_name("settings.json")
