"""A simulated registry of all sites goes through three deliveries, in the pages alone."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from scoring.simulate.registry import simulate_all_sites
from tests.browser import people
from tests.findings.workbooks import filled_in, packed, rows_in, unpacked

pytestmark = [pytest.mark.browser]

JANUARY, FEBRUARY, MARCH = slice(0, 400), slice(400, 450), slice(450, 500)
REPEATED = 6
VERDICTS = 8


class Registry:
    """What the registry holds, and what its expert has said of it."""

    def __init__(self, page, address, folder):
        self.page, self.address, self.folder = page, address, folder
        records, truth = simulate_all_sites(MARCH.stop, seed=3, hospitals=3, faulty_share=0.02, duplicate_share=0)
        self.records = records.assign(record_id=records["record_id"].str[1:]).set_index("record_id")
        self.faulty = set(self.records.index[truth["implausible"] == "1"])
        first = self.records[JANUARY].drop(self.faulty, errors="ignore")
        self.repeated = list(first.query("icd10 == 'C61'").index[:REPEATED])
        self.records.loc[self.repeated, "sex"] = "W"
        self.findings, self.cleared = set(), {}

    def write(self, name, ids):
        self.records.loc[list(dict.fromkeys(ids))].to_csv(path := self.folder / name)
        return path

    def follow_up(self, day):
        """Every living patient was seen again. Returns the ids."""
        known = self.records[: self.size]
        living = known.index[(known["vital_status"] == "alive") & known.index.isin([*self.cleared, *self.findings])]
        self.records.loc[living, "date_of_last_contact"] = day
        return list(living)

    def open_tab(self, name):
        self.page.goto(self.extract)
        self.page.get_by_role("navigation", name="Extract").get_by_role("link", name=name, exact=True).click()

    def deliver(self, name, month, changed):
        """Upload the month's new records and the changed ones."""
        self.page.goto(self.extract)
        people.press(self.page, "Upload the next file")
        path = self.write(name, [*changed, *self.records.index[month]])
        self.page.locator("input[name=files]").set_input_files(path)
        people.press(self.page, "Upload and import")
        expect(self.page.get_by_label("Additions: new and changed")).to_be_checked()
        people.press(self.page, "Import")
        self.arrive(month)
        counts = f"{month.stop - month.start} added, {len(set(changed))} changed"
        expect(self.page.locator("main")).to_contain_text(counts)
        self.open_tab("Findings")
        people.press(self.page, "Since the previous extract")
        expect(self.page.locator("main")).to_contain_text(counts)

    def arrive(self, month):
        expect(self.page.get_by_role("navigation", name="Extract")).to_be_visible()
        self.extract, self.size = self.page.url, month.stop

    def go_to_desk(self):
        self.page.goto(self.extract)
        self.page.locator("main .primary", has_text="reviewing").click()
        expect(self.page.locator("[data-item]")).to_be_visible()

    def asked_id(self):
        return re.search(r"\d{7}", self.page.locator(".reason").text_content())[0]

    def review(self, count=VERDICTS):
        for _ in range(count):
            expect(self.page.locator("[data-item]")).to_be_visible()
            if "both records" in self.page.locator("[data-item] h2").text_content():
                people.answer(self.page, "1")
            else:
                self.judge(self.asked_id())

    def judge(self, record_id):
        suspects = self.page.locator(".fields .suspect input").evaluate_all("all => all.map(box => box.value)")
        values = self.records.loc[record_id]
        assert suspects
        assert record_id not in self.findings
        if (seen := self.cleared.get(record_id)) is not None:
            assert any(values[name] != seen.get(name, values[name]) for name in suspects), "asked again without cause"
        if record_id in self.faulty:
            self.findings.add(record_id)
        else:
            self.cleared[record_id] = values.to_dict()
        people.answer(self.page, "2" if record_id in self.faulty else "1")

    def settle_repeated_fault_wrongly_and_change_it(self):
        while self.asked_id() not in self.repeated:
            self.review(1)
        self.page.get_by_role("link", name=f"Show all like this ({REPEATED - 1})").click()
        people.press(self.page, "Plausible")
        expect(self.page.get_by_text(f"{REPEATED} items are settled")).to_be_visible()
        self.page.wait_for_load_state()
        self.page.keyboard.press("b")
        expect(self.page.get_by_text("A new answer here changes them all")).to_be_visible()
        people.answer(self.page, "2")
        self.findings.update(self.repeated)

    def download(self, button):
        with self.page.expect_download() as download:
            people.press(self.page, button)
        return download.value

    def assert_counts_agree(self):
        page, count = self.page, len(self.findings)
        self.open_tab("Worklist")
        expect(page.locator(".stat", has_text="Findings").locator("strong")).to_have_text(str(count))
        self.open_tab("Findings")
        expect(page.locator(".lead")).to_contain_text(f"There are {count} findings")
        people.press(page, "Correction list")
        expect(page.get_by_role("link", name=f"All {count}", exact=True)).to_be_visible()
        listed = pd.read_csv(self.download("Download CSV").path(), dtype=str)
        assert sorted(listed["source_id"]) == sorted(self.findings)

    def open_queries(self):
        self.open_tab("Findings")
        people.press(self.page, "Queries")

    def send_workbooks(self):
        self.open_queries()
        books = unpacked(self.download("Download the workbooks").path().read_bytes())
        asked = [next(iter(row.values())) for book in books.values() for row in rows_in(book)]
        assert sorted(filter(None, asked)) == sorted(self.findings)
        return books

    def return_workbooks(self, books, answers):
        self.open_queries()
        back = packed({name: filled_in(book, answers) for name, book in books.items()})
        self.page.get_by_label("alone or as a zip").set_input_files(
            {"name": "back.zip", "mimeType": "", "buffer": back}
        )
        people.press(self.page, "Upload")

    def assert_fates(self, fixed, remaining):
        self.open_tab("Findings")
        people.press(self.page, "Since the previous extract")
        sentence = f"{fixed} of {fixed + remaining}. Remaining: {remaining}. New: {len(self.findings) - remaining}."
        expect(self.page.locator(".lead")).to_contain_text(sentence)


def test_three_months_lose_no_finding_and_ask_nothing_twice(product, browser, tmp_path):
    page = people.follow_link(browser, product.link, "admin")
    registry = Registry(page, product.address, tmp_path)

    people.upload(page, product.address, registry.write("january.csv", registry.records.index[JANUARY]))
    registry.arrive(JANUARY)
    registry.go_to_desk()
    registry.settle_repeated_fault_wrongly_and_change_it()
    registry.review()
    registry.assert_counts_agree()
    assert registry.cleared
    books = registry.send_workbooks()

    fixed = registry.repeated[:2]
    registry.records.loc[fixed, "sex"] = "M"
    registry.findings -= set(fixed)
    remaining = len(registry.findings)
    registry.deliver("february.csv", FEBRUARY, [*registry.follow_up("2025-02-01"), *fixed])
    registry.go_to_desk()
    registry.review()
    registry.assert_counts_agree()
    registry.assert_fates(len(fixed), remaining)

    registry.return_workbooks(books, {registry.repeated[2]: ["Corrected", "M", "A slip of ours"]})
    expect(page.get_by_text(f"Sent: {remaining - 1}. Overdue: 0. Answered: 1.")).to_be_visible()

    registry.records["insurer"] = ["public", "private"] * (MARCH.stop // 2)
    remaining = len(registry.findings)
    registry.deliver("march.csv", MARCH, registry.follow_up("2025-03-01"))
    registry.go_to_desk()
    registry.review()
    registry.assert_counts_agree()
    registry.assert_fates(0, remaining)
    registry.open_queries()
    expect(page.get_by_text("A slip of ours")).to_be_visible()
    assert page.faults == []
    assert "Traceback" not in product.log
