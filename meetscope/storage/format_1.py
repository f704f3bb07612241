"""The migration from format 1, in which a meeting's edits were one document and had no history."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

import msgspec

from meetscope.errors import BadFileError
from meetscope.meeting import codec
from meetscope.meeting.assemble import cues_of
from meetscope.meeting.comparison import samples_of
from meetscope.meeting.cutting import NoTalkLeftError
from meetscope.meeting.record import Chat, Meeting
from meetscope.meeting.recording import Recording, probe
from meetscope.storage import recordings, removal
from meetscope.storage.files import (
    ChatFile,
    NotesFile,
    Original,
    Place,
    Placement,
    RecordingFile,
    Version,
    digest_of,
    new_id,
    version_id,
)
from meetscope.storage.log import EVERYWHERE, Bookmark, Change, Correction
from meetscope.storage.overlay import TYPED, line_ids
from meetscope.storage.schema import FORMAT_VERSION, SCHEMA
from meetscope.storage.store import Store
from meetscope.storage.tombstones import Tombstone, Tombstones

_TABLES = "meetings versions attachments files places prints removed settings".split()
_INDEXES = "versions_by_meeting places_by_folder places_by_key".split()
_TRANSCRIBED, _CORRECTED = 1, 256
"""A version's richness was the first if Meetscope made it, and at least the second if corrected."""
_MOST_PARTS = 30
_MARGINS = (2, 15, 60, 600)
_DISPOSABLE = {
    "derived/1/**/*": r"cache\.sqlite.*|\.managed\.json|\.tantivy.*|meta\.json|[\da-f]{12,}[-.].*",
    "incoming/" + "[0-9a-f]" * 32 + "/**/*": ".*",
    "incoming/" + "[0-9a-f]" * 32 + ".lock": ".*",
    "unfinished/" + "[0-9a-f]" * 16 + "/**/*": ".*",
    "tmp????????/*": r"clip\.mp4|sound\.m4a",
}
"""What format 1 wrote beside its store: where, and by which names."""
Json = dict[str, Any]


def migrate(store: Store) -> None:
    """Within the caller's transaction."""
    db = store.db
    for table in _TABLES:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.run_script("".join(f"DROP INDEX {index};" for index in _INDEXES) + SCHEMA)
    db.run("INSERT INTO meetings (number, id) SELECT number, id FROM old_meetings")
    db.run("INSERT INTO settings SELECT * FROM old_settings WHERE name = 'applied details'")
    removed = set(db.column("SELECT digest FROM old_removed"))
    for digest in removed:
        Tombstones(db).add(Tombstone({_version_id(digest)}))

    rows = db.run("SELECT number, id, edits, recording, version FROM old_meetings")
    for number, id_, _, recording, _ in rows:
        originals = _originals(store, number)
        _add_versions(store, number, originals, {digest.partition(":")[0] for digest in removed})
        _add_attachments(store, number, originals)
        if recording:
            _add_recording(store, number, id_, msgspec.json.decode(recording, type=Recording))
    labels = {
        label for row in rows for label in store.files.transcript(_version_id(row[4])).speakers
    }
    for description, change in _archives_edits(store, labels):
        store.log.record(description, change, [])
    for number, _, edits, _, in_use in rows:
        transcript = store.files.transcript(_version_id(in_use))
        for description, changes in _edits(store, number, msgspec.json.decode(edits), transcript):
            store.log.record(description, changes, [number])
        # Format 1 kept times on the clock of the version in use.
        db.run("UPDATE meetings SET version = ? WHERE number = ?", _version_id(in_use), number)
        _summarise(store, number)

    _note_files_made(store)
    removal.ask_for_sweep(store)
    db.run_script("".join(f"DROP TABLE old_{table};" for table in reversed(_TABLES)))
    db.run(f"PRAGMA user_version = {FORMAT_VERSION}")


def _summarise(store: Store, number: int) -> None:
    """Format 1 kept whole each line that started within a trim, so a trim may hold no whole word."""
    start, end = store.log.edits(number).trim
    for margin in _MARGINS if end is not None else ():
        with suppress(NoTalkLeftError):
            return store.summarise(number)
        wider = Change(number, "trim", "", (start and max(start - margin, 0), (end or 0) + margin))
        store.log.record("Widened the trim, which held no whole word", [wider], [number])
    return store.summarise(number)


def _version_id(old: str) -> str:
    digest, _, order = old.partition(":")
    return version_id(digest, int(order or 0))


def _originals(store: Store, number: int) -> dict[str, Original]:
    """Nothing said which files were read together, so every run of them is tried."""
    rows = store.db.run("SELECT name, data FROM old_files WHERE meeting = ? ORDER BY rowid", number)
    with store.files.decoding():
        files = [(name, zlib.decompress(data)) for name, data in rows]
    runs = (files[a:b] for a in range(len(files)) for b in range(a + 1, a + _MOST_PARTS))
    return {digest_of(*(data for _, data in run)): run for run in dict.fromkeys(map(tuple, runs))}


def _add_versions(
    store: Store, number: int, originals: dict[str, Original], partly_removed: set[str]
) -> None:
    sql = "SELECT about, record FROM old_versions WHERE meeting = ? ORDER BY rowid"
    versions: list[Version] = []
    for about, record in store.db.run(sql, number):
        with store.files.decoding():
            old, transcript = msgspec.json.decode(about), codec.from_bytes(record)
        digest, _, order = old["digest"].partition(":")
        improved = (v.id for v in versions if digest[:1] == "+" and v.digest[:16] in digest)
        version = Version(
            id=_version_id(old["digest"]),
            digest=digest,
            order=int(order or 0),
            path=old["file"],
            origin=Placement(number),
            is_corrected=old["richness"] >= _CORRECTED,
            is_transcribed=old["richness"] == _TRANSCRIBED,
            improves=next(improved, ""),
            voices=old.get("voices", {}),
            **{name: old[name] for name in ("title", "date", "date_is_guess", "folder_series")},
        )
        store.files.save(
            version, transcript, None if version.is_transcribed or version.improves else 1
        )
        store.files.note_samples(version, samples_of(transcript))
        if digest in originals and digest not in partly_removed:
            store.files.keep_original(digest, originals[digest])
        versions.append(version)
    sql = "SELECT folder, name, key, date FROM old_places WHERE meeting = ?"
    for folder, name, key, date in store.db.run(sql, number):
        there = next((v for v in reversed(versions) if v.path == str(PurePath(folder, name))), None)
        # All uploads had one folder. Each now has its own.
        folder = re.sub("^uploads", f"upload {number}", folder)
        store.files.note_place((there or versions[0]).id, Place(folder, name, key, date))


def _add_attachments(store: Store, number: int, originals: dict[str, Original]) -> None:
    folders = store.db.column("SELECT folder FROM old_places WHERE meeting = ?", number)
    sql = "SELECT name, digest, content FROM old_attachments WHERE meeting = ? ORDER BY rowid"
    for name, digest, attachment in store.db.run(sql, number):
        content = msgspec.convert(msgspec.json.decode(attachment)["content"], Chat | str)
        on_disk = [one for one in folders if not one.startswith("uploads")]
        folder = max(on_disk, key=lambda one: Path(one, name).is_file(), default="")
        file = (ChatFile if isinstance(content, Chat) else NotesFile)(
            id=new_id(),
            digest=digest,
            path=str(PurePath(folder, name)),
            origin=Placement(number),
        )
        store.files.save(file, content, reader=1)
        store.files.keep_original(digest, originals.get(digest, []))
        if folder:
            store.files.note_place(file.id, Place(folder, name, "", None))


def _add_recording(store: Store, number: int, id_: str, media: Recording) -> None:
    # A copy was stored by its absolute path, perhaps on another system, so only its end counts.
    tail = PureWindowsPath(media.path).parts[-3:]
    if tail[:2] == ("recordings", id_):
        media = replace(media, path=str(PurePosixPath(*tail)))
    path, origin = store.folder.path / media.path, Placement(number)
    file = RecordingFile(id=new_id(), digest="", path=media.path, origin=origin, media=media)
    try:
        if probe(path).duration == media.duration:
            file = recordings.describe(path, media.path, origin, media)
    except (OSError, BadFileError):
        pass  # out of reach for now, and known by its length when it returns
    store.files.save(file)
    store.files.note_place(file.id, Place(str(path.parent), path.name, "", None))


def _archives_edits(store: Store, labels: set[str]) -> Iterator[tuple[str, list[Change]]]:
    settings = {
        name: msgspec.json.decode(v) for name, v in store.db.run("SELECT * FROM old_settings")
    }
    rules = settings.get("names", {})
    for label, name in rules.items():
        # Renaming and renaming back left a rule about a name that no transcript has.
        if label != name and (label in labels or rules.get(name) != name):
            description = f"Renamed “{label}” to “{name}” in every meeting"
            yield description, [Change(EVERYWHERE, "names", label, name)]
    for pair in settings.get("glossary", []):
        yield (
            f"Glossary: added “{pair[0]}”",
            [Change(EVERYWHERE, "glossary", "\t".join(pair), pair)],
        )


def _edits(
    store: Store, number: int, old: Json, transcript: Meeting
) -> Iterator[tuple[str, list[Change]]]:
    def one(description: str, field: str, target: str, value: object) -> tuple[str, list[Change]]:
        return description, [Change(number, field, target, value)]

    for field in ("title", "date", "series", "url", "url_offset", "shift"):
        if old.get(field) is not None:
            yield one(f"Set the {field.replace('_', ' ')} to “{old[field]}”", field, "", old[field])
    if old.get("version"):
        yield one(
            "Chose another version of the transcript", "version", "", _version_id(old["version"])
        )
    if trim := old.get("trim"):
        yield one("Trimmed the meeting", "trim", "", (trim[0] if trim[0] > 0 else None, trim[1]))
    names, rules = old.get("names", {}), store.log.everywhere("names")
    labels = {label: names.get(label, label) for label in transcript.speakers}
    for correction in _corrections(old.get("corrections", {}), transcript, labels, names):
        yield one("Corrected a line", "corrections", correction.line, correction)
    for label, name in labels.items():
        if name != rules.get(label, label.removeprefix(TYPED)):
            yield one(f"Renamed “{label.strip()}” to “{name}”", "names", label, name)
        if role := old.get("roles", {}).get(name):
            yield one(f"Marked “{name}” as a {role}", "roles", label, role)
    for order, mark in enumerate(old.get("bookmarks", ())):
        yield one("Added a bookmark", "bookmarks", f"{number}-{order}", Bookmark(**mark))
    for second, title in old.get("chapter_titles", {}).items():
        yield one("Renamed a chapter", "chapter_titles", second, title)


def _corrections(
    old: Json, transcript: Meeting, labels: dict[str, str], names: dict[str, str]
) -> Iterator[Correction]:
    """Speakers whom only a correction names are added to `labels`."""
    seen: Counter[float] = Counter()
    for line, cue in zip(line_ids(transcript), cues_of(transcript), strict=True):
        if correction := old.get(f"{cue.start:.3f}/{seen[cue.start]}"):
            typed = correction.get("speaker")
            label = typed if typed is None or typed in labels else TYPED + typed
            if label:
                labels.setdefault(label, names.get(typed, typed))
            yield Correction(line, cue.start, cue.end or 0, cue.text, correction.get("text"), label)
        seen[cue.start] += 1


def _note_files_made(store: Store) -> None:
    """The next sweep deletes those of them that no meeting refers to."""
    root = store.folder.path
    paths = [
        path
        for pattern, names in _DISPOSABLE.items()
        for path in root.glob(pattern)
        if re.fullmatch(names, path.name) and path.is_file()
    ]
    copies = (file.media.path for file in store.files.every(RecordingFile))
    paths += [root / path for path in copies if not PureWindowsPath(path).anchor]
    for path in paths:
        store.recordings.note_made(PurePosixPath(path.relative_to(root).as_posix()))
