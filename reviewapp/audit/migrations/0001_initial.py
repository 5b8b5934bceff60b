import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("actor_id", models.UUIDField(null=True)),
                ("actor_name", models.CharField(max_length=150)),
                ("action", models.CharField(max_length=60)),
                ("subject_id", models.UUIDField(null=True)),
                ("source_id", models.UUIDField(null=True)),
                ("source_name", models.CharField(blank=True, max_length=200)),
                ("hints_at_scores", models.BooleanField(default=False)),
                ("details", models.JSONField(default=dict)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["actor_id", "action", "at"], name="audit_audit_actor_i_20841d_idx"),
                    models.Index(fields=["source_id", "action", "at"], name="audit_audit_source__b4089c_idx"),
                    models.Index(fields=["actor_id", "at"], name="audit_audit_actor_i_bbfd3b_idx"),
                    models.Index(fields=["action", "at"], name="audit_audit_action_89e0f9_idx"),
                    models.Index(fields=["source_id", "at"], name="audit_audit_source__f5e444_idx"),
                    models.Index(fields=["subject_id", "at"], name="audit_audit_subject_d16052_idx"),
                ],
            },
        ),
    ]
