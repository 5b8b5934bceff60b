from collections.abc import Sequence
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.storage import local_copy
from reviewapp.kinds.records.code_lists.models import UploadedList
from scoring.messages import InputError
from scoring.records.code_lists import LIST_LIMITS, read_code_list

UPLOADED = Action("code_list.uploaded", _("Uploaded a code list"))
DELETED = Action("code_list.deleted", _("Deleted a code list"))


def upload_lists(*, actor: User, files: Sequence[File]) -> list[UploadedList]:
    """Each is named after its file, and replaces a list of that name. If one can't be read, none is stored."""
    read = {PurePath(file.name or "").stem[:100]: _labels(file) for file in files}
    with transaction.atomic():
        UploadedList.objects.filter(name__in=read).delete()
        lists = [UploadedList.objects.create(name=name, labels=codes, size=len(codes)) for name, codes in read.items()]
        for uploaded in lists:
            UPLOADED.record(actor, uploaded, name=uploaded.name, codes=uploaded.size)
    return lists


@transaction.atomic
def delete_list(*, actor: User, uploaded: UploadedList) -> None:
    DELETED.record(actor, uploaded, name=uploaded.name)
    uploaded.delete()


def _labels(file: File) -> dict[str, str]:
    try:
        LIST_LIMITS.check("file_bytes", file.size)
        with local_copy(file) as path:
            return read_code_list(path)
    except InputError as error:
        raise InputError("%(file)s: %(text)s", file=file.name, text=error.message) from None
