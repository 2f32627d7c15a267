"""Real Chromium and real JupyterLab. Without Chromium these tests skip, but never in CI."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.jupyterlab import PATIENCE_S, find_chromium, serve

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="session")
def browser():
    # The shell is lighter: it draws no window around each page.
    chromium = shutil.which("chromium-headless-shell") or find_chromium()
    if chromium is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not installed (on Debian: apt-get install chromium-headless-shell)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 1000}) as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    """A JupyterLab server on an empty folder, `lab.root`."""
    with serve(tmp_path_factory.mktemp("lab")) as server:
        yield server
