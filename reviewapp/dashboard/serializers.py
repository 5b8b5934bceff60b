from typing import Any

from rest_framework import serializers

from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.forms import limits_of
from reviewapp.dashboard.study.pages import PAGES
from reviewapp.review.studies.services import LARGEST_SAMPLE


class ResultColumnSerializer(serializers.Serializer):
    key = serializers.CharField()
    heading = serializers.CharField(allow_blank=True)


class ResultTableSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField(allow_blank=True)
    note = serializers.CharField(allow_blank=True)
    columns = ResultColumnSerializer(many=True)
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="By column key. Shares are from 0 to 1; what is unknown is null."
    )
    files = serializers.ListField(child=serializers.CharField(), help_text="Its CSV and charts, as values for `file`.")


class ResultTablesSerializer(serializers.Serializer):
    tables = ResultTableSerializer(many=True)


class StudyResultsSerializer(ResultTablesSerializer):
    headline = serializers.CharField()
    caveats = serializers.ListField(child=serializers.CharField())
    is_partial = serializers.BooleanField(help_text="The study is open, or closed with items unjudged.")
    is_simulated = serializers.BooleanField(help_text="Some verdicts are simulated.")


class WaitingLineSerializer(serializers.Serializer):
    who = serializers.CharField()
    what = serializers.CharField()
    number = serializers.IntegerField()
    page = serializers.CharField(help_text="The path of the page that lists them.")


class WaitingSerializer(serializers.Serializer):
    waiting = WaitingLineSerializer(many=True)


def described(exhibits: dict[str, Exhibit]) -> list[dict[str, Any]]:
    return [
        {
            **{name: getattr(exhibit, name) for name in ("title", "summary", "note")},
            "key": key,
            "columns": [{"key": column, "heading": label} for column, label in exhibit.table.headings().items()],
            "rows": exhibit.table.records(),
            "files": [f"{key}.csv", *(f"{key}.{chart.key}.svg" for chart in exhibit.drawn_charts)],
        }
        for key, exhibit in exhibits.items()
    ]


class FileOptionSerializer(serializers.Serializer):
    file = serializers.CharField(
        required=False, max_length=200, help_text="Send this one of a table’s `files` instead."
    )


class StudyOptionsSerializer(serializers.Serializer):
    k = serializers.IntegerField(
        required=False, min_value=1, max_value=LARGEST_SAMPLE, help_text="Items to flag in the random sample."
    )
    tab = serializers.ChoiceField(list(PAGES), required=False, help_text="Give only this tab’s tables.")
    variable = serializers.CharField(required=False, max_length=500, help_text="List only this variable’s values.")
    ranking = serializers.UUIDField(required=False, help_text="Also evaluate this ranking on the random sample.")
    file = serializers.CharField(
        required=False,
        max_length=200,
        help_text="Send this instead: report.html, report-revised.html, tables.xlsx, items.csv, verdicts.csv, "
        "or one of a table’s `files`.",
    )


class QualityOptionsSerializer(FileOptionSerializer):
    by = serializers.CharField(required=False, max_length=500, help_text="The column that splits the items.")
    fault = serializers.CharField(required=False, max_length=500, help_text="`any-rule`, or `missing-` and a column.")


class DriftOptionsSerializer(FileOptionSerializer):
    baseline = serializers.UUIDField(required=False, help_text="By default the source’s previous extract.")


class PlanOptionsSerializer(FileOptionSerializer):
    size = serializers.IntegerField(required=False, help_text="Of each sample.", **limits_of("size"))
    width = serializers.FloatField(required=False, help_text="Wanted, in points.", **limits_of("width"))
    prevalence = serializers.FloatField(required=False, help_text="Expected, in percent.", **limits_of("prevalence"))
    rankings = serializers.IntegerField(required=False, **limits_of("rankings"))
    overlap = serializers.FloatField(required=False, help_text="Judged twice, in percent.", **limits_of("overlap"))
    seconds = serializers.FloatField(required=False, help_text="For one verdict.", **limits_of("seconds"))
    strata = serializers.UUIDField(required=False, help_text="The extract whose sites stratify the random sample.")
