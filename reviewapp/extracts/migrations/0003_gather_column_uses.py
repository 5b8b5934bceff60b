"""Gives each source its columns' uses, which 0.1.0 kept only in the versions of its settings."""

from django.db import migrations

STRICTNESS = {"hidden": 1, "dropped": 2}


def use_of(column, values):
    is_id = column["name"] in (values.get("id_column"), values.get("patient_column"))
    use = column.get("use", "variable")
    return "hidden" if use != "dropped" and (is_id or column.get("why") == "identifier") else use


def gather_column_uses(apps, schema_editor):
    """The strictest use wins, also that of a deleted extract. Only a version that an admin replaced does not count."""
    for source in apps.get_model("extracts", "Source").objects.filter(kind_name="records"):
        extracts = list(source.extracts.values_list("indexes", "settings__version"))
        once_applied = {int(version) for indexes, _ in extracts for version in indexes}
        replaced = once_applied - {current for _, current in extracts}
        uses = {}
        for settings in source.settings_versions.exclude(version__in=replaced).order_by("version"):
            for column in settings.values["columns"]:
                use = use_of(column, settings.values)
                if STRICTNESS.get(use, 0) >= STRICTNESS.get(uses.get(column["name"]), 0):
                    uses[column["name"]] = use
        source.column_uses = uses
        source.save(update_fields=["column_uses"])


def move_requested_settings(apps, schema_editor):
    """A job that is waiting, or can be tried again, named a version. It now finds the settings on its extract."""
    versions = apps.get_model("extracts", "SourceSettings").objects
    extracts = apps.get_model("extracts", "Extract").objects
    for job in apps.get_model("jobs", "Job").objects.filter(name="extracts.apply_settings").exclude(state="done"):
        if settings := versions.filter(pk=job.arguments.pop("settings_id")).first():
            extracts.filter(job=job).update(requested={"values": settings.values, "changed_uses": {}})
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("extracts", "0002_source_column_uses"), ("jobs", "0001_initial")]

    operations = [migrations.RunPython(gather_column_uses), migrations.RunPython(move_requested_settings)]
