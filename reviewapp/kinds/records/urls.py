from django.urls import include, path

app_name = "records"
urlpatterns = [
    path("", include("reviewapp.kinds.records.pairs.urls")),
    path("", include("reviewapp.kinds.records.rules.urls")),
    path("", include("reviewapp.kinds.records.relations.urls")),
    path("", include("reviewapp.kinds.records.code_lists.urls")),
    path("", include("reviewapp.kinds.records.quality.urls")),
]
