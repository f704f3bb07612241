"""How long the pages take as a user sees them, measured inside Chromium."""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.corpora import print_table
from benchmarks.large_archive import write_meeting
from meetscope import Archive
from tests.browser.actions import click_track, open_meeting
from tests.helpers import COMMAND, serving

# Everyday words: any meeting has them, and they cost the index most.
QUERIES = ("problem", "good idea", "people", "next time", "working on it", "different")
_LONG = "An 8-hour meeting"
# From the next click or Enter until a new element matches, or until the sound is playing.
_STOPWATCH = """selector => {
  const find = (what) =>
    document.querySelector(what) ??
    [...document.querySelectorAll("*")].map((e) => e.shadowRoot?.querySelector(what)).find((e) => e);
  const old = selector && find(selector);
  const isDone = () => {
    if (selector) return find(selector) && find(selector) !== old;
    const media = globalThis.meetscopeAhead?.media ?? find("video");
    return media && !media.paused && !media.seeking && media.readyState > 2;
  };
  window.elapsed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`No new ${selector || "sound"} came`)), 8000);
    const watch = (event) => {
      const report = () => resolve(performance.now() - event.timeStamp);
      const look = () => (isDone() ? requestAnimationFrame(report) : setTimeout(look, 4));
      setTimeout(look);
    };
    for (const name of ["click", "keydown"]) addEventListener(name, watch, { once: true, capture: true });
  });
}"""
_FRAME_RATE = """() => new Promise((resolve) => {
  let [frames, first] = [0, 0];
  const count = (now) => {
    first ||= now;
    if (now - first >= 4000) return resolve((1000 * frames) / (now - first));
    frames += 1;
    requestAnimationFrame(count);
  };
  requestAnimationFrame(count);
})"""


def _until(page: Page, selector: str, action: Callable[[], object]) -> float:
    page.wait_for_timeout(700)
    page.evaluate(_STOPWATCH, selector)
    action()
    return page.evaluate("window.elapsed")


def _search(page: Page, text: str, shown: str = ".card") -> float:
    box = page.get_by_role("textbox", name="Search", exact=True)
    box.fill(text)
    return _until(page, shown, lambda: box.press("Enter"))


def _follow(page: Page, text: str, times: dict[str, list[float]]) -> None:
    """A lone meeting has no topics, and gets the timeline of a query, to which the page returns."""
    navigation = page.get_by_test_id("stTopNav")
    times["Topics page"].append(
        _until(page, ".lanes, .rows", navigation.get_by_role("link", name="Topics").click)
    )
    if (topics := page.locator("a.name")).count():
        times["A timeline"].append(
            _until(page, ".rows", topics.nth(len(times["A timeline"])).click)
        )
    else:
        box = page.get_by_role("textbox", name="Follow")
        box.fill(text)
        times["A timeline"].append(_until(page, ".rows", lambda: box.press("Enter")))
    page.locator(".rows .tick input").first.check()
    times["A briefing of it"].append(
        _until(page, ".pick", navigation.get_by_role("link", name="Briefing").click)
    )


def _browse(page: Page, address: str, questions: list[str]) -> dict[str, list[float]]:
    page.goto(address)
    times = {
        "Enter to results": [_search(page, text) for text in QUERIES][1:],
        "Enter to an answer": [_search(page, text, ".answer") for text in questions][1:],
        "Meetings page": [],
        "Actions page": [],
        "People page": [],
        "Topics page": [],
        "A timeline": [],
        "A briefing of it": [],
        "Import page": [],
        "A person's page": [],
        "A meeting drawn": [],
    }
    navigation = page.get_by_test_id("stTopNav")
    for row in range(3):
        _follow(page, QUERIES[row], times)
        times["Import page"].append(
            _until(page, "input[type=file]", navigation.get_by_role("link", name="Import").click)
        )
        times["Actions page"].append(
            _until(page, ".register", navigation.get_by_role("link", name="Actions").click)
        )
        times["People page"].append(
            _until(page, ".grid", navigation.get_by_role("link", name="People").click)
        )
        people = page.locator(".grid tbody th a")
        times["A person's page"].append(
            _until(page, ".turnouts", people.nth(row % people.count()).click)
        )
        times["Meetings page"].append(
            _until(page, ".overview", navigation.get_by_role("link", name="Meetings").click)
        )
        meetings = page.locator("td.title a")
        times["A meeting drawn"].append(
            _until(page, ".timeline", meetings.nth(row % meetings.count()).click)
        )
    return times


def _frames_a_second(page: Page) -> float:
    page.wait_for_timeout(2000)
    page.locator(".controls .play").click()
    return page.evaluate(_FRAME_RATE)


def _time_archive(page: Page, archive: Archive) -> dict[str, float]:
    with serving([*COMMAND, "serve"], {"MEETSCOPE_ARCHIVE": archive.folder}) as address:
        asked = (f"What was said about {text}?" for text in QUERIES)
        times = _browse(page, address, [text for text in asked if archive.ask(text).citations])
        # A meeting that was seen before is cached, so a lone one counts only the first time.
        del times["A meeting drawn"][len(archive) :]
        rate = _frames_a_second(page)
    return {what: median(own) for what, own in times.items()} | {"Frames a second, playing": rate}


def _time_demo(page: Page) -> list[list[object]]:
    with serving([*COMMAND, "demo"], {}):
        Archive.sample().analyse()
    start = time.perf_counter()
    with serving([*COMMAND, "demo"], {}) as address:
        page.goto(address)
        page.locator(".overview").wait_for()
        first_page, hits = 1000 * (time.perf_counter() - start), []
        for text in ("goat", "permit", "coin cell"):
            page.goto(address)
            _search(page, text)
            hits.append(_until(page, "", page.locator(".hit .when").first.click))
        open_meeting(page, address, Archive.sample().meeting("Launch planning"))
        seeks = [
            _until(page, "", lambda at=at: click_track(page, "speaker", at))
            for at in (0.9, 0.2, 0.6, 0.4, 0.75)
        ]
    return [
        ["`meetscope demo` to its first page", round(first_page)],
        ["Click on a hit to sound", round(median(hits))],
        ["Click on the timeline to sound", round(median(seeks))],
    ]


def time_pages(archives: dict[str, Archive]) -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        long = Archive(Path(scratch, "archive"))
        long.add(write_meeting(0, Path(scratch), hours=8), analyse=False)
        long.analyse()
        columns = {
            name: _time_archive(page, archive)
            for name, archive in (archives | {_LONG: long}).items()
        }
        print_table(
            ["In Chromium, ms", *columns],
            [[what, *(round(own[what]) for own in columns.values())] for what in columns[_LONG]],
        )
        print_table(["The sample archive", "ms"], _time_demo(page))
