"""The entries that a ranking flags, counted by code. One that is flagged often may point to a faulty system."""

from functools import cached_property

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, whole
from reviewapp.dashboard.tables import Column, Number, Portion, Table, census
from reviewapp.extracts.storage import read_table
from reviewapp.kinds.common.tabs import Empty, RankingTab
from reviewapp.rankings.selectors import read_scores
from scoring.visits.base import VisitDetector, flagged_count
from scoring.visits.items import ENTRY
from scoring.visits.kind import ROWS
from scoring.visits.table import DIAGNOSIS, JUDGED, MEDICATION


class Flagged(RankingTab):
    kind, name = "visits", "flagged"
    detector_type = VisitDetector
    summary = "Count the entries that a ranking flags, by code"
    empty = Empty(
        gettext_lazy("Nothing is flagged yet"),
        gettext_lazy("A ranking flags the entries that fit their visits least. They are counted here by code."),
    )

    def headline(self) -> str:
        return _("%(ranking)s flags the least likely %(share)s of the entries: %(count)s of %(all)s.") % {
            "ranking": self.ranking,
            "share": percent(self._count / self.ranking.item_count),
            "count": whole(self._count),
            "all": whole(self.ranking.item_count),
        }

    def builders(self) -> Builders:
        return {"flagged": self._by_code}

    @cached_property
    def _count(self) -> int:
        return flagged_count(
            read_scores(self.ranking, ["score"])["score"].to_numpy(), self.ranking.parameters["contamination"]
        )

    def _by_code(self) -> Exhibit:
        rows = read_table(self.extract.tables[ROWS], ENTRY)
        ranked = rows[rows["type"].isin(JUDGED)].iloc[read_scores(self.ranking, ["row"])["row"]].reset_index(drop=True)
        ranked = ranked.assign(rank=ranked.index + 1, flagged=ranked.index < self._count)
        codes = ranked.groupby(ENTRY, observed=True).agg(
            flagged=("flagged", "sum"), all=("rank", "size"), first=("rank", "min")
        )
        codes = codes[codes["flagged"] > 0].sort_values(["flagged", "first"], ascending=[False, True]).reset_index()
        types = {DIAGNOSIS: _("Diagnosis"), MEDICATION: _("Medication")}
        columns = [
            Column("code", _("Code")),
            Column("label", _("Name of the code")),
            Column("type", _("Type")),
            Number("entries", _("Entries")),
            Portion("flagged", _("Flagged")),
            Number("first_rank", _("Highest rank")),
        ]
        table = [
            [code.code, code.label, types[code.type], code.all, census(code.flagged, code.all), code.first]
            for code in codes.itertuples()
        ]
        return Exhibit(
            title=_("Flagged codes"),
            table=Table(columns, table),
            note=_("A flag is no verdict. To flag another share, start a ranking with it."),
        )
