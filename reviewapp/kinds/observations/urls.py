from django.urls import path

from reviewapp.kinds.common.views import EXTRACT, endpoint, tab_routes
from reviewapp.kinds.observations.ranges import accepted_api, api, editing, views
from reviewapp.kinds.observations.ranges.proposed import ProposedRanges
from reviewapp.kinds.observations.ranges.results import Results

app_name = "observations"
urlpatterns = [
    *tab_routes(ProposedRanges),
    path(f"{EXTRACT}/ranges/edit/", editing.edit_range, name="ranges-edit"),
    path(f"api/{EXTRACT}/ranges/accepted/", accepted_api.AcceptedRanges.as_view(), name="api-accepted-ranges"),
    path(f"{EXTRACT}/experiment/", views.experiment, name="experiment"),
    path(f"{EXTRACT}/experiment/delete/", views.delete_experiment, name="experiment-delete"),
    path(f"api/{EXTRACT}/experiment/", api.ExperimentDetail.as_view(), name="api-experiment"),
    path(f"api/{EXTRACT}/experiment/results/", endpoint(Results), name="api-experiment-results"),
]
