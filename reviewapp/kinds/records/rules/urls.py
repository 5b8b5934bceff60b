from django.urls import include, path

from reviewapp.kinds.records.rules import api, views

pages = [
    path("", views.rules, name="rules"),
    path("new/", views.edit, name="rules-new"),
    path("preview/", views.preview, name="rules-preview"),
    path("file/", views.rule_file, name="rules-file"),
    path("switch/", views.switch, name="rules-switch"),
    path("from-pattern/<uuid:pattern_id>/", views.from_pattern, name="rules-from-pattern"),
    path("<uuid:rule_id>/", views.edit, name="rules-edit"),
    path("<uuid:rule_id>/delete/", views.delete, name="rules-delete"),
]

endpoints = [
    path("", api.RuleList.as_view(), name="api-rules"),
    path("preview/", api.RulePreview.as_view(), name="api-rule-preview"),
    path("file/", api.RuleFile.as_view(), name="api-rule-file"),
    path("switch/", api.RuleSwitch.as_view(), name="api-rule-switch"),
    path("from-pattern/<uuid:pattern_id>/", api.RuleFromPattern.as_view(), name="api-rule-from-pattern"),
    path("<uuid:rule_id>/", api.RuleDetail.as_view(), name="api-rule"),
]

urlpatterns = [
    path("extracts/<uuid:extract_id>/rules/", include(pages)),
    path("api/extracts/<uuid:extract_id>/rules/", include(endpoints)),
]
