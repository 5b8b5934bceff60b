"""What studies and worklists share: items, who is to judge them, and what they said."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Site, User
from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.jobs.models import Job
from reviewapp.rankings.models import Ranking
from reviewapp.review.models.packing import PackableField
from reviewapp.web.models import PublicModel


class Review(PublicModel):
    """A study or a worklist. One that is neither is closed, and keeps the judged items of a deleted extract."""

    class State(models.TextChoices):
        PREPARING = "preparing", _("Being prepared")
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="reviews")
    settings = models.ForeignKey(SourceSettings, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=200)
    instructions = models.TextField(blank=True)
    blind = models.BooleanField(help_text="True for a study.")
    seed = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.PREPARING)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def is_closed(self) -> bool:
        return self.state == self.State.CLOSED

    @property
    def needed_rankings(self) -> list[Ranking]:
        """The rankings that must be ready before the review can be prepared."""
        return self.study.rankings if self.blind else [self.worklist.ranking]

    @cached_property
    def stopped_job(self) -> Job | None:
        """The failed or cancelled job that keeps the review from opening: its own, or that of a needed ranking."""
        if self.state != self.State.PREPARING:
            return None
        jobs = [self.job] if self.job else [ranking.job for ranking in self.needed_rankings]
        return next((job for job in jobs if job.stopped), None)


class Outcome(models.TextChoices):
    FINDING = "finding", _("Finding")
    CLEAR = "clear", _("Cleared")
    UNSURE = "unsure", _("Unsure")
    UNJUDGED = "", _("Not judged")


class Item(PublicModel):
    """A copy of one thing to judge, so that reviewing reads no file. It stands for all its twins."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="items", db_index=False)
    fingerprint = models.CharField(max_length=16)
    row = models.PositiveBigIntegerField(help_text="One of its twins' positions in the extract.")
    source_ids = models.JSONField(help_text="In a study, of the twins that were drawn; in a worklist, of all.")
    site = models.ForeignKey(Site, models.PROTECT, related_name="+")
    shown = PackableField()
    concealed = models.JSONField(null=True, help_text="What decides the outcome, but is never shown.")
    compared = PackableField(null=True, help_text="By field, the values that later extracts are compared with.")
    variables = PackableField(default=dict, help_text="In a study: the value of each variable.")
    suspect_fields = models.JSONField(default=list, help_text="In a worklist: worst first.")
    reason = models.JSONField(null=True, help_text="In a worklist.")
    proposed = models.JSONField(
        default=dict, help_text="In a worklist: by field, the value that the detector proposed."
    )
    found_before = models.JSONField(default=list, help_text="In a worklist: the fields of its record’s last finding.")
    changed_since = models.JSONField(default=list, help_text="In a worklist: those that changed since that verdict.")
    earlier_standings = models.JSONField(default=list, help_text="In a worklist: of its records that have a question.")
    alike = models.PositiveIntegerField(default=0, help_text="In a worklist: other items with these suspect values.")
    pattern = models.PositiveIntegerField(default=0, help_text="In a worklist: where those begin in its pool’s file.")
    route = models.CharField(max_length=16, blank=True, help_text="In a worklist: a `Route`’s key, or whose it is.")
    unasked_alike = models.JSONField(
        default=dict, help_text="In a worklist: how many of those no other review has answered, by queue."
    )
    answer = models.CharField(max_length=30, blank=True, help_text="The answer that counts. Only `settle` writes it.")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    marked = models.JSONField(default=list, help_text="The fields that the experts who gave that answer marked.")
    settled_at = models.DateTimeField(null=True)
    reopened = models.BooleanField(default=False, help_text="A verdict was withdrawn, so a new item takes its place.")
    pair_rule = models.CharField(
        max_length=100, blank=True, help_text="In a worklist: the rule that its record and another fail together."
    )
    lead = models.OneToOneField(
        "self", models.CASCADE, null=True, related_name="follower", help_text="For a pair’s second item: the first."
    )

    current_verdicts: list["Verdict"]
    """Set by `judged.with_verdicts`."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["review", "fingerprint"], condition=Q(reopened=False), name="twins_are_judged_once"
            )
        ]
        indexes = [
            # With the outcome, a study's results read no item, which is large.
            models.Index(fields=["review", "settled_at", "outcome"]),
            models.Index(fields=["review", "pattern"]),
        ]

    @property
    def doubted_fields(self) -> list[str]:
        return self.marked or self.suspect_fields


class Assignment(models.Model):
    """One verdict that is wanted on an item. An expert holds it until the lease runs out."""

    ADJUDICATION = 0

    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    review = models.ForeignKey(Review, models.CASCADE, related_name="assignments", db_index=False)
    site = models.ForeignKey(Site, models.PROTECT, related_name="+", db_index=False)
    route = models.CharField(max_length=16, blank=True, help_text="Its item’s.")
    round = models.PositiveSmallIntegerField(default=1)
    position = models.BigIntegerField(help_text="Lower comes first.")
    reserved_for = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    expert = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    lease_ends_at = models.DateTimeField(null=True)
    skipped_at = models.DateTimeField(null=True)
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "round"], name="one_assignment_for_a_round"),
            models.UniqueConstraint(
                fields=["review", "expert"], condition=Q(done=False), name="an_expert_holds_one_item"
            ),
        ]
        indexes = [
            models.Index(fields=["review", "position"], condition=Q(done=False), name="open_assignments"),
            # Holds all that is needed to count the items left, which is done after every verdict.
            models.Index(fields=["review", "done", "item", "site", "round", "reserved_for", "route"]),
        ]


class Offer(models.Model):
    """An expert was shown an item, and may answer it even after the lease has run out."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="offers", db_index=False)
    expert = models.ForeignKey(User, models.PROTECT, related_name="+")
    adjudicating = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "expert"], name="one_offer_for_an_expert")]


class Verdict(models.Model):
    """A new answer is a new revision. The old one stops being `current`, as does one that is withdrawn."""

    class Origin(models.TextChoices):
        EXPERT = "expert", _("Expert")
        BULK = "bulk", _("Settled with others like it")
        CARRIED_OVER = "carried_over", _("Carried over")
        SIMULATED = "simulated", _("Simulated")

    item = models.ForeignKey(Item, models.CASCADE, related_name="verdicts")
    review = models.ForeignKey(Review, models.CASCADE, related_name="verdicts", db_index=False)
    expert = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    answer = models.CharField(max_length=30)
    fields = models.JSONField(default=list, help_text="The fields marked as being at fault.")
    proposed = models.JSONField(default=dict, help_text="For marked fields, what the expert says they should hold.")
    question = models.TextField(blank=True, help_text="For whoever reported the record.")
    details = models.JSONField(default=dict, help_text="The kind's further fields.")
    note = models.TextField(blank=True)
    origin = models.CharField(max_length=15, choices=Origin, default=Origin.EXPERT)
    batch = models.UUIDField(null=True, db_index=True, help_text="Shared by the verdicts of one answer in bulk.")
    fingerprint = models.CharField(max_length=16, help_text="Of the values that were shown.")
    adjudicating = models.BooleanField(default=False)
    revision = models.PositiveSmallIntegerField(default=1)
    current = models.BooleanField(default=True)
    seconds = models.FloatField(null=True, help_text="From being shown the item to the first answer.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "expert"], condition=Q(current=True), name="one_current_verdict"),
            models.UniqueConstraint(fields=["item", "expert", "revision"], name="one_row_for_a_revision"),
        ]
        indexes = [models.Index(fields=["review", "expert", "id"])]
