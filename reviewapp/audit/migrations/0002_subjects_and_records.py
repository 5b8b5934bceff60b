from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.AddField("auditentry", "subject_type", models.CharField(blank=True, max_length=20)),
        migrations.AddField("auditentry", "subject_name", models.TextField(blank=True)),
        migrations.AddField("auditentry", "record_keys", models.TextField(blank=True)),
        migrations.AddField("auditentry", "extract_id", models.UUIDField(null=True)),
    ]
