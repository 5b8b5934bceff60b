"""What a rule is."""

from typing import Literal

from msgspec import Struct

from scoring.messages import InputError, translatable
from scoring.records.rules.condition import Condition

Severity = Literal["error", "warning"]
SEVERITIES = {"error": translatable("Error"), "warning": translatable("Warning")}

MOST_RULES = 500
MOST_CONDITIONS = 20
LONGEST_MESSAGE = 300


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """A record fails the rule when all conditions hold. An error is impossible; a warning is unlikely."""

    key: str
    severity: Severity
    message: str
    conditions: tuple[Condition, ...]
    """The last one is the offence. Those before it say which records the rule is about."""

    @property
    def columns(self) -> list[str]:
        """The columns that the rule reads, the offending one first."""
        return list(dict.fromkeys(name for condition in reversed(self.conditions) for name in condition.columns))

    def check(self) -> None:
        if not 0 < len(self.conditions) <= MOST_CONDITIONS:
            raise InputError("A rule needs 1 to %(most)s conditions.", most=MOST_CONDITIONS)
        for condition in self.conditions:
            condition.check()
