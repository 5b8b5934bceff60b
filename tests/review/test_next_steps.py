"""From an extract's overview and from a ranking into a worklist."""

import pytest
from django.urls import reverse

from reviewapp.review.models import Worklist
from reviewapp.review.studies.team import set_reviewer
from tests.pipeline import make_extract, make_ranking, make_study, make_worklist, simulated
from tests.working import run_jobs


@pytest.fixture
def extract(admin):
    return make_extract(admin, simulated(30)[0])


@pytest.fixture
def allrounder(make_user):
    return make_user("allrounder", "analyst", "expert", sites=["breast"])


def page_of(name, extract):
    return reverse(name, args=[extract.public_id])


def test_only_an_expert_is_led_on_to_the_first_item(extract, allrounder, analyst, pages_of):
    waiting = page_of("review:worklist", extract) + "?review"
    assert pages_of(allrounder).post(waiting).url == waiting
    assert "Step 1 of 2" in pages_of(allrounder).get(waiting).text
    run_jobs()
    assert pages_of(allrounder).get(waiting).url == page_of("review:desk", Worklist.objects.get())
    assert pages_of(analyst).get(waiting).status_code == 200


def test_one_click_never_replaces_a_worklist(extract, admin, allrounder, pages_of):
    later = make_extract(admin, simulated(30, seed=1)[0], source=extract.source)
    starts_at_once = '<button class="primary">Start reviewing'
    assert starts_at_once in pages_of(allrounder).get(page_of("extracts:extract", later)).text
    make_worklist(allrounder, extract)
    for each in (extract, later):
        assert starts_at_once not in pages_of(allrounder).get(page_of("extracts:extract", each)).text


def test_a_reviewer_of_an_open_study_is_offered_no_locked_page(extract, analyst, allrounder, pages_of):
    set_reviewer(actor=analyst, study=make_study(analyst, extract, [], random_size=3), person=allrounder)
    overview = pages_of(allrounder).get(page_of("extracts:extract", extract)).text
    assert ("is locked until the study closes" in overview, "Find faults" in overview) == (True, False)


def test_a_rankings_link_chooses_that_ranking(extract, analyst, pages_of):
    ranking, pages = make_ranking(analyst, extract), pages_of(analyst)
    link = f"{page_of('review:worklist', extract)}?ranking={ranking.public_id}"
    assert link in pages.get(page_of("rankings:ranking", ranking)).text
    assert f'<option value="{ranking.public_id}" selected>' in pages.get(link).text
