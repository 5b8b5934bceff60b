"""What an extract's overview and the list of sources say of its problems."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from reviewapp.dashboard.phrases import whole
from reviewapp.kinds.records.quality.decisions import are_new, decisions_on
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.results import Gravity


class Count(NamedTuple):
    gravity: Gravity
    records: int
    share: float
    before: int | None
    """In the previous extract, if the same rules were counted there."""


@dataclass(eq=False)
class Overview:
    check: QualityCheck

    @cached_property
    def counts(self) -> list[Count]:
        extract, earlier = self.check.extract, self.check.previous
        is_alike = earlier and earlier.rules_basis == self.check.rules_basis and earlier.glance.rules_run
        before = earlier.glance.records if earlier and is_alike else {}
        return [
            Count(gravity, records, records / max(extract.item_count, 1), before.get(gravity))
            for gravity, records in self.check.glance.records.items()
        ]

    @cached_property
    def open_breaks(self) -> int:
        return decisions_on(self.check).count(None)

    @cached_property
    def new_breaks(self) -> int | None:
        flags = are_new(self.check)
        return None if flags is None else sum(flags)

    @property
    def headline(self) -> str:
        glance = self.check.glance
        if not glance.rules_run:
            return _("No rule can run, so nothing here says that the records are right.")
        counts = {str(gravity): whole(records) for gravity, records in glance.records.items()}
        return problems_sentence(whole(self.check.extract.item_count), counts)


def problems_sentence(total: str, counts: dict[str, str]) -> str:
    sentence = _(
        "Of %(total)s records, %(impossible)s are impossible, %(unlikely)s unlikely, "
        "and %(duplicate)s probably duplicates."
    )
    return sentence % {"total": total, **counts}
