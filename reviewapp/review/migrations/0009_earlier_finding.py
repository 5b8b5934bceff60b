from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0008_twins_own_values")]

    operations = [
        migrations.AddField(
            model_name="item",
            name="found_before",
            field=models.JSONField(default=list, help_text="In a worklist: the fields of its record’s last finding."),
        ),
        migrations.AddField(
            model_name="item",
            name="changed_since",
            field=models.JSONField(default=list, help_text="In a worklist: those that changed since that verdict."),
        ),
    ]
