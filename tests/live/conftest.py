"""One whole site on the sample catalog, with real workers, and Chromium to visit it."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.live.browsing import ADMIN, PASSWORD, new_page
from tests.local.site import Site

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("live") / "home") as site:
        yield site


@pytest.fixture(scope="package")
def key(site):
    return site.run("api_key", "tests").strip()


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser, site):
    """A visitor who has not been here before."""
    page = new_page(browser, site)
    yield page
    page.context.close()


@pytest.fixture(scope="package")
def admin_page(browser, site):
    """The admin, made through the one-time link that the first start printed."""
    page = new_page(browser, site)
    page.goto(re.search(r"http://\S+/setup/\S+", site.output)[0])
    page.fill("[name=email]", ADMIN)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.get_by_role("button", name="Create the admin").click()
    page.wait_for_url("**/admin/")
    return page
