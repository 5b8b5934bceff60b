from django.urls import path

from reviewapp.extracts.api import extracts as extracts_api
from reviewapp.extracts.api import sources as sources_api
from reviewapp.extracts.api import uploads as uploads_api
from reviewapp.extracts.views import extracts, uploads

app_name = "extracts"
urlpatterns = [
    path("sources/", extracts.sources, name="sources"),
    path("sources/new/", uploads.new_upload, name="new-source"),
    path("sources/<uuid:source_id>/", extracts.source, name="source"),
    path("sources/<uuid:source_id>/name/", extracts.rename, name="rename"),
    path("sources/<uuid:source_id>/delivery/", extracts.usual_delivery, name="usual-delivery"),
    path("sources/<uuid:source_id>/settings/", extracts.source_settings, name="source-settings"),
    path("sources/<uuid:source_id>/upload/", uploads.new_upload, name="next-file"),
    path("uploads/<uuid:upload_id>/", uploads.upload, name="upload"),
    path("uploads/<uuid:upload_id>/options/", uploads.reread, name="reread"),
    path("uploads/<uuid:upload_id>/discard/", uploads.discard, name="discard"),
    path("extracts/<uuid:extract_id>/", extracts.extract, name="extract"),
    path("extracts/<uuid:extract_id>/settings/", extracts.settings, name="settings"),
    path("extracts/<uuid:extract_id>/meanings/", extracts.more_meanings, name="more-meanings"),
    path("extracts/<uuid:extract_id>/delete/", extracts.delete, name="delete"),
    path("api/sources/", extracts_api.Sources.as_view(), name="api-sources"),
    path("api/sources/<uuid:source_id>/settings/", sources_api.SourceSettings.as_view(), name="api-source-settings"),
    path("api/sources/<uuid:source_id>/delivery/", sources_api.UsualDelivery.as_view(), name="api-usual-delivery"),
    path("api/extracts/", extracts_api.Extracts.as_view(), name="api-extracts"),
    path("api/extracts/<uuid:extract_id>/", extracts_api.ExtractDetail.as_view(), name="api-extract"),
    path("api/extracts/<uuid:extract_id>/settings/", extracts_api.ExtractSettings.as_view(), name="api-settings"),
    path("api/extracts/<uuid:extract_id>/meanings/", extracts_api.MoreMeanings.as_view(), name="api-more-meanings"),
    path("api/uploads/", uploads_api.Uploads.as_view(), name="api-uploads"),
    path("api/uploads/<uuid:upload_id>/", uploads_api.UploadDetail.as_view(), name="api-upload"),
    path("api/uploads/<uuid:upload_id>/options/", uploads_api.UploadOptions.as_view(), name="api-upload-options"),
    path("api/uploads/<uuid:upload_id>/accept/", uploads_api.UploadAccept.as_view(), name="api-upload-accept"),
]
