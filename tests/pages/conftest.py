import pytest
from pages.chromium import faults_of, launched
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launched(playwright)


@pytest.fixture
def page(browser):
    """A page in headless Chromium. The test fails if a script does, or if it asks for anything outside."""
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        faults = faults_of(page)
        yield page
    assert not faults
