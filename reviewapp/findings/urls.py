from django.urls import include, path

from reviewapp.findings import api, record_api, views
from reviewapp.findings.queries import api as query_api
from reviewapp.findings.queries import views as query_views

API_RECORDS = "api/extracts/<uuid:extract_id>/records"

pages = [
    path("", views.patterns, name="list"),
    path("queries/", query_views.queries, name="queries"),
    path("queries/workbooks/", query_views.workbooks, name="workbooks"),
    path("queries/status/", query_views.set_status, name="set-query-status"),
    path("queries/withdraw/", query_views.withdraw, name="withdraw-query"),
    path("queries/reporters/", query_views.choose_column, name="reporter-column"),
    path("corrections/", views.corrections, name="corrections"),
    path("corrections/download/", views.download, name="download"),
    path("corrections/status/", views.set_status, name="set-status"),
    path("changes/", views.changes, name="changes"),
    path("records/", views.find_record, name="find-record"),
    path("records/<int:position>/", views.record, name="record"),
]

endpoints = [
    path("", api.FindingList.as_view(), name="api-list"),
    path("patterns/", api.PatternList.as_view(), name="api-patterns"),
    path("queries/", query_api.QueryList.as_view(), name="api-queries"),
    path("queries/reporters/", query_api.Reporters.as_view(), name="api-reporters"),
    path("queries/workbooks/", query_api.Workbooks.as_view(), name="api-workbooks"),
    path("queries/statuses/", query_api.QueryStatuses.as_view(), name="api-query-statuses"),
    path("queries/withdraw/", query_api.QueryWithdrawal.as_view(), name="api-withdraw-query"),
    path("corrections/", api.CorrectionList.as_view(), name="api-corrections"),
    path("statuses/", api.Statuses.as_view(), name="api-statuses"),
    path("status-file/", api.StatusFile.as_view(), name="api-status-file"),
    path("changes/", api.Changes.as_view(), name="api-changes"),
]

app_name = "findings"
urlpatterns = [
    path("extracts/<uuid:extract_id>/findings/", include(pages)),
    path("api/extracts/<uuid:extract_id>/findings/", include(endpoints)),
    path("replies/", query_views.replies, name="replies"),
    path("api/replies/", query_api.OwnReplies.as_view(), name="api-replies"),
    path(f"{API_RECORDS}/search/", record_api.RecordSearch.as_view(), name="api-find-record"),
    path(f"{API_RECORDS}/<int:position>/", record_api.RecordDetail.as_view(), name="api-record"),
    path(f"{API_RECORDS}/<int:position>/reopen/", record_api.RecordReopening.as_view(), name="api-reopen"),
]
