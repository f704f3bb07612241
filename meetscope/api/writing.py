"""The verbs that have a connected language model write. Each sends it quotations, and nothing else."""

from collections.abc import Iterator

from meetscope.api.opened import MeetingName, Opened, repairing
from meetscope.errors import MeetscopeError
from meetscope.indexing.answers.digest import digest
from meetscope.language.connected import NAME_VARIABLE, URL_VARIABLE, ConnectedModel, half_a_setting
from meetscope.results import Answer, Chapter
from meetscope.sharing import findings, prose


class Writing(Opened):
    @property
    def language_model(self) -> ConnectedModel | None:
        """The one that `MEETSCOPE_LLM_URL` and `MEETSCOPE_LLM_MODEL` name, if they do."""
        return ConnectedModel.from_environment()

    @property
    def language_model_problem(self) -> str | None:
        """Why there is none, if only one of those is set."""
        return half_a_setting()

    def write_answer(self, answer: Answer) -> Iterator[str]:
        """Ever longer drafts, in which `[1]` is the answer's first citation. The last is whole."""
        return prose.write_answer(self._connected(), answer.question, answer.citations)

    @repairing
    def key_passages(self, meeting: MeetingName) -> Answer:
        """The quotations that a summary is written from. This needs no model."""
        entry = self._entry(meeting)
        return findings.answer(digest(self._indexed.search, entry, 0, entry.duration))

    def write_summary(self, passages: Answer) -> Iterator[str]:
        return prose.write_summary(self._connected(), passages.citations)

    @repairing
    def write_title(self, meeting: MeetingName, chapter: Chapter) -> str:
        """It is only offered: `rename_chapter` makes it the chapter's."""
        passages = digest(self._indexed.search, self._entry(meeting), chapter.start, chapter.end)
        return prose.write_title(self._connected(), findings.answer(passages).citations)

    def _connected(self) -> ConnectedModel:
        if model := self.language_model:
            return model
        raise MeetscopeError(
            f"No language model is connected. Set {URL_VARIABLE} and {NAME_VARIABLE}."
        )
