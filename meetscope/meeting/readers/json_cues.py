"""From a list of JSON records to cues, in the file's own unit of time."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from meetscope.errors import BadFileError
from meetscope.meeting.assemble import Cue
from meetscope.meeting.readers.clocks import scaled, unit_of
from meetscope.meeting.readers.json_keys import Path
from meetscope.meeting.readers.labels import COLON, likeliest, split_label
from meetscope.meeting.readers.records import Columns, Record, Value, columns_of
from meetscope.meeting.readers.stamps import moment
from meetscope.meeting.readers.words import Word, are_words, cue_of, utterances_of

_PUNCTUATION = re.compile(r"[.,?!:;…。、，？！]+")


class Tables:
    """A document's lists of records, and what they say of its speakers."""

    def __init__(self, root: Record, lists: Mapping[Path, list[Record]]) -> None:
        self.root, self.lists = root, lists
        self.columns = {path: columns_of(records) for path, records in lists.items()}

    def entry(self, record: Record, columns: Columns) -> Word:
        """The record's talk, which may be many words, with its times and its own speaker."""
        start, end, length = (
            _time(record.fields.get(path), columns) if path else None
            for path in (columns.start, columns.end, columns.length)
        )
        if end is None and start is not None and length is not None:
            end = start + length
        text = "" if columns.talk is None else str(record.fields.get(columns.talk, "")).strip()
        return Word(text, start, end, self._speaker(record, columns.speakers))

    def whose(self, record: Record, entry: Word) -> str | None:
        """The record may say; or its paragraph or channel; or a list of who spoke when."""
        speaker = entry.speaker
        while record.parent and record.parent.parent:
            record = record.parent
            if inherited := self._speaker(record, record.speaker_keys):
                speaker = speaker or inherited
            elif record.channel is not None:
                speaker = f"Channel {record.channel} {speaker or ''}".strip()
        if speaker or entry.start is None or not (turns := self._turns):
            return speaker
        later = bisect_right(turns, entry.start, key=lambda turn: turn.start or 0)
        return turns[max(later - 1, 0)].speaker

    def _speaker(self, record: Record, keys: Sequence[Path]) -> str | None:
        label = next((str(record.fields[key]) for key in keys if key in record.fields), "")
        name = self._names.get(label, label)
        # Deepgram's 0 and AssemblyAI's A need a word in front to read as speakers.
        return f"Speaker {name}" if re.fullmatch(r"\d+|[A-Z]", name) else name or None

    @cached_property
    def _names(self) -> dict[str, str]:
        """Speakers' names by their ids, from a list of speakers or an object of them."""
        names = {
            path[-2] if path[-1] == "name" else path[-1]: str(name)
            for path, name in self.root.fields.items()
            if len(path) > 1 and _are_people(path[:-1]) and isinstance(name, str)
        }
        for path, records in self.lists.items():
            for place, record in enumerate(records if _are_people(path) else ()):
                fields = {"".join(key).lower(): value for key, value in record.fields.items()}
                name = next((v for key, v in fields.items() if key.endswith("name")), None)
                ids = [v for key, v in fields.items() if key.endswith(("id", "index", "label"))]
                names |= {str(key): str(name) for key in ids or [place] if name}
        return names

    @cached_property
    def _turns(self) -> list[Word]:
        silent = [
            path
            for path, columns in self.columns.items()
            if columns.start
            and columns.speakers
            and re.search("speaker|diari", "".join(path).lower())
        ]
        path = max(silent, key=lambda path: len(self.lists[path]), default=None)
        turns = [self.entry(r, self.columns[path]) for r in self.lists[path]] if path else []
        return sorted(turns, key=lambda turn: turn.start or 0)


def cues_in(tables: Tables, path: Path) -> list[Cue]:
    records, columns = tables.lists[path], tables.columns[path]
    entries = [tables.entry(record, columns) for record in records]
    for record, entry in zip(records, entries, strict=True):
        entry.speaker = tables.whose(record, entry)
    if columns.start and are_words(entries):
        return _utterances(_spoken(entries))
    if not any(entry.speaker for entry in entries):
        _take_names_from_talk(entries)
    inner = _words_within(tables, path)
    cues: list[Cue] = []
    for record, entry in zip(records, entries, strict=True):
        start = entry.start
        if start is None:
            start = (cues[-1].end or cues[-1].start) if cues else 0.0
        words = _spoken(
            [tables.entry(w, tables.columns[inner]) for w in record.lists.get(inner, ())]
        )
        if not words:
            cues.append(Cue(start, entry.end, entry.speaker, entry.text))
            continue
        # A word's own speaker beats the segment's, and a word without one follows its neighbour.
        speaker = next((word.speaker for word in words if word.speaker), entry.speaker)
        for word in words:
            word.speaker = speaker = word.speaker or speaker
        cues += [
            cue_of(list(run), start, entry.end) for _, run in groupby(words, lambda w: w.speaker)
        ]
    return cues


def _take_names_from_talk(entries: Sequence[Word]) -> None:
    labels = likeliest([(COLON, [split_label(entry.text)[0] for entry in entries])])
    said = [labels.split(entry.text) for entry in entries]
    if sum(speaker is not None for speaker, _ in said) > max(0.6 * len(said), 1):
        for entry, (speaker, talk) in zip(entries, said, strict=True):
            entry.speaker, entry.text = speaker, talk


def _words_within(tables: Tables, path: Path) -> Path:
    """Where each of these records lists its own words. Tokens are only pieces of words."""
    found = (
        inner
        for inner in tables.lists[path][0].lists or tables.lists[path][-1].lists
        if (columns := tables.columns[inner]).start
        and not columns.is_guess
        and "tokens" not in inner
    )
    return next(found, ())


def _spoken(entries: Sequence[Word]) -> list[Word]:
    """Less the spaces, and with punctuation joined to its word."""
    words: list[Word] = []
    for entry in entries:
        if words and _PUNCTUATION.fullmatch(entry.text):
            words[-1].text += entry.text
        elif entry.text:
            words.append(entry)
    return words


def _utterances(words: list[Word]) -> list[Cue]:
    # Google lists every word again at the end, this time with its speaker.
    latest = {(word.start, word.text): word for word in words if word.speaker}
    words = [w for w in words if w.speaker or w.start is None or (w.start, w.text) not in latest]
    unit = unit_of([Cue(w.start, w.end, None, w.text) for w in words if w.start is not None])
    for word in words:
        word.start, word.end = word.start and word.start * unit, word.end and word.end * unit
    cues = sorted(utterances_of(words), key=lambda cue: cue.start)
    return scaled(cues, 1 / unit)


def _are_people(path: Path) -> bool:
    return re.search(r"speaker|participant|attendee|people", "".join(path).lower()) is not None


def _time(value: Value | None, columns: Columns) -> float | None:
    if not isinstance(value, str):
        return value
    if found := moment(value.strip()):
        return found.seconds
    if columns.is_guess:
        return None
    raise BadFileError(f"it has {value[:40]!r} for a time")
