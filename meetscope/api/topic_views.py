"""What the Topics and Briefing pages draw, as plain data on its way to the browser."""

from collections import defaultdict
from collections.abc import Sequence

from meetscope.api.following import Following
from meetscope.api.opened import MeetingName, repairing
from meetscope.api.searching import Among
from meetscope.errors import MeetscopeError
from meetscope.results import Discussion, Topic
from meetscope.sharing import View, briefing, timeline, topic_view
from meetscope.sharing.briefing import Pick
from meetscope.sharing.list_view import listed
from meetscope.sharing.ticks import Tick, ticked
from meetscope.sharing.topic_view import Axis
from meetscope.storage.topics import is_id


class TopicViews(Following):
    _talk_worth_waiting_for = 3600

    def without_topics(self) -> int:
        """How many meetings are in no topic yet because they are still to be analysed."""
        return len(self._topics().waiting())

    def topic(self, id_: str) -> Topic:
        found = self._topics().find(id_)
        return next(one for one in self.topics(hidden=True) if one.id == found.id)

    @repairing
    def lanes(self, topics: Sequence[Topic], among: Among) -> View:
        numbers, axis = self._numbers(among), Axis.of(self._entries(among))
        by_id = {one.id: one for one in self._topics().all()}
        topics = [one for one in topics if one.id in by_id]
        sightings = [timeline.of_topic(by_id[one.id], numbers) for one in topics]
        rows = zip(topics, topic_view.lanes(self._indexed, axis, sightings), strict=True)
        return {
            "ticks": axis.ticks(),
            "lanes": [
                {"name": one.name, "href": topic_view.topic_href(one.id), "marks": marks}
                | {"seconds": one.seconds, "meetings": len(one.meetings)}
                for one, marks in rows
            ],
        }

    @repairing
    def thread(self, about: str, among: Among, limit: int) -> View:
        """A timeline: its whole lane, and its first rows."""
        name, sightings = self._sightings(about, self._numbers(among))
        axis = Axis.of(self._entries(among))
        [marks] = topic_view.lanes(self._indexed, axis, [sightings])
        rows = self._discussions(name, sightings[:limit])
        return {
            "about": about,
            "name": name,
            "isTopic": is_id(about),
            "isSaid": all(one.is_said for one in sightings),
            "words": timeline.commonest_spelling(sightings),
            "ticks": axis.ticks(),
            "marks": marks,
            "seconds": sum(one.seconds for one in sightings),
            "meetings": [one.entry.id for one in sightings],
            "rows": [topic_view.row(self._indexed, row) for row in rows],
        }

    def chapter_links(self, meeting: MeetingName) -> list[View]:
        catalogue = self._indexed.catalogue
        return [topic_view.recurrence(catalogue, one) for one in self.recurrences(meeting)]

    def picks(self, ticks: Sequence[Tick]) -> list[Pick | None]:
        """What each tick stands for now. None if that is no longer there."""
        briefing.refuse_too_many(len(ticks))
        entries, wanted = self._indexed.catalogue.by_id, defaultdict[str, list[str]](list)
        for tick in ticks:
            if "about" in tick and tick["meeting"] in entries:
                wanted[tick["about"]].append(tick["meeting"])
        rows = {about: self._rows(about, meetings) for about, meetings in wanted.items()}

        def pick(tick: Tick) -> Pick | None:
            if not (entry := entries.get(tick["meeting"])):
                return None
            if "about" in tick:
                return rows[tick["about"]].get(entry.id)
            return ticked(self._indexed, entry, tick)

        return list(map(pick, ticks))

    def briefing(self, ticks: Sequence[Tick]) -> View:
        """By meeting, each tick with what it brings."""
        indexed, gone, by_meeting = self._indexed, [], defaultdict[str, list[View]](list)
        for tick, pick in zip(ticks, picks := self.picks(ticks), strict=True):
            if pick is None:
                gone.append(tick)
                continue
            entry = self._entry(pick.meeting)
            items = sorted(
                briefing.items_of(indexed, entry, pick), key=lambda item: item.start or 0
            )
            remark = briefing.remark_on(pick) if isinstance(pick, Discussion) else ""
            shown = [topic_view.placed(entry, item) for item in items]
            by_meeting[entry.id].append({"tick": tick, "remark": remark, "items": shown})
        sections = [
            listed(indexed, entry) | {"picks": by_meeting[entry.id]}
            for entry in indexed.catalogue
            if entry.id in by_meeting
        ]
        return {"title": briefing.title_of(filter(None, picks)), "sections": sections, "gone": gone}

    def _rows(self, about: str, meetings: list[str]) -> dict[str, Discussion]:
        try:
            name, sightings = self._sightings(about, self._numbers(meetings))
        except MeetscopeError:  # The topic is no more.
            return {}
        return {row.meeting: row for row in self._discussions(name, sightings)}
