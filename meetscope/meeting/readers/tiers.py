"""Linguists' annotations, with a tier for each speaker: ELAN and Praat's TextGrid."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from lxml import etree

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Cue
from meetscope.meeting.readers import sense
from meetscope.meeting.readers.source import Source
from meetscope.meeting.readers.words import Word, are_words, utterances_of
from meetscope.meeting.record import Meeting, Timing

SUFFIXES = (".eaf", ".textgrid")
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_OF_TALK = frozenset(
    "word words utterance utterances sentence sentences text transcript transcription speech default".split()
)
_ABOUT_TALK = frozenset(
    "phone phones phonemes syllables comment comments notes gloss translation gestures".split()
)


def read(source: Source) -> list[Meeting] | None:
    if "<ANNOTATION_DOCUMENT" in source.text[:1000]:
        tiers = _elan(source)
    elif source.text.lstrip().startswith('File type = "ooTextFile'):
        tiers = _textgrid(source)
    else:
        return None
    # An aligner gives a speaker several tiers, such as "Ana - words" and "Ana - phones".
    by_speaker: dict[str | None, list[Word]] = {}
    for name, entries in tiers.items():
        speaker, _, kind = name.rpartition(" - ")
        if kind.lower() in _ABOUT_TALK or not entries:
            continue
        own = (speaker or None) if kind.lower() in _OF_TALK else name
        by_speaker[own] = max(by_speaker.get(own, []), entries, key=len)
    cues = [cue for speaker, entries in by_speaker.items() for cue in _cues(speaker, entries)]
    cues.sort(key=lambda cue: cue.start)
    return [
        sense.meeting_of(cues, Timing.WORDS if any(c.word_times for c in cues) else Timing.CUES)
    ]


def _cues(speaker: str | None, entries: list[Word]) -> list[Cue]:
    if are_words(entries):
        return utterances_of(Word(word.text, word.start, word.end, speaker) for word in entries)
    return [Cue(entry.start or 0, entry.end, speaker, entry.text) for entry in entries]


def _elan(source: Source) -> Mapping[str, list[Word]]:
    from pympi import Eaf

    # pympi reads only from a path, and insists on an attribute that the format leaves optional.
    root = source.xml()
    root.set(_SCHEMA, "")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "checked.eaf")
        path.write_bytes(etree.tostring(root))
        document = Eaf(path, suppress_version_warning=True)
    tiers: dict[str, list[Word]] = {}
    for name in document.get_tier_names():
        about = document.get_parameters_for_tier(name)
        # A dependent tier glosses or translates its parent, unless that holds only the times.
        parent = about.get("PARENT_REF")
        if name.lower() in _ABOUT_TALK or (
            parent and _has_talk(document.get_annotation_data_for_tier(parent))
        ):
            continue
        annotations = document.get_annotation_data_for_tier(name)
        if _has_talk(annotations):
            tiers.setdefault(about.get("PARTICIPANT") or name, [
                Word(text.strip(), start / 1000, end and end / 1000)
                for start, end, text, *_ in annotations
                if start is not None and text.strip()
            ])  # fmt: skip
    return tiers


def _has_talk(annotations: Iterable[tuple[int, int, str]]) -> bool:
    return sense.is_prose([annotation[2] for annotation in annotations])


def _textgrid(source: Source) -> Mapping[str, list[Word]]:
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    try:
        grid = parseTextgridStr(source.text + "\n")
    except (PraatioException, ValueError, IndexError) as error:
        raise BadFileError("it is not a whole TextGrid") from error
    return {
        tier["name"]: [Word(text, float(start), float(end)) for start, end, text in tier["entries"]]
        for tier in grid["tiers"]
        if tier["class"] == "IntervalTier"
    }
