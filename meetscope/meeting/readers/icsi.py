"""The ICSI Meeting Corpus: `.mrt` for text, date and laughter; `.dadb` for word times."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rapidfuzz.distance import Indel

from meetscope.errors import BadFileError, UnrelatedFileError
from meetscope.language.detection import ENGLISH
from meetscope.meeting.assemble import SHORT_LAUGH, UNTIMED, Cue, Laugh, assemble
from meetscope.meeting.readers.source import Element, Source
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import find_date

SUFFIXES = (".mrt", ".dadb", ".trans")
_SPELLED_OUT = re.compile(r"\b(?:[A-Za-z]_)+(?:[A-Za-z](?![a-z]))?")
TimedWord = tuple[float, float, str]


def parts(path: Path) -> list[Path]:
    """The files that make one meeting with this one."""
    return [part for suffix in SUFFIXES if (part := path.with_suffix(suffix)).is_file()] or [path]


def read(sources: Sequence[Source]) -> Meeting:
    by_suffix = {source.suffix: source for source in sources}
    if ".mrt" in by_suffix:
        return _read_mrt(by_suffix[".mrt"], by_suffix.get(".dadb"))
    if ".dadb" in by_suffix:
        return _read_dadb(by_suffix[".dadb"], by_suffix.get(".trans"))
    raise BadFileError("it has no times; put its .dadb or .mrt file beside it")


def dadb_rows(dadb: Source) -> Iterator[list[str]]:
    for number, line in enumerate(dadb.lines, 1):
        fields = line.split(",")
        if len(fields) >= 8:
            yield fields
        elif line.strip(", "):
            raise BadFileError(f"line {number} of {dadb.path.name} has too few fields")


def join_letters(text: str) -> str:
    """ICSI and AMI spell `PZM` as `P_Z_M`."""
    return _SPELLED_OUT.sub(lambda letters: letters[0].replace("_", "").upper(), text)


def _read_mrt(mrt: Source, dadb: Source | None) -> Meeting:
    root = mrt.xml()
    transcript = root.find("Transcript")
    if root.tag == "Meetings":
        raise UnrelatedFileError("a list of ICSI meetings, not a meeting")
    if transcript is None:
        raise BadFileError("it has no <Transcript>")

    aligned: defaultdict[str | None, list[TimedWord]] = defaultdict(list)
    for fields in dadb_rows(dadb) if dadb else ():
        aligned[fields[7]] += _timed_words(fields[4])
    for words in aligned.values():
        words.sort()

    cues: list[Cue] = []
    laughs: list[Laugh] = []
    for segment in transcript.iter("Segment"):
        start, end = float(segment.get("StartTime", "")), float(segment.get("EndTime", ""))
        speaker = segment.get("Participant")
        text = _text(segment)
        if len(segment):
            laughs += _laughs(segment, Cue(start, end, speaker, text))
        if text:
            words = aligned[speaker]
            within = words[bisect_left(words, (start - 0.05,)) : bisect_left(words, (end,))]
            cues.append(_with_word_times(Cue(start, end, speaker, text), within))

    meeting = assemble(
        cues,
        Timing.WORDS if dadb else Timing.CUES,
        laughs=laughs,
        knows_overlap=True,
        duration=float(transcript.get("EndTime", 0)),
        language=ENGLISH,
    )
    date, _ = find_date(root.get("DateTimeStamp", ""))
    return replace(meeting, title=root.get("Session") or mrt.path.stem, date=date)


def _read_dadb(dadb: Source, trans: Source | None) -> Meeting:
    punctuated = dict(line.split(",")[:2] for line in (trans.lines if trans else ()) if "," in line)
    cues = []
    for fields in dadb_rows(dadb):
        words = _timed_words(fields[4])
        text = punctuated.get(fields[2]) or " ".join(word for _, _, word in words)
        text = re.sub(r"DIGIT_TASK|==|\*\*|@\w*@?|[|<>{}]", "", text)
        text = re.sub(r" +([.?!])", r"\1", join_letters(text)).strip()
        cues.append(
            _with_word_times(Cue(float(fields[0]), float(fields[1]), fields[7], text), words)
        )
    meeting = assemble(cues, Timing.WORDS, knows_overlap=True, language=ENGLISH)
    return replace(meeting, title=dadb.path.stem)


def _text(segment: Element) -> str:
    text = " ".join("".join(segment.itertext()).replace("@@", "").split())
    text = re.sub(r" ([.,?!])", r"\1", join_letters(text) if "_" in text else text)
    return text if text.strip(".,?!- ") else ""


def _laughs(segment: Element, cue: Cue) -> Iterator[Laugh]:
    end = cue.end or cue.start
    for mark in segment.iter("VocalSound", "Comment"):
        if "laugh" not in mark.get("Description", "").lower():
            continue
        if mark.tag == "Comment" or not cue.text:
            yield Laugh(cue.start, end, cue.speaker)
            continue
        # A laugh among words has no time of its own: place it by the text that follows it.
        after = (mark.tail or "") + "".join(
            "".join(sibling.itertext()) + (sibling.tail or "") for sibling in mark.itersiblings()
        )
        share_before = max(0.0, 1 - len(after.strip()) / len(cue.text))
        length = min(SHORT_LAUGH, end - cue.start)
        start = cue.start + (end - cue.start - length) * share_before
        yield Laugh(start, start + length, cue.speaker)


def _timed_words(field: str) -> list[TimedWord]:
    entries = (entry.split("+", 2) for entry in field.split("|") if "XXXX" not in entry)
    return [
        (float(entry[0]), float(entry[1]), entry[2])
        for entry in entries
        if len(entry) == 3 and not entry[2].startswith("<")
    ]


def _with_word_times(cue: Cue, timed: list[TimedWord]) -> Cue:
    """Carry aligned times over to the cue's words, and tighten the cue around them."""
    written = [_letters(word) for word in cue.text.split()]
    times = [UNTIMED] * len(written)
    matches = Indel.opcodes(written, [_letters(word) for _, _, word in timed]).as_matching_blocks()
    for ours, theirs, size in matches:
        times[ours : ours + size] = [word[:2] for word in timed[theirs : theirs + size]]
    if times and times[0] is not UNTIMED:
        cue.start = times[0][0]
    if times and times[-1] is not UNTIMED:
        cue.end = times[-1][1]
    cue.word_times = times
    return cue


@lru_cache(maxsize=2**16)
def _letters(word: str) -> str:
    return re.sub(r"[\W_]", "", word).lower()
