"""Every view is in its address, and Back returns to it."""

import re

from playwright.sync_api import expect

from tests.browser.actions import go_to, search, type_into
from tests.helpers import wait_until


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => Math.round(main.scrollTop)")


def test_back_returns_through_menus_hits_and_typed_queries_to_the_same_place(page, demo):
    box, hits = page.get_by_role("textbox", name="Search", exact=True), page.locator(".hit")
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto(demo)
    search(page, "goat")
    expect(hits.first).to_contain_text("goat")
    search(page, "battery")
    expect(hits.first).to_contain_text("batter")
    page.get_by_role("button", name="Context").first.click()
    expect(page.locator(".snippet.wide")).to_have_count(1)
    hits.last.scroll_into_view_if_needed()
    place = scrolled(page)
    assert place > 200
    hits.last.click()
    title = page.locator(".heading h1").inner_text()
    go_to(page, "Meetings")
    page.locator(".overview").wait_for()

    page.go_back()
    expect(page.locator(".heading h1")).to_have_text(title)
    page.go_back()
    expect(box).to_have_value("battery")
    expect(page.locator(".snippet.wide")).to_have_count(1)
    wait_until(lambda: scrolled(page) == place)
    page.go_back()
    expect(box).to_have_value("goat")
    expect(hits.first).to_contain_text("goat")
    page.go_back()
    expect(page.get_by_text("Latest meetings")).to_be_visible()
    page.go_forward()
    expect(box).to_have_value("goat")


def test_a_filter_that_two_pages_have_is_kept_by_the_menu_and_by_back(page, app, archive, orchard):
    archive.edit(orchard, series=(series := "Farm"))
    page.goto(f"{app}/meetings")
    type_into(page, "Series", series)
    go_to(page, "People")
    page.locator(".grid").wait_for()
    page.go_back()
    page.locator(".overview").wait_for()
    expect(page.get_by_role("combobox", name="Series")).to_have_value(series)
    expect(page).to_have_url(re.compile(r"/meetings\?series="))


def test_the_meetings_sort_and_filter_are_steps_and_outlast_a_reload(page, demo):
    titles = page.locator("td.title > a")
    page.goto(f"{demo}/meetings")
    page.get_by_role("button", name="Meeting", exact=True).click()
    expect(titles.first).to_have_text("Battery test results")
    box = page.get_by_role("textbox", name="Title")
    box.fill("2026-02")
    box.press("Enter")
    expect(titles).to_have_text(["Launch planning", "Rider privacy"])
    page.reload()
    expect(titles).to_have_text(["Launch planning", "Rider privacy"])
    page.go_back()
    expect(titles.first).to_have_text("Battery test results")
    page.go_back()
    expect(titles.first).to_have_text("First ten days")


def test_the_menu_leads_to_all_topics_and_back_to_what_was_followed(page, demo):
    box = page.get_by_role("textbox", name="Follow")
    page.goto(f"{demo}/topics")
    for by_way_of in ([], ["People"]):
        page.locator(".lanes").wait_for()
        box.fill("goat")
        box.press("Enter")
        page.locator(".rows").wait_for()
        for name in by_way_of:
            go_to(page, name)
            page.locator(".grid").wait_for()
        go_to(page, "Topics")
        page.locator(".lanes").wait_for()
        expect(box).to_have_value("")
        expect(page).to_have_url(f"{demo}/topics")
    page.go_back()
    page.locator(".grid").wait_for()
    page.go_back()
    expect(box).to_have_value("goat")


def test_a_phones_menu_gives_way_to_the_page_that_was_chosen(page, demo):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{demo}/topics")
    page.locator(".lanes").wait_for()
    page.get_by_test_id("stExpandSidebarButton").click()
    (link := page.get_by_test_id("stSidebarNavLink").filter(has_text="People")).click()
    page.locator(".grid").wait_for()
    expect(link).not_to_be_in_viewport()
    page.go_back()
    page.locator(".lanes").wait_for()
