"""What is hidden or dropped belongs to the source. Only an admin's own change of a column's use alters it."""

from typing import TypedDict

from reviewapp.extracts.importer import DROPPED, HIDDEN, ColumnUses, Importer, Values
from reviewapp.extracts.models import Extract, Source, Upload
from scoring.messages import InputError

_STRICTNESS = {HIDDEN: 1, DROPPED: 2}


class Request(TypedDict):
    """Settings that an admin has saved. They reach the source only when their job finishes."""

    values: Values
    changed_uses: ColumnUses


def extract_values(extract: Extract) -> Values:
    """The extract's settings, with the columns hidden and shown as its source has them now."""
    return extract.kind.importer.with_column_uses(extract.settings.values, extract.source.column_uses, imported=True)


def lags_behind_source(extract: Extract) -> bool:
    """Whether columns were hidden or shown through another extract since this one's settings were saved."""
    uses = extract.kind.importer.column_uses
    return uses(extract_values(extract)) != uses(extract.settings.values)


def upload_values(upload: Upload, values: Values) -> Values:
    """Settings for the upload, with the columns as its source has them now, and the admin's own changes on top."""
    return upload.kind.importer.with_column_uses(values, source_uses(upload) | upload.changed_uses, imported=False)


def source_uses(upload: Upload) -> ColumnUses:
    return Source.objects.get(pk=upload.source_id).column_uses if upload.source_id else {}


def changed_uses(importer: Importer, *, chosen: Values, current: Values, seen: Values) -> ColumnUses:
    """The columns that `chosen` hides, drops or shows again, against the source's `current` state.

    `seen` is what the admin started from. A column that was withheld further since then is not loosened by it.
    """
    wanted, now, then = map(importer.column_uses, (chosen, current, seen))
    changed = {}
    for name, use in wanted.items():
        level, level_now = strictness(use), strictness(now.get(name))
        knows_state = strictness(then.get(name)) >= level_now
        if level > level_now or (level < level_now and knows_state):
            changed[name] = use
    return changed


def require_still_dropped(source: Source, changed: ColumnUses) -> None:
    if names := [name for name in changed if source.column_uses.get(name) == DROPPED]:
        raise InputError(
            "The source drops the column “%(name)s”, so it stays hidden here. "
            "To keep it again, choose its use in the preview of the next file.",
            name=names[0],
        )


def record_uses(source: Source, values: Values, changed: ColumnUses) -> None:
    """Store the admin's changes, and the use of each column that is new to the source, whose row must be locked."""
    source.column_uses = source.kind.importer.column_uses(values) | source.column_uses | changed
    source.save(update_fields=["column_uses"])


def strictness(use: str | None) -> int:
    return _STRICTNESS.get(use or "", 0)


def withheld_by(source: Source) -> set[str]:
    """The columns that the source hides or drops now."""
    return {name for name, use in source.column_uses.items() if strictness(use)}
