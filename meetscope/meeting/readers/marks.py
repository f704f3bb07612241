"""Documents with `Name: text` under occasional bare time marks, as Google Meet writes them."""

import re
from dataclasses import replace

from meetscope.meeting.assemble import Cue, assemble
from meetscope.meeting.readers.front_matter import with_front_matter, without_markdown
from meetscope.meeting.readers.labels import speaker_labels, split_label
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Meeting, Timing
from meetscope.times import CLOCK, seconds

_MARK = re.compile(rf"[(\[]?({CLOCK})[)\]]?")
_ENDING = re.compile(rf"(?:Meeting|Transcription) ended after ({CLOCK}).*", re.IGNORECASE)
_HEADING = re.compile(r"(?:.* [-–] |\W*)Transcript", re.IGNORECASE)
_DISCLAIMER = re.compile(r"This (?:editable )?transcript was .*generated.*")


def read(source: Source) -> list[Meeting] | None:
    lines = [text for line in source.lines if (text := without_markdown(line))]
    lines = [line for line in lines if not _DISCLAIMER.fullmatch(line)]
    first_mark = next((n for n, line in enumerate(lines) if _MARK.fullmatch(line)), len(lines))
    begin = max((n + 1 for n in range(first_mark) if _HEADING.fullmatch(lines[n])), default=0)
    ending = next(((n, m) for n, line in enumerate(lines) if (m := _ENDING.fullmatch(line))), None)
    end = ending[0] if ending else len(lines)
    if first_mark < end and seconds(lines[first_mark].strip("()[]")) == 0:
        begin = first_mark

    talk = [line for line in lines[begin:end] if not _MARK.fullmatch(line)]
    names = speaker_labels(talk)
    labelled = sum(split_label(line)[0] in names for line in talk)
    marks = end - begin - len(talk)
    is_dialogue = labelled > 0.5 * len(talk) and (
        marks or ending or begin or labelled >= 3 * len(names) > 3
    )
    is_monologue = marks >= 3 and marks > 0.2 * len(talk)
    if not talk or not (is_dialogue or is_monologue):
        return None

    cues: list[Cue] = []
    mark, speaker, fresh = 0.0, None, not names and first_mark == begin
    for number, line in enumerate(lines[begin:end], begin):
        label, rest = split_label(line)
        if match := _MARK.fullmatch(line):
            mark, fresh = seconds(match[1]), True
        elif label in names or fresh:
            speaker, text = (label, rest) if label in names else (speaker, line)
            begin = begin if cues else number
            cues.append(Cue(mark, None, speaker, text))
            fresh = False
        elif cues:
            cues[-1].text += f" {line}"

    timing = Timing.STARTS if marks >= len(cues) > 2 else Timing.APPROXIMATE
    meeting = assemble(cues, timing, duration=seconds(ending[1][1]) if ending else 0.0)
    meeting = with_front_matter(
        meeting, [line for line in lines[:begin] if not _MARK.fullmatch(line)]
    )
    return [replace(meeting, notes="\n".join([meeting.notes, *lines[end + 1 :]]).strip())]
