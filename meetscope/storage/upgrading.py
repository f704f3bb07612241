"""Opening a store, and bringing it up to date: its format first, then what its readers made of it."""

import logging
from pathlib import Path

from msgspec.structs import replace

from meetscope.errors import DamagedArchiveError, MeetscopeError, UnwritableError
from meetscope.meeting.reader_version import READER_VERSION
from meetscope.meeting.record import Chat
from meetscope.storage import removal
from meetscope.storage.files import ChatFile, File, NotesFile, Version
from meetscope.storage.folder import ArchiveFolder
from meetscope.storage.schema import FORMAT_VERSION
from meetscope.storage.store import Store

log = logging.getLogger(__name__)


def open_store(folder: ArchiveFolder) -> Store:
    store = Store(folder)
    try:
        _upgrade(store)
    except UnwritableError:
        log.info("The archive cannot be written, and is brought up to date in memory")
        with store.db.changed_in_memory():
            _upgrade(store)
        folder.is_writable = False
    return store


def _upgrade(store: Store) -> None:
    if store.db.version < FORMAT_VERSION:
        from meetscope.storage.format_1 import migrate

        with store.transaction():
            if store.db.version == 1:
                log.info("Migrating the archive from format 1")
                migrate(store)
    if stale := store.files.read_before(READER_VERSION):
        log.warning("Reading the archive's %d files again, with newer readers.", len(stale))
    for id_ in stale:
        try:
            with store.transaction():
                if store.files.is_read_before(READER_VERSION, id_):  # another process may be at it
                    _read_again(store, store.files.get(id_))
        except (UnwritableError, DamagedArchiveError):
            raise
        except Exception as error:  # one file's bytes must never lock people out of the rest
            log.info("The readers now refuse a file (%s), which stays as it was", type(error))
            cause = str(error) if isinstance(error, MeetscopeError) else ""
            file = store.files.get(id_)
            refused = replace(file, refusal=cause) if isinstance(file, Version) else file
            store.files.save(refused, reader=READER_VERSION)


def _read_again(store: Store, file: File) -> None:
    from meetscope.meeting import readers
    from meetscope.meeting.readers.chat import public_part
    from meetscope.meeting.readers.source import Source

    sources = [Source(Path(name), data) for name, data in store.files.original(file.digest)]
    match file, readers.read(sources) if sources else None:
        case _, None:  # its bytes went with another meeting of the same file
            store.files.save(file, reader=READER_VERSION)
        case Version(), [*meetings] if file.order < len(meetings):
            meeting = meetings[file.order]
            is_dated = meeting.date and not file.date.startswith(meeting.date)
            file = replace(file, title=meeting.title or file.title, refusal="")
            file = replace(file, date=meeting.date, date_is_guess=False) if is_dated else file
            store.files.save(file, meeting, READER_VERSION)
        case ChatFile() | NotesFile(), Chat() as chat:
            withheld = chat.direct_messages + getattr(file, "direct_messages", 0)
            common = {name: getattr(file, name) for name in File.__struct_fields__}
            store.files.save(ChatFile(**common, direct_messages=withheld), chat, READER_VERSION)
            if chat.direct_messages:
                store.files.keep_original(file.digest, [(file.name, public_part(sources[0]))])
                removal.ask_for_sweep(store)
                log.warning("Took %d direct messages out of a chat log.", chat.direct_messages)
        case NotesFile(), readers.Notes(text):
            store.files.save(file, text, READER_VERSION)
        case _:
            raise MeetscopeError("it is not a transcript")
    store.summarise(store.files.placement(file).meeting)
