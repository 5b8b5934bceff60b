from typing import Any

from django.db import models
from django.utils.translation import gettext

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.jobs.models import Job
from reviewapp.web.models import PublicModel
from scoring.detector import Detector
from scoring.rule_count import RuleCount

STORED_ROWS = 100_000
"""So many of a ranking's first items are stored with their reasons, and can be browsed."""
LISTED_COLUMNS = ["source_id", "site", "score", "fields", "reason"]
"""For those first items, the database holds these columns of a ranking's table. Its file holds all else."""
MAX_SEED = 2**31 - 1


class Listing(models.Model):
    """The rows that one attempt at a ranking wrote. Nothing cascades to it: `listing.py` deletes it bit by bit."""

    attempt = models.UUIDField(null=True, help_text="The token of the job's attempt that writes it.")
    columns = models.JSONField(default=list, help_text="Those that its reasons may quote. One may be hidden later.")


class ListedItem(models.Model):
    pk = models.CompositePrimaryKey("listing", "rank")
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="items", db_index=False)
    rank = models.PositiveIntegerField()
    row = models.PositiveBigIntegerField(help_text="Its position in the extract.")
    source_id = models.TextField()
    site = models.TextField()
    score = models.FloatField(null=True, help_text="SQLite stores NaN as null.")
    explanation = models.PositiveIntegerField(help_text="The number of one of its listing's explanations.")


class ListedExplanation(models.Model):
    """Suspect fields with a reason. It is stored once, since thousands of items can share it."""

    pk = models.CompositePrimaryKey("listing", "number")
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="explanations", db_index=False)
    number = models.PositiveIntegerField()
    fields = models.TextField(help_text="A JSON list, worst first.")
    reason = models.TextField(help_text="A message as JSON.")
    proposed = models.TextField(default="{}", help_text="A JSON object: for suspect fields, the value that would fit.")
    english = models.TextField(help_text="The reason as a sentence, for SQL.")


class Ranking(PublicModel):
    """One detector's scores for one extract."""

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="rankings")
    settings = models.ForeignKey(SourceSettings, models.RESTRICT, related_name="+")
    detector = models.CharField(max_length=30)
    parameters = models.JSONField()
    seed = models.PositiveIntegerField()
    version = models.PositiveSmallIntegerField()
    population = models.JSONField(null=True, help_text="Set where only these items were fitted and ranked.")
    shaped_by = models.JSONField(default=list, help_text="Fingerprints of the items whose verdicts shaped it.")
    own_rules = models.JSONField(default=list, help_text="The source's rules as they were when it ran.")
    rules_run = models.JSONField(
        null=True, help_text="A `RuleCount`. None if its kind has no rules, or it is of 0.1.0."
    )
    labels_path = models.CharField(max_length=255, blank=True, help_text="The verdicts that it may learn from.")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    scores_path = models.CharField(max_length=255, blank=True, help_text="Empty until the result is whole.")
    old_scores_path = models.CharField(max_length=255, blank=True, help_text="A file of 0.1.0, until it is replaced.")
    listing = models.ForeignKey(Listing, models.PROTECT, null=True, related_name="+")
    listed_count = models.PositiveIntegerField(default=0)
    shown_path = models.CharField(max_length=255, blank=True, help_text="What its pages show of each item.")
    item_count = models.PositiveBigIntegerField(default=0)
    suspect_fields = models.JSONField(default=list, help_text="Those that its rows name, to filter by.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return gettext(self._detector.label)

    @property
    def ready(self) -> bool:
        return bool(self.scores_path)

    @property
    def rule_count(self) -> RuleCount | None:
        return RuleCount(**self.rules_run) if self.rules_run else None

    @property
    def prefix(self) -> str:
        """All its files lie below this."""
        return f"{self.extract.prefix}/rankings/{self.public_id}"

    @property
    def parts_prefix(self) -> str:
        return f"{self.prefix}/parts"

    @property
    def labelled_parameters(self) -> list[tuple[str, Any]]:
        return self._labelled(self.parameters)

    @property
    def changed_parameters(self) -> list[tuple[str, Any]]:
        defaults = self._detector.checked_parameters({})
        return self._labelled({name: value for name, value in self.parameters.items() if value != defaults.get(name)})

    @property
    def _detector(self) -> type[Detector]:
        return self.extract.kind.detectors[self.detector]

    def _labelled(self, values: dict[str, Any]) -> list[tuple[str, Any]]:
        known = self._detector.parameters()
        labelled = [(gettext(known[name].metadata["label"]), values[name]) for name in known if name in values]
        return labelled + [(name, value) for name, value in values.items() if name not in known]
