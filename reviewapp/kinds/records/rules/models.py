from hashlib import sha256
from typing import Any

import msgspec
from django.db import models

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source
from reviewapp.web.models import PublicModel
from scoring.messages import Message
from scoring.records.rules import BUILT_IN, SEVERITIES, Rule
from scoring.records.rules.rule import LONGEST_MESSAGE

BUILT_IN_BY_KEY = {key: rule for rule in BUILT_IN for key in (*rule.former_keys, rule.key)}
"""The built-in rules by key, also by those of earlier releases, under which a source may have switched one off."""


class OwnRule(PublicModel):
    """A rule that an analyst wrote for a source."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    message = models.CharField(max_length=LONGEST_MESSAGE)
    severity = models.CharField(max_length=10, choices=[(name, name) for name in SEVERITIES])
    conditions = models.JSONField()
    shaped_by = models.JSONField(default=list, help_text="Fingerprints of the items whose verdicts shaped it.")
    relation = models.CharField(
        max_length=100, blank=True, help_text="The key of the relation that it was adopted from."
    )
    quotes = models.ForeignKey(
        Extract, models.CASCADE, null=True, related_name="+", help_text="It holds values of a few of these patients."
    )

    class Meta:
        ordering = ["pk"]

    @property
    def rule(self) -> Rule:
        stored = {"message": self.message, "severity": self.severity, "conditions": self.conditions}
        return msgspec.convert({"key": str(self.public_id), **stored}, Rule)

    @property
    def version(self) -> str:
        """A digest of what the rule says, by which a change from an older reading is noticed."""
        return sha256(msgspec.json.encode(self.rule)).hexdigest()[:16]

    @property
    def worded(self) -> dict[str, Any]:
        conditions = [condition.worded().to_json() for condition in self.rule.conditions]
        return {"message": self.message, "severity": self.severity, "conditions": conditions, "quotes": self.quotes_id}


class SwitchedOff(models.Model):
    """A built-in rule or a relation that does not apply to a source."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=100)
    columns = models.JSONField(default=list, help_text="Those of a relation, where they are known.")
    shaped_by = models.JSONField(default=list, help_text="Fingerprints of the judged items that failed it.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="one_switch_for_a_rule")]

    @property
    def subject(self) -> Message:
        if rule := BUILT_IN_BY_KEY.get(self.key):
            return Message(rule.message)
        return Message("A relation of %(columns)s", columns=self.columns or self.key)

    @property
    def worded(self) -> dict[str, Any]:
        rule = BUILT_IN_BY_KEY.get(self.key)
        condition = Message("Switched off: %(rule)s", rule=self.subject)
        severity = rule.severity if rule else "warning"
        return {"message": "", "severity": severity, "conditions": [condition.to_json()], "switched_off": self.key}


class SeenVerdicts(models.Model):
    """The verdicts that an analyst's drafts have matched. They shape the next rule that the analyst saves."""

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    fingerprints = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["extract", "user"], name="one_draft_for_an_analyst")]
