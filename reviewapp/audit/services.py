from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from uuid import UUID

from django.conf import settings
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.models import AuditEntry
from reviewapp.audit.records import record_keys
from reviewapp.audit.subjects import type_of
from reviewapp.web.models import PublicModel
from reviewapp.web.sql import insert

ACTIONS: dict[str, "Action"] = {}
EXPORT_ENDINGS = (".exported", ".downloaded", "backup.made")


@dataclass(frozen=True)
class Action:
    """Something worth an audit row. Each stage declares its own, at import."""

    code: str
    """The code of an export ends in one of `EXPORT_ENDINGS`."""
    label: str | Promise
    hints_at_scores: bool = False
    """The entry is hidden from the reviewers of an open study of its source."""
    shows_scores: bool = False
    """The actor saw scores or what follows from them, which a later study's report says of its reviewers."""
    shows_records: bool = False
    """The actor saw single records: those of `record_ids`, or without these any of the subject's extract."""

    def __post_init__(self) -> None:
        ACTIONS[self.code] = self

    def record(
        self,
        actor: User | None,
        subject: PublicModel | None = None,
        *,
        source: PublicModel | None = None,
        record_ids: Collection[str] | None = None,
        **details: str | int | float | bool | list[str] | None,
    ) -> None:
        """Write the entry, in the change's transaction.

        Details are counts, settings and names, never values or notes.
        """
        entry = AuditEntry(
            actor_id=_id_of(actor),
            actor_name=actor.username if actor else "",
            action=self.code,
            subject_id=_id_of(subject),
            source_id=_id_of(source),
            source_name=str(source) if source else "",
            hints_at_scores=self.hints_at_scores or self.shows_scores,
            details=details,
            record_keys=record_keys(record_ids) if self.shows_records else "",
        )
        if subject:
            subject_type = type_of(subject)
            entry.subject_type = subject_type.code
            entry.subject_name = subject_type.name_of(subject)
            if entry.record_keys == AuditEntry.UNLISTED:
                entry.extract_id = _id_of(subject_type.extract_of(subject))
        insert(entry)


# Declared here, since the commands that record them are not loaded where the log is shown.
BACKED_UP = Action("backup.made", _("Made a backup"), shows_records=True)
RESTORED = Action("backup.restored", _("Restored a backup"))


def load_actions() -> None:
    """Pages declare their actions at import, and a worker, which draws the studies, has not loaded them."""
    import_module(settings.ROOT_URLCONF)


def codes_that_show_scores() -> list[str]:
    load_actions()
    return [code for code, action in ACTIONS.items() if action.shows_scores]


def has_seen_scores(user: User, source: PublicModel) -> bool:
    showing = codes_that_show_scores()
    return AuditEntry.objects.filter(actor_id=user.public_id, source_id=source.public_id, action__in=showing).exists()


def _id_of(row: PublicModel | None) -> UUID | None:
    return row.public_id if row else None
