import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import COMMAND, require, serving

# Only a failing test waits this long. On busy cores, Streamlit's scripts alone can take 20 s to load.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    path = (
        os.environ.get("MEETSCOPE_CHROMIUM")
        or shutil.which("chromium")
        or shutil.which("chromium-browser")
    )
    require(path, "needs Chromium on PATH, or in MEETSCOPE_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Every test also checks that no script fails and that nothing is asked of another host."""
    page, problems = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    local = ("http://localhost:", "blob:", "data:", "file:")
    page.on(
        "request", lambda request: request.url.startswith(local) or problems.append(request.url)
    )
    yield page
    assert page.get_by_test_id("stException").count() == 0
    page.context.close()
    assert problems == []


@pytest.fixture(scope="package")
def demo(sample):
    with serving([*COMMAND, "serve"], {"MEETSCOPE_ARCHIVE": sample.folder}) as address:
        yield address


@pytest.fixture
def app(archive):
    """A server on the test's own archive."""
    with serving([*COMMAND, "serve"], {"MEETSCOPE_ARCHIVE": archive.folder}) as address:
        yield address
