"""Experts' endpoints. What they return comes from `visibility` alone."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty

from reviewapp.review.desk.alike import MOST_AT_ONCE
from reviewapp.review.desk.history import LONGEST_SEARCH
from reviewapp.review.desk.verdicts import LONGEST_NOTE, LONGEST_QUESTION, LONGEST_VALUE
from reviewapp.review.desk.visibility import STATES, PastVerdict


class VerdictSerializer(serializers.Serializer):
    answer = serializers.CharField(max_length=30, help_text="The code of one of the review’s answers.")
    fields: Any = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        max_length=1_000,
        required=False,
        help_text="The names of the fields at fault. An answer that clears the item drops them.",
    )
    proposed = serializers.DictField(
        child=serializers.CharField(max_length=LONGEST_VALUE, allow_blank=True),
        required=False,
        help_text="For fields at fault, what they should hold.",
    )
    question = serializers.CharField(
        max_length=LONGEST_QUESTION,
        allow_blank=True,
        required=False,
        help_text="For whoever reported the record. An answer that clears the item drops it.",
    )
    details = serializers.DictField(
        child=serializers.CharField(max_length=200, allow_blank=True),
        required=False,
        help_text="The kind’s further fields.",
    )
    note = serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, trim_whitespace=False, required=False)


class BulkVerdictSerializer(VerdictSerializer):
    keys = serializers.ListField(child=serializers.CharField(max_length=16), max_length=MOST_AT_ONCE, required=False)


class AnswerSerializer(serializers.Serializer):
    code = serializers.CharField()
    label: Any = serializers.CharField()


class OwnReviewSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    blind = serializers.BooleanField(help_text="True for a study, false for a worklist.")
    instructions = serializers.CharField()
    question = serializers.CharField()
    answers = AnswerSerializer(many=True)
    judged = serializers.IntegerField()
    left = serializers.IntegerField(allow_null=True)


class LineSerializer(serializers.Serializer):
    title = serializers.CharField()
    text = serializers.CharField(help_text="Such as “pT2 pN0 cM0”.")


class ShownSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.JSONField()
    label: Any = serializers.CharField()
    missing = serializers.BooleanField()
    group = serializers.CharField()
    title = serializers.CharField(default="", help_text="What the field holds, where its name does not say.")
    line = LineSerializer(allow_null=True, help_text="What it forms with its neighbours, such as a TNM.")
    core = serializers.BooleanField(default=True, help_text="Of a wide record, show these and the suspect ones first.")

    def to_representation(self, shown: Mapping[str, Any]) -> dict[str, Any]:
        """The values are already as JSON has them. DRF would pass each through its field, for hundreds of columns."""
        return {name: shown.get(name, default) for name, default in self._defaults.items()}

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return {name: None if field.default is empty else field.default for name, field in self.fields.items()}


class HintsSerializer(serializers.Serializer):
    reason = serializers.CharField()
    suspect_fields = serializers.ListField(child=serializers.CharField())
    proposed = serializers.DictField(child=serializers.CharField(), help_text="By field, the value that would fit.")
    source_ids = serializers.ListField(child=serializers.CharField())
    twins = serializers.IntegerField()
    alike = serializers.IntegerField(help_text="Other items like it that you could answer now.")
    is_handed = serializers.BooleanField(help_text="An analyst has handed it to you.")
    found_before = serializers.ListField(child=serializers.CharField(), help_text="The fields of its last finding.")
    changed_since = serializers.ListField(child=serializers.CharField(), help_text="The fields changed since then.")


class BulkSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    lead = serializers.UUIDField(allow_null=True, help_text="A new verdict on this item changes them all.")


class PartnerSerializer(serializers.Serializer):
    source_id = serializers.CharField()
    rule = serializers.CharField(help_text="The key of the rule that the two records fail together.")
    fields: Any = ShownSerializer(many=True)
    differing_fields = serializers.ListField(child=serializers.CharField())


class ReplySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    status = serializers.CharField(allow_blank=True, help_text="Empty if the reporter picked none.")
    right_value = serializers.CharField(allow_blank=True)
    text = serializers.CharField(allow_blank=True)
    received_at = serializers.DateTimeField()
    outdated = serializers.BooleanField(help_text="It came in a list that was older than the query’s status.")


class EarlierQuerySerializer(serializers.Serializer):
    questions = serializers.ListField(child=serializers.CharField())
    replies = ReplySerializer(many=True)


class VisibleItemSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    site = serializers.CharField()
    fields: Any = ShownSerializer(many=True)
    verdict = VerdictSerializer(allow_null=True, help_text="Your own.")
    bulk = BulkSerializer(allow_null=True, help_text="If you gave that verdict on several items at once.")
    disputed = VerdictSerializer(many=True, help_text="For an adjudicator: what the others said.")
    hints = HintsSerializer(allow_null=True, help_text="Only in a worklist.")
    partner = PartnerSerializer(allow_null=True, help_text="The other record of a pair. A verdict answers for both.")
    earlier_query = EarlierQuerySerializer(allow_null=True, help_text="What the reporter was asked, and has replied.")
    is_of_earlier_delivery = serializers.BooleanField(help_text="Its values may have changed since.")
    lapsed = serializers.BooleanField(help_text="Your verdict’s fields have changed since, or its record is gone.")


class YieldSerializer(serializers.Serializer):
    findings = serializers.IntegerField()
    verdicts = serializers.IntegerField()


class DeskSerializer(serializers.Serializer):
    state = serializers.ChoiceField(STATES, help_text="With `held` or `refilling`, ask again in a while.")
    item = VisibleItemSerializer(allow_null=True)
    previous = serializers.UUIDField(allow_null=True)
    judged = serializers.IntegerField()
    left = serializers.IntegerField(allow_null=True)
    recent_yield = YieldSerializer(allow_null=True)
    successor = serializers.UUIDField(allow_null=True, help_text="For a closed worklist: the source’s open one.")


class AlikeSerializer(serializers.Serializer):
    key = serializers.CharField()
    fields: Any = ShownSerializer(many=True)
    hints = HintsSerializer()


class PastVerdictSerializer(serializers.Serializer):
    review = serializers.UUIDField()
    item = serializers.UUIDField()
    source_ids = serializers.ListField(child=serializers.CharField(), help_text="Only in a worklist.")
    reason = serializers.CharField(help_text="Only in a worklist.")
    values = serializers.SerializerMethodField(help_text="Some of the item’s, the marked and suspect ones first.")
    at = serializers.DateTimeField()
    verdict = VerdictSerializer()
    in_bulk = serializers.BooleanField()
    reopened = serializers.BooleanField(help_text="An analyst has withdrawn it from a record.")
    lapsed = serializers.BooleanField(help_text="Its fields have changed since, or its record is gone.")

    def get_values(self, past: PastVerdict) -> dict[str, str]:
        return dict(past.pairs)


class VerdictSearchSerializer(serializers.Serializer):
    search = serializers.CharField(
        max_length=LONGEST_SEARCH,
        allow_blank=True,
        default="",
        help_text="Words that must all be in the id, values, reason, answer or note.",
    )
