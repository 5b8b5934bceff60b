from django.urls import path

from reviewapp.dashboard import api, views
from reviewapp.dashboard.study.pages import PAGES

app_name = "dashboard"
urlpatterns = [
    *(path(f"studies/<uuid:study_id>/{page}/", views.study_page, {"page": page}, name=page) for page in PAGES),
    path("extracts/<uuid:extract_id>/quality/", views.quality, name="quality"),
    path("extracts/<uuid:extract_id>/drift/", views.drift, name="quality-drift"),
    path("extracts/<uuid:extract_id>/waiting/", views.waiting, name="waiting"),
    path("planner/", views.planner, name="planner"),
    path("api/studies/<uuid:study_id>/results/", api.StudyResults.as_view(), name="api-results"),
    path("api/extracts/<uuid:extract_id>/quality/", api.ExtractQuality.as_view(), name="api-quality"),
    path("api/extracts/<uuid:extract_id>/drift/", api.ExtractDrift.as_view(), name="api-drift"),
    path("api/extracts/<uuid:extract_id>/waiting/", api.ExtractWaiting.as_view(), name="api-waiting"),
    path("api/planner/", api.Plan.as_view(), name="api-planner"),
]
