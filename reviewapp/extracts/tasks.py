from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Role, User
from reviewapp.audit.services import Action
from reviewapp.extracts import deleting, importing
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import write_index
from reviewapp.extracts.models import Extract, SourceSettings, Upload
from reviewapp.extracts.signals import newest_changed
from reviewapp.extracts.summary import summary
from reviewapp.extracts.versions import current_sites, settings_version
from reviewapp.extracts.withholding import Request, record_uses, require_still_dropped
from reviewapp.jobs.models import Queue
from reviewapp.jobs.registry import chore, job_type
from reviewapp.jobs.running import Run

SETTINGS_CHANGED = Action("extract.settings_changed", _("Changed an extract’s settings"))


@job_type("extracts.read_upload", queue=Queue.SHORT, role=Role.ADMIN)
def read_upload(run: Run, upload_id: int) -> None:
    if upload := Upload.objects.filter(pk=upload_id, job=run.job).first():
        importing.process(run, upload)


@job_type("extracts.apply_settings", queue=Queue.SHORT, role=Role.ADMIN)
def apply_settings(run: Run, extract_id: int, actor_id: int | None = None) -> None:
    """Nothing changes before the last transaction, so a job that is cancelled or fails has no effect."""
    extract = Extract.objects.filter(pk=extract_id, job=run.job).first()
    if extract is None or extract.requested is None:
        return
    source = extract.source
    request: Request = extract.requested
    uses = source.column_uses | request["changed_uses"]
    values = source.kind.importer.with_column_uses(request["values"], uses, imported=True)
    data = ExtractData.of(extract, SourceSettings(source=source, values=values, sites=current_sites()))
    counted = summary(data)
    run.progress(0.6)
    index = write_index(f"{extract.prefix}/indexes/{run.token}", data)
    with run.finishing():
        source.lock()
        require_still_dropped(source, request["changed_uses"])
        record_uses(source, values, request["changed_uses"])
        settings = settings_version(source, values, data.settings.sites, extract.settings.read_options)
        indexes = extract.indexes | {str(settings.version): index}
        Extract.objects.filter(pk=extract_id).update(settings=settings, indexes=indexes, requested=None, **counted)
        actor = User.objects.get(pk=actor_id) if actor_id else None
        SETTINGS_CHANGED.record(actor, extract, source=source, version=settings.version)
        if settings != extract.settings and (newest := source.newest_extract()) == extract:
            newest_changed.send(Extract, extract=newest)


chore(deleting.discard_abandoned_uploads)
chore(deleting.sweep_files)
chore(deleting.sweep_temporary_files)
chore(deleting.empty_write_ahead_log)
