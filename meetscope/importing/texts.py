"""Chat logs and notes, joined to their meeting; and sheets of details, applied to theirs."""

from dataclasses import replace

import msgspec

from meetscope.importing import pairing
from meetscope.importing.discovery import Found, printable
from meetscope.importing.reports import report
from meetscope.meeting.reader_version import READER_VERSION
from meetscope.meeting.readers.details import DetailsSheet
from meetscope.meeting.record import Chat
from meetscope.results import ImportedFile
from meetscope.storage import editing
from meetscope.storage.catalogue import Entry
from meetscope.storage.files import (
    ChatFile,
    NotesFile,
    Placement,
    digest_of,
    new_id,
)
from meetscope.storage.store import Store

_APPLIED = "applied details"
_MOST_PROBLEMS = 20


def known_text(store: Store, found: Found, digest: str, owner: Entry | None) -> ImportedFile | None:
    if not (file := pairing.known_file(store, found, digest, owner)):
        return None
    store.files.note_place(file.id, found.place)
    meeting, is_attached = store.files.placement(file)
    detail = f"{file.kind} of" if is_attached else "detached from"
    return report(found, "unchanged", detail, store.entry(meeting))


def attach_text(
    store: Store, found: Found, entry: Entry, content: Chat | str, original: tuple[str, bytes]
) -> ImportedFile:
    """`original` is the file's digest, and the bytes to keep of it.

    A file on disk that has changed takes the place of what it was. An upload replaces nothing.
    """
    digest, data = original
    kind = ChatFile if isinstance(content, Chat) else NotesFile
    with store.transaction():
        if known := known_text(store, found, digest, entry):  # another import came first
            return known
        here = [] if found.is_temporary else store.files.at(found.place)
        earlier = next(
            (f for f in here if isinstance(f, kind) and pairing.is_or_was_of(store, f, entry)), None
        )
        id_, origin = (
            (earlier.id, earlier.origin) if earlier else (new_id(), Placement(entry.number))
        )
        file = kind(id=id_, digest=digest, path=printable(found.as_seen), origin=origin)
        if isinstance(content, Chat):
            file = msgspec.structs.replace(file, direct_messages=content.direct_messages)
        store.files.save(file, content, READER_VERSION)
        store.files.keep_original(digest, [(found.name, data)])
        store.files.note_place(file.id, found.place)
        store.summarise(number := store.files.placement(file).meeting)
    attached = report(found, "updated", f"{file.kind} of", store.entry(number))
    return (
        replace(attached, detail=f"{attached.detail}. {file.remark}") if file.remark else attached
    )


def apply_details(store: Store, found: Found, sheet: DetailsSheet) -> ImportedFile:
    """A row is applied once, so that importing the sheet again undoes no later edit."""
    places, problems = store.files.transcript_places(), list(sheet.problems)
    matched = changed = 0
    with store.transaction():
        applied = store.setting(_APPLIED, set[str], set())
        for row in sheet.rows:
            numbers = pairing.meetings_named(places, row.file)
            # Of namesakes, the sheet means the one beside it.
            if len(numbers) > 1:
                numbers = pairing.meetings_named(places, f"{found.folder}/{row.file}") or numbers
            if len(numbers) != 1:
                problems.append(f"the row for {row.file!r}, which fits {len(numbers)} meetings")
                continue
            number, matched = numbers.pop(), matched + 1
            if (mark := digest_of(f"{number} {row}".encode())[:16]) in applied:
                continue
            given = {name: getattr(row, name) for name in ("title", "date", "series", "url")}
            details = {name: v for name, v in (given | {"url_offset": row.offset}).items() if v}
            editing.set_details(store, store.entry(number), details)
            applied.add(mark)
            changed += 1
        if changed:
            store.set_setting(_APPLIED, applied)
        store.files.note_place(None, found.place)
    detail = f"details of {matched} {'meeting' if matched == 1 else 'meetings'}"
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"{len(problems) - _MOST_PROBLEMS} more"]
    warning = "\n".join(f"Not used: {problem}." for problem in problems)
    return replace(report(found, "updated" if changed else "unchanged", detail), warning=warning)
