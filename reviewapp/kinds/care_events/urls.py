from reviewapp.kinds.care_events.results.recurrences import Recurrences
from reviewapp.kinds.care_events.results.trees import Trees
from reviewapp.kinds.care_events.results.validity import Validity
from reviewapp.kinds.common.views import tab_routes

app_name = "care_events"
urlpatterns = tab_routes(Trees, Validity, Recurrences)
