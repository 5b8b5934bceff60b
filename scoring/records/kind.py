"""Tumour records: an item is one row of a table with any columns."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self

import pandas as pd

from scoring.dataset import Choices, Dataset, Tables
from scoring.delivery import Frames, Merged, Naming, merge
from scoring.detector import Detector, detector_named, with_plugins
from scoring.lazy_frames import columns_of
from scoring.learning import Learner
from scoring.messages import InputError, Message, translatable
from scoring.partners import Partners
from scoring.progress import Progress
from scoring.reading import ReadOptions, Report, Table, read_table
from scoring.reading.several import check_same_columns, first_names, joined
from scoring.records import additions as added
from scoring.records import prepare
from scoring.records.account import codes_in, describe_naming, describe_settings, describe_unlock, meant_columns
from scoring.records.autoencoder import Autoencoder
from scoring.records.changed_values import NEW_CODES
from scoring.records.cleaning import as_scored, companions, tnm_variables, with_tnm_apart
from scoring.records.combined import CombinedDetector
from scoring.records.combining import combined_bundle, combined_files
from scoring.records.conflict import ConflictDetector
from scoring.records.fpof import FindFPOF
from scoring.records.intervals import date_columns
from scoring.records.items import record_items
from scoring.records.learning import learned_columns, learner_of_records
from scoring.records.new_records import like_training
from scoring.records.next_file import carried_over, shape_changes, with_omitted_columns
from scoring.records.pairs import find_pairs, partners_of
from scoring.records.profile import Profile
from scoring.records.proposal import check_id_column, propose
from scoring.records.relations import RelationDetector
from scoring.records.rules import RuleDetector, coverage
from scoring.records.rules.counting import rule_count
from scoring.records.rules.detector import DetectorWithRules
from scoring.records.rules.rule_file import read_rules
from scoring.records.self_description import with_self_description
from scoring.records.settings import RecordSettings
from scoring.records.value_labels import standard_words
from scoring.records.withholding import with_column_uses

TABLE = "records"
LINES = "lines"
"""The frame that keeps each record's line in its file, for the notes."""

_UNLOCKS_TOLD = 3

_NOT_SCORED = {
    "identifier": translatable("Not scored, as identifiers: %(columns)s."),
    "date": translatable("Not scored, as dates: %(columns)s."),
    "free_text": translatable("Not scored, as free text: %(columns)s."),
    "constant": translatable("Not scored, as constant: %(columns)s."),
    "personal": translatable("Not scored, as personal details: %(columns)s."),
}


class RecordDataset(Dataset[RecordSettings]):
    """Its detectors take "bins" (the variables, numbers binned), "variables" (unbinned) or the whole "record"."""

    name = "records"
    label = translatable("Tumour records")
    settings_type = RecordSettings
    detectors = with_plugins(
        "scoring.records.plugins",
        FindFPOF,
        Autoencoder,
        ConflictDetector,
        RuleDetector,
        RelationDetector,
        CombinedDetector,
    )
    default_detector = CombinedDetector.name
    output = ("fields", "reason", "source_id")
    assessed_at_once = 200_000

    training: "RecordDataset | None" = None
    """The records that the detector is fitted on, if they are others. Theirs are the spellings and the bins."""

    @classmethod
    def read_file(cls, name: str, path: Path, options: ReadOptions, progress: Progress) -> Table:
        return read_table(path, options, progress=progress, limits=cls.limits, combine=combined_bundle)

    @classmethod
    def combine_files(cls, files: Tables) -> dict[str, Table]:
        return combined_files(files)

    @classmethod
    def arrange(cls, files: Tables) -> dict[str, Table]:
        return {TABLE: joined(files)}

    @classmethod
    def propose(cls, tables: Tables, choices: Choices) -> RecordSettings:
        return propose(tables[TABLE], id_column=choices.get("id", ""))

    @classmethod
    def with_id_column(cls, settings: RecordSettings, name: str) -> RecordSettings:
        return with_column_uses(settings.with_id(name), {name: "hidden"}, imported=False)

    @classmethod
    def carry_over(cls, tables: Tables, previous: RecordSettings) -> tuple[RecordSettings, list[Message]]:
        table = with_omitted_columns(tables[TABLE], previous)
        previous, recoded = with_self_description(table, previous)
        return carried_over(table, previous), [*shape_changes(table, previous), *recoded]

    @classmethod
    def is_harmless(cls, change: Message) -> bool:
        """A stray code is a fault in a record, which is what a ranking is there to find."""
        return change.text == NEW_CODES

    @classmethod
    def check_change(cls, new: RecordSettings, current: RecordSettings, *, imported: bool) -> None:
        prepare.check_settings(current.in_file, new)
        drops_others = set(new.named("dropped")) != set(current.named("dropped"))
        if imported and (drops_others or new.derived_ages != current.derived_ages):
            raise InputError("An extract’s values never change. Drop columns or derive ages when you upload a file.")

    @classmethod
    def keep(cls, tables: Tables, settings: RecordSettings) -> dict[str, pd.DataFrame]:
        table = with_omitted_columns(tables[TABLE], settings)
        prepare.check_settings(table.frame.columns, settings)
        records = prepare.stored(table.frame, settings)
        prepare.check_distinct_values(records, settings)
        return {TABLE: records, LINES: pd.DataFrame({"line": table.lines.astype("int32")})}

    def load_new(self, files: Tables, choices: Choices, *, same_settings: bool = False) -> Self:
        table = joined(files)
        check_id_column(table, choices.get("id", ""))
        if not table.known.coding:
            check_same_columns(self.settings.in_file, list(table.frame), next(iter(files)))
        table = replace(table, frame=table.frame.reindex(columns=self.settings.in_file, fill_value=""))
        settings = self.settings.with_id(choices["id"]) if "id" in choices else self.settings
        dataset = type(self)(self.keep({TABLE: table}, settings), settings)
        dataset.training = self
        return dataset

    def describe_reading(self) -> Iterator[Message]:
        if self.training:
            return
        coded = [column.name for column in meant_columns(self.settings) if standard_words(column)]
        codes = {name: codes_in(Profile.of(self.frames[TABLE][name], self.settings.missing_markers)) for name in coded}
        yield from describe_settings(self.settings, codes)
        yield describe_naming(self.settings)
        if variables := self.settings.named("variable"):
            yield Message("Scored as categories: %(columns)s.", columns=first_names(variables))
        if numbers := self.settings.named("number"):
            yield Message("Scored as numbers: %(columns)s.", columns=first_names(numbers))
        for why, sentence in _NOT_SCORED.items():
            if names := [column.name for column in self.settings.columns if column.why == why]:
                yield Message(sentence, columns=first_names(names))

    @property
    def table(self) -> Table:
        """The kept records with their lines."""
        return Table(self.frames[TABLE], self.frames[LINES]["line"].to_numpy(), Report(""))

    def notes(self) -> list[Message]:
        return prepare.value_notes(self.table, self.settings)

    @classmethod
    def naming(cls, settings: RecordSettings) -> Naming | None:
        if not (columns := settings.naming_columns):
            return None
        return Naming(
            {TABLE: columns},
            ids=[[(TABLE, name)] for name in dict.fromkeys((*columns, settings.patient_column)) if name],
            may_be_empty=columns[1:],
            beside={LINES: TABLE},
            patient=settings.patient_column,
            traits=added.traits(settings),
        )

    def fit_additions(
        self, tables: Tables, settings: RecordSettings
    ) -> tuple[Tables, RecordSettings, list[str], list[Message]]:
        table, lacking = added.with_lacking_columns(tables[TABLE], settings)
        settings, changes = added.with_new_markers(table, self.frames[TABLE], settings)
        if lacking:
            text = translatable(
                "This file lacks the columns %(columns)s. Known records keep their values there; new ones have none."
            )
            changes.append(Message(text, columns=lacking))
        return {TABLE: table}, settings, lacking, changes

    def with_additions(self, additions: Frames, settings: RecordSettings, lacking: Collection[str] = ()) -> Merged:
        earlier, later = added.in_common_notation(self.frames[TABLE], self.settings, additions[TABLE], settings)
        merged = merge(self.naming(settings), {**self.frames, TABLE: earlier}, {**additions, TABLE: later}, lacking)
        new_ages = [age.name for age in settings.derived_ages if age not in self.settings.derived_ages]
        records = added.with_derived_ages(merged.frames[TABLE], settings, [*new_ages, *lacking])
        prepare.check_distinct_values(records, settings)
        return merged._replace(frames={**merged.frames, TABLE: records})

    def list_items(self) -> pd.DataFrame:
        return record_items(self.frames[TABLE], self.settings, self.sites)

    @classmethod
    def has_ids(cls, settings: RecordSettings) -> bool:
        return bool(settings.naming_columns)

    @classmethod
    def id_columns(cls, settings: RecordSettings) -> tuple[str, ...]:
        return settings.naming_columns

    def variables(self, *, binned: bool = True) -> pd.DataFrame:
        records = self.records_for(self.settings.named("variable", "number"))
        return prepare.variables(records, self.settings, binned=binned)

    def records_for(self, names: Collection[str]) -> pd.DataFrame:
        """The stored columns that it takes to clean these."""
        wanted = set(names)
        for column in self.settings.columns:
            if column.name in wanted:
                wanted.update(companions(column, self.settings))
        kept = self.settings.named("variable", "number", "unscored")
        return columns_of(self.frames, TABLE, [name for name in kept if name in wanted])

    def attributes(self) -> pd.DataFrame:
        return prepare.attributes(self.cleaned([column.name for column in self.settings.shown]), self.settings)

    def cleaned(self, names: Sequence[str]) -> pd.DataFrame:
        """These columns of `prepare.cleaned`. Detectors, pairs and the index share them, so each is cleaned once."""
        records = self.frames[TABLE]
        new = prepare.cleaned(records, self.settings, [name for name in names if name not in self._cleaned])
        self._cleaned.update(new.items())
        return pd.DataFrame({name: self._cleaned[name].array for name in names}, index=records.index, copy=False)

    @cached_property
    def _cleaned(self) -> dict[Hashable, pd.Series]:
        return {}

    @classmethod
    def given_rules(cls, file: IO[bytes], detector_name: str) -> dict[str, Any]:
        if not issubclass(detector_named(cls.detectors, detector_name), DetectorWithRules):
            raise InputError("The detector “%(name)s” applies no rules. Choose combined or rules.", name=detector_name)
        return read_rules(file).for_detector()

    @classmethod
    def build_detector(
        cls, name: str, parameters: Mapping[str, Any], settings: RecordSettings, seed: int, **context: Any
    ) -> Detector:
        return super().build_detector(name, parameters, settings.for_rules(), seed, **context)

    def detector_data(self, detector: Detector) -> pd.DataFrame:
        data = self._columns_for(detector)
        return data if detector.takes == "record" else with_tnm_apart(data, self.settings)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return find_pairs(self.frames[TABLE], self.settings, self.cleaned)

    def partners(self, detector: Detector) -> Partners:
        rules = detector.rule_book().pairs if isinstance(detector, DetectorWithRules) else []
        if not rules:
            return Partners.none()
        return partners_of(self.pairs, rules, self.frames[TABLE], self.settings, self.cleaned)

    def columns_of_inputs(self) -> Mapping[str, str]:
        return tnm_variables(self.settings)

    def _columns_for(self, detector: Detector) -> pd.DataFrame:
        records, settings = self.frames[TABLE], self.settings
        if self.training:
            learned = self.training._columns_for(detector)
            return like_training(records, self.training.frames[TABLE], learned, settings, takes=detector.takes)
        if detector.takes != "record":
            return self.variables(binned=detector.takes == "bins")
        # Cleaning a column of ids or free text that no rule reads would cost more than all the others.
        own_rules = getattr(detector, "rules", ())
        read = {
            *settings.with_any_meaning,
            *(column.name for column in date_columns(settings)),
            *(name for rule in own_rules for name in rule.columns),
        }
        unread = set(settings.named("unscored")) - read
        names = [name for name in settings.named("variable", "number", "unscored") if name not in unread]
        return self.cleaned(names)

    def learner(self, pool: pd.DataFrame, seed: int) -> Learner:
        fields = list(map(tuple, pool["fields"]))
        names = learned_columns(self.settings.named("variable", "number"), fields)
        variables = as_scored(prepare.cleaned(self.records_for(names), self.settings, names), self.settings)
        variables = variables.iloc[pool["row"]].reset_index(drop=True)
        return learner_of_records(variables, pool["score"].to_numpy(), fields, seed)

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        return super().complete_output(results, detector) if self.has_ids(self.settings) else results

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterator[Message]:
        yield rule_count(detector).sentence
        if isinstance(detector, DetectorWithRules):
            blocked = detector.rule_book().blocked
            for rule in filter(blocked.__contains__, detector.rules):
                yield Message("The rule “%(rule)s” did not run. %(why)s", rule=rule.message, why=blocked[rule])
            yield from map(describe_unlock, coverage(self.settings).unlocks[:_UNLOCKS_TOLD])


DATASET = RecordDataset
