from django.urls import include, path

from reviewapp.kinds.records.relations import api, views

pages = [
    path("", views.relations, name="relations"),
    path("<slug:relation_key>/exceptions/", views.exceptions, name="relations-exceptions"),
    path("<slug:relation_key>/adopt/", views.adopt, name="relations-adopt"),
    path("<slug:relation_key>/switch/", views.switch, name="relations-switch"),
]

endpoints = [
    path("", api.RelationList.as_view(), name="api-relations"),
    path("<slug:relation_key>/exceptions/", api.RelationExceptions.as_view(), name="api-relation-exceptions"),
    path("<slug:relation_key>/adopt/", api.RelationAdoption.as_view(), name="api-relation-adopt"),
    path("<slug:relation_key>/switch/", api.RelationSwitch.as_view(), name="api-relation-switch"),
]

urlpatterns = [
    path("extracts/<uuid:extract_id>/relations/", include(pages)),
    path("api/extracts/<uuid:extract_id>/relations/", include(endpoints)),
]
