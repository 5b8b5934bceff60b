"""The detectors for records by name, and the table that each one computes on."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from scoring.detector import Detector, detector_named
from scoring.records import prepare
from scoring.records.autoencoder import Autoencoder
from scoring.records.combined import CombinedDetector
from scoring.records.conflict import ConflictDetector
from scoring.records.fpof import FindFPOF
from scoring.records.plugins import added_detectors
from scoring.records.rules import Rule, RuleDetector
from scoring.records.settings import RecordSettings

_BUILT_IN: list[type[Detector]] = [FindFPOF, Autoencoder, ConflictDetector, RuleDetector, CombinedDetector]
DETECTORS = {detector.name: detector for detector in (*_BUILT_IN, *added_detectors())}
DEFAULT = CombinedDetector.name


def make_detector(
    name: str,
    parameters: Mapping[str, Any],
    settings: RecordSettings,
    *,
    seed: int,
    rules: Sequence[Rule] = (),
    switched_off: Sequence[str] = (),
) -> Detector:
    """`parameters` may be text and are checked. `rules` are the analysts' own."""
    detector: Any = detector_named(DETECTORS, name)
    context = {"settings": settings, "rules": tuple(rules)} if detector.takes == "record" else {}
    if switched_off and hasattr(detector, "switched_off"):
        context["switched_off"] = tuple(switched_off)
    return detector(random_state=seed, **detector.checked_parameters(parameters), **context)


def detector_data(detector: Any, frame: pd.DataFrame, settings: RecordSettings) -> pd.DataFrame:
    """What to give to the detector's `fit`, `anomaly_score` and `explain`."""
    if detector.takes == "record":
        # Cleaning a column of ids or free text that no rule reads would cost more than all the others.
        read = {*settings.meanings.values(), *(name for rule in detector.rules for name in rule.columns)}
        unread = set(settings.named("unscored")) - read
        names = [name for name in settings.named("variable", "number", "unscored") if name not in unread]
        return prepare.cleaned(frame, settings, names)
    return prepare.variables(frame, settings, binned=detector.takes == "bins")
