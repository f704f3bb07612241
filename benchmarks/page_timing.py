"""How long the pages take as a user sees them, measured inside Chromium."""

import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, sync_playwright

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


def _serving(command: str, **env: Path) -> AbstractContextManager[str]:
    """Without its greeting, which would stand among the tables."""
    return serving([*COMMAND, command], env, stdout=subprocess.DEVNULL)


def _until(page: Page, selector: str, action: Callable[[], object]) -> float:
    page.wait_for_timeout(700)
    page.evaluate(_STOPWATCH, selector)
    action()
    return page.evaluate("window.elapsed")


def _search(page: Page, text: str, shown: str = ".card") -> float:
    box = page.get_by_role("textbox", name="Search", exact=True)
    box.fill(text)
    return _until(page, shown, lambda: box.press("Enter"))


def _click(page: Page, target: Locator, selector: str, turn: int = 0) -> float:
    """Each turn takes the next of the targets."""
    target.first.wait_for()
    return _until(page, selector, target.nth(turn % target.count()).click)


def _open(page: Page, name: str, selector: str) -> float:
    return _click(page, page.get_by_test_id("stTopNav").get_by_role("link", name=name), selector)


def _follow(page: Page, turn: int) -> float:
    """A lone meeting has no topics, and gets the timeline of a query."""
    if (topics := page.locator("a.name")).count():
        return _click(page, topics, ".rows", turn)
    box = page.get_by_role("textbox", name="Follow")
    box.fill(QUERIES[turn])
    return _until(page, ".rows", lambda: box.press("Enter"))


def _round(page: Page, turn: int) -> Iterator[tuple[str, float]]:
    """Through every page but the search, to end in a meeting."""
    yield "Topics page", _open(page, "Topics", ".lanes")
    yield "A timeline", _follow(page, turn)
    page.locator(".rows .tick input").first.check()
    yield "A briefing of it", _open(page, "Briefing", ".pick")
    yield "Import page", _open(page, "Import", "input[type=file]")
    yield "Actions page", _open(page, "Actions", ".register")
    yield "History page", _open(page, "History", ".notice, p.row")
    yield "People page", _open(page, "People", ".grid")
    yield "A person's page", _click(page, page.locator(".grid tbody th a"), ".turnouts", turn)
    yield "Meetings page", _open(page, "Meetings", ".overview")
    yield "A meeting drawn", _click(page, page.locator("td.title > a"), ".timeline", turn)
    if (related := page.get_by_role("tab", name="Related")).count():
        related.click()
        yield "From it to a related one", _click(page, page.locator(".panel a"), ".timeline", turn)


def _browse(page: Page, address: str, archive: Archive) -> dict[str, list[float]]:
    # A small archive may lack even an everyday word, and then there is nothing to wait for.
    queries = [text for text in QUERIES if archive.search(text)]
    asked = (f"What was said about {text}?" for text in queries)
    questions = [text for text in asked if archive.ask(text).citations]
    page.goto(address)
    times = defaultdict(list)
    times["Enter to results"] = [_search(page, text) for text in queries][1:]
    times["Enter to an answer"] = [_search(page, text, ".answer") for text in questions][1:]
    for turn in range(3):
        for what, elapsed in _round(page, turn):
            times[what].append(elapsed)
    return times


def _frames_a_second(page: Page) -> float:
    page.wait_for_timeout(2000)
    page.locator(".controls .play").click()
    return page.evaluate(_FRAME_RATE)


def _prepare(page: Page, address: str, series: str) -> float:
    """Last of all, since the series then follows to every page."""
    page.goto(f"{address}/prepare")
    page.get_by_role("combobox", name="Series").fill(series)
    return _click(page, page.get_by_role("option", name=series), ".register")


def _time_archive(page: Page, archive: Archive) -> dict[str, int]:
    with _serving("serve", MEETSCOPE_ARCHIVE=archive.folder) as address:
        times = _browse(page, address, archive)
        # A meeting that was seen before is cached, so a lone one counts only the first time.
        del times["A meeting drawn"][len(archive) :]
        rate = _frames_a_second(page)
        if len(every := archive.series()) > 1:
            times["The next meeting"] = [_prepare(page, address, name) for name in every[:3]]
        times["Frames a second, playing"] = [rate]
    return {what: round(median(own)) for what, own in times.items() if own}


def _time_demo(page: Page) -> list[list[object]]:
    with _serving("demo"):
        Archive.sample().analyse()
    start = time.perf_counter()
    with _serving("demo") as address:
        page.goto(address)
        page.locator(".overview").wait_for()
        first_page, hits = 1000 * (time.perf_counter() - start), []
        for text in ("goat", "permit", "coin cell"):
            page.goto(address)
            _search(page, text)
            # Not every meeting has a recording, and only a hit that can be heard has an icon.
            hits.append(_click(page, page.locator(".hit .when:has(svg)"), ""))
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
        fullest = max(columns.values(), key=len)
        print_table(
            ["In Chromium, ms", *columns],
            [[what, *(own.get(what, "") for own in columns.values())] for what in fullest],
        )
        print_table(["The sample archive", "ms"], _time_demo(page))
