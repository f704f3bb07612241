"""What the pages that follow actions and people across meetings draw."""

from collections.abc import Sequence
from functools import lru_cache

from meetscope.api.opened import MeetingName, Opened, repairing
from meetscope.choices import Kind, State
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import MeetingInfo
from meetscope.sharing import View
from meetscope.sharing.attendance import Attendance
from meetscope.sharing.people_view import people_view, person_view
from meetscope.sharing.register import Wanted
from meetscope.sharing.register_view import RegisterView, meeting_rows
from meetscope.storage.catalogue import Catalogue


class RegisterViews(Opened):
    def __init__(self, indexed: IndexedStore) -> None:
        super().__init__(indexed)
        # An edit makes a new catalogue, and an edit or an analysis a new search.
        self._register = lru_cache(maxsize=1)(lambda _search: RegisterView(indexed))
        self._attendance = lru_cache(maxsize=4)(_attendance)

    @repairing
    def owners(self) -> list[str]:
        return self._register(self._indexed.search).owners()

    @repairing
    def register(
        self,
        meetings: Sequence[MeetingInfo],
        shown: int,
        *,
        owner: str | None = None,
        kind: Kind | None = None,
        state: State | None = None,
        words: str = "",
        possible: bool = False,
    ) -> View:
        wanted, ids = Wanted(owner, kind, state, words, possible), {one.id for one in meetings}
        return self._register(self._indexed.search).listing(ids, wanted, shown)

    @repairing
    def outcome_rows(self, meeting: MeetingName) -> View:
        """The dismissed ones too, so that a row which is edited can show what became of it."""
        entry = self._entry(meeting)
        return meeting_rows(
            self._indexed, entry, self._indexed.analyses.recap(entry).with_dismissed()
        )

    def attendance(self, meetings: Sequence[MeetingInfo]) -> Attendance:
        return self._attendance(self._indexed.catalogue, frozenset(one.id for one in meetings))

    def people(self, attendance: Attendance, vocal: list[str]) -> View:
        return people_view(self._indexed.catalogue, attendance, vocal)

    def person(self, attendance: Attendance, name: str) -> View:
        return person_view(self._indexed.catalogue, attendance, name)


def _attendance(catalogue: Catalogue, ids: frozenset[str]) -> Attendance:
    return Attendance.of([entry for entry in catalogue if entry.id in ids])
