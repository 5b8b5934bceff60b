import django.db.models.deletion
from django.db import migrations, models

STATUSES = [
    ("open", "Not sent"),
    ("sent", "Sent"),
    ("corrected", "Corrected"),
    ("confirmed_at_source", "Confirmed at source"),
    ("unresolvable", "Unresolvable"),
]


class Migration(migrations.Migration):
    dependencies = [("findings", "0001_initial"), ("review", "0003_standing")]

    operations = [
        migrations.RemoveConstraint("followup", "one_status_for_a_finding"),
        migrations.RemoveField("followup", "source_id"),
        migrations.RemoveField("followup", "fingerprint"),
        migrations.RenameModel("FollowUp", "OldFollowUp"),
        migrations.CreateModel(
            name="FollowUp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("status", models.CharField(choices=STATUSES, max_length=20)),
                ("changed_at", models.DateTimeField()),
                (
                    "standing",
                    models.OneToOneField(
                        help_text="The first of its fault.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="review.standing",
                    ),
                ),
            ],
        ),
    ]
