"""Three things that people come to do, from start to finish."""

import re

import pytest
from playwright.sync_api import expect

from meetscope.assets import SAMPLE
from meetscope.meeting.recording import probe
from tests.browser.actions import media, open_meeting, position, search, type_into, upload
from tests.helpers import (
    COMMAND,
    find,
    hot_spots_of,
    recap_of,
    serving,
    talk_about,
    vtt,
    wait_until,
    write,
)


def test_from_a_messy_pile_of_files_to_a_clip_for_a_colleague(page, app, archive, tmp_path):
    files = [
        *SAMPLE.glob("*Battery*"),
        write(tmp_path / "broken.srt", "junk"),
        write(tmp_path / "pears.vtt.txt", vtt(talk_about("pears"))),
    ]
    page.goto(app)
    page.get_by_role("link", name="Import meetings").click()
    upload(page, "Transcripts", files)
    page.get_by_role("button", name="Import 4 files").click()
    expect(page.locator(".imported")).to_contain_text("1 failed, 2 added, 1 updated")
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)

    page.get_by_role("link", name="Battery test results").first.click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("tab", name="Speakers").click()
    page.get_by_role("textbox", name="New name").fill("Dani Reyes")
    page.get_by_role("button", name="Save speaker").click()
    expect(page.locator(".timeline")).to_contain_text("Dani Reyes")

    page.get_by_role("link", name="Search").click()
    search(page, "that thing about cutting up a diving wetsuit")
    expect(page.locator(".hit").first).to_contain_text("Dani Reyes")
    page.locator(".hit .when").first.click()
    wait_until(lambda: media(page, "media.played.length"))
    page.keyboard.press("Space")
    heard = position(page)

    page.keyboard.press("b")
    page.get_by_role("textbox", name="Note for").fill("Expenses claim")
    page.keyboard.press("Enter")
    page.get_by_role("tab", name="Bookmarks").wait_for()
    page.keyboard.press("e")
    page.get_by_role("textbox", name="What was said").fill("I cut up my drysuit.")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".transcript")).to_contain_text("drysuit")
    assert [find(archive, word)[0].start for word in ("expenses", "drysuit")] == pytest.approx(
        [heard] * 2, abs=5
    )

    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_role("radio", name="A stretch").check()
    expect(page.get_by_role("textbox", name="From")).to_have_value(f"{heard // 60}:{heard % 60:02}")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download audio").click()
    assert probe(download.value.path()).duration == pytest.approx(45, abs=0.3)


def test_catching_up_on_a_missed_meeting(page, demo, sample):
    page.goto(f"{demo}/meetings")
    page.get_by_role("button", name="Length").click()
    expect(page.locator("td.title a").first).to_have_text("Launch planning")
    page.locator("td.title a").first.click()
    expect(page.locator("h1")).to_have_text("Launch planning")
    entry = sample.meeting("Launch planning")
    page.locator(".outcome").get_by_role("button", name="the job advert").click()
    expect(page.locator(".line.current")).to_contain_text("the job advert")
    page.get_by_role("tab", name="Chapters").click()
    page.locator(".entry .row .item").nth(2).click()
    assert position(page) == pytest.approx(recap_of(sample, entry).chapters[2].start, abs=2)

    first, second, *_ = hot_spots_of(sample, entry).highlights(2)
    page.get_by_role("tab", name="Hot moments").click()
    page.get_by_role("button", name="2 min", exact=True).click()
    assert position(page) == pytest.approx(first[0], abs=2)
    media(page, f"media.currentTime = {first[1] - 0.5}")
    wait_until(lambda: position(page) == pytest.approx(second[0], abs=2), 10)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1440)])
def test_the_demo(page, tmp_path, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": width * 9 // 16})
    own = tmp_path / "own"
    # With no model and no way to download one, as on a train.
    env = {
        "XDG_CACHE_HOME": tmp_path,
        "HF_HUB_CACHE": tmp_path,
        "HF_HUB_OFFLINE": 1,
        "MEETSCOPE_ARCHIVE": own,
    }
    with serving([*COMMAND, "demo"], env) as address:
        page.goto(address)
        expect(page.get_by_text("Synthetic sample")).to_be_visible()
        page.get_by_role("link", name="coin cell").click()
        page.locator(".hit .when").first.click()
        wait_until(lambda: media(page, "media.played.length"))
        expect(page.locator(".timeline")).to_be_in_viewport(ratio=1)
        page.get_by_role("link", name="People").click()
        type_into(page, "Vocal people", "Daniel Reyes")
        expect(page.locator("li").filter(has_text="expected").first).to_contain_text(
            "Battery test results"
        )
        page.keyboard.press("Escape")
        page.locator(".grid td a").first.click()
        expect(page.locator("h1")).to_have_text("Pilot kickoff")
    assert not own.exists()


def test_read_only_hides_editing_and_import(page, sample):
    with serving(
        [*COMMAND, "serve", "--read-only"], {"MEETSCOPE_ARCHIVE": sample.folder}
    ) as address:
        open_meeting(page, address, sample.meetings()[0])
        expect(page.get_by_role("button", name="Share", exact=True)).to_be_visible()
        expect(page.get_by_role("button", name=re.compile("Edit|Bookmark"))).to_have_count(0)
        expect(page.get_by_role("link", name="Import")).to_have_count(0)
