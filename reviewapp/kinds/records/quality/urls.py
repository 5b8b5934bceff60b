from django.urls import include, path

from reviewapp.kinds.records.quality import api, views

pages = [
    path("glance/", views.glance, name="glance"),
    path("problems/", views.problems, name="problems"),
    path("delivered/", views.delivered, name="delivered"),
    path("axes/", views.axes, name="axes"),
    path("indicators/", views.indicators, name="indicators"),
    path("breaks/", views.breaks, name="breaks"),
    path("breaks/<uuid:break_id>/", views.decide, name="break"),
    path("reports/", views.report_list, name="quality-reports"),
    path("report/", views.report, name="quality-report"),
]

endpoints = [
    path("overview/", api.QualityOverview.as_view(), name="api-overview"),
    path("problems/", api.FailingRecords.as_view(), name="api-problems"),
    path("delivered/", api.DeliveredRecords.as_view(), name="api-delivered"),
    path("axes/", api.Axes.as_view(), name="api-axes"),
    path("indicators/", api.IndicatorTables.as_view(), name="api-indicators"),
    path("breaks/", api.Breaks.as_view(), name="api-breaks"),
    path("breaks/<uuid:break_id>/", api.BreakDetail.as_view(), name="api-break"),
    path("reporters/", api.Reporters.as_view(), name="api-reporters"),
    path("report/", api.Report.as_view(), name="api-quality-report"),
]

urlpatterns = [
    path("extracts/<uuid:extract_id>/quality/", include(pages)),
    path("api/extracts/<uuid:extract_id>/quality/", include(endpoints)),
]
