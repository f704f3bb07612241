"""The verbs that change a recap. What they set outlasts a new analysis."""

from functools import cache
from typing import TypedDict, Unpack, cast

from meetscope.api.editing import Editing, changed_since
from meetscope.api.opened import MeetingName, repairing
from meetscope.results import Edit, Line, Outcome
from meetscope.sharing import recap_results
from meetscope.storage import headings, minutes
from meetscope.storage.catalogue import Entry
from meetscope.structure import outcomes
from meetscope.structure.recap import Recap


class OutcomeDetails(TypedDict, total=False):
    """An empty text brings the quotations back; an empty owner or due date is none."""

    kind: str
    text: str
    owner: str
    due: str
    state: str
    """Of an action: `open` or `done`."""


class RecapEditing(Editing):
    def rename_chapter(self, meeting: MeetingName, chapter: str, title: str) -> Edit | None:
        """An empty title brings Meetscope's own back."""
        entry = self._entry(meeting)
        second = recap_results.chapter_second(entry, chapter)
        chapters = self._recap(entry).chapters
        return self._saved(lambda: headings.rename(self._store, entry, chapters, second, title))

    def mark_outcome(self, meeting: MeetingName, line: str | Line, kind: str) -> Edit | None:
        """Make a line a `decision` or an `action`."""
        id_ = line if isinstance(line, str) else line.id
        return self._saved(lambda: minutes.mark(self._store, self._entry(meeting), id_, kind))

    def add_outcome(
        self,
        meeting: MeetingName,
        text: str,
        *,
        kind: str = "action",
        owner: str = "",
        due: str = "",
    ) -> Edit | None:
        """One in your own words, which no line of the meeting need hold."""
        details = minutes.Details(kind, text, owner, due)
        return self._saved(lambda: minutes.add(self._store, self._entry(meeting), details))

    def edit_outcome(
        self, meeting: MeetingName, outcome: str | Outcome, **details: Unpack[OutcomeDetails]
    ) -> Edit | None:
        """A possible one becomes sure, even if no detail is given.

        Given an `Outcome` and not just its id, only what differs from it is saved, as by `correct`.
        """
        entry, found = self._outcome(meeting, outcome)
        given = cast("dict[str, str]", details)
        if isinstance(outcome, Outcome):
            wording = outcome.text if outcome.is_reworded else None
            seen = minutes.Details(outcome.kind, wording, outcome.owner, outcome.due, outcome.state)
            given = changed_since(seen, minutes.details_of(found), given)
        return self._saved(lambda: minutes.change(self._store, entry, found, given))

    def tick_off(self, *actions: str | Outcome) -> Edit | None:
        """Mark actions of any meetings as done, in one edit."""
        ids = dict.fromkeys(one if isinstance(one, str) else one.id for one in actions)
        recap_of = cache(lambda meeting: self._recap(self._entry(meeting)))
        found = []
        for id_ in ids:
            entry = self._entry(id_.partition("-")[0])
            found.append((entry, recap_results.outcome_named(entry, recap_of(entry.id), id_)))
        return self._saved(lambda: minutes.tick_off(self._store, found))

    def dismiss_outcome(self, meeting: MeetingName, outcome: str | Outcome) -> Edit | None:
        entry, found = self._outcome(meeting, outcome)
        return self._saved(lambda: minutes.dismiss(self._store, entry, found))

    def restore_outcome(self, meeting: MeetingName, outcome: str | Outcome) -> Edit | None:
        """Bring back one of `outcomes(state="dismissed")`, with its edits. It counts as sure."""
        entry, id_ = self._entry(meeting), outcome if isinstance(outcome, str) else outcome.id
        found = recap_results.outcome_named(entry, self._recap(entry).with_dismissed(), id_)
        if not found.is_dismissed:
            return None
        return self._saved(lambda: minutes.restore(self._store, entry, found))

    @repairing
    def _recap(self, entry: Entry) -> Recap:
        return self._indexed.analyses.recap(entry)

    def _outcome(
        self, meeting: MeetingName, outcome: str | Outcome
    ) -> tuple[Entry, outcomes.Outcome]:
        entry, id_ = self._entry(meeting), outcome if isinstance(outcome, str) else outcome.id
        return entry, recap_results.outcome_named(entry, self._recap(entry), id_)
