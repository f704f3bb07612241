"""The home page: answers, counts, hits that open in place, and verdicts on misheard names."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import media, search, type_into
from tests.helpers import add, meeting_with, vtt, wait_until, write
from tests.test_reader import ANSWER, LINES, QUESTION


def test_a_click_on_an_answer_plays_it(page, demo, sample):
    question = "How long do we keep location data?"
    first = sample.ask(question).citations[0]
    page.goto(demo)
    search(page, question)
    answer = page.get_by_role("region", name="Answer")
    for part in (first.text, first.speaker, first.title):
        expect(answer).to_contain_text(part)
    search(page, "Which bank financed the helicopter for our riders?")
    expect(answer).to_have_count(0)
    search(page, question)
    answer.locator(".hit .when").first.click()
    wait_until(lambda: media(page, "media.played.length"))
    assert abs(media(page, "media.played.start(0)") - first.start) < 0.5


def test_a_questions_hits_end_in_the_order_in_which_they_answer(page, app, archive, tmp_path):
    add(archive, write(tmp_path / "Pump.vtt", vtt(LINES)))
    page.goto(app)
    for text in (QUESTION, "fences", QUESTION):
        search(page, text)
        first = page.locator(".card .hit").first
        expect(first).to_contain_text(ANSWER if text == QUESTION else "fences")


@pytest.mark.parametrize("cut_short", [[], ["goat"]])
def test_an_answer_never_stands_above_another_questions_hits(page, demo, cut_short):
    page.goto(demo)
    search(page, "How long do we keep location data?")
    answer = page.get_by_role("region", name="Answer")
    expect(answer).to_contain_text("Rider privacy")
    for text in (*cut_short, "What did we decide about the price?"):
        search(page, text)
    page.locator(".card .hit", has_text="price").first.wait_for()
    assert not answer.filter(has_text="Rider privacy").count()


def test_counts_context_verdicts_and_prose(page, model_server, app, archive, tmp_path):
    texts = [f"Crate {n} came from Korva today." for n in range(5)]
    chat = [(2, "Karl", "Quorva shipped it"), (65, "Noor", "ask Quorva")]
    meeting_with(
        archive,
        tmp_path,
        *texts,
        "Quorva is late because of the strike.",
        name="Supply 2026-03-02",
        chat=chat,
    )
    meeting_with(archive, tmp_path, *["The field is dry."] * 30, name="Field 2026-04-06")
    archive.edit("Supply", url="https://youtu.be/invented")
    page.goto(f"{app}/?q=Quorva")
    expect(page.get_by_text("Heard as something else 5 times, in 1 of 2 meetings.")).to_be_visible()
    page.get_by_role("button", name="Show all").click()
    expect(page.get_by_text("Heard as “korva”")).to_have_count(5)
    expect(page.locator(".hit .when")).to_contain_text(["0:01", "0:02", "1:01", "1:05", "2:01"])
    row = page.locator(".hit-row").nth(2)
    expect(row.locator(".hit")).to_have_attribute("href", "https://youtu.be/invented?t=61s")
    assert row.get_by_role("link", name="Transcript").get_attribute("href").startswith("/meeting?")
    row.get_by_role("button", name="Context").click()
    expect(row.get_by_role("button", name="Less")).to_be_visible()

    page.get_by_role("button", name="No, “korva” is never").click()
    expect(page.get_by_text("Said once, in 1 of 2 meetings.", exact=True)).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Heard as something else 5 times, in 1 of 2 meetings.")).to_be_visible()

    page.get_by_role("button", name="Yes, “korva” is always").click()
    expect(page.get_by_text("Confirmed “korva”")).to_be_visible()
    archive.undo()  # as another tab would
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Confirmed “korva”")).to_have_count(0)

    model_server.pieces = ["Quorva is late because of the strike ", "<img src=x> _strike_ [1]"]
    search(page, "Why is Quorva late?")
    expect(page.locator(".prose")).to_contain_text("<img src=x> _strike_ [1]")
    expect(page.locator(".prose")).to_contain_text(f"sent to 127.0.0.1:{model_server.server_port}")
    model_server.status = 500
    search(page, "Why is Quorva so late?")
    expect(page.get_by_text("refused, with status 500")).to_be_visible()
    expect(page.get_by_role("region", name="Answer")).to_contain_text("because of the strike")


def test_a_written_title_does_not_outlive_its_words(page, model_server, app, archive, tmp_path):
    meeting_with(archive, tmp_path, "The secret merger is near.", name="Board")
    page.goto(f"{app}/meeting?id={archive.meeting('Board').id}")
    page.get_by_role("button", name="Summarise").click()
    model_server.pieces = ["Secret merger"]
    page.get_by_role("radio", name="Chapter titles").click()
    expect(page.locator("p.row")).to_contain_text("Secret merger")

    archive.correct("Board", archive.read("Board")[0].id, text="The harvest is near.")
    model_server.pieces = ["Harvest is near"]
    page.get_by_role("dialog").get_by_role("radio", name="Summary").click()
    expect(page.locator(".prose")).to_contain_text("Harvest is near")
    page.get_by_role("radio", name="Chapter titles").click()
    expect(page.locator("p.row")).to_contain_text("Harvest is near")


def test_a_summary_and_a_title_are_written_on_request(page, model_server, app, archive, orchard):
    page.goto(f"{app}/meeting?id={orchard.id}")
    model_server.pieces = ["Frost and heaters"]
    page.get_by_role("button", name="Summarise").click()
    expect(page.locator(".prose")).to_contain_text("Frost and heaters")
    expect(page.get_by_role("region", name="Written from")).to_contain_text("apricots")
    page.get_by_text("Chapter titles").click()
    page.get_by_role("button", name="Use").first.click()
    wait_until(lambda: archive.chapters(orchard)[0].title == "Frost and heaters")


def test_more_like_this_names_the_hit_as_it_was_shown_and_back_returns(page, demo):
    page.goto(f"{demo}/?q=permit")
    rows = page.locator(".hit-row:has(.similar)")
    for place in range(3):
        expect(rows.first.locator("mark").first).to_be_visible()
        time = rows.nth(place).locator(".when").inner_text().strip()
        rows.nth(place).get_by_role("link", name="More like this").click()
        expect(page.locator(".notice")).to_contain_text(f"Moments like {time} in")
        expect(page.locator(".hit mark")).to_have_count(0)
        expect(rows.first).to_be_visible()
        page.go_back()

    rows.first.get_by_role("link", name="More like this").click()
    expect(page.locator(".notice")).to_contain_text("Moments like")
    search(page, "goat")
    expect(page.locator(".hit mark").first).to_have_text("goat")
    expect(page).to_have_url(f"{demo}/?q=goat")
    page.go_back()
    expect(page.locator(".notice")).to_contain_text("Moments like")


def test_more_like_this_stays_within_the_series(page, app, archive, tmp_path, encoder):
    for name, series in (("Monday", "Farm"), ("Tuesday", "Farm"), ("Friday", "Shop")):
        meeting_with(archive, tmp_path, *[f"On {name} the frost took the apricots."] * 3, name=name)
        archive.edit(name, series=series)
    archive.analyse()
    page.goto(f"{app}/?q=frost&series=Farm")
    page.get_by_role("link", name="More like this").first.click()
    expect(page.locator(".notice")).to_contain_text("Moments like")
    expect(page.locator(".hit mark")).to_have_count(0)
    page.locator(".card h2").first.wait_for()
    assert set(page.locator(".card h2").all_inner_texts()) == {"Monday", "Tuesday"}


def test_a_filter_that_someone_has_outdated_is_told(page, app, archive, tmp_path):
    meeting_with(archive, tmp_path, ("Ines", "The frost is back."), ("Karl", "What frost?"))
    page.goto(f"{app}/?q=frost&speaker=Ines")
    expect(page.get_by_text("Said once, in 1 of 1 meeting.")).to_be_visible()
    archive.rename("Ines", "Ines Moreau")
    search(page, "the frost")
    expect(page.get_by_text("“Ines” has been renamed or removed")).to_be_visible()
    expect(page.locator(".hit")).to_have_count(0)
    page.get_by_role("button", name="Filters (1)").click()
    type_into(page, "Said by", "Ines Moreau")
    expect(page.locator(".hit")).to_contain_text(["is back"])
    expect(page.get_by_text("has been renamed or removed")).to_have_count(0)
