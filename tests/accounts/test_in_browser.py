import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.accounts.signing_in import PASSWORD, code_of

pytestmark = pytest.mark.browser

# The schemes differ only in their colours.
AXE_OPTIONS = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}
VIOLATIONS = """async options => {
    // The API reference follows a change of scheme in the next frame, and then fades to its new colours.
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))
    document.getAnimations().filter(each => each instanceof CSSTransition).forEach(each => each.finish())
    // Of the API reference, only the group of endpoints that is tried out: the others are built alike.
    const context = {exclude: [".opblock-tag-section:not(:has(.opblock.is-open))"]}
    const {violations} = await axe.run(context, {...options, resultTypes: ["violations"]})
    return violations.map(found => [found.id, found.nodes.slice(0, 3).map(node => node.target)])
}"""


class Visitor:
    def __init__(self, browser, address):
        self.page = browser.new_context(base_url=address, viewport={"width": 768, "height": 900}).new_page()
        self.page.add_init_script(Axe().axe_script)
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))

    def fill(self, **by_name):
        for name, value in by_name.items():
            self.page.fill(f"main [name={name}]", value)

    def press(self, name):
        self.page.get_by_role("button", name=name).or_(self.page.get_by_role("link", name=name)).first.click()

    def sees(self, heading):
        """The page has this heading, fits a tablet and gives axe nothing to find, light or dark."""
        expect(self.page.locator("h1")).to_contain_text(heading, timeout=30_000)
        self.page.wait_for_load_state()
        if self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            self.faults.append((heading, "too wide"))
        for scheme, options in AXE_OPTIONS.items():
            self.page.emulate_media(color_scheme=scheme)
            self.faults += [(heading, scheme, *found) for found in self.page.evaluate(VIOLATIONS, options)]

    def set_up_totp(self):
        self.sees("Set up two-step sign-in")
        self.fill(code=code_of(self.page.inner_text(".secret")))
        self.press("Turn on")
        self.sees("Recovery codes")
        return self.page.locator(".codes code").first.inner_text()


def test_from_the_first_link_to_an_expert_with_two_step_sign_in(product, browser):
    admin, expert = Visitor(browser, product.address), Visitor(browser, product.address)
    become_first_admin(admin, product.link)
    invitation = add_site_and_invite(admin)
    require_totp(admin)
    accept_invitation(expert, invitation)
    try_the_api(admin)
    admin.press("Audit log")
    admin.sees("Audit log")
    admin.page.get_by_label("Who", exact=True).select_option(label="lung-expert")
    admin.press("Search")
    expect(admin.page.get_by_role("cell", name="Signed in")).to_have_count(2)
    assert admin.faults + expert.faults == []


def become_first_admin(admin, link):
    admin.page.goto(link)
    admin.sees("Make the first admin")
    admin.fill(username="admin", password=PASSWORD, repeated=PASSWORD)
    admin.press("Save and sign in")


def add_site_and_invite(admin):
    admin.page.goto("/sites/")
    admin.fill(name="Metastases", codes="C78-C79")
    admin.press("Add the site")
    admin.sees("People and sites")
    admin.page.goto("/people/new/")
    admin.sees("Invite a person")
    admin.fill(username="lung-expert")
    admin.page.get_by_label("Expert:").check()
    admin.page.get_by_label("Lung").check()
    admin.page.get_by_label("Metastases").check()
    admin.press("Make the invitation link")
    admin.sees("Link for lung-expert")
    return admin.page.inner_text("#link")


def require_totp(admin):
    admin.press("Back to people")
    admin.press("To require it")
    admin.set_up_totp()
    admin.press("People")
    admin.press("Require it of everyone")
    admin.sees("People and sites")
    admin.press("lung-expert")
    admin.sees("lung-expert")


def accept_invitation(expert, invitation):
    expert.page.goto(invitation)
    expert.fill(password=PASSWORD, repeated=PASSWORD)
    expert.press("Save and sign in")
    recovery_code = expert.set_up_totp()
    expert.press("Sign out")
    expert.sees("Sign in")
    expert.fill(login="lung-expert", password=PASSWORD)
    expert.press("Sign in")
    expert.sees("Two-step sign-in")
    expert.fill(code=recovery_code)
    expert.press("Sign in")
    expert.press("lung-expert")
    expert.sees("Your account")


def try_the_api(admin):
    admin.page.goto("/accounts/tokens/")
    admin.fill(name="nightly import")
    admin.press("Make the token")
    admin.sees("Your account")
    token = admin.page.inner_text("#token")
    admin.page.reload()
    expect(admin.page.get_by_role("rowheader", name="nightly import")).to_have_count(1)
    expect(admin.page.locator("#token")).to_have_count(0)
    admin.press("API reference")
    admin.page.get_by_text("Read your own account").click()
    admin.press("Try it out")
    admin.press("Execute")
    answer, curl = admin.page.locator(".live-responses-table"), admin.page.locator(".curl-command")
    expect(answer).to_contain_text('"username": "admin"')
    expect(curl).to_contain_text("Authorization: Bearer TOKEN")
    for entered, answered in [("wrong", "Invalid token"), (token, '"username": "admin"')]:
        admin.page.get_by_label("API token (optional)").fill(entered)
        admin.press("Execute")
        expect(answer).to_contain_text(answered)
        expect(curl).to_contain_text(f"Authorization: Bearer {entered}")
    admin.sees("API reference")
