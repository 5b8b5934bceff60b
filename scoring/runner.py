"""From files of any kind to a ranked table, with no database."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from scoring.dataset import Dataset
from scoring.detector import Assessment, detector_named
from scoring.kinds import DEFAULT_KIND, dataset_type
from scoring.messages import InputError, Message
from scoring.progress import Progress, Tell, no_progress, part_of, tell_nobody
from scoring.ranker import Ranker
from scoring.reading import ReadOptions, Table
from scoring.settings_file import read_settings, settings_json
from scoring.values.cells import categories
from scoring.values.frames import stack
from scoring.values.roles import settings_from

File = str | PathLike[str]


def score_files(
    *files: File,
    kind: str = DEFAULT_KIND,
    method: str = "",
    id_column: str = "",
    seed: int = 0,
    train: File | Sequence[File] = (),
    parameters: Mapping[str, Any] | None = None,
    settings: File | Mapping[str, Any] | None = None,
    rules: File | None = None,
    write_settings: File | IO[bytes] | None = None,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    tell: Tell = tell_nobody,
) -> pd.DataFrame:
    """Rank the items of these files. Returns the table that `plausibly score` writes, most suspicious first.

    The arguments are the command's options, with `parameters` for `--set` and `options` for how files are read.
    `settings` may also be what such a file holds.
    `tell` receives the sentences that the command prints. Bad input raises an `InputError`.
    """
    declared = dataset_type(kind)
    given = parameters or {}
    choices = {name: value for name, value in given.items() if declared.is_setting(name)}
    parameters = {name: value for name, value in given.items() if name not in choices}
    given_settings = None if settings is None else _given_settings(declared, settings, choices)
    own_rules = {} if rules is None else _given_rules(declared, rules, method)
    if known_method := method or declared.default_detector:
        # Reading may take minutes, so a wrong name is refused before it.
        detector_named(declared.detectors, known_method).checked_parameters(parameters, local=True)

    training = None
    reading = part_of(progress, 0.1 if train else 0, 0.2)
    if train:
        train = [train] if isinstance(train, str | PathLike) else train
        tables = _read(declared, train, options, part_of(progress, 0, 0.1), tell)
        # These files need no id column, since their items are not written.
        own_id = {"id": id_column} if any(id_column in table.frame for table in tables.values()) else {}
        training = _described(declared.load(tables, choices | own_id, given_settings), tell)
        del tables
    choices |= {"id": id_column} if id_column else {}
    if training:
        load = partial(training.load_new, same_settings=settings is not None)
    else:
        load = partial(declared.load, given=given_settings)
    dataset = _described(load(_read(declared, files, options, reading, tell), choices), tell)

    fitted_on = training or dataset
    detector = declared.build_detector(
        method or fitted_on.best_detector(), parameters, fitted_on.settings, seed, **own_rules
    )
    ranker = Ranker(dataset, detector)
    fitting = part_of(progress, 0.2, 0.65)
    if training:
        detector.fit(training.detector_data(detector), training.training_labels(), progress=fitting)
    else:
        ranker.fit(progress=fitting)

    output = _ranked_table(ranker, part_of(progress, 0.65, 1), by_id=bool(id_column))
    for sentence in dataset.describe_results(output, detector):
        tell(sentence)
    if isinstance(write_settings, str | PathLike):
        Path(write_settings).write_bytes(settings_json(fitted_on.settings))
    elif write_settings is not None:
        write_settings.write(settings_json(fitted_on.settings))
    return output


def load_files(
    *files: File,
    kind: str = DEFAULT_KIND,
    choices: Mapping[str, Any] | None = None,
    settings: File | Mapping[str, Any] | None = None,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    tell: Tell = tell_nobody,
) -> Any:
    """Read the files as the kind's `Dataset`, as `score_files` does."""
    declared = dataset_type(kind)
    given = None if settings is None else _given_settings(declared, settings, {})
    return _described(declared.load(_read(declared, files, options, progress, tell), choices or {}, given), tell)


def _given_settings(declared: type[Dataset], settings: File | Mapping[str, Any], choices: Mapping[str, Any]) -> Any:
    if choices:
        raise InputError(
            "“%(name)s” is one of the settings. Change it in their file, not with --set.", name=min(choices)
        )
    if not isinstance(settings, Mapping):
        with _opened(settings) as file:
            settings = read_settings(file)
    return settings_from(settings, declared.settings_type)


def _given_rules(declared: type[Dataset], rules: File, method: str) -> dict[str, Any]:
    with _opened(rules) as file:
        return declared.given_rules(file, method or declared.default_detector)


def _opened(path: File) -> IO[bytes]:
    try:
        return Path(path).open("rb")
    except (FileNotFoundError, IsADirectoryError):
        raise InputError("There is no file %(path)s.", path=str(path)) from None


def _read(
    declared: type[Dataset], files: Sequence[File], options: ReadOptions | None, progress: Progress, tell: Tell
) -> dict[str, Table]:
    if not files:
        raise InputError("Give at least one file.")
    # Numbered, since files in different folders may have one name.
    paths = {f"{number}/{path.absolute().name}": path for number, path in enumerate(map(Path, files))}
    tables = declared.read(paths, options or ReadOptions(), progress, name_in_errors=True)
    for name, table in tables.items():
        tell(Message("Records read from %(file)s: %(count)s.", file=Path(name).name, count=len(table.frame)))
        for note in table.report.notes:
            tell(note)
    return tables


def _described(dataset: Dataset, tell: Tell) -> Dataset:
    for sentence in (*dataset.describe_reading(), *dataset.harmless_changes, *dataset.notes()):
        tell(sentence)
    if obstacle := dataset.obstacle():
        raise InputError("%(text)s", text=obstacle)
    return dataset


def _ranked_table(ranker: Ranker, progress: Progress, *, by_id: bool) -> pd.DataFrame:
    results = _results(ranker, progress)
    results["score"] = ranker.varied(results["score"].to_numpy(), ranker.partners)
    order = ranker.order(results["score"].to_numpy())
    numbers = np.arange(1, len(order) + 1)
    ranks = np.empty_like(numbers)
    ranks[order] = numbers
    results = ranker.dataset.complete_output(results.assign(id=numbers, rank=ranks), ranker.detector)
    if by_id and "source_id" in results:
        results["id"] = results.pop("source_id")
    return results.filter(["id", "rank", "score", *ranker.dataset.output]).take(order).reset_index(drop=True)


def _results(ranker: Ranker, progress: Progress) -> pd.DataFrame:
    """Each item's score, explanation and details, in the order of the items."""
    batches = [_as_text(assessment).assign(position=batch) for batch, assessment in ranker.assessments(progress)]
    return stack(batches).set_index("position").sort_index().reset_index(drop=True)


def _as_text(assessment: Assessment) -> pd.DataFrame:
    """Word the explanations in English. Many share one message object, which is worded once."""
    distinct = {id(each.reason): each.reason for each in assessment.explanations}
    texts = {key: reason.render() for key, reason in distinct.items()}
    fields = ["|".join(each.fields) for each in assessment.explanations]
    reasons = [texts[id(each.reason)] for each in assessment.explanations]
    columns = {
        "score": assessment.scores,
        "fields": categories(assessment.explanation_of, fields),
        "reason": categories(assessment.explanation_of, reasons),
    }
    return pd.DataFrame({**columns, **assessment.details}, copy=False)
