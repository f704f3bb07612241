"""AMI's topic and summary annotations (Carletta et al. 2005), as times."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.corpora import unpacked
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.readers.source import Element, Source
from meetscope.meeting.record import Meeting

_NITE = "{http://nite.sourceforge.net/}"
Span = tuple[float, float]


def names(annotation: str, suffix: str) -> list[str]:
    return sorted(
        path.name.split(".")[0] for path in (unpacked("ami") / annotation).glob(f"*.{suffix}.xml")
    )


@cache
def meeting(name: str) -> Meeting:
    return read_meeting(unpacked("ami") / "words" / f"{name}.A.words.xml")


def topic_starts(name: str) -> list[float]:
    starts = []
    for topic in _root("topics", f"{name}.topic.xml"):
        spans = [span for child in topic.iter(f"{_NITE}child") if (span := _span_of_words([child]))]
        # A stray early backchannel can be a topic's first child; its first real utterance counts.
        spans = [span for span in spans if span[1] - span[0] > 0.5] or spans
        starts += [min(start for start, _ in spans)] if spans else []
    return sorted(starts)


def summary_spans(name: str) -> dict[str, list[Span]]:
    """The dialogue acts in the extractive summary, and those linked to decisions and to actions."""
    section_of = {
        sentence.get(f"{_NITE}id"): section.tag
        for section in _root("abstractive", f"{name}.abssumm.xml")
        for sentence in section
    }
    acts: dict[str, list[Element]] = {"decisions": [], "actions": []}
    for link in _root("extractive", f"{name}.summlink.xml"):
        hrefs = {pointer.get("role"): pointer.get("href", "") for pointer in link}
        sentence = re.findall(r"id\((.*?)\)", hrefs["abstractive"])[0]
        acts.get(str(section_of.get(sentence)), []).extend(
            _resolve("dialogueActs", hrefs["extractive"])
        )
    children = _root("extractive", f"{name}.extsumm.xml").iter(f"{_NITE}child")
    acts["summary"] = [
        act for child in children for act in _resolve("dialogueActs", child.get("href", ""))
    ]
    return {
        kind: sorted(
            {span for act in found if (span := _span_of_words(list(act.iter(f"{_NITE}child"))))}
        )
        for kind, found in acts.items()
    }


def _span_of_words(children: list[Element]) -> Span | None:
    words = [
        w for child in children for w in _resolve("words", child.get("href", "")) if w.tag == "w"
    ]
    times = [float(t) for word in words for t in (word.get("starttime"), word.get("endtime")) if t]
    return (min(times), max(times)) if times else None


def _resolve(folder: str, href: str) -> Iterator[Element]:
    elements, place = _elements(folder, href.partition("#")[0])
    ids = [place[id_] for id_ in re.findall(r"id\((.*?)\)", href) if id_ in place]
    return iter(elements[ids[0] : ids[-1] + 1] if ids else [])


@cache
def _elements(folder: str, file: str) -> tuple[list[Element], dict[str | None, int]]:
    elements = list(_root(folder, file))
    return elements, {element.get(f"{_NITE}id"): n for n, element in enumerate(elements)}


def _root(folder: str, file: str) -> Element:
    return Source.load(Path(unpacked("ami"), folder, file)).xml()
