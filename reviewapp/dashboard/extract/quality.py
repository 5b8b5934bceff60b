"""Missing values and rule failures of an extract, split by a column such as the hospital or the year."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, Chart, Guide, estimate_mark, percent_axis
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, value_name, with_interval
from reviewapp.dashboard.tables import Column, Counted, Number, Table, Value
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.web.text import render_message
from scoring.evaluation.intervals import Share, exact_share
from scoring.messages import InputError
from scoring.rule_count import RuleCount

_CHARTED = 20


class Fault(NamedTuple):
    key: str
    name: str
    label: str
    counts: np.ndarray
    """The items that have it, in each group."""


def splits(extract: Extract) -> list[str]:
    """The columns that can split the items. Unscored ones come first: they tend to say who reported, and when."""
    return [column["name"] for column in reversed(extract.attributes) if len(column["values"]) > 1]


@dataclass(eq=False)
class Quality:
    extract: Extract
    by: str = ""
    fault: str = ""

    def __post_init__(self) -> None:
        columns = splits(self.extract)
        if self.by and self.by not in columns:
            raise InputError(
                "The items cannot be split by “%(name)s”. Choose one of: %(known)s.", name=self.by, known=columns or "–"
            )
        self.by = self.by or next(iter(columns), "")
        self._index = StoredIndex(self.extract)
        everyone = range(self.extract.item_count)
        split = self._index.attributes([self.by])[self.by] if self.by else pd.Series(_("All"), everyone, "category")
        self._codes, groups = pd.factorize(split, sort=True)
        self._groups, self._sizes = groups.tolist(), np.bincount(self._codes)

    def builders(self) -> Builders:
        return {
            "by_group": self._by_group,
            "rule_failures": lambda: self._overview(self._failures, _("Rule failures"), _("Rule")),
            "missing_values": lambda: self._overview(self._missing, _("Missing values"), _("Column")),
            "all_groups": self._all_groups,
            "rules_run": self._rules_run,
        }

    @cached_property
    def rule_count(self) -> RuleCount | None:
        return self.extract.kind.rule_count(self.extract)

    def _rules_run(self) -> Exhibit | None:
        if (count := self.rule_count) is None:
            return None
        rows = [[_("Built-in rules"), count.built_in], [_("This source’s own rules"), count.own]]
        table = Table([Column("rules", _("Rules")), Number("run", _("Rules run"))], rows)
        return Exhibit(title=_("Rules run"), summary=render_message(count.sentence), table=table)

    @property
    def faults(self) -> list[Fault]:
        return self._failures + self._missing

    def _fault(self, key: str, name: str, label: str, rows: np.ndarray) -> Fault:
        return Fault(key, name, label, np.bincount(self._codes[rows], minlength=len(self._sizes)))

    @cached_property
    def _missing(self) -> list[Fault]:
        return _commonest_first(
            self._fault(f"missing-{name}", str(name), _("Missing: %(column)s") % {"column": name}, lacks.to_numpy())
            for name, lacks in self._index.missing().items()
        )

    @cached_property
    def _failures(self) -> list[Fault]:
        failing, faults = np.zeros(len(self._codes), bool), []
        for number, (name, rows) in enumerate(self.extract.kind.rule_failures(self.extract).items(), 1):
            failing[rows] = True
            faults.append(self._fault(f"rule-{number}", name, name, rows))
        return _commonest_first([self._fault("any-rule", _("Any rule"), _("Fails any rule"), failing), *faults])

    def _shares(self, fault: Fault) -> list[tuple[str, Share]]:
        """Worst first by the lower limit, so that a small group does not lead by chance."""
        shares = zip(self._groups, map(exact_share, fault.counts.tolist(), self._sizes.tolist()), strict=True)
        return sorted(shares, key=lambda pair: -(pair[1].low or 0))

    def _overall(self, fault: Fault) -> Share:
        return exact_share(int(fault.counts.sum()), len(self._codes))

    def _by_group(self) -> Exhibit | None:
        fault = next((fault for fault in self.faults if self.fault in ("", fault.key)), None)
        if fault is None and self.fault:
            raise InputError("No item has this fault. Choose another.")
        if fault is None or not self.by:
            return None
        shares, overall = self._shares(fault), self._overall(fault)
        worst, share = shares[0]
        summary = _("No group is clearly above the extract’s %(overall)s.")
        if (share.low or 0) > (overall.value or 0):
            summary = _("“%(group)s” stands out with %(share)s, against the extract’s %(overall)s.")
        summary %= {"group": value_name(worst), "share": with_interval(share), "overall": with_interval(overall)}
        title = _("%(fault)s, by %(column)s") % {"fault": fault.label.rstrip("."), "column": self.by}
        chart = Chart(
            key="intervals",
            form="intervals",
            title=title,
            alternative=summary,
            series={"": COLOURS[0]},
            marks=[estimate_mark("", value_name(group), share) for group, share in shares[:_CHARTED]],
            guides=[Guide("x", overall.value or 0, "")],
            x=percent_axis(
                _("Share of items; the dashed line is the extract’s %(share)s") % {"share": percent(overall.value)}
            ),
        )
        return Exhibit(
            title=title,
            summary=summary,
            charts=[chart],
            table=Table([Value("group", self.by), Counted("share", _("Share of items"))], shares),
            note=_(
                "Groups are ordered by their lower limit, so that a small one does not lead by chance. "
                "The intervals take items as independent, and are not adjusted for the number of groups."
            ),
        )

    def _overview(self, faults: list[Fault], title: str, heading: str) -> Exhibit | None:
        highest = _("Highest, by %(column)s") % {"column": self.by or "–"}
        columns = [
            Column("fault", heading),
            Counted("share", _("Whole extract")),
            Value("highest", _("Group"), highest),
            Counted("highest_share", _("Share of items"), highest),
        ]
        rows = [[fault.name, self._overall(fault), *self._shares(fault)[0]] for fault in faults]
        return Exhibit(title=title, table=Table(columns, rows)) if rows else None

    def _all_groups(self) -> Exhibit | None:
        rows = [[fault.label, *pair] for fault in self.faults for pair in self._shares(fault)]
        columns = [Column("fault", _("Fault")), Value("group", self.by), Counted("share", _("Share of items"))]
        return (
            Exhibit(title=_("Every fault in every group"), table=Table(columns, rows), download_only=True)
            if rows
            else None
        )


def _commonest_first(faults: Iterable[Fault]) -> list[Fault]:
    return sorted((fault for fault in faults if fault.counts.any()), key=lambda fault: -fault.counts.sum())
