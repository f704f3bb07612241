import math
from itertools import combinations

import pytest
from playwright.sync_api import expect

from meetscope.choices import Format
from tests.browser.actions import (
    click_at,
    click_track,
    in_address,
    media,
    open_meeting,
    position,
    search,
    wait_for_the_whole_page,
)
from tests.helpers import add, record_of, vtt, wait_until, write, write_recording


@pytest.fixture
def launch(sample):
    return sample.meeting("Launch planning")


def test_a_click_on_a_hit_plays_the_words(page, demo, sample, launch):
    meeting = record_of(sample, launch)
    spoken = meeting.words.start[meeting.word_texts.index("wheelchairs")]
    page.goto(demo)
    search(page, "wheelchair")
    page.locator(".hit .when").first.click()
    expect(page.locator(".transcript mark")).to_have_text("wheelchairs")
    wait_until(lambda: media(page, "media.played.length && !media.paused"))
    assert 0 <= spoken - media(page, "media.played.start(0)") <= 1
    page.go_back()
    expect(page.locator(".hit mark").first).to_have_text("wheelchairs")


def test_a_browser_without_ogg_is_sent_mp4(page, demo, sample):
    page.add_init_script("HTMLMediaElement.prototype.canPlayType = () => ''")
    with page.expect_response("**/recordings/*") as recording:
        open_meeting(page, demo, sample.meeting("Rider privacy"), "&t=40")
    assert recording.value.headers["content-type"] == "video/mp4"
    page.keyboard.press("k")
    wait_until(lambda: media(page, "media.currentTime") > 40.2, 20)


def test_clicks_on_the_raster_the_track_and_both_matrices_seek_without_a_rerun(
    page, demo, sample, launch
):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    open_meeting(page, demo, launch)
    assert media(page, "media.currentTime") == record_of(sample, launch).first_speech
    wait_for_the_whole_page(page)
    page.wait_for_timeout(1000)
    sent.clear()
    for row, across in (("speaker", 0.5), ("hot", 0.25)):
        click_track(page, row, across)
        assert media(page, "media.currentTime") == pytest.approx(across * launch.duration, abs=4)
    for tab, minute, explained in (("Turns", 3, "Priya Nair"), ("Topics", 12, "lock")):
        page.get_by_role("tab", name=f"{tab} over time").click()
        click_at(page.locator(".matrix canvas"), (minute + 0.5) / 21, 1.5 / 21)
        assert media(page, "media.currentTime") == pytest.approx(60 * minute, abs=2)
        expect(page.locator(".matrix .tooltip")).to_contain_text(explained)
    assert sent == []


def test_keys_zoom_and_reload(page, demo, launch):
    open_meeting(page, demo, launch, "&t=600")
    for key in ("ArrowRight", "ArrowRight", ">", "+", "+"):
        page.keyboard.press(key)
    assert media(page, "[media.currentTime, media.playbackRate, media.paused]") == [610, 1.25, True]
    click_track(page, "speaker", 0.99)
    assert 700 < position(page) < 800
    page.keyboard.press("Space")
    paused_at = media(page, "media.paused && media.currentTime")
    wait_until(lambda: float(in_address(page, "t")) == pytest.approx(paused_at, abs=0.1))
    page.reload()
    wait_until(lambda: media(page, "media.currentTime") == pytest.approx(paused_at, abs=0.2))


def test_playback_survives_everything_on_the_page(page, demo, launch):
    open_meeting(page, demo, launch)
    page.get_by_role("button", name="Play", exact=True).click()
    media(page, "media.onpause = media.onemptied = () => (window.wasInterrupted = true)")
    page.get_by_role("textbox", name="Search this meeting").fill("spreadsheet")
    page.keyboard.press("Enter")
    expect(page.locator(".matches")).to_contain_text("of")
    page.get_by_role("tab", name="Turns over time").click()
    page.get_by_role("slider", name="Sensitivity").press("Home")
    for opener, inside in (("Share", "Download page"), ("Edit", "Save")):
        page.get_by_role("button", name=opener, exact=opener == "Share").click()
        page.get_by_role("button", name=inside).first.wait_for()
        page.keyboard.press("Escape")
    before = position(page)
    page.get_by_role("button", name="Previous match").click()  # from the first to the last
    assert position(page) > before
    assert media(page, "[media.paused, window.wasInterrupted ?? false]") == [False, False]


def test_without_a_recording_a_click_moves_the_transcript(page, app, archive, icsi):
    add(archive, icsi / "Bmr005.mrt")
    [entry] = archive.meetings()
    open_meeting(page, app, entry)
    click_track(page, "speaker", 0.6)
    line = page.locator(".line.current")
    expect(line).to_be_in_viewport()
    assert record_of(archive, entry).utterances.start[
        int(line.get_attribute("data-line"))
    ] == pytest.approx(0.6 * entry.duration, abs=25)


def test_video_and_text_that_looks_like_markup(page, app, archive, tmp_path):
    trap = "&lt;img src=x onerror=alert(1)&gt; ![a](http://localhost:1/a.png) **bold**"
    write_recording(tmp_path / "![b](x) **c**.mp4", 6, "aac", "libx264")
    add(
        archive,
        write(
            tmp_path / "![b](x) **c**.vtt",
            vtt([(1, 5, "&lt;img src=y&gt;", f"Frost {trap}"), (5, 6, "**K**", "Yes.")]),
        ),
    )
    page.goto(app)
    search(page, "frost")
    expect(page.locator(".hit")).to_contain_text(
        "<img src=x onerror=alert(1)> ![a](http://localhost:1/a.png) **bold**"
    )
    page.locator(".hit").click()
    expect(page.locator("h1")).to_have_text("![b](x) **c**")
    expect(page.locator("video")).to_be_visible()
    wait_until(lambda: media(page, "media.videoWidth") == 160)
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("tab", name="Speakers").click()
    page.get_by_role("button", name="Save speaker").wait_for()
    assert page.locator('img:not([data-testid*="Logo"]), strong').count() == 0


@pytest.mark.parametrize("highlights", [None, 2])
def test_an_exported_page_plays_offline(page, sample, tmp_path, highlights):
    entry = sample.meeting("Launch planning" if highlights else "Rider privacy")
    page.goto(
        write(
            tmp_path / "page.html", sample.export(entry, Format.PAGE, highlights=highlights)
        ).as_uri()
    )
    click_track(page, "speaker", 0.5)
    duration = wait_until(lambda: media(page, "media.played.length && media.duration"))
    assert duration == pytest.approx(110 if highlights else entry.duration, abs=15)
    assert position(page) == pytest.approx(duration / 2, abs=3)
    expect(page.locator(".line.current")).to_be_in_viewport()


def test_a_small_matrix_numbers_its_chapters_and_a_large_one_names_them(page, demo, sample):
    meeting = sample.meeting("Launch planning")
    titles = [chapter.title for chapter in sample.chapters(meeting)]
    page.set_viewport_size({"width": 390, "height": 800})
    open_meeting(page, demo, meeting, "&view=topics")
    expect(page.locator(".numbered span")).to_have_text(
        [f"{n} {x}" for n, x in enumerate(titles, 1)]
    )
    numbers = page.locator(".names > *")
    assert numbers.all_inner_texts() == [str(n + 1) for n in range(len(titles))]
    corners = [(box["x"], box["y"]) for box in (one.bounding_box() for one in numbers.all())]
    assert min(math.dist(*pair) for pair in combinations(corners, 2)) > 15
    for part in (page.locator(".matrix canvas"), page.get_by_role("slider", name="Sensitivity")):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size({"width": 1366, "height": 640})
    expect(page.locator(".numbered")).to_be_hidden()
    page.set_viewport_size({"width": 1400, "height": 900})
    expect(page.locator(".numbered")).to_be_hidden()
    # The names are laid out a frame after the window is resized.
    wait_until(lambda: set(page.locator(".names > *").all_inner_texts()) == set(titles), 10)
