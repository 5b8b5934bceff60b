from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0009_earlier_finding")]

    operations = [
        migrations.AddField(
            model_name="item",
            name="earlier_standings",
            field=models.JSONField(default=list, help_text="In a worklist: of its records that have a question."),
        )
    ]
