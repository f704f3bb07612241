"""The verbs that follow a topic or a query from meeting to meeting."""

import math
from contextlib import suppress

from meetscope.api.opened import MeetingName, Opened, repairing
from meetscope.api.searching import Among
from meetscope.errors import MeetscopeError
from meetscope.indexing.request import Request
from meetscope.meeting.assemble import tidy
from meetscope.results import Discussion, Recurrence, Rows, Timeline, Topic
from meetscope.sharing import recap_results, timeline, topic_results
from meetscope.sharing.timeline import Sighting
from meetscope.storage.topics import Topics, is_id


class Following(Opened):
    _talk_worth_waiting_for = math.inf
    """Seconds, of the meetings whose subjects are still to be found."""

    def topics(
        self, among: Among = None, *, speaker: str | None = None, hidden: bool = False
    ) -> Rows[Topic]:
        """What comes up in two meetings or more, the most talked about first.

        `among` and `speaker` choose whose time is counted. With `hidden`, the hidden ones too.
        """
        name = self._indexed.catalogue.find_speaker(speaker) if speaker else ""
        found = topic_results.ranked(self._topics().all(), self._numbers(among), name)
        return Rows(Topic, (one for _, one in found if hidden or not one.is_hidden))

    def timeline(
        self, about: Topic | str, *, among: Among = None, offset: int = 0, limit: int | None = None
    ) -> Timeline:
        """A row for each meeting, oldest first. `about` is a topic, a topic's id, or any query.

        A topic's name is a query too, unless it is nowhere said.
        """
        if offset < 0 or (limit is not None and limit < 1):
            raise MeetscopeError("The offset must be 0 or more, and the limit 1 or more.")
        text, meetings = about.id if isinstance(about, Topic) else about, self._numbers(among)
        name, sightings = self._sightings(text, meetings)
        if not any(one.is_said for one in sightings):
            with suppress(MeetscopeError):
                topic = self._indexed.search.caches.topics.find(text)
                name, sightings = topic.name, timeline.of_topic(topic, meetings)
        rows = Timeline(Discussion, self._discussions(name, sightings[offset:][:limit]))
        rows.name, rows.total = name, len(sightings)
        return rows

    @repairing
    def recurrences(self, meeting: MeetingName) -> Rows[Recurrence]:
        """For each chapter's topics, where they came up before and where they come up next."""
        entry, found = self._entry(meeting), self._topics().all()
        chapters = recap_results.chapters(entry, self._indexed.analyses.recap(entry))
        return Rows(Recurrence, topic_results.recurrences(found, entry, chapters))

    @repairing
    def _topics(self) -> Topics:
        topics = self._indexed.search.caches.topics
        topics.catch_up(self._talk_worth_waiting_for)
        return topics

    @repairing
    def _sightings(self, about: str, meetings: list[int] | None) -> tuple[str, list[Sighting]]:
        if not is_id(about := tidy(about)):
            return about, timeline.of_query(self._indexed, Request(about, meetings=meetings))
        topic = self._topics().find(about)
        return topic.name, timeline.of_topic(topic, meetings)

    @repairing
    def _discussions(self, name: str, sightings: list[Sighting]) -> list[Discussion]:
        return list(timeline.discussions(self._indexed, name, sightings))
