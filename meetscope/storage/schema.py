"""The store's tables, and opening a store of any released format."""

import logging
from functools import partial

from meetscope.errors import DamagedArchiveError, MeetscopeError
from meetscope.storage.database import Database
from meetscope.storage.folder import ArchiveFolder

FORMAT_VERSION = 2
SCHEMA = """
CREATE TABLE meetings (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    entry TEXT,       -- for the catalogue. NULL while it has no transcript, as after a join
    version TEXT,     -- the version in use, or last in use
    lag REAL NOT NULL DEFAULT 0,  -- how much later its words come than on the meeting's own clock
    completed BLOB    -- the version in use with what only the others have, if anything
);
CREATE TABLE files (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, digest TEXT NOT NULL,
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE, is_attached INTEGER NOT NULL,
    reader INTEGER,   -- the READER_VERSION that last read it. NULL if no reader did
    about TEXT NOT NULL, content BLOB);
CREATE TABLE originals (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE places (
    file TEXT REFERENCES files ON DELETE CASCADE,
    folder TEXT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, date TEXT, holds TEXT NOT NULL,
    PRIMARY KEY (folder, name, key, holds));
CREATE TABLE samples (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE, hash INTEGER NOT NULL,
    PRIMARY KEY (hash, file)) WITHOUT ROWID;
CREATE TABLE labels (
    meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE, label TEXT NOT NULL,
    folded TEXT NOT NULL, spelling TEXT NOT NULL, PRIMARY KEY (meeting, label)) WITHOUT ROWID;
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, made TEXT NOT NULL, description TEXT NOT NULL,
    meetings TEXT NOT NULL, is_undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE changes (
    edit INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE,
    meeting INTEGER NOT NULL, field TEXT NOT NULL, target TEXT NOT NULL, value TEXT NOT NULL);
CREATE TABLE exports (
    digest TEXT PRIMARY KEY, meeting INTEGER NOT NULL REFERENCES meetings ON DELETE CASCADE);
CREATE TABLE tombstones (id INTEGER PRIMARY KEY, marks TEXT NOT NULL);
CREATE TABLE made (path TEXT PRIMARY KEY);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE INDEX files_by_meeting ON files (meeting);
CREATE INDEX files_by_digest ON files (digest);
CREATE INDEX files_by_reader ON files (reader);
CREATE INDEX labels_by_person ON labels (folded);
CREATE INDEX places_by_key ON places (key);
CREATE INDEX places_by_file ON places (file);
CREATE INDEX changes_by_meeting ON changes (meeting, field)
"""
log = logging.getLogger(__name__)


def open_database(folder: ArchiveFolder) -> Database:
    """A new store appears whole or not at all, so that one without a format is a damaged one."""
    damaged = partial(DamagedArchiveError, folder.store)
    if not folder.store.exists():
        with folder.lock("opening"):
            if not folder.store.exists():
                log.info("Making an archive of format %d", FORMAT_VERSION)
                new = Database(folder.store.with_name(f"{folder.store.name}-new"), damaged)
                new.create(SCHEMA, FORMAT_VERSION)
                new.close()
                new.path.replace(folder.store)
    database = Database(folder.store, damaged)
    if database.version > FORMAT_VERSION:
        raise MeetscopeError(
            f"{folder.path} was written by a newer Meetscope (archive format {database.version}; "
            f"this one reads up to {FORMAT_VERSION}). Upgrade Meetscope to open it."
        )
    if database.version < 1:
        raise damaged()
    return database
