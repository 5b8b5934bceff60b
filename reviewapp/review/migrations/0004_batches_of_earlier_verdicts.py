from uuid import uuid4

from django.db import migrations


def gather_batches(apps, schema_editor):
    """An answer in bulk was stored right after its expert's verdict on an item with the same suspect values."""
    Verdict = apps.get_model("review", "Verdict")
    for review, expert in set(Verdict.objects.filter(origin="bulk").values_list("review", "expert")):
        given = Verdict.objects.filter(review=review, expert=expert)
        leads, batches = {}, {}
        for pk, origin, item, pattern in given.order_by("pk").values_list("pk", "origin", "item", "item__pattern"):
            if origin == "bulk":
                batches.setdefault(leads.get(pattern), []).append(pk)
            else:
                leads[pattern] = item
        for lead, members in batches.items():
            batch = uuid4()
            given.filter(pk__in=members).update(batch=batch)
            given.filter(item=lead, current=True).exclude(origin="bulk").update(batch=batch)


class Migration(migrations.Migration):
    dependencies = [("review", "0003_standing")]

    operations = [migrations.RunPython(gather_batches, migrations.RunPython.noop)]
