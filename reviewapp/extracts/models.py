from datetime import datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.extracts.kinds import KINDS
from reviewapp.jobs.models import Job
from reviewapp.web.models import PublicModel

if TYPE_CHECKING:
    from reviewapp.extracts.kinds import Kind

SETTINGS_REMEMBERED = 16


class Delivery(models.TextChoices):
    WHOLE = "whole", _("The whole source: records that the file lacks are gone")
    ADDITIONS = "additions", _("Additions: new and changed records, merged by id")


class Source(PublicModel):
    """A series of extracts of one kind, such as a registry's monthly export."""

    name = models.CharField(max_length=200)
    kind_name = models.CharField(max_length=30)
    column_uses = models.JSONField(
        default=dict, help_text="For each column that it ever had: hidden, dropped, or how it is used when shown."
    )
    delivery = models.CharField(
        max_length=10, choices=Delivery, blank=True, help_text="What its files usually hold. Empty until it is asked."
    )
    reporter_column = models.TextField(blank=True, help_text="Says who reported a record. Empty for the kind's own.")
    time_column = models.TextField(blank=True, help_text="Places a record in time. Empty for the kind's own.")

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> "Kind":
        return KINDS[self.kind_name]

    def lock(self) -> None:
        """Take the source's turn until the transaction ends, and read it anew."""
        self.refresh_from_db(from_queryset=Source.objects.select_for_update(no_key=True))

    def newest_extract(self) -> "Extract | None":
        return self.extracts.select_related("settings").order_by("pk").last()


class SourceSettings(models.Model):
    """One version of a source's settings. It never changes, since rankings and studies refer to it."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="settings_versions")
    version = models.PositiveIntegerField()
    values = models.JSONField(help_text="Only the kind knows their shape.")
    sites = models.JSONField(help_text="The code prefixes of each site, by its slug.")
    read_options = models.JSONField(default=dict, help_text="What an admin settled about reading the files.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "version"], name="one_row_for_a_settings_version")]

    @cached_property
    def memo(self) -> dict[str, Any]:
        """Where the kind keeps what it has worked out from these settings, for as long as this object lives."""
        return {}

    @property
    def lasting_memo(self) -> dict[str, Any]:
        """Like `memo`, but shared by the requests of a process, so only for what no later change can outdate."""
        return _lasting_memo(self.pk, self.created_at)


@lru_cache(maxsize=SETTINGS_REMEMBERED)
def _lasting_memo(settings_id: int, created_at: datetime) -> dict[str, Any]:
    """The memo of one settings version. The time is in the key, since a rollback or restore gives an id again."""
    return {}


class Extract(PublicModel):
    """A whole source after one delivery. The row exists only once its files are whole, and its values never change."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="extracts")
    settings = models.ForeignKey(SourceSettings, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    tables = models.JSONField(help_text="The storage path of each named table.")
    indexes = models.JSONField(help_text="The storage paths of its index, by the version of the settings.")
    item_count = models.PositiveBigIntegerField()
    site_counts = models.JSONField(help_text="By slug, under the current settings.")
    attributes = models.JSONField(help_text="What a filter can choose from: [{name, values: [[value, count]]}].")
    report = models.JSONField(default=dict, help_text="Accounts for every row of its `files`.")
    delivery = models.CharField(max_length=10, choices=Delivery, default=Delivery.WHOLE)
    changes = models.JSONField(null=True, help_text="`scoring.delivery.Changes` since the delivery before, if known.")
    notes = models.JSONField(default=list, help_text="Messages about its values, under the current settings.")
    profile = models.JSONField(null=True, help_text="Only the kind knows its shape.")
    sketch = models.JSONField(default=list, help_text="Its smallest fingerprints, to tell where else its items are.")
    requested = models.JSONField(null=True, help_text="The change of settings that its job is to apply.")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", help_text="Applies changed settings.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> "Kind":
        return self.source.kind

    @property
    def prefix(self) -> str:
        """Every file that derives from the extract lies below this."""
        return f"extracts/{self.public_id}"


class Upload(PublicModel):
    """Files on their way to an extract, which takes over the id. They are deleted once imported or abandoned."""

    class State(models.TextChoices):
        WORKING = "working", _("Being read")
        QUESTION = "question", _("Has a question")
        PREVIEW = "preview", _("Ready to import")
        REFUSED = "refused", _("Not imported")
        IMPORTED = "imported", _("Imported")

    name = models.CharField(max_length=255)
    files = models.JSONField(default=list, help_text="The name and storage path of each.")
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64, blank=True)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+", help_text="None for a new one.")
    source_name = models.CharField(max_length=200)
    kind_name = models.CharField(max_length=30)
    options = models.JSONField(default=dict)
    remembered = models.JSONField(default=dict, help_text="The source's options that the admin has not changed.")
    at_once = models.BooleanField(help_text="Import without a preview, if nothing speaks against it.")
    delivery = models.CharField(max_length=10, choices=Delivery, blank=True, help_text="Empty for the source's.")
    asks_delivery = models.BooleanField(
        default=False, help_text="Where neither it nor its source names one: propose one, or else take it as whole."
    )
    question = models.JSONField(null=True)
    preview = models.CharField(max_length=200, blank=True, help_text="Its storage path.")
    given = models.JSONField(null=True, help_text="Settings that came with the files, in place of the source's.")
    draft = models.JSONField(null=True, help_text="The settings that the admin chose before it was read again.")
    accepted = models.JSONField(null=True, help_text="The settings to import with.")
    changed_uses = models.JSONField(default=dict, help_text="The columns that those hide, drop or show again.")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    extract = models.OneToOneField(Extract, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    touched_at = models.DateTimeField(default=timezone.now)

    @property
    def kind(self) -> "Kind":
        return KINDS[self.kind_name]

    @property
    def prefix(self) -> str:
        return f"uploads/{self.public_id}"

    @property
    def state(self) -> State:
        if self.extract_id:
            return self.State.IMPORTED
        if self.job is None or self.job.unfinished:
            return self.State.WORKING
        if self.question:
            return self.State.QUESTION
        return self.State.PREVIEW if self.preview else self.State.REFUSED

    def same_file(self) -> Extract | None:
        """An extract that was imported from the very same bytes."""
        others = Extract.objects.filter(sha256=self.sha256).exclude(public_id=self.public_id)
        return others.only("public_id", "created_at").order_by("pk").last()


class BlindingLock(models.Model):
    """Keeps a reviewer of an open study from all that hints at a score for a source that holds its items."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="blinding_locks")
    study_id = models.UUIDField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study_id", "user", "source"], name="one_lock_a_source")]
