import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import people
from tests.shared_data import shared_file

pytestmark = [pytest.mark.browser, pytest.mark.database]


@pytest.fixture
def real_file():
    return shared_file("tcga/breast_colorectal_prostate.csv")


def test_from_a_real_file_to_the_dashboard(real_file, product, browser):
    admin, address = people.follow_link(browser, product.link, "admin"), product.address
    breast = people.invite_expert(browser, admin, address, "breast-expert", ["Breast"])
    other = people.invite_expert(browser, admin, address, "other-expert", ["Colorectal", "Prostate", "Other"])

    people.upload(admin, address, real_file)
    expect(admin.locator("main")).to_contain_text("2,229")
    people.rank(admin, "fpof")
    people.rank(admin, "autoencoder")
    people.open_study_form(admin)
    admin.get_by_label("Items from the top of each ranking").fill("8")
    admin.get_by_label("Items drawn at random").fill("10")
    admin.get_by_label("Seed", exact=True).fill("1")
    people.press(admin, "Draw the study")
    expect(admin.locator(".lead")).to_contain_text("0 of")

    def key_for(record):
        return "2" if record["vital_status"] == "Dead" else "1"

    seen = {}
    for expert in (breast, other):
        people.start_reviewing(expert, address)
        assert expert.evaluate("document.documentElement.scrollHeight <= innerHeight"), "the record needs scrolling"
        seen[expert] = people.review_all(expert, key_for)
        expect(expert.get_by_text("Nothing is left for you")).to_be_visible()
    assert {record["acronym"] for record in seen[breast]} == {"BRCA"}
    assert "BRCA" not in {record["acronym"] for record in seen[other]}

    admin.reload()
    people.press(admin, "Close it for good")
    people.press(admin, "See the results")
    people.press(admin, "Report and downloads")
    with admin.expect_download() as download:
        people.press(admin, "Verdicts (CSV)")
    verdicts = pd.read_csv(download.value.path())
    dead = pd.read_csv(real_file).set_index("bcr_patient_barcode")["vital_status"] == "Dead"
    assert len(verdicts) == len(seen[breast]) + len(seen[other])
    assert (verdicts["answer"] == "implausible").tolist() == dead[verdicts.iloc[:, 0]].tolist()

    people.press(admin, "Results")
    for sample in ("FindFPOF", "Autoencoder", "Random"):
        expect(admin.locator("main table").first).to_contain_text(sample)
    expect(admin.locator("main figure img").first).not_to_have_js_property("naturalWidth", 0)
    assert admin.faults == breast.faults == other.faults == []
    assert "TCGA-" not in product.log
