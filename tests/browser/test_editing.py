"""Two tabs, text typed without Enter, and second tries."""

import pytest
from playwright.sync_api import expect

from meetscope.assets import SAMPLE
from meetscope.meeting.recording import probe
from tests.browser.actions import has_ink, open_meeting, upload
from tests.helpers import add, find, said, talk_about, vtt, wait_until, write, write_recording


def open_edit(page, app, meeting, tab="Details"):
    open_meeting(page, app, meeting)
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("tab", name=tab).click()


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def test_a_form_saves_what_was_typed_and_nothing_over_someone_elses(
    page, app, archive, orchard, tmp_path
):
    open_edit(page, app, orchard)
    box(page, "Title").fill("Frost")
    box(page, "Series").fill("Farm")
    add(archive, write(tmp_path / "pears.vtt", vtt(talk_about("pears"))))
    archive.edit("pears", series="Fruit")
    archive.edit(orchard, url="https://example.org/a.mp4")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("h1")).to_have_text("Frost")
    assert (archive.meeting(orchard).series, archive.meeting(orchard).url) == (
        "Farm",
        "https://example.org/a.mp4",
    )

    open_edit(page, app, orchard)
    box(page, "Title").fill("Hail")
    archive.edit(orchard, title="Snow")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Someone else has just changed the title, to “Snow”")).to_be_visible()
    expect(box(page, "Title")).to_have_value("Hail")

    page.get_by_role("tab", name="Speakers").click()
    box(page, "New name").fill("Lena")
    first, second = archive.meeting(orchard).speakers
    archive.rename(second, "Otto", meeting=orchard)
    page.get_by_role("button", name="Save speaker").click()
    expect(page.locator(".timeline")).to_contain_text("Lena")
    assert archive.meeting(orchard).speakers == ("Lena", "Otto")

    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_role("button", name="Undone")).to_be_visible()
    assert archive.meeting(orchard).speakers == (first, "Otto")

    for _ in range(2):
        archive.add_bookmark(orchard, 5, "Twice")
    open_meeting(page, app, orchard, "&view=bookmarks")
    expect(page.get_by_role("button", name="0:05 Twice")).to_have_count(2)
    page.get_by_role("button", name="Edit").click()
    box(page, "Title").fill("Too late")
    archive.remove(orchard)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Someone has just removed this meeting")).to_be_visible()


def test_a_correction_outlives_an_earlier_save_and_a_clash(page, app, archive, orchard):
    def begin(line):
        page.locator(".line").nth(line).hover()
        page.get_by_role("button", name="Correct this line").click()

    open_meeting(page, app, orchard)
    begin(0)
    box(page, "What was said").fill("")
    begin(2)
    box(page, "What was said").last.fill("Nine braziers")
    page.get_by_role("button", name="Save", exact=True).first.click()
    box(page, "What was said").last.press("End")
    expect(page.locator(".line")).to_have_count(3)
    expect(box(page, "What was said")).to_be_focused()
    page.keyboard.type(" came.")
    archive.correct(orchard, archive.read(orchard)[1], text="Ten stoves.")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Ten stoves")
    expect(box(page, "What was said")).to_have_value("Nine braziers came.")
    archive.undo()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".line").nth(1)).to_contain_text("Nine braziers came.")
    assert [text for *_, text in said(archive, orchard)][:2] == [
        "Then we need heaters before next spring.",
        "Nine braziers came.",
    ]


def test_a_download_is_what_is_on_screen_and_files_can_be_rearranged(page, app, archive, tmp_path):
    write_recording(tmp_path / "in/call.ogg", 200)
    write(tmp_path / "in/call.md", "Buy ladders.")
    [report, *_] = add(archive, write(tmp_path / "in/call.vtt", vtt()))
    open_meeting(page, app, archive.meeting(report.meeting), "&t=30")
    assert (has_ink(page, "hot", 0.5), has_ink(page, "hot", 0.8)) == (True, False)
    page.get_by_role("button", name="Share", exact=True).click()
    for end, seconds in (("0:40", 10), ("0:33", 3), ("2.00", 90)):
        box(page, "To").fill(end)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download audio").click()
        assert probe(download.value.path()).duration == pytest.approx(seconds, abs=0.3)
    assert download.value.suggested_filename.endswith(" call from 0.30.m4a")
    box(page, "To").fill("0:10")
    page.get_by_role("button", name="Download audio").click()
    expect(page.locator("dialog.share")).to_contain_text("must end after it starts")
    box(page, "To").fill("0:40")
    archive.edit("call", shift=60)
    page.get_by_role("button", name="VTT").click()
    expect(page.locator("dialog.share")).to_contain_text("just moved this transcript")

    open_edit(page, app, archive.meeting("call"), "Files")
    page.get_by_role("button", name="Detach").first.click()
    wait_until(lambda: not find(archive, "ladders"))


def test_a_dropped_folder_keeps_its_name_and_a_removed_meeting_leaves_the_page(
    page, app, archive, tmp_path
):
    folder = write(tmp_path / "2026-03-02 09.00.00 Harvest/transcript.vtt", vtt()).parent
    for field, dropped, title in (
        ("folders' names", folder, "Harvest"),
        ("Transcripts", folder / "transcript.vtt", "transcript"),
    ):
        page.goto(f"{app}/import")
        upload(page, field, dropped)
        page.get_by_role("button", name="Import 1 file").click()
        expect(page.locator(".imported")).to_contain_text("1 added")
        [meeting] = archive.meetings()
        assert meeting.title == title
        archive.remove(meeting)
        page.reload()
        page.get_by_text("Glossary").first.wait_for()
        expect(page.locator(".imported")).to_have_count(0)


def test_an_outcomes_form_is_in_sight_and_a_clash_is_told(page, app, archive):
    add(archive, SAMPLE / "2026-02-10 Launch planning.vtt")
    [meeting], outcomes = archive.meetings(), archive.outcomes()
    open_meeting(page, app, meeting)
    rows = page.locator(".column > .outcome")
    rows.last.hover()
    rows.last.get_by_role("button", name="Change this").click()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport(ratio=0.9)
    box(page, "Wording").fill("<b>Mine</b>")
    theirs = archive.edit_outcome(meeting, outcomes[-1], text="Theirs")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(rows.last.get_by_role("alert")).to_contain_text("Theirs")
    archive.undo(theirs)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(rows.last.locator(".item")).to_contain_text("<b>Mine</b>")

    archive.dismiss_outcome(meeting, outcomes[0])
    rows.first.hover()
    rows.first.get_by_role("button", name="Dismiss this").click()
    expect(rows.first.get_by_role("alert")).to_contain_text("no longer there")
