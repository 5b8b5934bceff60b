from django.conf import settings
from django.urls import include, path

STAGES = ["review", "accounts", "audit", "jobs", "extracts", "rankings", "findings", "dashboard"]
"""Django tries the routes in order, and those of the review desk are asked for after every key."""

urlpatterns = [
    path("", include("reviewapp.web.urls")),
    path("accounts/", include("reviewapp.accounts.allauth_urls")),
    *(path("", include(f"reviewapp.{stage}.urls")) for stage in STAGES),
    *(path("", include(f"{kind}.urls")) for kind in settings.KIND_APPS),
]

handler400 = "reviewapp.web.bad_requests.bad_request"
handler404 = "reviewapp.accounts.views.reference.not_found"
handler500 = "reviewapp.web.views.server_error"
