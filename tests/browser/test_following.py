"""From the Topics page to a briefing that plays offline."""

import re

import pytest
from playwright.sync_api import expect

from meetscope.assets import SAMPLE, SAMPLE_CHECK_INS
from tests.browser.actions import go_to, search
from tests.browser.test_states import assert_sound
from tests.helpers import wait_until


@pytest.fixture
def team(archive, encoder):
    archive.add(*sorted(SAMPLE_CHECK_INS.glob("*.vtt"))[:2], *SAMPLE.glob("*Permit*"))
    archive.add_bookmark("Permit and suppliers", 60, "Chase the factory")
    return archive


def test_a_topic_is_followed_edited_and_briefed(page, team, app, tmp_path):
    page.goto(f"{app}/topics")
    permit = page.locator("li.lane", has_text="Permit")
    expect(permit.locator(".mark")).to_have_count(3)
    expect(permit.locator(".mark.debated")).to_have_attribute("title", re.compile("3 Mar 2026"))
    assert_sound(page)
    permit.get_by_role("link", name="Permit").click()
    expect(page.locator(".day > :first-child")).to_have_text(
        ["3 Feb 2026", "3 Mar 2026", "17 Mar 2026"]
    )
    assert_sound(page)

    page.get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Name").fill("<b>City</b> *hall*")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator(".thread h1")).to_have_text("<b>City</b> *hall*")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".thread h1")).to_have_text("Permit")

    page.get_by_role("checkbox", name="All in the briefing").check()
    page.locator(".rows .tick input").first.uncheck()
    page.locator(".rows h2 a").last.click()
    page.get_by_role("tab", name="Bookmarks").click()
    page.get_by_role("checkbox", name="Briefing").check()
    page.get_by_role("tab", name="Chapters").click()
    page.get_by_role("link", name="Before, 3 Mar 2026").first.click()
    expect(page.locator(".heading")).to_contain_text("3 Mar 2026")
    go_to(page, "Search")
    search(page, "wetsuit")
    page.locator(".hit-row .tick input").first.check()
    page.get_by_role("link", name="Open the briefing (4)").click()
    expect(page.locator(".briefing")).to_contain_text("4 things from 3 meetings")
    assert_sound(page)

    team.remove(team.meetings()[1])
    page.reload()
    expect(page.locator(".briefing")).to_contain_text("1 more that you ticked cannot be found")
    page.get_by_role("textbox", name="Title").fill("For the board")
    with page.expect_download() as download:
        page.get_by_role("button", name="Offline page").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert path.name == "For the board.html"

    page.goto(path.as_uri())
    expect(page.locator("h2 bdi")).to_have_text(["Check-in", "Permit and suppliers"])
    expect(page.locator(".note")).to_have_text("Chase the factory")
    moments = page.locator("button.moment")
    page.get_by_role("button", name="Play all").click()
    expect(moments.nth(0)).to_have_attribute("aria-pressed", "true")
    page.locator("audio").evaluate("audio => audio.playbackRate = 8")
    wait_until(lambda: page.locator("audio").evaluate("audio => audio.currentTime > 8"))
    expect(moments.nth(0)).to_have_attribute("aria-pressed", "false")
    expect(page.get_by_role("button", name="Play all")).to_be_visible()
