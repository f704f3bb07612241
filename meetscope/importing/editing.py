"""The changes that people can make, each checked and stored as one transaction."""

import hashlib
import re
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from meetscope.errors import BadFileError, MeetscopeError
from meetscope.importing import pairing
from meetscope.language.tokens import tokens
from meetscope.meeting.assemble import tidy
from meetscope.meeting.recording import probe
from meetscope.storage.catalogue import Catalogue, is_anonymous
from meetscope.storage.edits import Bookmark, Correction, Role, edited_cues
from meetscope.storage.store import Store
from meetscope.times import parse_date

if TYPE_CHECKING:
    from meetscope.meeting.readers.details import DetailsSheet

_USUAL_NAMES, _APPLIED_DETAILS = "names", "applied details"


def set_details(
    store: Store,
    number: int,
    *,
    title: str | None = None,
    date: str | None = None,
    series: str | None = None,
    url: str | None = None,
    url_offset: float | None = None,
) -> None:
    """None leaves a detail as it is. An empty series or URL means that the meeting has none."""
    if url and not re.fullmatch(r"https?://[^\s/\[\]]+(?:/\S*)?", url.strip(), re.IGNORECASE):
        raise MeetscopeError(f"A recording's link must start with http:// or https://: {url!r}")
    changes = {
        "title": title and tidy(title),
        "date": parse_date(date) if date else None,
        "series": series and tidy(series),
        "url": url and url.strip(),
        "url_offset": url_offset,
    }
    _change(store, number, **{name: value for name, value in changes.items() if value is not None})


def apply_details(store: Store, sheet: "DetailsSheet") -> tuple[int, list[str]]:
    """How many meetings changed, and the rows that name no single meeting.

    A row is applied once, so that importing the sheet again undoes no later edit.
    """
    places, unmatched, changed = store.places(), [], 0
    with store.transaction():
        applied = store.setting(_APPLIED_DETAILS, set[str], set())
        for row in sheet.rows:
            numbers = pairing.meetings_named(places, row.file)
            if len(numbers) != 1:
                unmatched.append(row.file)
                continue
            number = numbers.pop()
            if (mark := hashlib.sha256(f"{number} {row}".encode()).hexdigest()[:16]) in applied:
                continue
            given = {"title": row.title, "date": row.date, "series": row.series, "url": row.url}
            details = {name: value for name, value in given.items() if value}
            try:
                set_details(store, number, url_offset=row.offset or None, **details)
            except MeetscopeError as error:
                raise BadFileError(f"the row for {row.file}: {error}") from error
            applied.add(mark)
            changed += 1
        if changed:
            store.set_setting(_APPLIED_DETAILS, applied)
    return changed, unmatched


def rename_speaker(store: Store, number: int, old: str, new: str) -> None:
    """Renaming to a name that the meeting already has merges the two."""
    if not (new := tidy(new)):
        raise MeetscopeError("A speaker needs a name.")
    with store.transaction():
        if old not in store.entry(number).talk:
            raise MeetscopeError(f"Nobody in this meeting is called {old!r}.")
        edits = store.edits(number)
        names = {old: old} | edits.names
        names = {label: new if name == old else name for label, name in names.items()}
        roles = {new if name == old else name: role for name, role in edits.roles.items()}
        _change(store, number, names={k: v for k, v in names.items() if k != v}, roles=roles)


def rename_everywhere(store: Store, old: str, new: str) -> int:
    """Rename in every meeting, those imported later included. Returns how many have the name."""
    if is_anonymous(old):
        raise MeetscopeError(
            f"{old!r} may be a different person in each meeting, so rename it one meeting at a time."
        )
    with store.transaction():
        numbers = [entry.number for entry in store.catalogue() if old in entry.talk]
        if not numbers:
            raise MeetscopeError(f"Nobody in the archive is called {old!r}.")
        for number in numbers:
            rename_speaker(store, number, old, new)
        usual = store.setting(_USUAL_NAMES, dict[str, str], {}) | {old: old}
        store.set_setting(_USUAL_NAMES, {k: tidy(new) if v == old else v for k, v in usual.items()})
    return len(numbers)


def usual_names(store: Store, labels: Iterable[str]) -> dict[str, str]:
    usual = store.setting(_USUAL_NAMES, dict[str, str], {})
    return {label: usual[label] for label in labels if usual.get(label, label) != label}


def forget_absent_people(store: Store) -> None:
    present = {name for entry in store.catalogue() for name in entry.talk}
    usual = store.setting(_USUAL_NAMES, dict[str, str], {})
    store.set_setting(_USUAL_NAMES, {old: new for old, new in usual.items() if new in present})


def likely_duplicates(catalogue: Catalogue) -> list[tuple[str, str]]:
    """Pairs of names that look like one person's, the more regular name first."""
    words = {
        name: set(tokens(re.sub(r"\(.*?\)|\[.*?\]|\|.*| - .*", "", name)))
        for name in catalogue.people
    }
    by_word: dict[str, list[str]] = {}
    for name in catalogue.people:
        for word in sorted(words[name]):
            by_word.setdefault(word, []).append(name)
    pairs = (pair for names in by_word.values() for pair in combinations(names[:50], 2))
    return [(a, b) for a, b in dict.fromkeys(pairs) if words[a] <= words[b] or words[b] <= words[a]]


def set_role(store: Store, number: int, speaker: str, role: Role | None) -> None:
    with store.transaction():
        roles = {name: kind for name, kind in store.edits(number).roles.items() if name != speaker}
        _change(store, number, roles=roles | ({speaker: role} if role else {}))


def trim(store: Store, number: int, span: tuple[float, float] | None) -> None:
    """Keep only this span, as the player shows times; None brings everything back."""
    with store.transaction():
        shift = store.edits(number).shift
        _change(store, number, trim=span and (span[0] - shift, span[1] - shift))


def shift_transcript(store: Store, number: int, seconds: float) -> None:
    """How much later the words come in the recording than the transcript says."""
    _change(store, number, shift=seconds)


def correct(store: Store, number: int, utterance: int, text: str, speaker: str | None) -> None:
    """Change the meeting's n-th utterance. Empty text takes it out."""
    with store.transaction():
        edits = store.edits(number)
        cues = list(edited_cues(store.source(number), edits).items())
        if not 0 <= utterance < len(cues):
            raise MeetscopeError("That line is no longer in the transcript.")
        key, cue = cues[utterance]
        correction = edits.corrections.get(key, Correction())
        if tidy(text) != cue.text:
            correction = replace(correction, text=tidy(text))
        if speaker and speaker != cue.speaker:
            correction = replace(correction, speaker=tidy(speaker))
        _change(store, number, corrections=edits.corrections | {key: correction})


def add_bookmark(store: Store, number: int, time: float, note: str) -> None:
    with store.transaction():
        edits = store.edits(number)
        bookmarks = [*edits.bookmarks, Bookmark(round(time - edits.shift, 2), tidy(note))]
        _change(store, number, bookmarks=tuple(sorted(bookmarks, key=lambda mark: mark.time)))


def remove_bookmark(store: Store, number: int, time: float) -> None:
    with store.transaction():
        edits = store.edits(number)
        marks = sorted(edits.bookmarks, key=lambda mark: abs(mark.time + edits.shift - time))
        _change(store, number, bookmarks=tuple(sorted(marks[1:], key=lambda mark: mark.time)))


def rename_chapter(store: Store, number: int, start: float, title: str) -> None:
    with store.transaction():
        edits = store.edits(number)
        at = round(start - edits.shift)
        titles = {t: name for t, name in edits.chapter_titles.items() if t != at} | {
            at: tidy(title)
        }
        _change(store, number, chapter_titles={at: name for at, name in titles.items() if name})


def use_version(store: Store, number: int, digest: str) -> None:
    _change(store, number, version=digest)


def relink(store: Store, number: int, path: Path) -> None:
    if not path.expanduser().is_file():
        raise MeetscopeError(f"There is no file at {path}.")
    try:
        store.set_recording(number, probe(path.expanduser().resolve()))
    except BadFileError as error:
        raise MeetscopeError(f"{path.name} cannot be the recording: {error}.") from error


def _change(store: Store, number: int, **changes: Any) -> None:
    with store.transaction():
        store.set_edits(number, replace(store.edits(number), **changes))
