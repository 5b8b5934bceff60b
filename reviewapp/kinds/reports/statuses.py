"""An extract's statuses as they stand: the expert's where there is one, and else the ranking's."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import serializers

from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.tables import Column, Number, Portion, Table, census
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.storage import column_names
from reviewapp.kinds.common.tabs import Choices, Empty, Listing, RankingOptions, RankingOptionsSerializer, RankingTab
from reviewapp.kinds.reports.reading_quality import ReadingQuality, status_columns
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.judged import is_simulated, items_by_id
from reviewapp.review.models import Sample, Study
from reviewapp.review.standing.verdicts import StandingVerdicts
from scoring.messages import InputError
from scoring.reports.detector import ReportDetector
from scoring.reports.evidence import Evidence
from scoring.reports.statuses import MARKERS, NOT_STATED, STATUSES

EXPERT, SIMULATED, DISPUTED, MODEL = "expert", "simulated", "disputed", "model"


class StatusOptions(RankingOptions):
    study = forms.UUIDField(label=gettext_lazy("Study"), widget=forms.Select)


class StatusOptionsSerializer(RankingOptionsSerializer):
    study = serializers.UUIDField(required=False, help_text="By default the newest with a random sample.")


class Statuses(RankingTab):
    kind, name = "reports", "statuses"
    detector_type = ReportDetector
    summary = "Count the statuses read from reports, or download each with file=final.csv"
    empty = Empty(
        gettext_lazy("No status has been read yet"), gettext_lazy("A ranking reads ER, PR and HER2 from each report.")
    )
    listing = Listing("final", gettext_lazy("Download the final statuses"))
    template = "reports/statuses.html"
    options_form, options_serializer = StatusOptions, StatusOptionsSerializer
    study: Study | None = None

    def choose(self, **options: Any) -> None:
        super().choose(**options)
        self.study = next((study for study in self._studies if options.get("study") in (None, study.public_id)), None)
        if "study" in options and not self.study:
            raise InputError("Choose a study of this extract that has a random sample.")

    def choices(self) -> Choices:
        return super().choices() | {"study": [(study.public_id, study.name) for study in self._studies]}

    def headline(self) -> str:
        final = self._final
        if coded := int((final["coded"] != "").sum()):
            sentence = _("Statuses that contradict the registry’s coding: %(count)s of %(all)s coded ones.")
            return sentence % {"count": whole(final["unlike"].sum()), "all": whole(coded)}
        return _("Statuses that experts have read differently: %(count)s of %(all)s judged ones.") % {
            "count": whole(((final["status"] != "") & (final["status"] != final["model_status"])).sum()),
            "all": whole((final["origin"] != MODEL).sum()),
        }

    def warnings(self) -> list[str]:
        return [_("Some verdicts are simulated.")] if (self._final["origin"] == SIMULATED).any() else []

    def builders(self) -> Builders:
        return {"statuses": self._counts, **(ReadingQuality(self.study).builders() if self.study else {})}

    def listed(self) -> pd.DataFrame:
        """The final statuses in the order of the file, without the evidence for a reading that an expert overruled."""
        # An older ranking has stored no evidence.
        stored = [name for name in Evidence._fields if name in column_names(self.ranking.scores_path)]
        items = read_scores(self.ranking, ["row", "source_id", *stored])
        final = self._final[["marker", "status", "origin", "model_status", "confidence", "coded"]]
        final.insert(0, "id", items["source_id"].str.replace(r"/[^/]*$", "", regex=True))
        evidence = items.reindex(columns=list(Evidence._fields), fill_value="")
        final = final.join(evidence.mask(final["status"] != final["model_status"], "", axis=0))
        return final.take(np.argsort(items["row"].to_numpy()))

    @cached_property
    def _studies(self) -> list[Study]:
        drawn = Study.objects.filter(extract=self.extract).exclude(state=Study.State.PREPARING)
        return list(drawn.filter(pk__in=Sample.objects.filter(ranking=None).values("study")).order_by("-pk"))

    @cached_property
    def _final(self) -> pd.DataFrame:
        """Each item's final status and its origin. Where experts disagree, the status is left empty."""
        scores = read_scores(self.ranking, ["marker", "status", "confidence", "coded", "row"])
        verdicts = _verdicts(self.extract).reindex(scores["row"]).reset_index(drop=True)
        read = scores["status"].astype("str")
        status = read.where(verdicts["origin"].isna(), verdicts["answer"])
        unlike = (scores["coded"] != "") & (status != scores["coded"]) & ~status.isin([NOT_STATED, ""])
        return scores.assign(status=status, origin=verdicts["origin"].fillna(MODEL), model_status=read, unlike=unlike)

    def _counts(self) -> Exhibit:
        rows = []
        for marker in MARKERS:
            own = self._final[self._final["marker"] == marker]
            shares = [census(int((own["status"] == status).sum()), len(own)) for status in STATUSES]
            unlike = census(int(own["unlike"].sum()), int((own["coded"] != "").sum()))
            rows.append([marker.upper(), *shares, unlike, int((own["origin"] != MODEL).sum())])
        columns = [
            Column("marker", _("Marker")),
            *(Portion(*status) for status in status_columns()),
            Portion("contradicting", _("Contradict the coded status")),
            Number("judged", _("Judged")),
        ]
        return Exhibit(
            title=_("Statuses"),
            table=Table(columns, rows),
            note=_("An expert’s verdict counts where there is one, and else the reading of the ranking %(ranking)s.")
            % {"ranking": self.ranking},
        )


def _verdicts(extract: Extract) -> pd.DataFrame:
    """By row, the answer that stands and its origin."""
    current = StandingVerdicts(StoredIndex(extract)).current
    items = items_by_id(verdict.item_id for verdict in current.values())
    simulated = {pk for pk, item in items.items() if is_simulated(item)}
    rows = [
        (each.answer, SIMULATED if each.item_id in simulated else EXPERT if each.answer else DISPUTED)
        for each in current.values()
    ]
    return pd.DataFrame(rows, list(current), ["answer", "origin"], dtype="str")
