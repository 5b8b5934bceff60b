from django.urls import path

from reviewapp.kinds.records.pairs import api, views

urlpatterns = [
    path("extracts/<uuid:extract_id>/pairs/", views.pairs, name="rules-pairs"),
    path("api/extracts/<uuid:extract_id>/pairs/", api.PairList.as_view(), name="api-pairs"),
]
