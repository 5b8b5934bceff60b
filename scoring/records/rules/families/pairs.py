"""The rules that compare two records. `scoring.records.pairs` finds who fails them."""

from dataclasses import dataclass
from typing import Any, Literal

from scoring.messages import Message, translatable
from scoring.records.rules.family import BuiltInRule, Family
from scoring.records.rules.rule import Severity
from scoring.records.settings import RecordSettings

PAIRS = Family("pairs", translatable("Duplicates and multiple primaries"))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PairRule(BuiltInRule):
    """A rule on two records. It needs the whole extract at once, so `RuleBook.apply` leaves it out."""

    needs: tuple[str, ...] = ()
    needs_id: Literal["", "record", "patient"] = ""
    strength: float = 1.0
    """Its evidence as a multiple of what its severity gives."""
    may_be_practice: bool = True
    """Whether a registry may record such pairs on purpose, so that the rule loses weight where they are common."""

    def lacking(self, settings: RecordSettings) -> Message | None:
        if self.needs_id == "record" and not (settings.naming_columns or settings.patient_column):
            return Message("No column holds the records’ ids.")
        if self.needs_id == "patient" and not settings.patient_column:
            return Message("No column holds the patients’ ids.")
        return None


def _rule(key: str, severity: Severity, message: str, **options: Any) -> PairRule:
    PAIRS.rules.append(rule := PairRule(key=key, family=PAIRS, severity=severity, message=message, **options))
    return rule


# A pair fails only the first of these that fits it.
REPEATED_ROW = _rule(
    "repeated-row",
    "error",
    translatable("The same record is in the file twice."),
    needs_id="record",
    may_be_practice=False,
)
REPEATED_ID = _rule("repeated-id", "error", translatable("Two different records have one id."), needs_id="record")
DUPLICATE = _rule(
    "duplicate",
    "warning",
    translatable("One tumour seems to be registered twice."),
    strength=2.3,
    may_be_practice=False,
)
PATIENT_DIFFERS = _rule(
    "patient-differs",
    "warning",
    translatable("Two records of one patient differ in sex or date of birth."),
    needs_id="patient",
)
MULTIPLE_PRIMARY = _rule(
    "multiple-primary",
    "warning",
    translatable("Two tumours of one patient count as one by IARC’s rules for multiple primaries."),
    needs_id="patient",
)
RECORDED_APART = _rule(
    "multiple-primary-apart",
    "warning",
    translatable(
        "Two tumours of one patient count as one for incidence by IARC’s rules, though a registry may record both."
    ),
    needs_id="patient",
    strength=0.2,
)

SUSPICIONS = {rule.key: Message(rule.message) for rule in PAIRS.rules}
PARTNER_LABELS = {
    REPEATED_ROW.key: translatable("Same record as"),
    REPEATED_ID.key: translatable("Same id as"),
    DUPLICATE.key: translatable("Duplicate of"),
    PATIENT_DIFFERS.key: translatable("Other sex or date of birth than"),
    MULTIPLE_PRIMARY.key: translatable("One tumour with"),
    RECORDED_APART.key: translatable("Counts as one with"),
}

COUNTED_TWICE = {REPEATED_ROW, REPEATED_ID, DUPLICATE, MULTIPLE_PRIMARY}
"""The rules whose pairs probably count one tumour twice."""
