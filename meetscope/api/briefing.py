"""The verb that puts moments of any meetings into one file for others."""

from collections.abc import Iterable
from pathlib import Path

from meetscope.api.opened import AnyPath, Opened, repairing
from meetscope.choices import BriefingFormat
from meetscope.errors import MeetscopeError
from meetscope.meeting.assemble import tidy
from meetscope.sharing.briefing import Pick, Section, sections, title_of
from meetscope.storage import outputs


class Briefing(Opened):
    def briefing(
        self,
        picks: Iterable[Pick],
        format: BriefingFormat | str | None = None,
        *,
        title: str = "",
        output: AnyPath | None = None,
    ) -> bytes:
        """Of a timeline's rows, hits, citations, outcomes, bookmarks and `Stretch`es, in any mix.

        The format is else that of `output`'s ending, else Markdown. `output` is as for `export`.
        """
        from meetscope.sharing import briefing_formats

        target = None if output is None else Path(output).expanduser()
        chosen = BriefingFormat(format or (target and target.suffix[1:].lower()) or "md")
        if target:
            outputs.refuse_to_overwrite(self._store, target)
        if not (found := self._sections(picks := list(picks))):
            raise MeetscopeError("There is nothing to put in the briefing.")
        title = tidy(title) or title_of(picks)
        match chosen:
            case BriefingFormat.MARKDOWN:
                data = briefing_formats.as_markdown(title, found).encode()
            case BriefingFormat.WORD:
                data = briefing_formats.as_word(title, found)
            case BriefingFormat.PAGE:
                data = briefing_formats.as_page(self._indexed, title, found).encode()
        outputs.note_export(self._store, found[0].entry.number, data)
        if target:
            target.write_bytes(data)
        return data

    @repairing
    def _sections(self, picks: list[Pick]) -> list[Section]:
        return sections(self._indexed, picks)
