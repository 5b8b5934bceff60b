from django.db import models
from django.utils import timezone


class AuditEntry(models.Model):
    """One logged action. It has no foreign keys, so that it outlives its subject, and holds no patient's values."""

    UNLISTED = "*"
    """As `record_keys`: records were shown, but which is not known one by one."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor_id = models.UUIDField(null=True)
    actor_name = models.CharField(max_length=150)
    action = models.CharField(max_length=60)
    subject_id = models.UUIDField(null=True)
    subject_type = models.CharField(max_length=20, blank=True)
    subject_name = models.TextField(blank=True)
    source_id = models.UUIDField(null=True)
    source_name = models.CharField(max_length=200, blank=True)
    hints_at_scores = models.BooleanField(default=False)
    details = models.JSONField(default=dict)
    record_keys = models.TextField(blank=True)
    extract_id = models.UUIDField(null=True)
    """Where the records are unlisted: the extract that they came from."""

    class Meta:
        indexes = [
            *(models.Index(fields=[name, "action", "at"]) for name in ("actor_id", "source_id")),
            *(models.Index(fields=[name, "at"]) for name in ("actor_id", "action", "source_id", "subject_id")),
        ]
