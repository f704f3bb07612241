"""The verbs that read decisions and actions across meetings."""

from collections.abc import Iterable

from meetscope.api.opened import repairing
from meetscope.api.reading import Reading
from meetscope.api.searching import Among
from meetscope.choices import Kind, State
from meetscope.errors import MeetscopeError
from meetscope.results import Agenda, Outcome, Rows
from meetscope.sharing import register
from meetscope.sharing.register import Recaps, Wanted
from meetscope.storage import outputs
from meetscope.storage.catalogue import one_called


class Register(Reading):
    def outcomes(
        self,
        among: Among = None,
        *,
        possible: bool = False,
        owner: str | None = None,
        kind: Kind | str | None = None,
        state: State | str | None = None,
        words: str = "",
    ) -> Rows[Outcome]:
        """The sure decisions and actions, oldest first; with `possible`, the less sure ones too.

        `owner` is a name, or a part that only one has; an empty one gives the actions without an owner.
        """
        recaps = self._recaps([entry.id for entry in self._entries(among)])
        wanted = Wanted(
            owner=owner and self._owner(owner, recaps),
            kind=Kind(kind) if kind else None,
            state=State(state) if state else None,
            words=words,
            possible=possible,
        )
        return Rows(Outcome, register.results(self._indexed, wanted.among(recaps)))

    def prepare(self, series: str) -> Agenda:
        """For a series' next meeting: what was decided last time, and what is still open."""
        if not (meetings := self.meetings(series=series) if series else []):
            known = f" There are: {', '.join(self.series()[:20])}." if self.series() else ""
            raise MeetscopeError(f"No series is called {series!r}.{known}")
        last = meetings[-1]
        return Agenda(
            series=last.series or series,
            last=last,
            decided=tuple(self.outcomes(last, state=State.DECIDED)),
            done=tuple(self.outcomes(last, state=State.DONE)),
            open=tuple(self.outcomes(reversed(meetings), state=State.OPEN)),
        )

    def export_outcomes(self, outcomes: Iterable[Outcome]) -> bytes:
        """As CSV."""
        return register.as_csv(self._indexed.catalogue, outcomes).encode()

    def export_agenda(self, agenda: Agenda) -> bytes:
        """As Markdown. Times link to the recording where that is on the web."""
        data = register.as_markdown(self._indexed.catalogue, agenda).encode()
        outputs.note_export(self._store, self._entry(agenda.last).number, data)
        return data

    @repairing
    def _recaps(self, meetings: list[str]) -> Recaps:
        analyses = self._indexed.analyses
        return [(entry, analyses.recap(entry)) for entry in self._entries(meetings)]

    def _owner(self, name: str, recaps: Recaps) -> str:
        owners = {
            one.owner
            for _, recap in recaps
            for one in recap.outcomes + recap.dismissed
            if one.owner
        }
        return one_called(name, {*owners, *self._indexed.catalogue.people}) or name
