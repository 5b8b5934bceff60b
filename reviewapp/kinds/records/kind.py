from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import DROPPED
from reviewapp.extracts.index import StoredIndex, read_fields
from reviewapp.extracts.kinds import MOST_LOCATORS, Kind, Pair, Prepared, Presented, Preset, Shown, register
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.extracts.storage import column_names, read_table
from reviewapp.jobs.running import Run
from reviewapp.kinds.records.demo import simulated_registry
from reviewapp.kinds.records.importing.importer import RecordsImporter
from reviewapp.kinds.records.pairs.stored import stored_pairs
from reviewapp.kinds.records.presenting import core_columns, present_record, withheld_columns
from reviewapp.kinds.records.relations import learning
from reviewapp.kinds.records.rules import selectors as rules
from reviewapp.kinds.records.rules.models import OwnRule, SwitchedOff
from reviewapp.kinds.records.rules.patterns import broken_rules, fault_causes
from reviewapp.kinds.records.stored import record_settings
from scoring.detector import Detector, detector_named
from scoring.fault_patterns import Cause
from scoring.records.autoencoder import Autoencoder
from scoring.records.cleaning import cleaned
from scoring.records.column_values import standard_values
from scoring.records.combined import CombinedDetector
from scoring.records.items import record_names
from scoring.records.kind import TABLE, RecordDataset
from scoring.records.relations import RelationDetector
from scoring.records.rules.counting import count_of, rule_count
from scoring.records.rules.detector import DetectorWithRules
from scoring.records.rules.families.pairs import DUPLICATE, PARTNER_LABELS
from scoring.records.value_labels import standard_word
from scoring.rule_count import RuleCount
from scoring.values.codes import value_key

_FOLLOW_UP = ("vital_status", "last_contact_date", "death_date", "cause_of_death", "age_at_death")
_LOCATING = ("birth_date", "sex", "age_at_diagnosis", "diagnosis_date", "icd10", "topography")


class RecordsKind(Kind):
    def usual_reporter_column(self, settings: SourceSettings) -> str:
        return record_settings(settings).meanings.get("hospital", "")

    def former_ids(self, index: StoredIndex, former: SourceSettings) -> pd.Series | None:
        then, path = record_settings(former), index.extract.tables[TABLE]
        columns = then.naming_columns
        if columns in ((), record_settings(index.settings).naming_columns) or set(columns) - set(column_names(path)):
            return None
        return record_names(read_table(path, list(columns)), then)

    def hidden_columns(self, settings: SourceSettings) -> list[str]:
        own = record_settings(settings)
        shown = {column.name for column in own.shown}
        return [column.name for column in own.columns if column.use != "dropped" and column.name not in shown]

    def hidden_values(self, data: ExtractData, column: str) -> pd.Series:
        return cleaned(data.column_of(TABLE, column).to_frame(), record_settings(data.settings), [column])[column]

    def locators(self, index: StoredIndex, rows: np.ndarray) -> pd.DataFrame:
        own = record_settings(index.settings)
        names = [column.name for column in own.shown if column.meaning in _LOCATING or not own.naming_columns]
        patient = [own.patient_column] if own.patient_column and own.naming_columns != (own.patient_column,) else []
        return read_fields(index.extract.tables[TABLE], rows, [*patient, *names[:MOST_LOCATORS]])

    def patient_ids(self, index: StoredIndex) -> pd.Series | None:
        name = record_settings(index.settings).patient_column
        if not name or index.extract.source.column_uses.get(name) == DROPPED:
            return None
        return read_fields(index.extract.tables[TABLE], np.arange(index.extract.item_count), [name]).get(name)

    def as_written(self, data: ExtractData, attribute: str) -> pd.Series | None:
        in_table = any(column.name == attribute for column in record_settings(data.settings).shown)
        return data.column_of(TABLE, attribute) if in_table else None

    def written(self, index: StoredIndex, rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
        """The values as the file has them. A column that was hidden since a verdict is still compared."""
        shown = [column.name for column in record_settings(index.settings).shown]
        return read_fields(index.extract.tables[TABLE], rows, shown if fields is None else fields)

    def meaning_of(self, settings: SourceSettings, name: str, written: str) -> str:
        own = record_settings(settings)
        column = own.column(name)
        [code] = standard_values([written], [1], column, own)
        return standard_word(code, column, own) or value_key(code)

    def follow_up_fields(self, settings: SourceSettings) -> set[str]:
        columns = record_settings(settings).columns
        return {column.name for column in columns if column.meaning in _FOLLOW_UP or column.role != "clinical"}

    def present(self, shown: list[Shown], settings: SourceSettings) -> list[Presented]:
        return present_record(shown, settings)

    def withheld(self, settings: SourceSettings) -> set[str]:
        return withheld_columns(settings)

    def core_fields(self, settings: SourceSettings) -> set[str] | None:
        return core_columns(settings)

    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        return self.show_fields(data, rows, {column.name for column in record_settings(data.settings).shown})

    def show_fields(self, data: ExtractData, rows: np.ndarray, fields: Collection[str]) -> list[list[Shown]]:
        names = [column.name for column in record_settings(data.settings).shown if column.name in fields]
        records = data.rows_of(TABLE, rows, names).to_numpy(object)
        return [
            [Shown(name=name, value=value) for name, value in zip(names, record, strict=True)] for record in records
        ]

    def prepare(self, name: str, parameters: Mapping[str, Any], settings: SourceSettings, seed: int) -> Prepared:
        detector_type, source = detector_named(self.detectors, name), settings.source
        applies_rules = issubclass(detector_type, DetectorWithRules)
        own = list(rules.own_rules(source)) if applies_rules else []
        off = list(rules.switches(source)) if applies_rules else []
        if detector_type in (RelationDetector, CombinedDetector):
            off += rules.relation_switches(source)
        context = {"rules": tuple(row.rule for row in own), "switched_off": tuple(row.key for row in off)}
        detector = RecordDataset.build_detector(name, parameters, record_settings(settings), seed, **context)
        changes: list[OwnRule | SwitchedOff] = [*own, *off]
        shaped_by = sorted({key for row in changes for key in row.shaped_by})
        return Prepared(detector, shaped_by, [row.worded for row in changes], rule_count=rule_count(detector))

    def keep_learned(self, run: Run, extract: Extract, detector: Detector) -> None:
        learner = getattr(detector, "relations_", None) if isinstance(detector, CombinedDetector) else detector
        if isinstance(learner, RelationDetector):
            learning.keep(run, extract, learner)

    def broken_rules(self, index: StoredIndex) -> Iterator[Cause]:
        return broken_rules(index)

    def fault_causes(self, index: StoredIndex) -> Iterator[Cause]:
        return fault_causes(index)

    def rule_count(self, extract: Extract) -> RuleCount:
        return count_of(rules.running_rules(extract))

    def rule_failures(self, extract: Extract) -> dict[str, np.ndarray]:
        return rules.rule_failures(extract)

    def recall(self, data: ExtractData, index: StoredIndex) -> None:
        data.dataset.items = data.items
        data.dataset.pairs = stored_pairs(index)

    def pairs(self, index: StoredIndex) -> list[Pair]:
        return list(map(Pair._make, stored_pairs(index).itertuples(index=False)))


RECORDS = RecordsKind(
    dataset_type=RecordDataset,
    question=_("Is this record plausible?"),
    demo=simulated_registry,
    likeness_rules=[DUPLICATE.key],
    partner_labels=PARTNER_LABELS,
    ranks_in_parts=True,
    shows_rows_alone=True,
    tabs=[(_("Rules"), "records:rules"), (_("Relations"), "records:relations")],
    quality_pages=[
        (_("Indicators"), "records:indicators"),
        (_("Coding breaks"), "records:breaks"),
        (_("Failing records"), "records:problems"),
        (_("Changed records"), "records:delivered"),
        (pgettext_lazy("on quality", "Reports"), "records:quality-reports"),
    ],
    delivered_route="records:delivered",
    glance_template="records/quality/_glance_tag.html",
    rule_route="records:rules-from-pattern",
    importer_type=RecordsImporter,
    admin_pages=[(_("Code lists"), "records:code-lists")],
    presets={
        "paper": Preset(
            _("The design of Röchner and Rothlauf (2023)"),
            _(
                "Removes duplicates of the binned values, fits FindFPOF and the autoencoder by the paper’s recipes, "
                "and draws the top 300 of each and 300 at random."
            ),
            {"fpof": {}, "autoencoder": Autoencoder.PAPER},
            size=300,
        )
    },
)
register(RECORDS)
