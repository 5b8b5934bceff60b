from reviewapp.accounts.models import Role
from reviewapp.extracts import deleting, importing
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import write_index
from reviewapp.extracts.models import Extract, SourceSettings, Upload
from reviewapp.extracts.summary import summary
from reviewapp.jobs.models import Queue
from reviewapp.jobs.registry import chore, job_type
from reviewapp.jobs.running import Run


@job_type("extracts.read_upload", queue=Queue.SHORT, role=Role.ADMIN)
def read_upload(run: Run, upload_id: int) -> None:
    if upload := Upload.objects.filter(pk=upload_id, job=run.job).first():
        importing.process(run, upload)


@job_type("extracts.apply_settings", queue=Queue.SHORT, role=Role.ADMIN)
def apply_settings(run: Run, extract_id: int, settings_id: int) -> None:
    if extract := Extract.objects.filter(pk=extract_id, job=run.job).first():
        settings = SourceSettings.objects.get(pk=settings_id)
        data = ExtractData.of(extract, settings)
        counted = summary(data)
        run.progress(0.6)
        index = write_index(f"{extract.prefix}/indexes/{run.token}", data)
        with run.finishing():
            indexes = extract.indexes | {str(settings.version): index}
            Extract.objects.filter(pk=extract_id).update(settings=settings, indexes=indexes, **counted)


chore(deleting.discard_abandoned_uploads)
chore(deleting.sweep_files)
chore(deleting.sweep_temporary_files)
chore(deleting.empty_write_ahead_log)
