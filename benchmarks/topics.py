"""A random sample of the links between the real calls' chapters, to be judged by reading.

The threads were tuned on the calls before June, so only later chapters are drawn. A rival's links
are mixed in: to the earlier chapter that is closest in meaning. Which is whose comes last.
"""

import random
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import calls_archive
from meetscope import Archive
from meetscope.results import MeetingInfo
from tests.helpers import inside

UNSEEN = "2026-06-01"
OURS, RIVALS = 75, 45
_GLIMPSES, _WORDS = 4, 35


class Place(NamedTuple):
    meeting: MeetingInfo
    start: float


class Link(NamedTuple):
    topic: str | None
    """None for the rival's."""
    later: Place
    earlier: Place


def our_links(archive: Archive) -> list[Link]:
    links = []
    for meeting in archive.meetings(since=UNSEEN):
        starts = {chapter.id: chapter.start for chapter in archive.chapters(meeting)}
        for one in archive.recurrences(meeting):
            if one.before:
                earlier = Place(archive.meeting(one.before.meeting), one.before.start)
                links.append(Link(one.name, Place(meeting, starts[one.chapter]), earlier))
    return links


def rival_links(archive: Archive, count: int) -> list[Link]:
    """As many as ours, and its surest."""
    indexed = inside(archive)
    found = [
        (Place(archive.meeting(entry.id), one.start), np.frombuffer(one.meaning, np.int8))
        for entry in indexed.catalogue
        for one in indexed.analyses.subjects(entry)
        if one.meaning
    ]
    places, vectors = [place for place, _ in found], np.array([v for _, v in found], float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    dates = np.array([place.meeting.date for place in places])
    cosines = np.where(dates[:, None] > dates, vectors @ vectors.T, -1)
    surest = [n for n in np.argsort(-cosines.max(axis=1)) if places[n].meeting.date >= UNSEEN]
    return [Link(None, places[n], places[cosines[n].argmax()]) for n in surest[:count]]


def glimpses(archive: Archive, place: Place) -> str:
    """Evenly through the chapter, so that neither side's own words choose them."""
    chapter = min(archive.chapters(place.meeting), key=lambda one: abs(one.start - place.start))
    lines = archive.read(place.meeting, chapter.start, chapter.end)
    words = " ".join(line.text for line in lines).split()
    step = max(len(words) // _GLIMPSES, _WORDS)
    pieces = (" ".join(words[at : at + _WORDS]) for at in range(0, len(words) - 10, step))
    return f"{place.meeting.title}, {chapter.title}: {' / '.join(pieces)}"


def main() -> None:
    archive, chance = calls_archive(), random.Random(1)
    ours = our_links(archive)
    sample = chance.sample(ours, OURS) + chance.sample(rival_links(archive, len(ours)), RIVALS)
    chance.shuffle(sample)
    for number, link in enumerate(sample):
        print(number, glimpses(archive, link.later), "\n  ", glimpses(archive, link.earlier))
    chapters = sum(
        not chapter.is_small_talk
        for meeting in archive.meetings(since=UNSEEN)
        for chapter in archive.chapters(meeting)
    )
    linked = len({link.later for link in ours})
    print(
        f"\n{len(archive.topics())} topics; {len(ours)} links, from {linked} of {chapters} chapters"
    )
    print("Ours:", {number: link.topic for number, link in enumerate(sample) if link.topic})


if __name__ == "__main__":
    main()
