from reviewapp.kinds.common.views import tab_routes
from reviewapp.kinds.reports.statuses import Statuses

app_name = "reports"
urlpatterns = tab_routes(Statuses)
