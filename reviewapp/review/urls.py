from django.urls import path

from reviewapp.review.desk import api as desk_api
from reviewapp.review.desk import views as desk
from reviewapp.review.sharing import api as sharing_api
from reviewapp.review.sharing import views as sharing
from reviewapp.review.studies import api as study_api
from reviewapp.review.studies import views as studies
from reviewapp.review.worklists import api as worklist_api
from reviewapp.review.worklists import views as worklists

SOURCE = "sources/<uuid:source_id>"
EXTRACT = "extracts/<uuid:extract_id>"
STUDY = "studies/<uuid:study_id>"
WORKLIST = "worklists/<uuid:worklist_id>"
REVIEW = "reviews/<uuid:review_id>"
ITEM = f"{REVIEW}/items/<uuid:item_id>"

app_name = "review"
urlpatterns = [
    path("api/reviews/", desk_api.OwnReviews.as_view(), name="api-reviews"),
    path("api/verdicts/search/", desk_api.VerdictSearch.as_view(), name="api-verdict-search"),
    path(f"api/{REVIEW}/next/", desk_api.NextItem.as_view(), name="api-next"),
    path(f"api/{REVIEW}/verdicts/", desk_api.OwnVerdicts.as_view(), name="api-verdicts"),
    path(f"api/{ITEM}/", desk_api.OwnItem.as_view(), name="api-item"),
    path(f"api/{ITEM}/verdict/", desk_api.OwnVerdict.as_view(), name="api-verdict"),
    path(f"api/{ITEM}/skip/", desk_api.Skip.as_view(), name="api-skip"),
    path(f"api/{ITEM}/alike/", desk_api.ItemsAlike.as_view(), name="api-alike"),
    path("reviews/", desk.start, name="start"),
    path("reviews/verdicts/", desk.history, name="history"),
    path(f"{REVIEW}/", desk.next_item, name="desk"),
    path(f"{REVIEW}/join/", desk.join, name="desk-join"),
    path(f"{REVIEW}/verdicts/", desk.history, name="desk-history"),
    path(f"{ITEM}/", desk.item, name="desk-item"),
    path(f"{ITEM}/alike/", desk.alike, name="desk-alike"),
    path("studies/", studies.all_studies, name="studies"),
    path(f"{EXTRACT}/studies/", studies.extract_studies, name="extract-studies"),
    path(f"{EXTRACT}/studies/new/", studies.new_study, name="study-new"),
    path(f"{STUDY}/", studies.study_page, name="study"),
    path(f"{STUDY}/instructions/", studies.instruct, name="study-instructions"),
    path(f"{STUDY}/reviewers/", studies.name_reviewer, name="study-reviewers"),
    path(f"{STUDY}/reassign/", studies.reassign, name="study-reassign"),
    path(f"{STUDY}/waive/", studies.waive, name="study-waive"),
    path(f"{STUDY}/close/", studies.close, name="study-close"),
    path(f"{STUDY}/discard/", studies.discard, name="study-discard"),
    path(f"{EXTRACT}/worklist/", worklists.worklist_page, name="worklist"),
    path(f"{WORKLIST}/close/", worklists.close, name="worklist-close"),
    path(f"{SOURCE}/routing/", sharing.routing, name="worklist-routing"),
    path(f"{EXTRACT}/handovers/", sharing.handovers, name="worklist-handovers"),
    path("api/experts/", study_api.AvailableExperts.as_view(), name="api-experts"),
    path(f"api/{EXTRACT}/studies/", study_api.StudyList.as_view(), name="api-studies"),
    path(f"api/{STUDY}/", study_api.StudyDetail.as_view(), name="api-study"),
    path(f"api/{STUDY}/instructions/", study_api.StudyInstructions.as_view(), name="api-instructions"),
    path(f"api/{STUDY}/progress/", study_api.StudyProgress.as_view(), name="api-progress"),
    path(f"api/{STUDY}/reviewers/", study_api.StudyReviewers.as_view(), name="api-reviewers"),
    path(f"api/{STUDY}/reassign/", study_api.StudyReassign.as_view(), name="api-reassign"),
    path(f"api/{STUDY}/waive/", study_api.StudyWaive.as_view(), name="api-waive"),
    path(f"api/{STUDY}/close/", study_api.StudyClose.as_view(), name="api-close"),
    path(f"api/{EXTRACT}/worklists/", worklist_api.WorklistList.as_view(), name="api-worklists"),
    path(f"api/{WORKLIST}/", worklist_api.WorklistDetail.as_view(), name="api-worklist"),
    path(f"api/{WORKLIST}/close/", worklist_api.WorklistClose.as_view(), name="api-worklist-close"),
    path(f"api/{SOURCE}/routing/", sharing_api.SourceRouting.as_view(), name="api-routing"),
    path(f"api/{SOURCE}/handovers/", sharing_api.SourceHandovers.as_view(), name="api-handovers"),
    path(f"api/{SOURCE}/handovers/<uuid:person_id>/", sharing_api.ExpertHandovers.as_view(), name="api-take-back"),
]
