from collections.abc import Sequence
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.storage import local_copy
from reviewapp.kinds.records.code_lists.models import UploadedList
from scoring.messages import InputError, Message
from scoring.records.code_list_file import LIST_LIMITS, ReadList, read_code_list

UPLOADED = Action("code_list.uploaded", _("Uploaded a code list"))
DELETED = Action("code_list.deleted", _("Deleted a code list"))


def upload_lists(*, actor: User, files: Sequence[File]) -> tuple[list[UploadedList], list[Message]]:
    """The stored lists, and notes on the rows that were left out. If one file can't be read, none is stored.

    Each list is named after its file, and replaces a list of that name.
    """
    read = {PurePath(file.name or "").stem[:100]: _read(file) for file in files}
    with transaction.atomic():
        UploadedList.objects.filter(name__in=read).delete()
        lists = [
            UploadedList.objects.create(name=name, labels=labels, size=len(labels))
            for name, (labels, _notes) in read.items()
        ]
        for uploaded in lists:
            UPLOADED.record(actor, uploaded, name=uploaded.name, codes=uploaded.size)
    notes = [Message("%(file)s: %(text)s", file=name, text=note) for name, one in read.items() for note in one.notes]
    return lists, notes


@transaction.atomic
def delete_list(*, actor: User, uploaded: UploadedList) -> None:
    DELETED.record(actor, uploaded, name=uploaded.name)
    uploaded.delete()


def _read(file: File) -> ReadList:
    try:
        LIST_LIMITS.check("file_bytes", file.size)
        with local_copy(file) as path:
            return read_code_list(path)
    except InputError as error:
        raise InputError("%(file)s: %(text)s", file=file.name, text=error.message) from None
