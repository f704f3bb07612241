"""A meeting's page on one invented call with video and a busy chat: its views, search and sharing."""

import re

import pytest
from playwright.sync_api import expect

from meetscope import Archive
from meetscope.structure.boundaries import turn_boundaries
from meetscope.structure.turns import transitions
from tests.browser.actions import in_address, media, open_meeting, position
from tests.browser.test_states import CROWD, assert_sound
from tests.helpers import (
    COMMAND,
    add,
    long_talk,
    record_of,
    serving,
    vtt,
    wait_until,
    write,
    write_recording,
)

SAID = {
    20: "The wheelbarrows are in the shed.",
    21: "Señora Ávila oiled both of them.",
    150: "One wheelbarrow has gone.",
}
CHAT = """00:02:03\tNoor:\tWhose wheelbarrow is the red one?
00:02:10\tOtto:\tReacted to "Whose wheelbarrow is..." with 👍
00:02:11\tLena:\tReacted to "Whose wheelbarrow is..." with 👍
00:10:00\tLena:\tLunch is at one.
00:12:00\tOtto:\tReplying to "Whose wheelbarrow is..."

Mine, from the scrapyard.
"""


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder = tmp_path_factory.mktemp("call")
    groups = [(60, CROWD[:5]), (60, CROWD[5:10]), (30, CROWD[10:15]), (30, CROWD[10:13])]
    parts = [long_talk(seed, count, people) for seed, (count, people) in enumerate(groups)]
    turns = [(who, text) for part in parts for *_, who, text in part]
    lines = [(6 * n, 6 * n + 5, who, SAID.get(n, text)) for n, (who, text) in enumerate(turns)]
    write(folder / "files/Harvest 2026-03-02.vtt", vtt(lines))
    write(folder / "files/Harvest 2026-03-02.chat.txt", CHAT)
    write(folder / "files/Pruning 2026-03-09.vtt", vtt(long_talk(7, 400)))
    archive = Archive(folder / "archive")
    add(archive, folder / "files")
    video = write_recording(folder / "video.mp4", 140, "aac", "libx264")
    archive.add(video, into="Harvest", analyse=False)
    archive.edit("Harvest", url="http://localhost:1/of-no-use-to-others.mp4")
    with serving([*COMMAND, "serve"], {"MEETSCOPE_ARCHIVE": archive.folder}) as address:
        yield address, archive


def visit(page, call, extra="", title="Harvest"):
    open_meeting(page, call[0], call[1].meeting(title), extra)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_matrix_is_one_click_away_and_its_sensitivity_is_in_the_address(page, call):
    turns = transitions(record_of(call[1], "Harvest"))
    assert len(turn_boundaries(turns, 7.5)) == 2
    visit(page, call)
    expect(page.get_by_role("tab", selected=True)).to_have_text("Recap")
    page.get_by_role("tab", name="Turns over time").click()
    expect(page.locator(".matrix canvas")).to_be_in_viewport(ratio=0.95)
    expect(page.locator(".sensitivity")).to_contain_text("3 changes")
    page.get_by_role("slider", name="Sensitivity").press("Home")
    wait_until(lambda: in_address(page, "sensitivity") == "1")
    page.reload()
    expect(page.locator(".sensitivity")).to_contain_text("2 changes")
    expect(page.locator(".listed .time")).to_have_text(["0:00", "6:00", "12:00"])
    assert_sound(page)

    page.get_by_role("button", name="6 others").click()
    dots = page.locator(".timeline .dot").evaluate_all("all => all.map((i) => i.style.background)")
    assert len(set(dots)) == len(dots) == 15


def test_chat_lies_beside_the_talk_and_search_finds_both(page, call):
    visit(page, call, "&t=60")
    thread = page.locator('.line[data-line="20"] + .chat .thread')
    expect(thread.locator(".reaction")).to_have_text("👍 2")
    expect(thread.locator(".replies .said")).to_have_text("Mine, from the scrapyard.")
    button(page, "Talk").click()
    expect(thread).to_be_hidden()

    box, count = page.get_by_role("textbox", name="Search this meeting"), page.locator(".matches")
    shown = page.locator(".shown mark")
    box.fill("zebra")
    box.press("Enter")
    expect(count).to_contain_text("No matches")
    assert (position(page), media(page, "media.paused")) == (60, True)
    box.fill("wheelbarrows")
    for place, word in enumerate(("wheelbarrows", "wheelbarrow", "wheelbarrow"), 1):
        box.press("Enter")
        expect(count).to_contain_text(f"{place} of 3")
        expect(shown).to_have_text(word)
        expect(shown).to_be_in_viewport()
    for typed, word in (("senora av", "Señora Áv"), ("yard", "yard")):
        box.fill(typed)
        box.press("Enter")
        expect(count).to_contain_text("1 of 1")
        expect(shown).to_have_text(word)


def test_lines_and_a_drag_on_the_timeline_are_shared_as_a_stretch(page, call, tmp_path):
    visit(page, call, "&t=120")
    lines = page.locator(".line")
    expect(lines.nth(21)).to_be_in_viewport()
    lines.nth(20).drag_to(lines.nth(21))
    button(page, "Share this").click()
    said = call[1].read("Harvest")
    assert said[20].speaker != said[21].speaker
    assert page.locator("blockquote").text_content().splitlines() == [
        f"{said[20].speaker}: “{SAID[20]}”",
        f"{said[21].speaker}: “{SAID[21]}”",
        "— Harvest, 2 Mar 2026, 2:00–2:11",
    ]
    assert_sound(page)
    with page.expect_download() as download:
        button(page, "Download page").click()
    download.value.save_as(tmp_path / "stretch.html")
    for name, time in (("From", "2.02"), ("To", "2:04")):
        page.get_by_label(name, exact=True).fill(time)
    expect(page.locator("blockquote")).to_contain_text("“… are in …”")

    page.keyboard.press("Escape")
    canvas = page.locator(".timeline canvas")
    width = canvas.bounding_box()["width"]
    ends = [{"x": share * width, "y": 90} for share in (0.25, 0.5)]
    canvas.drag_to(canvas, source_position=ends[0], target_position=ends[1])
    # A line starts every six seconds, and lasts five.
    expect(page.locator(".stretch")).to_contain_text("4:30–8:59")
    expect(page.locator(".picked")).to_have_count(45)
    page.keyboard.press("Escape")
    expect(page.locator(".stretch")).to_be_hidden()

    page.goto((tmp_path / "stretch.html").as_uri())
    expect(lines).to_have_text([SAID[20], SAID[21]])
    expect(page.get_by_role("tab")).to_have_text(["Talk time"])
    expect(page.locator(".speakers td").nth(1)).to_have_css("box-shadow", "none")
    expect(page.locator("[data-row=hot]")).to_have_count(0)
    page.get_by_role("textbox", name="Search this meeting").fill("oil")
    expect(page.locator("mark")).to_have_text("oil")


def test_a_correction_leaves_the_reader_in_place(page, call):
    visit(page, call, "&t=600", "Pruning")
    page.keyboard.press("e")
    page.get_by_role("textbox", name="What was said").wait_for()
    page.locator("h1").click()
    page.keyboard.press("Escape")
    expect(page.locator("form.draft")).to_have_count(0)
    expect(button(page, "Back to the playhead")).to_be_hidden()

    line = page.locator('.line[data-line="300"]')
    page.locator(".scroller").hover()
    page.mouse.wheel(0, 100)
    expect(button(page, "Back to the playhead")).to_be_visible()
    line.hover()
    button(page, "Correct this line").click()
    page.get_by_role("textbox", name="What was said").fill("Quinces.")
    top = line.bounding_box()["y"]
    button(page, "Save").click()
    expect(line).to_contain_text("Quinces.")
    wait_until(lambda: line.bounding_box()["y"] == pytest.approx(top, abs=30), 5)


def test_a_link_to_before_a_trim_opens_at_its_start(page, call):
    call[1].edit("Pruning", trim=(300, None))
    visit(page, call, "&t=100", "Pruning")
    call[1].undo()
    assert position(page) == 300


def test_keys_after_the_speed_menu_a_large_picture_and_a_refusal(page, call):
    visit(page, call, "&t=30")
    page.get_by_label("Speed").click()
    for key in ("ArrowDown", "Enter", "ArrowRight", "m"):
        page.keyboard.press(key)
    assert media(page, "[media.playbackRate, media.currentTime, media.muted]") == [1.25, 35, True]
    page.keyboard.press("K")
    button(page, "Larger picture").click()
    assert media(page, "[media.paused, media.clientWidth > 700]") == [False, True]

    page.keyboard.press("k")
    media(page, "void (media.play = () => Promise.reject(new DOMException('', 'NotAllowedError')))")
    page.keyboard.press("k")
    expect(page.get_by_role("alert")).to_contain_text("Press Play")


def test_on_a_phone_the_picture_and_the_words_are_under_the_controls(page, call):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, call, "&t=120")
    expect(page.locator("video")).to_be_in_viewport(ratio=1)
    expect(page.locator(".line.current")).to_be_in_viewport()
    assert_sound(page)
    page.locator(".line.current").click(modifiers=["Shift"])
    play, clear, copy, share = (
        button(page, name).bounding_box()["y"]
        for name in (
            "Play this stretch",
            "Clear the selection (Esc)",
            "Copy quotation",
            "Share this",
        )
    )
    assert play == clear < copy == pytest.approx(share, abs=1)


def test_on_a_phone_a_reload_keeps_the_tab_and_shows_it(page, call):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, call, "&t=120")
    chosen = page.get_by_role("tab", selected=True)
    expect(chosen).to_have_text("Transcript")
    for name, noted in (("Talk time", "speakers"), ("Recap", None)):
        page.get_by_role("tab", name=name).click()
        wait_until(lambda noted=noted: in_address(page, "view") == noted)
        page.reload()
        expect(chosen).to_have_text(name)
        expect(chosen).to_be_in_viewport(ratio=0.99)
        assert page.locator(".panel").evaluate("one => one.scrollWidth - one.clientWidth") == 0


def test_a_link_shows_its_line_however_tall_the_lines_before_it(page, app, archive, tmp_path):
    lines = [(20 * n, 20 * n + 19, "AB"[n % 2], f"{SAID[20]} " * 8) for n in range(240)]
    add(archive, write(tmp_path / "Lecture.vtt", vtt(lines)))
    page.set_viewport_size({"width": 390, "height": 844})
    open_meeting(page, app, archive.meeting("Lecture"), f"&t={20 * 158}")
    expect(page.locator('.line.current[data-line="158"]')).to_be_in_viewport()


@pytest.mark.parametrize(("asked", "first"), [("", "views"), ("&find=frost", "timed")])
def test_a_reload_keeps_the_order_of_the_page(page, app, orchard, asked, first):
    open_meeting(page, app, orchard, asked)
    page.get_by_label("Search this meeting").fill("heaters")
    if asked:
        page.get_by_role("tab", name="Talk time").click()
    expect(page).to_have_url(re.compile("view=" if asked else "find=heaters"))
    page.reload()
    expect(page.locator(".main > section").first).to_have_class(first)


def test_talk_that_is_close_in_meaning_is_offered_where_no_word_matches(
    page, app, archive, orchard, encoder
):
    archive.analyse()
    open_meeting(page, app, orchard)
    page.get_by_label("Search this meeting").fill("watering")
    expect(page.get_by_text("No matches")).to_be_visible()
    assert page.locator(".line mark").count() == 0
    page.get_by_role("button", name=re.compile(r"\d similar")).click()
    expect(page.locator(".line mark").last).to_contain_text("irrigation pump")
    count = page.locator(".matches [role=status]")
    expect(count).to_have_text(re.compile(r"1 of \d similar"))
    expect(page.locator("[data-row=matches]")).to_have_text("Similar")

    wait_until(lambda: in_address(page, "similar"))
    page.reload()
    expect(count).to_have_text(re.compile(r"1 of \d similar"))
    page.get_by_label("Search this meeting").fill("sprinklers")
    expect(count).to_have_text("No matches")
    assert page.locator(".line mark").count() == 0


def test_a_reload_stays_on_a_line_that_starts_between_tenths(page, app, archive, tmp_path):
    lines = [(1, 5.43, "Ines", "Who does it?"), (5.43, 9, "Karl", "I will.")]
    add(archive, write(tmp_path / "Rota.vtt", vtt(lines)))
    open_meeting(page, app, archive.meeting("Rota"))
    page.locator(".line").last.click()
    wait_until(lambda: float(in_address(page, "t") or 0) > 5)
    page.reload()
    expect(page.locator(".line.current")).to_contain_text("I will.")
