"""What the app's pages draw, as plain data on its way to the browser."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from meetscope.api.opened import MeetingName, repairing
from meetscope.api.register_views import RegisterViews
from meetscope.api.search_views import SearchViews
from meetscope.api.topic_views import TopicViews
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.results import MeetingInfo
from meetscope.sharing import View, list_view
from meetscope.sharing.filtering import is_match
from meetscope.sharing.match_view import match_view
from meetscope.sharing.portion import Portion
from meetscope.sharing.view import meeting_view
from meetscope.storage import suggestions, voices
from meetscope.storage.catalogue import is_anonymous
from meetscope.storage.playback import Playable
from meetscope.times import local_time


class Views(RegisterViews, SearchViews, TopicViews):
    def __init__(self, indexed: IndexedStore) -> None:
        super().__init__(indexed)
        self._meeting_view = lru_cache(maxsize=16)(self._draw_meeting)

    def playable(self, meeting: MeetingName, *, takes_ogg: bool = True) -> Playable | None:
        """The file that a browser should be sent, if it is there."""
        return self._indexed.playback.for_browser(self._entry(meeting), takes_ogg=takes_ogg)

    def heading(self, meeting: MeetingName) -> View:
        entry = self._entry(meeting)
        before, after = self._indexed.catalogue.neighbours(entry)
        neighbours = {"previous": list_view.linked(before), "next": list_view.linked(after)}
        return list_view.listed(self._indexed, entry) | neighbours

    @repairing
    def player(self, meeting: MeetingName) -> View:
        indexed, entry = self._indexed, self._entry(meeting)
        edits = [(edit.id, edit.is_undone) for edit in self._store.log.history(entry.number)]
        state = hash(repr((entry, edits, indexed.analyses.state(entry), len(indexed.catalogue))))
        view, listed = self._meeting_view(entry.id, state), list_view.listed(indexed, entry)
        return view | {
            "version": f"{entry.id} {state} {listed['source']}",
            "source": listed["source"],
            "hasVideo": listed["hasVideo"],
            "offset": entry.offset,
            "notices": [*list_view.about_the_recording(indexed, entry), *view["notices"]],
        }

    @repairing
    def matches(self, meeting: MeetingName, text: str) -> View:
        return match_view(self._indexed, self._entry(meeting), self.player(meeting), text)

    @repairing
    def table(
        self, meetings: Sequence[MeetingName], order: str = "", shown: int | None = None
    ) -> list[View]:
        entries = list_view.in_order(self._indexed, self._entries(meetings), order)
        return list_view.table(self._indexed, entries[:shown])

    def matching(self, meetings: Iterable[MeetingInfo], typed: str) -> list[MeetingInfo]:
        """Those whose title or date holds every word that was typed."""
        return [one for one in meetings if is_match(typed, one.title, local_time(one.date).date())]

    def first_day(self) -> date:
        return self._indexed.catalogue.entries[0].day

    def likely_duplicates(self) -> list[tuple[str, str]]:
        """Pairs of names that look like one person's, the fuller name first."""
        return suggestions.likely_duplicates(self._store)

    def speakers(self, meeting: MeetingName) -> dict[str, View]:
        """What the form for each speaker needs to know."""
        entry, heard = self._entry(meeting), voices.known_voices(self._store)
        suggested = voices.suggested_names(self._store, entry.number)
        return {
            name: {
                "role": entry.roles.get(name, "person"),
                "isAnonymous": is_anonymous(name),
                "soundsLike": suggested.get(name),
                "hasVoicePrint": name in heard,
            }
            for name in entry.talk
        }

    def _draw_meeting(self, id_: str, _state: int) -> View:
        entry = self._entry(id_)
        related = list(map(list_view.linked, self._indexed.analyses.related(entry)))
        portion = Portion.of(self._indexed, entry)
        return meeting_view(self._indexed, portion) | {"related": related}
