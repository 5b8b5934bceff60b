from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import PLAUSIBILITY, Kind, Prepared, Presented, Preset, Shown, register
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.kinds.records.demo import simulated_registry
from reviewapp.kinds.records.importing.importer import RecordsImporter
from reviewapp.kinds.records.presenting import present_record, withheld_columns
from reviewapp.kinds.records.rules import selectors as rules
from reviewapp.kinds.records.rules.hits import shown_settings
from reviewapp.kinds.records.rules.models import OwnRule, SwitchedOff
from reviewapp.kinds.records.stored import TABLE, record_settings
from scoring.detector import Detector
from scoring.records import detectors, prepare
from scoring.records.autoencoder import Autoencoder
from scoring.records.items import record_items
from scoring.records.learning import Learner


class RecordsKind(Kind):
    def items(self, data: ExtractData) -> pd.DataFrame:
        return record_items(data.tables[TABLE], record_settings(data.settings), data.settings.sites)

    def has_ids(self, settings: SourceSettings) -> bool:
        return bool(record_settings(settings).id_column)

    def variables(self, data: ExtractData) -> pd.DataFrame:
        return prepare.variables(data.tables[TABLE], record_settings(data.settings), binned=True)

    def attributes(self, data: ExtractData) -> pd.DataFrame:
        return prepare.attributes(data.tables[TABLE], record_settings(data.settings))

    def as_written(self, data: ExtractData, attribute: str) -> pd.Series | None:
        in_table = any(column.name == attribute for column in record_settings(data.settings).shown)
        return data.column_of(TABLE, attribute) if in_table else None

    def present(self, shown: list[Shown], settings: SourceSettings) -> list[Presented]:
        return present_record(shown, settings)

    def withheld(self, settings: SourceSettings) -> set[str]:
        return withheld_columns(settings)

    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        names = [column.name for column in record_settings(data.settings).shown]
        records = data.rows_of(TABLE, rows, names).to_numpy(object)
        return [
            [Shown(name=name, value=value) for name, value in zip(names, record, strict=True)] for record in records
        ]

    def prepare(self, name: str, parameters: Mapping[str, Any], settings: SourceSettings, seed: int) -> Prepared:
        own, off = list(rules.own_rules(settings.source)), list(rules.switches(settings.source))
        detector = detectors.make_detector(
            name,
            parameters,
            shown_settings(settings),
            seed=seed,
            rules=[row.rule for row in own],
            switched_off=[row.key for row in off],
        )
        if "rules" not in detector.get_params():
            return Prepared(detector)
        changes: list[OwnRule | SwitchedOff] = [*own, *off]
        shaped_by = sorted({key for row in changes for key in row.shaped_by})
        return Prepared(detector, shaped_by, [row.worded for row in changes])

    def rule_failures(self, extract: Extract) -> dict[str, np.ndarray]:
        return rules.rule_failures(extract)

    def detector_data(self, detector: Detector, data: ExtractData) -> pd.DataFrame:
        return detectors.detector_data(detector, data.tables[TABLE], record_settings(data.settings))

    def learner(self, data: ExtractData, pool: pd.DataFrame, seed: int) -> Learner:
        variables = prepare.variables(data.tables[TABLE], record_settings(data.settings), binned=False)
        return Learner(variables.iloc[pool["row"]], pool["score"].to_numpy(), list(map(tuple, pool["fields"])), seed)


RECORDS = RecordsKind(
    name="records",
    label=_("Tumour records"),
    question=_("Is this record plausible?"),
    answers=PLAUSIBILITY,
    detectors=detectors.DETECTORS,
    demo=simulated_registry,
    default_detector=detectors.DEFAULT,
    ranks_in_parts=True,
    shows_rows_alone=True,
    tabs=[(_("Rules"), "records:rules")],
    rule_route="records:rules-from-pattern",
    importer=RecordsImporter(),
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
