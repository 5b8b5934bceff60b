from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0010_earlier_standings")]

    operations = [
        migrations.AddField(
            model_name="handover",
            name="returned",
            field=models.BooleanField(default=False, help_text="The expert has lost the role, or the record’s site."),
        ),
    ]
