from playwright.sync_api import expect

from tests.browser.actions import open_meeting, wait_for_the_whole_page


def test_a_model_that_failed_is_asked_again_only_after_a_reload(page, model_server, app, orchard):
    model_server.status = 500
    open_meeting(page, app, orchard)
    page.get_by_role("button", name="Summarise").click()
    for choice in ("Summary", "Chapter titles") * 2:
        page.get_by_role("dialog").get_by_text(choice, exact=True).click()
        shown = "Written from" if choice == "Summary" else "Passages of each chapter"
        expect(page.get_by_text(shown)).to_be_visible()
        wait_for_the_whole_page(page)
        expect(page.get_by_text("with status 500. Reload the page")).to_be_visible()
    assert len(model_server.requests) == 2

    model_server.status, model_server.pieces = 200, ["Frost and heaters"]
    page.reload()
    page.get_by_role("button", name="Summarise").click()
    expect(page.locator(".prose")).to_contain_text("Frost and heaters")
