"""The Import page's folder box, and whose results it shows."""

from playwright.sync_api import expect


def test_a_folder_with_nothing_is_told_and_only_to_its_visitor(page, browser, app, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    page.goto(f"{app}/import")
    for typed, told in (
        ("~nobody-here/Zoom", "There is nothing at ~nobody-here/Zoom."),
        (f'"{empty}"', "There are no files in it."),
    ):
        page.get_by_role("textbox", name="Or a folder").fill(typed)
        page.get_by_role("button", name="Import folder").click()
        expect(page.get_by_text(told)).to_be_visible()

    other = browser.new_page()
    other.goto(f"{app}/import")
    other.get_by_text("Or add a file with these two columns").wait_for()
    expect(other.get_by_text(told)).to_have_count(0)
    other.context.close()

    page.reload()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text(told)).to_have_count(0)
