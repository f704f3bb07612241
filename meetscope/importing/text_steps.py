"""The way in for text: a transcript is filed at once, and the rest waits for its meeting."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from meetscope.errors import BadFileError, UnknownLayoutError, UnrelatedFileError
from meetscope.importing import filing, texts, unread
from meetscope.importing.discovery import (
    Found,
    printable,
)
from meetscope.importing.pairing import Clues
from meetscope.importing.run import Reports, Run, Stage
from meetscope.meeting import readers
from meetscope.meeting.readers.chat import public_part
from meetscope.meeting.readers.details import DetailsSheet
from meetscope.meeting.readers.source import Source
from meetscope.meeting.record import Chat
from meetscope.storage.files import digest_of


class TextSteps:
    def __init__(self, run: Run) -> None:
        self._run, self._store = run, run.store

    def take(self, found: Found, sources: list[Source], waiting: Sequence[Found]) -> Reports:
        """`waiting` are recordings that were named on their own, and seek this transcript."""
        digest = digest_of(*(source.data for source in sources))
        is_wanted = not found.is_bystander or bool(waiting)
        if is_wanted and (known := filing.already_filed(self._store, found, digest)):
            yield from known
            return
        try:
            content = readers.read(sources)
        except UnknownLayoutError as error:
            if not unread.is_called_a_transcript(found):
                raise
            self.leave_unread(found, str(error))
            return
        match content:
            case Chat() as chat:
                step = partial(self._aside, found, chat, digest, public_part(sources[0]))
                self._run.later(Stage.PAIRING, found, step)
            case readers.Notes(text):
                step = partial(self._aside, found, text, digest, sources[0].data)
                self._run.later(Stage.PAIRING, found, step)
            case DetailsSheet() as sheet if not found.is_bystander:
                self._run.later(
                    Stage.LEFT_OVER,
                    found,
                    lambda: [texts.apply_details(self._store, found, sheet)],
                )
            case [*_] if self._run.options.into:
                raise BadFileError(
                    "it is a transcript: import it by itself, and join the two meetings"
                )
            case [*meetings] if is_wanted:
                if any(recording.is_asked_for for recording in waiting):
                    found = replace(found, is_asked_for=True)
                original = [(printable(source.path.name), source.data) for source in sources]
                yield from filing.file_transcripts(self._store, found, digest, meetings, original)

    def leave_unread(self, found: Found, cause: str) -> None:
        """A file that is called a transcript fails, unless another file has its meeting."""

        def step() -> Reports:
            if self._run.owner(found, Clues()):
                raise UnknownLayoutError(f"{cause}, but another file has this meeting")
            raise BadFileError(f"{cause}; save the transcript as VTT, SRT, text or .docx")

        self._run.later(Stage.LEFT_OVER, found, step)

    def _aside(
        self,
        found: Found,
        content: Chat | str,
        digest: str,
        data: bytes,
        *,
        is_last_chance: bool = False,
    ) -> Reports:
        chat = content if isinstance(content, Chat) else None
        owner = self._run.owner(found, Clues(chat=chat), digest)
        if known := texts.known_text(self._store, found, digest, owner):
            if owner or not found.is_bystander:
                yield known
        elif owner:
            yield texts.attach_text(self._store, found, owner, content, (digest, data))
        elif not is_last_chance:
            step = partial(self._aside, found, content, digest, data, is_last_chance=True)
            self._run.later(Stage.LEFT_OVER, found, step)
        elif chat:
            raise UnrelatedFileError("a chat log with no meeting beside it")
        else:
            raise unread.lone_prose(found)
