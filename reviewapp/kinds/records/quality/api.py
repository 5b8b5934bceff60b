from uuid import UUID

from django.conf import settings
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reviewapp.accounts.access import caller
from reviewapp.dashboard.api import documented, options_and_file, tables_response
from reviewapp.dashboard.extract.services import VIEWED, extract_exhibits, extract_file
from reviewapp.dashboard.serializers import FileOptionSerializer
from reviewapp.extracts.models import Extract
from reviewapp.findings.api import ChangedValueSerializer, IndexView
from reviewapp.findings.queries.selectors import Stage
from reviewapp.kinds.records.quality import reports, services
from reviewapp.kinds.records.quality.basis import axes_of
from reviewapp.kinds.records.quality.breaks import Status, break_builders, chosen_breaks, shown_breaks
from reviewapp.kinds.records.quality.delivered import DeliveredListing
from reviewapp.kinds.records.quality.indicators import Indicators
from reviewapp.kinds.records.quality.listing import Listing
from reviewapp.kinds.records.quality.models import LONGEST_NOTE, QualityCheck
from reviewapp.kinds.records.quality.overview import Overview
from reviewapp.kinds.records.quality.results import Difference, Gravity
from reviewapp.web.api import MessageField, validated
from scoring.records.kind import RecordDataset
from scoring.records.quality.indicators import INDICATORS

_CSV = {(200, "text/csv"): OpenApiTypes.BINARY}


class ProblemCountSerializer(serializers.Serializer):
    gravity = serializers.ChoiceField(Gravity.values)
    records = serializers.IntegerField()
    before = serializers.IntegerField(allow_null=True, help_text="In the previous extract, under the same rules.")


class LargestProblemSerializer(serializers.Serializer):
    rule = serializers.CharField()
    message = MessageField()
    gravity = serializers.ChoiceField(Gravity.values)
    records = serializers.IntegerField()


class QualityOverviewSerializer(serializers.Serializer):
    headline = serializers.CharField()
    rules_run = serializers.IntegerField(source="check.glance.rules_run")
    counts = ProblemCountSerializer(many=True)
    largest = LargestProblemSerializer(many=True, source="check.glance.largest")
    open_breaks = serializers.IntegerField()
    new_breaks = serializers.IntegerField(allow_null=True, help_text="Null if the previous extract can’t be compared.")
    without_period = serializers.IntegerField(source="check.glance.without_period", help_text="Left out of breaks.")
    why_no_breaks = MessageField(source="check.glance.why_no_breaks")


class AxesSerializer(serializers.Serializer):
    reporter_column = serializers.CharField(max_length=1000, allow_blank=True, trim_whitespace=False)
    time_column = serializers.CharField(max_length=1000, allow_blank=True, trim_whitespace=False)


class ProblemOptionsSerializer(serializers.Serializer):
    gravity = serializers.ChoiceField(Gravity.values, required=False)
    rule = serializers.CharField(max_length=100, required=False, help_text="A rule’s key.")
    reporter = serializers.CharField(required=False, max_length=36, help_text="An id, as for the reports.")
    file = serializers.ChoiceField(["failing-records.csv"], required=False, help_text="Send them all as a file.")


class FailingRecordSerializer(serializers.Serializer):
    source_id = serializers.CharField()
    position = serializers.IntegerField(help_text="Its row in the extract, counted from 1.")
    reporter = serializers.CharField(allow_blank=True)
    suspect_fields = serializers.ListField(source="fields", child=serializers.CharField())
    reason = serializers.CharField()


class DeliveredOptionsSerializer(serializers.Serializer):
    difference = serializers.ChoiceField(Difference.values, default=Difference.CHANGED.value)
    file = serializers.ChoiceField(["records.csv"], required=False, help_text="Send them all as a file.")


class DeliveredRecordSerializer(serializers.Serializer):
    source_id = serializers.CharField()
    position = serializers.IntegerField(help_text="From 1. In the previous extract, for a record that is gone.")
    reporter = serializers.CharField(allow_blank=True)
    changes = ChangedValueSerializer(many=True, help_text="In the columns that experts see.")


class IndicatorOptionsSerializer(FileOptionSerializer):
    indicator = serializers.ChoiceField(list(INDICATORS), required=False, help_text="The one that is given in detail.")


class BreakOptionsSerializer(FileOptionSerializer):
    status = serializers.ChoiceField(Status.values, required=False)
    field = serializers.CharField(required=False, max_length=1000, trim_whitespace=False)
    reporter = serializers.CharField(required=False, max_length=36, help_text="An id, as for the reports.")
    new = serializers.BooleanField(required=False, help_text="Only those that the previous extract lacked.")
    file = serializers.CharField(required=False, max_length=200, help_text="breaks.csv, or one of a break’s `files`.")


class BreakSerializer(serializers.Serializer):
    id = serializers.CharField()
    sentence = serializers.CharField()
    form = serializers.ChoiceField(["step", "episode", "peers"], source="found.form")
    group = serializers.CharField(source="found.group", allow_blank=True, help_text="The reporter. Empty for all.")
    field = serializers.CharField(source="found.field")
    value = serializers.CharField(source="found.value", allow_blank=True, help_text="Empty for missing.")
    period = serializers.CharField(source="found.period", allow_blank=True)
    before = serializers.FloatField(source="found.before")
    after = serializers.FloatField(source="found.after")
    records = serializers.IntegerField(source="found.records")
    related = serializers.ListField(source="found.related", child=serializers.CharField())
    is_new = serializers.BooleanField(help_text="The previous extract lacked it.")
    status = serializers.ChoiceField(Status.values)
    note = serializers.CharField(source="decision.note", default="", allow_blank=True)
    query_stage = serializers.ChoiceField(Stage.values, allow_null=True)
    replies = serializers.ListField(child=serializers.CharField(), help_text="The reporter’s, oldest first.")
    files = serializers.ListField(child=serializers.CharField())


class BreakDecisionSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.values)
    note = serializers.CharField(
        max_length=LONGEST_NOTE, default="", allow_blank=True, help_text="The explanation, or the question."
    )
    seen = serializers.ChoiceField(
        Status.values, required=False, help_text="Its status as you read it. Needed to explain a queried break."
    )


class ReporterSerializer(serializers.Serializer):
    id = serializers.CharField()
    name = serializers.CharField()
    records = serializers.IntegerField()


class ReportOptionsSerializer(serializers.Serializer):
    reporter = serializers.CharField(max_length=36, required=False, help_text="An id. Without one, the director’s.")
    language = serializers.ChoiceField([code for code, _name in settings.LANGUAGES], required=False)


class QualityView(IndexView):
    """While the extract's quality is being checked, the answer is 409."""

    kind_name = RecordDataset.name

    def extract(self, extract_id: UUID) -> Extract:
        return self.index(extract_id).extract

    def check(self, extract_id: UUID) -> QualityCheck:
        return services.ready_check(self.extract(extract_id))


class QualityOverview(QualityView):
    @extend_schema(summary="Count the impossible, unlikely and duplicate records", responses=QualityOverviewSerializer)
    def get(self, request: Request, extract_id: UUID) -> Response:
        check = self.check(extract_id)
        VIEWED.record(caller(request), check.extract, source=check.extract.source, tables=["overview"])
        return Response(QualityOverviewSerializer(Overview(check)).data)


class Axes(QualityView):
    @extend_schema(summary="Read which columns name the reporter and the time", responses=AxesSerializer)
    def get(self, request: Request, extract_id: UUID) -> Response:
        return Response(dict(zip(AxesSerializer().fields, axes_of(self.extract(extract_id)), strict=True)))

    @extend_schema(summary="Choose those columns for the source", request=AxesSerializer, responses=AxesSerializer)
    def put(self, request: Request, extract_id: UUID) -> Response:
        extract = self.extract(extract_id)
        services.choose_axes(actor=caller(request), extract=extract, **validated(AxesSerializer, request.data))
        return self.get(request, extract_id)


class FailingRecords(QualityView):
    @extend_schema(
        summary="List the records that fail rules",
        parameters=[ProblemOptionsSerializer],
        responses={(200, "application/json"): FailingRecordSerializer(many=True), **_CSV},
    )
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        extract = self.extract(extract_id)
        options, file = options_and_file(ProblemOptionsSerializer, request)
        listing = Listing(caller(request), extract, **options)
        if file:
            return listing.download()
        records = listing.records(self.paginate_queryset(listing.rows) or [])
        return self.get_paginated_response(FailingRecordSerializer(records, many=True).data)


class DeliveredRecords(QualityView):
    @extend_schema(
        summary="List the records that the delivery added, changed or dropped",
        parameters=[DeliveredOptionsSerializer],
        responses={(200, "application/json"): DeliveredRecordSerializer(many=True), **_CSV},
    )
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        check = self.check(extract_id)
        options, file = options_and_file(DeliveredOptionsSerializer, request)
        listing = DeliveredListing(caller(request), check, **options)
        if file:
            return listing.download()
        records = listing.records(self.paginate_queryset(listing.rows) or [])
        return self.get_paginated_response(DeliveredRecordSerializer(records, many=True).data)


class IndicatorTables(QualityView):
    @documented("Read the usual indicators of quality", IndicatorOptionsSerializer)
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        found = Indicators(self.check(extract_id))
        options, file = options_and_file(IndicatorOptionsSerializer, request)
        builders = found.builders(found.chosen(options.get("indicator", "")))
        if file:
            return extract_file(caller(request), found.check.extract, builders, file)
        return tables_response(extract_exhibits(caller(request), found.check.extract, builders))


class Breaks(QualityView):
    @extend_schema(
        summary="List the coding breaks, strongest first",
        parameters=[BreakOptionsSerializer],
        responses={
            (200, "application/json"): BreakSerializer(many=True),
            (200, "image/svg+xml"): OpenApiTypes.BINARY,
            **_CSV,
        },
    )
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        check = self.check(extract_id)
        options, file = options_and_file(BreakOptionsSerializer, request)
        found = chosen_breaks(shown_breaks(check), **options)
        if file:
            return extract_file(caller(request), check.extract, break_builders(found), file)
        VIEWED.record(caller(request), check.extract, source=check.extract.source, tables=["breaks"])
        return self.paged(found, BreakSerializer)


class BreakDetail(QualityView):
    @extend_schema(
        summary="Mark a break as explained, make it a query, or open it again",
        request=BreakDecisionSerializer,
        responses={204: None},
    )
    def put(self, request: Request, extract_id: UUID, break_id: UUID) -> Response:
        extract, given = self.extract(extract_id), validated(BreakDecisionSerializer, request.data)
        services.decide_break(actor=caller(request), extract=extract, wanted=str(break_id), **given)
        return Response(status=204)


class Reporters(QualityView):
    @extend_schema(summary="List the reporters that can have a report", responses=ReporterSerializer(many=True))
    def get(self, request: Request, extract_id: UUID) -> Response:
        known = reports.reporters(self.check(extract_id)).items()
        return self.paged(
            [{"id": key, "name": name, "records": size} for key, (name, size) in known], ReporterSerializer
        )


class Report(QualityView):
    @extend_schema(
        summary="Download the director’s report, or a reporter’s",
        parameters=[ReportOptionsSerializer],
        responses={(200, "text/html"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, extract_id: UUID) -> HttpResponseBase:
        check = self.check(extract_id)
        return reports.report(caller(request), check, **validated(ReportOptionsSerializer, request.query_params))
