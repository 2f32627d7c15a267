"""A notebook's page on the course site, as a student uses it."""

import json
from dataclasses import dataclass

from playwright.sync_api import Page, expect


@dataclass
class SitePage:
    page: Page

    @property
    def notebook(self):
        return self.page.frame_locator("iframe")

    @property
    def notices(self):
        return self.page.locator("#notices")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def expect_status(self, text):
        """Unlike `expect`, which comes to look only once a second, this returns at once."""
        has_text = "text => document.getElementById('status')?.textContent === text"
        self.page.wait_for_function(has_text, arg=text, polling=50)

    def cell(self, text):
        return self.notebook.locator(".jp-Cell", has_text=text).first

    def write(self, text, instead_of):
        """Select all of the cell that holds `instead_of`, and type over it."""
        self.cell(instead_of).locator(".cm-content:visible, .jp-MarkdownOutput:visible").click()
        expect(self.notebook.locator(".cm-content:focus")).to_be_visible()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def choose(self, menu, item):
        self.notebook.locator(".lm-MenuBar-item", has_text=menu).click()
        self.notebook.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def download(self):
        with self.page.expect_download() as download:
            self.page.locator("#download").click()
        return download.value

    def downloaded_sources(self):
        cells = json.loads(self.download().path().read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells]

    def upload(self, name, content):
        self.press("Your work")
        with self.page.expect_file_chooser() as chooser:
            self.press("Upload a copy")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
