"""The verbs that change topics. What they set outlasts new meetings and a new analysis."""

from contextlib import suppress

from meetscope.api.editing import Editing
from meetscope.api.following import Following
from meetscope.errors import MeetscopeError
from meetscope.results import Edit, Topic
from meetscope.storage import topics as stored

TopicName = str | Topic
"""A topic's id, its name, or what `topics()` gave for it."""


class TopicEditing(Editing, Following):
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
        """One that is known already does not wait for a running import."""
        name = topic if isinstance(topic, str) else topic.id
        with suppress(MeetscopeError):
            return self._indexed.search.caches.topics.find(name)
        return self._topics().find(name)
