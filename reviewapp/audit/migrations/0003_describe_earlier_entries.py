"""Names the subjects of 0.1.0's entries where they still exist, and notes which records the entries showed."""

from hashlib import sha256

from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Concat

RANKING_NAME = Concat("detector", Value(" · "), "extract__name", output_field=TextField())
# An extract has its upload's id, so it comes later and names the entries of both.
SUBJECTS = [
    ("person", "accounts.User", F("username"), None),
    ("source", "extracts.Source", F("name"), None),
    ("upload", "extracts.Upload", F("name"), "public_id"),
    ("extract", "extracts.Extract", F("name"), "public_id"),
    ("ranking", "rankings.Ranking", RANKING_NAME, "extract__public_id"),
    ("study", "review.Study", F("name"), "extract__public_id"),
    ("worklist", "review.Worklist", F("name"), "extract__public_id"),
    ("item", "review.Item", F("review__name"), "review__extract__public_id"),
    ("experiment", "observations.Experiment", F("name"), None),
    ("code_list", "records.UploadedList", F("name"), None),
    ("rule", "records.OwnRule", Value(""), None),
    ("job", "jobs.Job", F("name"), None),
]
ITEM_VIEWS = ["item.viewed", "item.viewed_with_reason"]
OTHER_VIEWS = [
    *("item.viewed_alike", "upload.viewed", "ranking.viewed", "ranking.downloaded", "findings.viewed"),
    *("findings.compared", "findings.exported", "tables.exported", "backup.made"),
]
SHOWS_RECORDS = Q(action__in=ITEM_VIEWS + OTHER_VIEWS) | Q(
    action="results.exported", details__file__in=["items.csv", "verdicts.csv"]
)
UNLISTED = "*"
MOST_LISTED = 10_000


def describe(apps, schema_editor):
    entries = apps.get_model("audit", "AuditEntry").objects
    entries.filter(SHOWS_RECORDS).update(record_keys=UNLISTED)
    for code, model, name, extract_id in SUBJECTS:
        subjects = apps.get_model(model).objects.order_by()
        subject = subjects.filter(public_id=OuterRef("subject_id"))
        about = entries.filter(subject_id__in=subjects.values("public_id"))
        about.update(subject_type=code, subject_name=Subquery(subject.values(named=name)))
        if extract_id:
            # A comparison also shows records that only the previous extract holds.
            unlisted = about.filter(record_keys=UNLISTED).exclude(action="findings.compared")
            unlisted.update(extract_id=Subquery(subject.values(extract_id)))
    entries.filter(action__startswith="upload.", subject_type="extract").update(subject_type="upload")

    item_views = entries.filter(action__in=ITEM_VIEWS)
    seen = apps.get_model("review", "Item").objects.filter(public_id__in=item_views.values("subject_id"))
    for item_id, record_ids in list(seen.values_list("public_id", "source_ids")):
        if len(record_ids) <= MOST_LISTED:
            owners = {record_id.rpartition("/")[0] for record_id in record_ids} - {""}
            keys = sorted({sha256(each.strip().encode()).hexdigest()[:16] for each in owners.union(record_ids)})
            item_views.filter(subject_id=item_id).update(record_keys=" ".join(keys), extract_id=None)


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0002_subjects_and_records"),
        ("review", "0001_initial"),
        ("records", "0001_initial"),
        ("observations", "0001_initial"),
    ]

    operations = [migrations.RunPython(describe, migrations.RunPython.noop)]
