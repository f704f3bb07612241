"""The glossary's table, and the offers to merge names."""

from playwright.sync_api import expect

from tests.browser.actions import upload, wait_for_the_whole_page
from tests.helpers import add, vtt, wait_until, write

ROW = 35


def type_cell(page, row, column, text):
    page.get_by_test_id("data-grid-canvas").wait_for()
    wait_for_the_whole_page(page)
    grid = page.get_by_test_id("stDataFrame")
    cell = {"x": grid.bounding_box()["width"] * (0.3 + 0.45 * column), "y": ROW * (row + 1.5)}
    grid.dblclick(position=cell, delay=60)
    page.locator("#portal textarea").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#portal textarea")).to_have_count(0)


def test_the_glossary_loses_nothing_that_was_typed(page, app, archive):
    page.goto(f"{app}/import")
    type_cell(page, 0, 0, "Word, Inc.")
    page.get_by_text("“Word, Inc.” is saved once both its cells are filled.").wait_for()
    archive.edit_glossary(add=[("SQL", "sequel")])
    type_cell(page, 0, 1, "ward ink")
    wait_until(lambda: archive.glossary() == [("SQL", "sequel"), ("Word, Inc.", "ward ink")], 20)

    file = {"name": "terms.csv", "mimeType": "text/csv", "buffer": b"Tern = turn\nKestrel"}
    upload(page, "these two columns", file)
    page.get_by_text("line 2 ('Kestrel') has nothing that it is heard as").wait_for()
    type_cell(page, 0, 1, "see quill")
    expected = {("SQL", "see quill"), ("Word, Inc.", "ward ink"), ("Tern", "turn")}
    wait_until(lambda: set(archive.glossary()) == expected, 20)


def test_merges_are_offered_where_the_meetings_are(page, app, archive, orchard, tmp_path):
    lines = [(0, 4, "imoreau", "The pears are late."), (5, 9, "Karl", "Then we wait.")]
    add(archive, write(tmp_path / "pears.vtt", vtt(lines)))
    page.goto(f"{app}/meetings")
    page.get_by_text("2 pairs of names may be the same person").click()
    page.get_by_role("button", name="Merge", exact=True).first.click()
    page.get_by_text("Two names may be the same person").wait_for()
    expect(page.get_by_role("button", name="Not the same")).to_have_count(1)
    for count in (0, 1):
        page.get_by_text("Two names may be the same person").click()
        expect(page.get_by_text("Not the same")).to_have_count(count)
    page.get_by_role("button", name="Not the same").click()
    expect(page.get_by_text("may be the same person")).to_have_count(0)
    assert len(archive.people()) == 3
