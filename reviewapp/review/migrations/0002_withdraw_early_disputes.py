from django.db import migrations

ADJUDICATION = 0


def withdraw_early_disputes(apps, schema_editor):
    """One unsure answer used to send an item to adjudication. It returns there once its other verdicts are in."""
    waiting = apps.get_model("review", "Assignment").objects.filter(done=False, review__state="open")
    early = waiting.filter(round=ADJUDICATION, item__in=waiting.exclude(round=ADJUDICATION).values("item"))
    apps.get_model("review", "Offer").objects.filter(adjudicating=True, item__in=early.values("item")).delete()
    early.delete()


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [migrations.RunPython(withdraw_early_disputes, migrations.RunPython.noop)]
