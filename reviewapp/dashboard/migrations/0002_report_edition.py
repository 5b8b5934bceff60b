from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("dashboard", "0001_initial")]

    operations = [
        migrations.AddField(
            "report",
            "edition",
            models.PositiveSmallIntegerField(default=1, help_text="Of the software that wrote the pages."),
        )
    ]
