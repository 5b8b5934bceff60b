"""A kind's own page about an extract, for the browser and the API alike. Each look and download leaves an audit row."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple
from uuid import UUID

import pandas as pd
from django import forms
from django.http.response import HttpResponseBase
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.extract.services import extract_exhibits, extract_file
from reviewapp.dashboard.forms import OptionsForm
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.serializers import FileOptionSerializer
from reviewapp.extracts.kinds import Text
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import rankings_of
from reviewapp.web.downloads import csv_download, xlsx_download
from scoring.detector import Detector
from scoring.messages import InputError

VIEWED = Action("tables.viewed", _("Viewed tables that rest on scores or verdicts"), shows_scores=True)
EXPORTED = Action(
    "tables.exported", _("Downloaded tables that rest on scores or verdicts"), shows_scores=True, shows_records=True
)

Choices = dict[str, list[tuple[Any, str]]]


class Empty(NamedTuple):
    """What a page says while it has nothing to show."""

    title: Text
    text: Text
    button: Text = _("Go to the rankings")
    route: str = "rankings:list"


class Listing(NamedTuple):
    """A table with a row for each item, which is only downloaded."""

    name: str
    label: Text


class Tab(ABC):
    kind: ClassVar[str]
    name: ClassVar[str]
    """The name of its route, and the last part of its address."""
    summary: ClassVar[str]
    """The line that describes it in the API's reference."""
    empty: ClassVar[Empty]
    listing: ClassVar[Listing | None] = None
    template: ClassVar[str] = "kinds/tab.html"
    options_form: ClassVar[type[OptionsForm]] = OptionsForm
    options_serializer: ClassVar[type[FileOptionSerializer]] = FileOptionSerializer

    def __init__(self, actor: User, extract_id: UUID) -> None:
        self.actor, self.extract = actor, unblinded_extract(actor, extract_id, self.kind)

    @property
    def ready(self) -> bool:
        """Whether there is anything to show. If not, no other method is called."""
        return True

    def choose(self, **options: Any) -> None:  # noqa: B027 - a tab may have no options
        """Take the options that were given, or refuse them."""

    def choices(self) -> Choices:
        return {}

    @abstractmethod
    def builders(self) -> Builders: ...

    @abstractmethod
    def headline(self) -> str: ...

    def warnings(self) -> list[str]:
        return []

    def listed(self) -> pd.DataFrame:
        """The table of its `listing`."""
        raise NotImplementedError

    def exhibits(self) -> dict[str, Exhibit]:
        return extract_exhibits(self.actor, self.extract, self.builders(), action=VIEWED)

    def file(self, name: str, theme: str = "") -> HttpResponseBase:
        stem, _dot, suffix = name.partition(".")
        if not (self.listing and stem == self.listing.name and suffix in ("csv", "xlsx")):
            return extract_file(self.actor, self.extract, self.builders(), name, theme, action=EXPORTED)
        table = self.listed()
        response = csv_download(stem, table) if suffix == "csv" else xlsx_download(stem, {stem: table})
        EXPORTED.record(self.actor, self.extract, source=self.extract.source, file=name)
        return response


class RankingOptions(OptionsForm):
    ranking = forms.UUIDField(label=_("Ranking"), widget=forms.Select)


class RankingOptionsSerializer(FileOptionSerializer):
    ranking = serializers.UUIDField(required=False, help_text="By default the newest of the whole extract.")


class RankingTab(Tab):
    """A tab about one of the extract's finished rankings."""

    options_form = RankingOptions
    options_serializer = RankingOptionsSerializer
    detector_type: ClassVar[type[Detector]]
    """The tab reads what such detectors give beyond scores, so it leaves out the rankings of any others."""
    preferred: ClassVar[Sequence[str]] = ()
    """Detectors whose rankings come before newer ones."""

    def __init__(self, actor: User, extract_id: UUID) -> None:
        super().__init__(actor, extract_id)
        suited = [name for name, each in self.extract.kind.detectors.items() if issubclass(each, self.detector_type)]
        self.rankings = sorted(
            rankings_of(self.extract).filter(detector__in=suited).exclude(scores_path=""),
            key=lambda ranking: (bool(ranking.population), ranking.detector not in self.preferred),
        )
        self.place = 0

    @property
    def ready(self) -> bool:
        return bool(self.rankings)

    @property
    def ranking(self) -> Ranking:
        return self.rankings[self.place]

    def choose(self, **options: Any) -> None:
        known = [ranking.public_id for ranking in self.rankings]
        if wanted := options.get("ranking"):
            if wanted not in known:
                raise InputError("Choose a finished ranking of this extract.")
            self.place = known.index(wanted)

    def choices(self) -> Choices:
        return {"ranking": [(ranking.public_id, _named(ranking)) for ranking in self.rankings]}


def _named(ranking: Ranking) -> str:
    changed = [str(value) for _label, value in ranking.changed_parameters]
    if ranking.shaped_by:
        changed.append(gettext("verdicts: %(count)s") % {"count": whole(len(ranking.shaped_by))})
    return " · ".join([str(ranking), *changed, date_format(localtime(ranking.created_at), "SHORT_DATETIME_FORMAT")])
