"""The verbs that follow a topic from meeting to meeting, and that edit topics."""

from meetscope.api.editing import Editing
from meetscope.api.opened import MeetingName, repairing
from meetscope.api.searching import Among
from meetscope.errors import MeetscopeError
from meetscope.indexing.request import Request
from meetscope.results import Discussion, Edit, Recurrence, Rows, Timeline, Topic
from meetscope.sharing import recap_results, timeline, topic_results
from meetscope.storage import topics as stored

TopicName = str | Topic
"""A topic's id, its name, or what `topics()` gave for it."""


class Following(Editing):
    def topics(
        self, among: Among = None, *, speaker: str | None = None, hidden: bool = False
    ) -> Rows[Topic]:
        """What comes up in two meetings or more, the most talked about first.

        `among` and `speaker` choose whose time is counted. With `hidden`, the hidden ones too.
        """
        name = self._indexed.catalogue.find_speaker(speaker) if speaker else ""
        found = topic_results.ranked(self._topics().all(), self._number_set(among), name)
        return Rows(Topic, (one for _, one in found if hidden or not one.is_hidden))

    def timeline(
        self, about: Topic | str, *, among: Among = None, offset: int = 0, limit: int | None = None
    ) -> Timeline:
        """A row for each meeting, oldest first. `about` is a topic, a topic's id, or any query."""
        if offset < 0 or (limit is not None and limit < 1):
            raise MeetscopeError("The offset must be 0 or more, and the limit 1 or more.")
        text = about.id if isinstance(about, Topic) else about.strip()
        topic = self._topics().find(text) if stored.is_id(text) else None
        rows = slice(offset, limit and offset + limit)
        return self._timeline(topic or text, self._number_set(among), rows)

    @repairing
    def recurrences(self, meeting: MeetingName) -> Rows[Recurrence]:
        """For each chapter's topics, where they came up before and where they come up next."""
        entry, found = self._entry(meeting), self._topics().all()
        chapters = recap_results.chapters(entry, self._indexed.analyses.recap(entry))
        return Rows(Recurrence, topic_results.recurrences(found, entry, chapters))

    def rename_topic(self, topic: TopicName, name: str) -> Edit | None:
        """Another topic's name merges the two. An empty one brings Meetscope's own back."""
        found = self._topic(topic)
        return self._saved(lambda: stored.rename(self._store, found, name))

    def merge_topics(self, topic: TopicName, *others: TopicName) -> Edit | None:
        """Under the first one's name."""
        found = list(map(self._topic, (topic, *others)))
        return self._saved(lambda: stored.merge(self._store, found))

    def hide_topic(self, topic: TopicName, *, is_hidden: bool = True) -> Edit | None:
        found = self._topic(topic)
        return self._saved(lambda: stored.hide(self._store, found, is_hidden=is_hidden))

    def _topic(self, topic: TopicName) -> stored.Topic:
        return self._topics().find(topic if isinstance(topic, str) else topic.id)

    @repairing
    def _topics(self) -> stored.Topics:
        found = self._indexed.search.caches.topics
        found.catch_up()
        return found

    @repairing
    def _timeline(self, about: stored.Topic | str, among: set[int] | None, rows: slice) -> Timeline:
        if isinstance(about, str):
            sightings = timeline.of_query(self._indexed, Request(about, meetings=among))
        else:
            sightings = timeline.of_topic(about, among)
        name = about if isinstance(about, str) else about.name
        found = Timeline(Discussion, timeline.discussions(self._indexed, name, sightings[rows]))
        found.name, found.total = name, len(sightings)
        return found

    def _number_set(self, among: Among) -> set[int] | None:
        return None if among is None else {entry.number for entry in self._entries(among)}
