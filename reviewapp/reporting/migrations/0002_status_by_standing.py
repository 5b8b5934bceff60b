from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reporting", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="copiedfinding",
            name="status",
        ),
        migrations.AddField(
            model_name="copiedfinding",
            name="answer",
            field=models.TextField(default="", help_text="The line is void once the item has another."),
        ),
        migrations.AddField(
            model_name="copiedfinding",
            name="standing_id",
            field=models.BigIntegerField(
                default=0, help_text="Where its status hangs, so that a new one needs no copy."
            ),
        ),
        migrations.AddField(
            model_name="copiedfinding",
            name="superseded_at",
            field=models.DateTimeField(help_text="A status of this time is of what was asked before.", null=True),
        ),
    ]
