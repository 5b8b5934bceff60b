"""Settings that an admin downloads from one source and gives to another. They never loosen what that one withholds."""

from typing import NamedTuple

from reviewapp.extracts.importer import DROPPED, HIDDEN, ColumnUses, Importer, Values
from reviewapp.extracts.models import Source
from reviewapp.extracts.versions import last_settings
from reviewapp.extracts.withholding import strictness
from scoring.messages import Message


class Difference(NamedTuple):
    """How given settings differ from what a source hides and drops."""

    stricter: ColumnUses
    """The columns that they withhold further than the source does."""
    notes: list[Message]
    """Name the columns that stay withheld against them."""


def source_values(source: Source) -> Values | None:
    """The settings that the source's next file is read with."""
    settings = last_settings(source)
    if settings is None:
        return None
    return source.kind.importer.with_column_uses(settings.values, source.column_uses, imported=False)


def difference(importer: Importer, given: Values, uses: ColumnUses) -> Difference:
    wanted = importer.column_uses(given)
    stricter = {name: use for name, use in wanted.items() if strictness(use) > strictness(uses.get(name))}
    looser = [name for name, use in wanted.items() if strictness(use) < strictness(uses.get(name))]
    notes = []
    if hidden := [name for name in looser if uses[name] == HIDDEN]:
        notes.append(Message("These columns stay hidden, as this source has them: %(columns)s.", columns=hidden))
    if dropped := [name for name in looser if uses[name] == DROPPED]:
        notes.append(Message("These columns stay dropped, as this source has them: %(columns)s.", columns=dropped))
    return Difference(stricter, notes)
