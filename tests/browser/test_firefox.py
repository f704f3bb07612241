"""The main walk in the system's Firefox. Playwright drives only its own build, so Marionette does."""

import shutil

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from meetscope.meeting.recording import probe
from tests.helpers import free_port, require, wait_until

FIND = """
const roots = [document, ...[...document.querySelectorAll("*")].map((e) => e.shadowRoot).filter(Boolean)];
return roots.flatMap((root) => [...root.querySelectorAll(arguments[0])]).find((e) => e.textContent.includes(arguments[1]));
"""


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    require(path, "needs Firefox on PATH")
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "media.cubeb.force_mock_context": True,  # in place of a sound card
        "media.cubeb.sandbox": False,
        "network.dns.disabled": True,  # so that it calls no one
    }
    log = str(tmp_path / "firefox.log")
    browser = Marionette(
        bin=path, port=free_port(), headless=True, prefs=preferences, gecko_log=log
    )
    try:
        browser.start_session()
        browser.set_window_rect(width=1360, height=900)
        yield browser
    finally:
        browser.cleanup()


def test_from_a_search_to_a_clip_and_an_offline_page(firefox, demo, tmp_path):
    def find(selector, text=""):
        return wait_until(lambda: firefox.execute_script(FIND, [selector, text]))

    def media(expression):
        return firefox.execute_script(
            f"const [media] = arguments; return {expression}", [find("video")]
        )

    def downloaded(label, pattern):
        find("dialog button", label).click()
        return wait_until(lambda: [f for f in tmp_path.glob(pattern) if f.stat().st_size])[0]

    def keys(text):
        firefox.actions.sequence("key", "keyboard").send_keys(text).perform()

    firefox.navigate(demo.replace("localhost", "127.0.0.1"))
    find("input[aria-label=Search]").send_keys(f"wheelchair{Keys.ENTER}")
    find(".hit .when").click()
    find(".line.current mark", "wheelchairs")
    heard = media("media.currentTime")
    wait_until(lambda: media("media.currentTime") > heard + 0.3)

    keys("k")
    find("[role=tab]", "Topics over time").click()
    find(".matrix canvas").click()
    assert media("media.currentTime") == pytest.approx(media("media.duration") / 2, abs=65)
    find(".names bdi")
    find("select").click()
    find("option", "1.5×").click()
    keys(f"k{Keys.ARROW_RIGHT}")
    assert media("[media.paused, media.playbackRate]") == [True, 1.5]

    find("button", "Share").click()
    find("input[value=stretch]").click()
    assert probe(downloaded("Download audio", "*.m4a")).duration == pytest.approx(45, abs=0.3)
    offline = downloaded("Download page", "*.html")
    firefox.go_back()
    find(".hit", "wheelchair")
    firefox.go_back()
    find(".overview")
    firefox.navigate(offline.as_uri())
    find(".controls .play").click()
    wait_until(lambda: media("media.currentTime") > 0.3 and not media("media.paused"))
    assert media("media.duration") == pytest.approx(45, abs=0.3)
