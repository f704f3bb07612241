"""Following actions and people across meetings."""

from playwright.sync_api import expect

from tests.browser.actions import go_to, type_into
from tests.test_register import INES, KARL, one, plant, things


def test_a_coordinator_works_through_the_register_and_on_to_a_person(page, app, archive, tmp_path):
    plant(archive, tmp_path / "calls")

    def row(word):
        return page.locator(".outcome", has=page.locator(".snippet", has_text=f"the {word}"))

    def save():
        page.get_by_role("button", name="Save").click()
        expect(page.locator("form.draft")).to_have_count(0)

    page.goto(f"{app}/actions?show=Open")
    expect(page.locator(".outcome")).to_have_count(3)
    row("heaters").get_by_label("Done").check()
    expect(page.get_by_text("2 open actions · 1 done")).to_be_visible()
    assert one(archive, "heaters").state == "done"

    row("pump").get_by_label("Change this action").click()
    page.locator("form.draft").get_by_label("Owner").fill(KARL)
    save()
    expect(row("pump").locator(".whose")).to_contain_text(KARL)
    row("insurer").get_by_label("Dismiss this action").click()
    expect(row("insurer").get_by_label("Done")).to_be_disabled()
    assert not archive.outcomes(owner=INES)
    row("insurer").get_by_role("button", name="Undo").click()
    expect(row("insurer").get_by_label("Done")).to_be_enabled()

    # Another tab has got there first.
    archive.dismiss_outcome(archive.meetings()[0], one(archive, "insurer"))
    row("insurer").get_by_label("Done").click()
    expect(row("insurer").get_by_role("alert")).to_contain_text("no longer there")
    expect(row("insurer").get_by_label("Done")).not_to_be_checked()

    type_into(page, "Owner", KARL)
    expect(page.locator(".outcome")).to_have_count(1)
    page.get_by_role("button", name="Add one").click()
    page.get_by_label("Wording").fill("Mend the ladder <b>now</b>")
    save()
    expect(row("ladder")).to_contain_text("Mend the ladder <b>now</b>")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    expected = archive.outcomes(owner=KARL, state="open")
    assert things(expected) == ["pump", "ladder"]
    assert download.value.path().read_bytes() == archive.export_outcomes(expected)

    page.get_by_role("link", name="Prepare the next meeting").click()
    expect(page.locator(".register").first).to_contain_text("sell the tractor")
    row("ladder").get_by_label("Briefing").check()
    page.get_by_role("link", name="Open the briefing (1)").click()
    expect(page.locator(".pick")).to_contain_text(f"Action for {KARL}Mend the ladder <b>now</b>")
    page.go_back()
    row("pump").get_by_role("link", name=KARL).click()
    expect(page.get_by_role("heading", name=KARL)).to_be_visible()
    page.get_by_role("button", name="Tick off all").click()
    expect(page.get_by_text("Ticked off 2 actions.")).to_be_visible()
    assert archive.outcomes(state="open") == []
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".outcome")).to_have_count(2)

    page.locator(".turnouts").get_by_role("link", name="Orchard").first.click()
    decision = page.locator(".entry.outcome", has_text="the tractor")
    decision.hover()
    decision.get_by_label("Change this decision").click()
    decision.get_by_label("Kind").select_option("action")
    save()
    assert (one(archive, "tractor").kind, one(archive, "tractor").owner) == ("action", KARL)
    page.locator(".turn .person", has_text="Ines Weber").first.click()
    expect(page.get_by_role("heading", name="Ines Weber")).to_be_visible()

    go_to(page, "People")
    page.get_by_role("button", name="Person").click()
    expect(page.locator(".grid tbody th")).to_have_text([INES, "Ines Weber", KARL])
    expect(page.get_by_text("too little to go on for talkativity")).to_be_visible()


def test_a_dismissed_outcome_is_listed_and_restored(page, app, archive, tmp_path):
    plant(archive, tmp_path / "calls")
    archive.dismiss_outcome(archive.meetings()[0], one(archive, "pears"))
    page.goto(f"{app}/actions?show=Dismissed")
    expect(page.locator(".outcome")).to_contain_text(["pears"])
    expect(page.get_by_text("1 dismissed")).to_be_visible()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("1 decision", exact=True)).to_be_visible()
    assert one(archive, "pears").state == "decided"
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("1 dismissed")).to_be_visible()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
