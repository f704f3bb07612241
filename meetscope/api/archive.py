"""`Archive`: the one way in, for pages, commands and programs alike."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from platformdirs import user_cache_path

from meetscope.api.adding import Adding
from meetscope.api.briefing import Briefing
from meetscope.api.opened import AnyPath, MeetingName, default_folder, repairing
from meetscope.api.people import People
from meetscope.api.recap_editing import RecapEditing
from meetscope.api.register import Register
from meetscope.api.searching import Searching
from meetscope.api.topic_editing import TopicEditing
from meetscope.api.writing import Writing
from meetscope.assets import SAMPLE, SAMPLE_CHECK_INS
from meetscope.errors import NoArchiveError
from meetscope.indexing.backup import back_up
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import Phantom, Rows
from meetscope.storage import removal, suggestions
from meetscope.storage.folder import is_unused

if TYPE_CHECKING:
    from meetscope.api.views import Views
    from meetscope.importing.jobs import JobQueue


class Archive(Adding, Register, People, Searching, Writing, RecapEditing, TopicEditing, Briefing):
    """A folder of meetings, which any number of threads and processes may use at once.

    >>> with Archive("my archive") as archive:
    ...     archive.add("Documents/Zoom")
    ...     hits = archive.search("when does the pilot start?")
    """

    def __init__(self, folder: AnyPath | None = None, *, create: bool = True) -> None:
        """The folder is else `MEETSCOPE_ARCHIVE`, else your data folder. A new one must be empty."""
        path = default_folder() if folder is None else Path(folder)
        if not create and is_unused(path):
            raise NoArchiveError(path)
        super().__init__(IndexedStore(path))

    @classmethod
    def sample(cls) -> Self:
        """An invented team's meetings, kept apart from your own."""
        archive = cls(_sample_folder())
        voiced, unvoiced = (sorted(folder.glob("*.vtt")) for folder in (SAMPLE, SAMPLE_CHECK_INS))
        playable = [one for one in archive.meetings() if one.recording]
        if len(playable) < len(voiced) or len(archive) < len(voiced + unvoiced):
            for transcript in voiced + unvoiced:
                archive.add(transcript, analyse=False)
        return archive

    @property
    def folder(self) -> Path:
        return self._store.folder.path

    @property
    def is_writable(self) -> bool:
        return self._store.folder.is_writable

    @property
    def is_sample(self) -> bool:
        return self.folder == _sample_folder().resolve()

    @cached_property
    def views(self) -> "Views":
        """What the app's pages draw. Its shapes follow the pages, and may change with any release."""
        from meetscope.api.views import Views

        return Views(self._indexed)

    @cached_property
    def jobs(self) -> "JobQueue":
        """The app's queue of imports. Like `views`, it may change with any release."""
        from meetscope.importing.jobs import JobQueue

        return JobQueue(self._store.folder, self.__contains__)

    def remove(self, *meetings: MeetingName) -> None:
        """Remove meetings, their edits and every trace of their words. Your own files stay."""
        for entry in [self._entry(meeting) for meeting in meetings]:
            removal.remove(self._store, entry)
        # What a job keeps for another try may be a copy of one of them.
        self.jobs.sweep(with_talk=True)
        self._indexed.update()

    def phantoms(self) -> Rows[Phantom]:
        """Meetings that an earlier release made of files that are not transcripts."""
        found = Rows(Phantom)
        for entry, reason in suggestions.phantoms(self._store):
            found.append(
                Phantom(entry.id, entry.title, self._store.files.get(entry.version).path, reason)
            )
        return found

    @repairing
    def backup(self, folder: AnyPath) -> None:
        """Copy the archive into a new folder, which then opens as an archive wherever it is put."""
        back_up(self._indexed, Path(folder))

    def use_hot_spot_model(self, weights: bytes) -> None:
        """Score with what `meetscope.train` gave. Deleting it from `models/` brings the default back."""
        self._indexed.use_hot_spot_model(weights)

    def close(self) -> None:
        self._indexed.close()

    def __len__(self) -> int:
        return len(self._indexed.catalogue)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, meeting: object) -> bool:
        """By its id."""
        return getattr(meeting, "id", meeting) in self._indexed.catalogue.by_id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Archive({str(self.folder)!r})"


def _sample_folder() -> Path:
    return user_cache_path("meetscope", appauthor=False) / "sample"
