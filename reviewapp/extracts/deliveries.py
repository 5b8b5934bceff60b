"""What an upload makes of its source: it replaces the newest extract's records, or is merged into them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Values
from reviewapp.extracts.models import Delivery, Extract, Source, Upload
from reviewapp.extracts.versions import last_settings
from scoring.dataset import Tables
from scoring.delivery import Changes, Frames, Naming, Pair, with_earlier_ids
from scoring.messages import Message

MOST_GONE = 0.5
"""A whole delivery that lacks a larger share of the records is more likely a file of additions."""


class Delivered(NamedTuple):
    frames: Frames
    """The next extract's tables."""
    delivery: str
    changes: Changes | None = None
    """Against the newest extract. None without one, or without ids."""
    doubts: tuple[Message, ...] = ()
    """What an admin must see before the import."""

    @property
    def stored_changes(self) -> dict[str, Any] | None:
        return self.changes._asdict() if self.changes else None


def takes_additions(source: Source) -> bool:
    settings = last_settings(source)
    return settings is not None and naming_of(source, settings.values) is not None


def naming_of(owner: Source | Upload, values: Values) -> Naming | None:
    return owner.kind.dataset_type.naming(owner.kind.importer.parse(values))


def proposed_delivery(changes: Changes | None) -> str:
    """The likelier delivery by the overlap of ids, from the `changes` that the file makes as a whole one."""
    lacks_most = changes and changes.gone > MOST_GONE * (changes.changed + changes.unchanged + changes.gone)
    return Delivery.ADDITIONS if lacks_most else Delivery.WHOLE


def as_whole(upload: Upload, newest: ExtractData | None, tables: Tables, values: Values) -> Delivered:
    frames = upload.kind.importer.keep(tables, values)
    if newest is None:
        return Delivered(frames, Delivery.WHOLE)
    doubts = []
    if _overtaken_since(upload):
        doubts.append(Message("A file that was uploaded later is already imported. This one would take its place."))
    naming = naming_of(upload, values)
    if naming is None or not naming.fits(newest.tables):
        return Delivered(frames, Delivery.WHOLE, None, (*doubts, *_shrinking(newest.tables, frames)))
    changes = Pair(naming, newest.tables, frames).changes(is_whole=True)
    if proposed_delivery(changes) == Delivery.ADDITIONS:
        doubts.append(
            Message(
                "As the whole source, this file would drop most of its records: %(gone)s of %(all)s. If it holds "
                "only new and changed records, import it as additions.",
                gone=changes.gone,
                all=changes.changed + changes.unchanged + changes.gone,
            )
        )
    if changes.gone and changes.added and (zeros := with_earlier_ids(naming, newest.tables, frames)[1]):
        doubts.append(
            Message(
                "Ids that seem to have lost or gained leading zeros, so that their records would count as new: "
                "%(count)s. Export them as text, as before.",
                count=zeros,
            )
        )
    return Delivered(frames, Delivery.WHOLE, changes, tuple(doubts))


def as_additions(upload: Upload, newest: ExtractData, tables: Tables, values: Values, lacking: list[str]) -> Delivered:
    importer = upload.kind.importer
    additions, settings = importer.keep(tables, values), importer.parse(values)
    frames, pair, doubts = newest.dataset.with_additions(additions, settings, lacking)
    if (before := _overtaken_since(upload)) and pair.naming.fits(tables_before := ExtractData.of(before).tables):
        known = pair.keys[0][pair.naming.counted]
        since = Pair(pair.naming, tables_before, pair.sides[0])
        newer = since.changed_keys().union(pd.Index(known).difference(since.keys[0][pair.naming.counted]))
        if outdated := int(pair.changed_keys().isin(newer).sum()):
            doubts.append(
                Message(
                    "Records that a file uploaded later has brought, and that this one would overwrite: %(count)s.",
                    count=outdated,
                )
            )
    return Delivered(frames, Delivery.ADDITIONS, pair.changes(is_whole=False), tuple(doubts))


def _overtaken_since(upload: Upload) -> Extract | None:
    """If files that were uploaded later are imported already, the source's extract before the first of them."""
    later = Upload.objects.filter(source=upload.source_id, pk__gt=upload.pk, extract__isnull=False)
    first = later.order_by("extract").values_list("extract", flat=True).first()
    return Extract.objects.filter(source=upload.source_id, pk__lt=first).order_by("pk").last() if first else None


def _shrinking(earlier: Frames, later: Frames) -> Iterator[Message]:
    """A warning if the source would shrink. Without ids, only the rows of the kind's first table tell."""
    table = next(iter(later))
    if table in earlier and len(later[table]) < (1 - MOST_GONE) * len(earlier[table]):
        yield Message(
            "This file would replace %(before)s rows by %(after)s. No id ties it to the source’s newest extract, so it "
            "can’t be added to that. Send the whole source, or choose an id column in the settings.",
            before=len(earlier[table]),
            after=len(later[table]),
        )
