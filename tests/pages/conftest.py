import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def page():
    """A page in headless Chromium. The test fails if a script does, or if it asks for anything outside."""
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        inside = ("file:", "data:", "blob:", "http://127.0.0.1:")
        page.on("request", lambda request: request.url.startswith(inside) or faults.append(request.url))
        yield page
        browser.close()
    assert not faults
