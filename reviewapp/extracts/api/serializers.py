from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.models import Delivery, Extract, Upload
from reviewapp.extracts.options import options_described
from reviewapp.extracts.withholding import extract_values
from reviewapp.jobs.api import JobSerializer
from reviewapp.web.api import MessageField


class ReadOptionsSerializer(serializers.Serializer):
    """Each is told from the file when it is left out or null."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for option in options_described():
            common: dict[str, Any] = {"required": False, "allow_null": True, "help_text": option.help}
            if option.choices:
                fields[option.name] = serializers.ChoiceField(option.choices, **common)
            elif option.bounds:
                low, high = option.bounds
                fields[option.name] = serializers.IntegerField(min_value=low, max_value=high, **common)
            else:
                fields[option.name] = serializers.CharField(max_length=255, trim_whitespace=False, **common)
        return fields


class NewUploadSerializer(ReadOptionsSerializer):
    file = serializers.ListField(child=serializers.FileField(), min_length=1, max_length=100)
    source_id = serializers.UUIDField(required=False, help_text="Adds the extract to this source, with its settings.")
    source_name = serializers.CharField(required=False, max_length=200, help_text="For a new source.")
    settings = serializers.FileField(
        required=False, help_text="A source’s settings as JSON, in place of this source’s or of a proposal."
    )
    delivery = serializers.ChoiceField(
        Delivery.values,
        required=False,
        help_text="Whether the files hold the whole source, or new and changed records to merge by id. The source "
        "remembers the first answer, which is then the default. Until then the default is whole.",
    )
    preview = serializers.BooleanField(
        required=False,
        allow_null=True,
        default=None,
        help_text="Wait for the settings to be accepted. The default is true for a new source and false for a known "
        "one. A file that was imported before, has another shape or would drop most records always waits.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"kind": serializers.ChoiceField(list(KINDS), required=False)}


class FileReportSerializer(serializers.Serializer):
    name = serializers.CharField()
    format = serializers.CharField()
    details = serializers.DictField(child=serializers.CharField(), help_text="What was told from the file.")
    read = serializers.IntegerField(help_text="Rows read, without the header: those kept and those reported.")
    kept = serializers.IntegerField()
    reported = serializers.IntegerField()
    notes = serializers.ListField(child=MessageField())


class QuestionSerializer(serializers.Serializer):
    text = MessageField()
    option = serializers.CharField(help_text="The option that answers it.")
    choices = serializers.SerializerMethodField()

    def get_choices(self, question: dict[str, Any]) -> list[str]:
        return [value for value, _label in question["choices"]]


class UploadSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id", help_text="Also the id of the extract, once it is imported.")
    name = serializers.CharField()
    state = serializers.ChoiceField(Upload.State.values)
    job = JobSerializer(allow_null=True)
    question = QuestionSerializer(allow_null=True)
    created_at = serializers.DateTimeField()


class MeantColumnSerializer(serializers.Serializer):
    column = serializers.CharField()
    meaning = serializers.CharField()
    staging = serializers.CharField()
    part = serializers.CharField()
    codes = serializers.DictField(child=serializers.CharField(), help_text="What each code that occurs stands for.")
    unknown = serializers.ListField(child=serializers.CharField())


class UnlockSerializer(serializers.Serializer):
    meaning = serializers.CharField()
    column = serializers.CharField(help_text="The column whose codes are not known. Empty if none has the meaning.")
    rules = serializers.IntegerField(help_text="How many more would run.")
    text = serializers.CharField()


class UnderstoodSerializer(serializers.Serializer):
    """What the settings say of a table of records. To change it, change them."""

    layout = serializers.CharField()
    sentences = serializers.ListField(child=serializers.CharField())
    meanings = MeantColumnSerializer(many=True)
    rules_running = serializers.IntegerField(help_text="The built-in rules that can run.")
    rules_total = serializers.IntegerField()
    unlocks = UnlockSerializer(many=True, help_text="What one more answer would give, the best first.")


class RecordChangesSerializer(serializers.Serializer):
    """Since the delivery before: in records, results, reports, visits or patients, as the kind names them."""

    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField(help_text="Of those that were sent.")
    gone = serializers.IntegerField()


class PreviewSerializer(serializers.Serializer):
    delivery = serializers.ChoiceField(Delivery.values)
    record_changes = RecordChangesSerializer(allow_null=True)
    settings = serializers.DictField(source="values", help_text="As proposed. Their shape depends on the kind.")
    understood = UnderstoodSerializer(allow_null=True)
    changes = serializers.ListField(child=MessageField(), help_text="Against the source’s last extract.")
    obstacle = MessageField(help_text="Why the file can’t be imported with these settings.")
    same_file_as = serializers.UUIDField(allow_null=True, help_text="An extract made from the very same bytes.")
    item_count = serializers.IntegerField()
    site_counts = serializers.DictField(child=serializers.IntegerField())
    files = FileReportSerializer(many=True)
    notes = serializers.ListField(child=MessageField())
    profile = serializers.JSONField(allow_null=True)


class UploadDetailSerializer(UploadSerializer):
    preview = serializers.SerializerMethodField()

    @extend_schema_field(PreviewSerializer(allow_null=True))
    def get_preview(self, upload: Upload) -> Any:
        return self.context["preview"] and PreviewSerializer(self.context["preview"]).data


class SettingsChangeSerializer(serializers.Serializer):
    seen = serializers.DictField(
        required=False,
        help_text="The settings as you read them. If they have changed since, the answer is 409. Without them, a "
        "column that was hidden or dropped through another extract stays so.",
    )


class AcceptanceSerializer(SettingsChangeSerializer):
    settings = serializers.DictField(required=False, help_text="The preview’s, changed. Leave out to accept them.")
    delivery = serializers.ChoiceField(
        Delivery.values, required=False, help_text="In place of the preview’s. A new doubt leads to a new preview."
    )


class NewSettingsSerializer(SettingsChangeSerializer):
    settings = serializers.DictField(help_text="The extract’s, changed.")


class GivenSettingsSerializer(serializers.Serializer):
    settings = serializers.DictField(help_text="As downloaded. What this source hides or drops stays so.")


class TakenSettingsSerializer(serializers.Serializer):
    extract = serializers.UUIDField()
    job = JobSerializer()
    notes = serializers.ListField(child=MessageField(), help_text="The columns that stay hidden or dropped.")


class ExtractSummarySerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    source_id = serializers.UUIDField(source="source.public_id")
    name = serializers.CharField()
    item_count = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class ExtractSerializer(ExtractSummarySerializer):
    kind = serializers.CharField(source="source.kind_name")
    sha256 = serializers.CharField()
    delivery = serializers.ChoiceField(Delivery.values)
    record_changes = RecordChangesSerializer(source="changes", allow_null=True)
    site_counts = serializers.DictField(child=serializers.IntegerField())
    settings = serializers.SerializerMethodField(help_text="With the columns hidden as its source has them now.")
    understood = serializers.SerializerMethodField()
    settings_version = serializers.IntegerField(source="settings.version")
    settings_job = JobSerializer(source="job", allow_null=True, help_text="Applies the last change of settings.")
    files = FileReportSerializer(source="report.files", many=True)
    notes = serializers.ListField(child=MessageField())
    profile = serializers.JSONField(allow_null=True)

    def get_settings(self, extract: Extract) -> dict[str, Any]:
        return extract_values(extract)

    @extend_schema_field(UnderstoodSerializer(allow_null=True))
    def get_understood(self, extract: Extract) -> dict[str, Any] | None:
        return extract.kind.importer.understood(extract_values(extract), extract.profile)


class UsualDeliverySerializer(serializers.Serializer):
    delivery = serializers.ChoiceField(Delivery.values)


class SourceSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="public_id")
    name = serializers.CharField()
    kind = serializers.CharField(source="kind_name")
    delivery = serializers.CharField(help_text="What its files usually hold: whole, additions, or empty if not known.")
    extract_count = serializers.IntegerField()
    newest_extracts = ExtractSummarySerializer(many=True)
