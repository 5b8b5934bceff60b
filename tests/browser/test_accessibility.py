"""Every page, filled with data: WCAG 2.2 AA in light and dark, no script error, and no wider than a tablet."""

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from django.urls import reverse

from reviewapp.accounts.services.links import issue_link
from reviewapp.accounts.views.demo import COOKIE
from reviewapp.kinds.observations.ranges.proposed import ProposedRanges
from tests.access.registry import Registry
from tests.access.table import TABLE, all_routes, allowed_roles
from tests.accounts.signing_in import sign_in, with_password, with_totp
from tests.browser import people
from tests.pipeline import make_study
from tests.showcases import FURTHER_KINDS, showcase

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

PAGES = {name: places for name, view, places in all_routes() if "GET" in TABLE[name] and not hasattr(view, "cls")}
REDIRECTS = {"home", "account_set_password", "mfa_index", "socialaccount_login_cancelled", "accounts:demo-link"}
DOWNLOADS = {"audit:download", "extracts:source-settings", "records:rules-file"}
FRAGMENTS = {"jobs:progress", "dashboard:waiting", "records:glance"}
NOT_PAGES = REDIRECTS | DOWNLOADS | FRAGMENTS | {"openid_connect_callback", "health"}
SIGNING_IN = {name for name in PAGES if ":" not in name or TABLE[name]["GET"] == "anyone"} - NOT_PAGES
FILLED_BY_THE_KIND = [
    "extracts:extract",
    "extracts:settings",
    "rankings:ranking",
    "review:desk",
    "findings:corrections",
]

VIOLATIONS = """async runOnly => {
    // A long table's later rows repeat its first ones, and would take most of the time.
    const context = {exclude: ["tbody tr:nth-child(n+9)"]}
    const {violations} = await axe.run(context, {runOnly, resultTypes: ["violations"]})
    return violations.map(found => [found.id, found.nodes.slice(0, 3).map(node => node.html.slice(0, 120))])
}"""
RULES = {
    "light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "dark": ["color-contrast"],
}


class Inspector:
    def __init__(self, browser, address):
        self.address, self.visited, self.faults = address, set(), []
        self.page = people.new_page(browser)
        self.page.set_viewport_size({"width": 768, "height": 1024})
        self.page.add_init_script(Axe().axe_script)

    def visit(self, client, name, ids=None, query=None):
        self.inspect(client, reverse(name, kwargs={place: ids[place] for place in PAGES[name]}, query=query), name)
        self.visited.add(name)

    def inspect(self, client, path, name, status=200):
        page, url = self.page, self.address + path
        page.context.clear_cookies()
        page.context.add_cookies(
            [{"name": c.key, "value": c.value, "url": self.address} for c in client.cookies.values()]
        )
        assert (page.goto(url).status, page.url) == (status, url), name
        found = page.faults
        if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
            found.append("scrolls sideways")
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found += [(scheme, *violation) for violation in page.evaluate(VIOLATIONS, RULES[scheme])]
        self.faults += [(name, fault) for fault in found]
        found.clear()


@pytest.fixture
def inspector(monkeypatch, live_server, transactional_db, browser):
    # Playwright runs an event loop in this thread, though the test never awaits anything.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    return Inspector(browser, live_server.url)


def is_for_experts(name):
    return allowed_roles(TABLE[name]["GET"]) == {"expert"}


def test_the_pages_of_records_and_of_no_kind(inspector):
    """They are all that the other tests leave, so a new route is visited unless it is excused above."""
    registry = Registry()
    registry.grow(records=60, verdicts=6)
    manager, expert = registry.clients[registry.manager], registry.clients[registry.expert]
    for name in sorted(PAGES.keys() - NOT_PAGES - SIGNING_IN):
        if name.split(":")[0] not in FURTHER_KINDS:
            inspector.visit(expert if is_for_experts(name) else manager, name, registry.places)

    study = make_study(registry.manager, registry.worklist.extract, [], random_size=5)
    inspector.visit(manager, "review:study", {"study_id": study.public_id})
    inspector.visit(expert, "review:desk", {"review_id": study.public_id})
    report = reverse("dashboard:report", args=[registry.places["study_id"]]) + "?file=report.html"
    inspector.inspect(manager, report, "the report")
    inspector.inspect(expert, reverse("audit:log"), "a refusal", status=403)
    inspector.inspect(expert, "/nowhere/", "a wrong address", status=404)
    assert inspector.faults == []


@pytest.mark.parametrize("app", FURTHER_KINDS)
def test_the_pages_of_a_further_kind(app, inspector, make_user, expert, pages_of):
    manager = make_user("manager", "admin", "analyst")
    ids = showcase(FURTHER_KINDS[app], manager, expert)
    queries = {}
    if app == "observations":
        queries["observations:ranges-edit"] = {"measure": ProposedRanges(manager, ids["extract_id"]).lines[0].key}
    for name in [*FILLED_BY_THE_KIND, *(name for name in PAGES if name.startswith(f"{app}:"))]:
        inspector.visit(pages_of(expert if is_for_experts(name) else manager), name, ids, queries.get(name))
    assert inspector.faults == []


def test_the_pages_of_signing_in(inspector, settings, expert):
    provider = {
        "provider_id": "staff",
        "name": "Staff",
        "client_id": "test",
        "settings": {"server_url": inspector.address},
    }
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [provider]}}
    stranger, known, halfway = Client(), Client(), Client()
    stranger.cookies[COOKIE] = settings.DEMO_SECRET = "printed"
    ids = {"provider_id": "staff", "secret": issue_link(actor=None, person=expert).path.split("/")[-2]}
    for name in ("account_login", "account_inactive", "account_reset_password", "openid_connect_login"):
        inspector.visit(stranger, name, ids)
    for name in ("accounts:link", "accounts:demo"):
        inspector.visit(stranger, name, ids)

    sign_in(known, with_password(expert).username)
    for name in ("account_logout", "account_reauthenticate", "account_change_password", "mfa_activate_totp"):
        inspector.visit(known, name)
    with_totp(expert)
    RecoveryCodes.activate(expert)
    for name in ("mfa_reauthenticate", "mfa_deactivate_totp", "mfa_view_recovery_codes", "mfa_generate_recovery_codes"):
        inspector.visit(known, name)
    sign_in(halfway, expert.username)
    inspector.visit(halfway, "mfa_authenticate")
    assert (inspector.faults, inspector.visited) == ([], SIGNING_IN)
