from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.models import Extract
from reviewapp.rankings.models import Ranking
from reviewapp.review.selectors import usable_rankings
from reviewapp.review.studies.forms import instructions_field, ranking_label


class RankingChoice(forms.ModelChoiceField):
    def label_from_instance(self, obj: Ranking) -> str:
        return ranking_label(obj)


class WorklistForm(forms.Form):
    ranking = RankingChoice(
        None,
        label=_("Ranking"),
        empty_label=_("By the recommended detector"),
        to_field_name="public_id",
        required=False,
    )
    instructions = instructions_field()

    def __init__(self, data: Any, extract: Extract) -> None:
        super().__init__(data)
        ranking: Any = self.fields["ranking"]
        ranking.queryset = usable_rankings(extract)
