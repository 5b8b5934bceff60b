"""Marks the reviewers who had seen scores before their study. 0.1.0 missed those whom a worker enrolled."""

from django.db import migrations
from django.utils import timezone

SHOWING_SCORES = (
    "findings.compared findings.exported findings.viewed item.viewed_alike item.viewed_with_reason ranking.downloaded "
    "ranking.viewed results.exported results.viewed rules.saved rules.tried rules.viewed tables.exported tables.viewed"
).split()


def mark_reviewers(apps, schema_editor):
    shown = apps.get_model("audit", "AuditEntry").objects.filter(action__in=SHOWING_SCORES)
    unmarked = apps.get_model("review", "Reviewer").objects.filter(had_seen_scores=False)
    for reviewer in unmarked.select_related("user", "study__extract__source"):
        study = reviewer.study
        # A reviewer is locked out from joining until the study closes, so any entry before its end is from before.
        earlier = shown.filter(source_id=study.extract.source.public_id, at__lt=study.closed_at or timezone.now())
        if earlier.filter(actor_id=reviewer.user.public_id).exists():
            unmarked.filter(pk=reviewer.pk).update(had_seen_scores=True)


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial"), ("review", "0013_packed_items")]

    operations = [migrations.RunPython(mark_reviewers, migrations.RunPython.noop)]
