from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from reviewapp.jobs.api import JobSerializer
from reviewapp.rankings.models import MAX_SEED
from reviewapp.web.api import MessageField
from scoring.detector import Detector


class DetectorSerializer(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.SerializerMethodField()
    is_default = serializers.SerializerMethodField()
    parameters = serializers.SerializerMethodField(help_text="Each parameter with its default.")

    def get_description(self, detector: type[Detector]) -> str:
        return gettext(detector.description)

    def get_is_default(self, detector: type[Detector]) -> bool:
        return detector.name == self.context["default"]

    def get_parameters(self, detector: type[Detector]) -> dict[str, Any]:
        return detector.checked_parameters({})


class NewRankingSerializer(serializers.Serializer):
    detector = serializers.SlugField(max_length=30, required=False, help_text="By default the kind’s best.")
    parameters = serializers.DictField(required=False, help_text="Those left out keep their defaults.")
    seed = serializers.IntegerField(min_value=0, max_value=MAX_SEED, default=0)


class RuleOfRankingSerializer(serializers.Serializer):
    message = serializers.CharField()
    severity = serializers.CharField()
    conditions = serializers.ListField(child=MessageField())


class RuleCountSerializer(serializers.Serializer):
    built_in = serializers.IntegerField()
    all_built_in = serializers.IntegerField()
    own = serializers.IntegerField()
    of_pairs = serializers.IntegerField(default=0, help_text="Those of `built_in` that compare two records.")


class RankingSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    extract = serializers.UUIDField(source="extract.public_id")
    detector = serializers.CharField()
    parameters = serializers.DictField()
    seed = serializers.IntegerField()
    version = serializers.IntegerField(help_text="Of the detector.")
    settings_version = serializers.IntegerField(source="settings.version")
    own_rules = RuleOfRankingSerializer(many=True, help_text="The source’s rules as they were when it ran.")
    rules_run = RuleCountSerializer(allow_null=True, help_text="Null for a kind without rules, or if not recorded.")
    population = serializers.DictField(allow_null=True, help_text="Set where only some items were fitted and ranked.")
    ready = serializers.BooleanField()
    item_count = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    job = JobSerializer()


class RankingFilterSerializer(serializers.Serializer):
    site = serializers.CharField(max_length=50, required=False, allow_blank=True, help_text="A site’s slug.")
    field = serializers.CharField(
        max_length=1000,
        required=False,
        allow_blank=True,
        help_text="A suspect field. It covers the first 100,000 items.",
    )


class RankingSearchSerializer(RankingFilterSerializer):
    source_id = serializers.CharField(max_length=1000, required=False, allow_blank=True, trim_whitespace=False)
    column = serializers.CharField(max_length=1000, required=False, allow_blank=True)
    value = serializers.CharField(
        max_length=1000,
        required=False,
        allow_blank=True,
        help_text="In `column`, as the file has it. Empty stands for missing.",
    )


class RankedValueSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.JSONField()
    meaning = serializers.CharField(source="label", help_text="The code’s label, where a code list has one.")


class RankedItemSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    source_id = serializers.CharField()
    site = serializers.CharField()
    score = serializers.FloatField()
    suspect_fields = serializers.ListField(source="fields", child=serializers.CharField(), help_text="Worst first.")
    reason = MessageField()
    values = RankedValueSerializer(many=True)
