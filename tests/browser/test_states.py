"""Every page, on meetings of awkward shapes: it draws, fits the window, and passes axe-core."""

import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from meetscope import Archive
from meetscope.assets import SAMPLE
from meetscope.meeting.readers import read_meeting
from tests.browser.actions import (
    click_track,
    media,
    open_meeting,
    position,
    wait_for_the_whole_page,
)
from tests.helpers import COMMAND, add, serving, vtt, wait_until, write, write_recording

SENTENCES = [text for path in sorted(SAMPLE.glob("*.vtt")) for text in read_meeting(path).texts]
CROWD = [
    f"{first} {last}"
    for first in ("Ana", "Bartholomew", "Chen", "Dmitri", "Eszter", "Farouk", "Gwen", "Hiroshi")
    for last in ("Ito", "Müller", "Featherstonehaugh-Smythe", "Okoro", "da Silva")
]
SHAPES = {
    "No speakers": (600, [None]),
    "One speaker": (600, CROWD[:1]),
    "Forty speakers": (3000, CROWD),
    "Thirty seconds": (30, CROWD[:2]),
    "Eight hours": (8 * 3600, CROWD[::8]),
    "Recording moved": (300, CROWD[3:6]),
}


def write_awkward_meetings(folder):
    for title, (seconds, people) in SHAPES.items():
        chance = random.Random(title)
        lines = [
            (at, at + 4.5, chance.choice(people), chance.choice(SENTENCES))
            for at in range(0, seconds - 4, 5)
        ]
        write(folder / f"{title}.vtt", vtt(lines))
    turns = (f"SPEAKER x 1 {at} 9 <NA> <NA> S{at % 3} <NA> <NA>" for at in range(0, 600, 10))
    write(folder / "No words.rttm", "\n".join(turns))
    write_recording(folder / "Recording moved.ogg", seconds=300)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    write_awkward_meetings(folder / "files")
    archive = Archive(folder / "archive")
    add(archive, folder / "files")
    (folder / "files/Recording moved.ogg").unlink()
    with serving([*COMMAND, "serve"], {"MEETSCOPE_ARCHIVE": archive.folder}) as address:
        yield address, archive


def assert_sound(page):
    """Streamlit's own widgets are not ours to mend, so axe looks only at our components."""
    ours = page.locator(".meetscope")
    ours.first.wait_for()
    wait_for_the_whole_page(page)
    overflows = ours.evaluate_all("parts => parts.map((p) => p.scrollWidth - p.clientWidth)")
    assert max(overflows) <= 1
    context = {"fromShadowDom": ['[data-testid="stBidiComponentIsolated"]', ".meetscope"]}
    found = Axe().run(page, context, {"resultTypes": ["violations"]}).response
    assert found["passes"]
    assert [
        (violation["id"], violation["nodes"][0]["html"], violation["nodes"][0]["failureSummary"])
        for violation in found["violations"]
        if violation["impact"] in ("serious", "critical")
    ] == []


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("No speakers", "does not say who is speaking"),
        ("One speaker", "has one speaker"),
        ("Forty speakers", "31 others"),
        ("Thirty seconds", "too short to compare"),
        ("Recording moved", "has been moved or deleted"),
    ],
)
def test_a_meeting_says_what_it_cannot_show(page, awkward, title, words):
    address, archive = awkward
    open_meeting(page, address, archive.meeting(title))
    page.get_by_role("tab", name="Turns over time").click()
    expect(page.locator(".player")).to_contain_text(words)
    assert_sound(page)


def test_turns_without_words(page, awkward):
    address, archive = awkward
    [entry] = [entry for entry in archive.meetings() if entry.title not in SHAPES]
    open_meeting(page, address, entry)
    expect(page.locator(".transcript")).to_contain_text("has no words")
    assert_sound(page)


def test_the_end_of_eight_hours_is_a_click_away(page, awkward):
    address, archive = awkward
    archive.views.player("Eight hours")  # Analysed here, so that the page's wait is for the page.
    open_meeting(page, address, archive.meeting("Eight hours"))
    click_track(page, "speaker", 0.95)
    line = page.locator(".line.current")
    expect(line).to_be_in_viewport()
    assert 5 * int(line.get_attribute("data-line")) == pytest.approx(0.95 * 8 * 3600, abs=60)
    expect(page.locator(".line")).to_have_count(8 * 3600 // 5)
    expect(line).to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_page_in_each_scheme(page, awkward, demo, sample, scheme):
    page.emulate_media(color_scheme=scheme)
    meeting = f"meeting?id={sample.meeting('Rider privacy').id}&find=court"
    for address in (
        f"{awkward[0]}/meetings",
        f"{awkward[0]}/people",
        f"{demo}/people",
        f"{demo}/person?name=Priya+Nair",
        f"{demo}/actions",
        f"{demo}/?q=why+does+unlocking+fail",
        f"{demo}/{meeting}",
    ):
        page.goto(address)
        assert_sound(page)


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def test_from_a_question_to_a_bookmark_by_keyboard_alone(page, app, archive):
    add(archive, *SAMPLE.glob("*privacy*"))
    page.goto(app)
    tab_to(page, page.get_by_role("textbox", name="Search", exact=True))
    page.keyboard.type("court order\n")
    tab_to(page, page.locator(".hit").first)
    page.keyboard.press("Enter")
    wait_until(lambda: media(page, "media.played.length"))
    page.keyboard.press("k")
    heard = position(page)
    page.keyboard.press("b")
    expect(page.get_by_role("textbox", name="Note for")).to_be_focused()
    page.keyboard.type("Ask legal\n")
    page.keyboard.press("j")
    tab_to(page, page.get_by_role("tab", name="Bookmarks"))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("button", name="Ask legal"))
    page.keyboard.press("Space")
    assert position(page) == pytest.approx(heard, abs=2)
