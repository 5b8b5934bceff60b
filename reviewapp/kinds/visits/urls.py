from reviewapp.kinds.common.views import tab_routes
from reviewapp.kinds.visits.flagged import Flagged

app_name = "visits"
urlpatterns = tab_routes(Flagged)
