"""Everything that is made from the store, in one folder: the index, the vectors and the analyses."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import tantivy

from meetscope.indexing.documents import documents_of
from meetscope.indexing.keyword_index import KeywordIndex
from meetscope.indexing.queries.query import Words, forms_of
from meetscope.indexing.signs import SignIndex
from meetscope.indexing.wordings import Wordings
from meetscope.storage import verdicts
from meetscope.storage.analyses import Analyses
from meetscope.storage.asides import asides_of
from meetscope.storage.cache import Cache
from meetscope.storage.catalogue import Entry
from meetscope.storage.store import Store
from meetscope.storage.topics import Topics
from meetscope.storage.vectors import ExcerptVectors
from meetscope.storage.verdicts import Verdicts

LAYOUT = 4
"""Raise this when tokens, the index or the caches change. All is then made afresh."""
log = logging.getLogger(__name__)


class Caches:
    def __init__(self, folder: Path, store: Store) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._store = folder, store
        self._results = Cache(folder / "cache.sqlite", store.has)
        self.wordings = Wordings(folder / "wordings.sqlite")
        self.index = KeywordIndex(folder / "index")
        self.vectors = ExcerptVectors(store, self._results)
        self.analyses = Analyses(store, self._results, self.vectors)
        self.topics = Topics(store, self.analyses)
        self._signs: tuple[dict[int, str], SignIndex] | None = None
        self._opened_as = self._identity()

    def is_on_disk(self) -> bool:
        """False once someone has deleted or replaced any of it."""
        return self._opened_as is not None and self._identity() == self._opened_as

    def state(self) -> object:
        """Changes whenever anything here does."""
        listing = self.index.parts.listing.stat()
        return self, self._results.db.state(), listing.st_ino, listing.st_mtime_ns

    def is_stale(self) -> bool:
        """Whether a meeting was added, changed or removed since it was indexed."""
        self.index.reload()
        wanted = {entry.number: entry.revision for entry in self._store.catalogue()}
        return wanted != self.index.revisions or wanted != self.wordings.revisions()

    def update(self) -> None:
        """Make the index match the store. No other process may be doing the same."""
        if not self.is_stale():
            return
        entries, cached = self._store.catalogue().by_number, self.wordings.revisions()
        log.info("Indexing, with %d meetings in the archive", len(entries))
        for number in cached.keys() - entries.keys():
            self.wordings.forget(number)

        for entry in entries.values():
            if cached.get(entry.number) != entry.revision:
                meeting = self._store.meeting(entry.number)
                self.wordings.put(entry, meeting, asides_of(self._store, entry, meeting))
        self.index.rewrite(entries, self._documents)

    def wipe(self) -> None:
        """Leave no trace of removed meetings. Update first."""
        self._results.keep_only(self._store.catalogue().by_number)
        self.wordings.rewrite_vocabulary()
        verdicts.erase_unheard(self._store, self.is_said)

    def is_said(self, words: Words) -> bool:
        return any(map(self.index.form_count, forms_of(words, self._store.catalogue().languages)))

    def verdicts(self) -> Verdicts:
        return verdicts.verdicts(self._store)

    def sign_index(self) -> SignIndex:
        stamps = self.vectors.stamps()
        if self._signs is None or self._signs[0] != stamps:
            self._signs = stamps, SignIndex(self.vectors.signs())
        return self._signs[1]

    def copy_to(self, folder: Path) -> None:
        shutil.copytree(self.folder / "index", folder / "index")
        for database in (self._results.db, self.wordings.db):
            database.copy_to(folder / database.path.name)

    def close(self) -> None:
        self._results.db.close()
        self.wordings.db.close()

    def _documents(self, entry: Entry) -> Iterator[tantivy.Document]:
        asides = asides_of(self._store, entry, self._store.meeting(entry.number))
        return documents_of(entry, self.wordings.read(entry.number, entry.revision), asides)

    def _identity(self) -> list[int] | None:
        with suppress(FileNotFoundError, NotADirectoryError):
            self.index.parts.listing.stat()
            paths = self._results.db.path, self.wordings.db.path, self.folder / "index"
            return [path.stat().st_ino for path in paths]
        return None
