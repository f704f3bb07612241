"""The AMI Meeting Corpus: NXT annotations, one `words.xml` for each participant."""

import glob
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from meetscope.language.detection import ENGLISH
from meetscope.meeting.assemble import Laugh, assemble
from meetscope.meeting.readers.icsi import join_letters
from meetscope.meeting.readers.source import Element, Source
from meetscope.meeting.readers.words import Word, utterances_of
from meetscope.meeting.record import Meeting, Timing

WORDS_FILE = re.compile(r"(?P<meeting>.+)\.(?P<agent>[A-Z])\.words\.xml")


def parts(path: Path) -> list[Path]:
    """Every participant's words, then the corpus's list of meetings if it is there."""
    words = path.parent.glob(f"{glob.escape(_meeting_name(path))}.[A-Z].words.xml")
    catalogue = path.parent.parent / "corpusResources" / "meetings.xml"
    return [*sorted(words), *([catalogue] if catalogue.is_file() else [])]


def read(sources: Sequence[Source]) -> Meeting:
    name = _meeting_name(sources[0].path)
    entry = _catalogue_entry(sources[-1], name)
    people = {who.get("nxt_agent"): who.get("global_name") for who in _children(entry)}
    words: list[Word] = []
    laughs = []
    for source in sources:
        if not (match := WORDS_FILE.fullmatch(source.path.name)):
            continue
        speaker = people.get(match["agent"]) or f"Speaker {match['agent']}"
        for element in source.xml():
            start, end = _time(element, "starttime"), _time(element, "endtime")
            if element.get("type") == "laugh" and start is not None:
                laughs.append(Laugh(start, max(start, end or 0), speaker))
            elif element.tag != "w" or not element.text:
                continue
            elif not element.get("punc"):
                text = join_letters(element.text) + ("-" if element.get("trunc") else "")
                words.append(Word(text, start, end, speaker))
            elif words and words[-1].speaker == speaker:
                words[-1].text += element.text
    meeting = assemble(
        utterances_of(words), Timing.WORDS, laughs=laughs, knows_overlap=True, language=ENGLISH
    )
    return replace(meeting, title=name, date=None if entry is None else _date(entry))


def _meeting_name(path: Path) -> str:
    return path.name.rsplit(".", 3)[0]


def _catalogue_entry(source: Source, name: str) -> Element | None:
    entries = source.xml() if source.path.name == "meetings.xml" else None
    return next((entry for entry in _children(entries) if entry.get("observation") == name), None)


def _children(element: Element | None) -> list[Element]:
    return [] if element is None else list(element)


def _time(element: Element, attribute: str) -> float | None:
    return float(value) if (value := element.get(attribute)) else None


def _date(entry: Element) -> str | None:
    day = re.fullmatch(r"(\d\d?)-(\d\d?)-(?:20)?(\d\d)", entry.get("dateOnly", ""))
    time = re.fullmatch(r"(\d\d?)[h:](\d\d)", entry.get("startTime", ""))
    if not day:
        return None
    moment = datetime(2000 + int(day[3]), int(day[2]), int(day[1]))
    if not time:
        return moment.date().isoformat()
    return moment.replace(hour=int(time[1]), minute=int(time[2])).isoformat()
