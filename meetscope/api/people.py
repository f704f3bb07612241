"""The verbs that tell who talks how much."""

from meetscope.api.opened import Opened
from meetscope.api.searching import Among
from meetscope.errors import MeetscopeError
from meetscope.results import Rows, Talker, Turnout
from meetscope.sharing.attendance import Attendance
from meetscope.storage.catalogue import one_called


class People(Opened):
    def talkers(self, among: Among = None) -> Rows[Talker]:
        """Everyone with a name, those who talked longest first."""
        attendance = self._attendance(among)
        return Rows(Talker, map(attendance.talker, range(len(attendance.people))))

    def turnouts(self, person: str, among: Among = None) -> Rows[Turnout]:
        """Their part in each meeting in which they spoke, oldest first."""
        if not (name := one_called(person, self._indexed.catalogue.people)):
            raise MeetscopeError(f"Nobody is called {person!r}. `meetscope people` lists everyone.")
        attendance = self._attendance(among)
        if name not in attendance.people:
            return Rows(Turnout)
        row = attendance.people.index(name)
        return Rows(Turnout, (attendance.turnout(row, x) for x in attendance.columns_of(row)))

    def _attendance(self, among: Among) -> Attendance:
        chosen = {entry.number for entry in self._entries(among)}
        return Attendance.of([entry for entry in self._indexed.catalogue if entry.number in chosen])
