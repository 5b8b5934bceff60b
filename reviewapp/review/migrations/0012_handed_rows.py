import django.db.models.deletion
from django.db import migrations, models
from django.conf import settings
import django.utils.timezone


class Migration(migrations.Migration):
    """No release has stored a handover, so the table is made anew."""

    dependencies = [("review", "0011_returned_handovers")]

    operations = [
        migrations.DeleteModel(name="Handover"),
        migrations.CreateModel(
            name="Handover",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row", models.PositiveBigIntegerField()),
                (
                    "returned",
                    models.BooleanField(default=False, help_text="The expert has lost the role, or the record’s site."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "expert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "extract",
                    models.ForeignKey(
                        help_text="In the source’s other extracts the record is found as that of a verdict is.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="extracts.extract",
                    ),
                ),
            ],
        ),
    ]
