from reviewapp.kinds.care_events.results.tabs import Recurrences, Trees, Validity
from reviewapp.kinds.common.views import tab_routes

app_name = "care_events"
urlpatterns = tab_routes(Trees, Validity, Recurrences)
