"""What people do on the pages."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


def wait_for_the_whole_page(page):
    """A page arrives in pieces, and its old ones are faded until the last has come."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def search(page, text):
    box = page.get_by_role("textbox", name="Search", exact=True)
    box.fill(text)
    box.press("Enter")


def open_meeting(page, address, entry, extra=""):
    page.goto(f"{address}/meeting?id={entry.id}{extra}")
    page.locator(".timeline canvas").wait_for()


def in_address(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).query).get(name, [None])[0]


def media(page, expression):
    return page.locator("video").evaluate(f"media => {expression}")


def position(page):
    return int(page.get_by_role("slider", name="Timeline").get_attribute("aria-valuenow"))


def click_at(locator, across, down=0.5):
    box = locator.bounding_box()
    locator.click(position={"x": across * box["width"], "y": down * box["height"]})


def click_track(page, row, across):
    canvas, label = page.locator(".timeline canvas"), page.locator(f"[data-row={row}]").first
    box, beside = canvas.bounding_box(), label.bounding_box()
    click_at(canvas, across, (beside["y"] + beside["height"] / 2 - box["y"]) / box["height"])


def has_ink(page, row, across):
    """Whether anything is drawn on a track of the timeline, at this share of its width."""
    canvas, label = page.locator(".timeline canvas"), page.locator(f"[data-row={row}]")
    box, beside = canvas.bounding_box(), label.bounding_box()
    column = [across * box["width"], beside["y"] - box["y"], 1, beside["height"]]
    script = "(canvas, at) => canvas.getContext('2d').getImageData(...at).data.some(Boolean)"
    return canvas.evaluate(script, column)


def type_into(page, label, text):
    """Into a select box that accepts new options."""
    page.get_by_role("combobox", name=label).fill(text)
    page.get_by_role("option", name=text).first.click()


def upload(page, label, files):
    """By its label: Streamlit draws a page's upload fields in no fixed order."""
    field = page.get_by_test_id("stFileUploader").filter(has_text=label)
    field.locator("input[type=file]").set_input_files(files)


def go_to(page, name):
    page.get_by_test_id("stTopNav").get_by_role("link", name=name).click()
