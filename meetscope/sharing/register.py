"""The archive's decisions and actions as one list: choosing from it, and taking it away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from meetscope.choices import Kind, State
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.meeting.writers.spreadsheet import sheet
from meetscope.results import Agenda, Outcome
from meetscope.sharing import recap_results
from meetscope.sharing.links import public_link
from meetscope.sharing.markdown import escaped, moment
from meetscope.storage.catalogue import Catalogue, Entry
from meetscope.structure import outcomes as found
from meetscope.structure.recap import Recap
from meetscope.times import clock_text, date_text, local_time

Recaps = Sequence[tuple[Entry, Recap]]


@dataclass(frozen=True)
class Wanted:
    """None takes any, but no dismissed one. An empty owner takes the actions that have none."""

    owner: str | None = None
    kind: Kind | None = None
    state: State | None = None
    words: str = ""
    possible: bool = False

    def among(self, recaps: Recaps) -> Recaps:
        """Each recap with only the outcomes that pass, if any does. This opens no meeting."""
        narrowed = ((entry, replace(recap, outcomes=self._of(recap))) for entry, recap in recaps)
        return [(entry, recap) for entry, recap in narrowed if recap.outcomes]

    def _of(self, recap: Recap) -> list[found.Outcome]:
        listed = recap.dismissed if self.state is State.DISMISSED else recap.outcomes
        return [one for one in listed if self._passes(one, recap)]

    def _passes(self, one: found.Outcome, recap: Recap) -> bool:
        return (
            (self.possible or one.is_sure)
            and self.kind in (None, one.kind)
            and self.state in (None, one.state)
            and (
                self.owner is None or (one.kind is Kind.ACTION and self.owner == (one.owner or ""))
            )
            and (not self.words or self._is_about(one, recap))
        )

    def _is_about(self, one: found.Outcome, recap: Recap) -> bool:
        subject = recap.subject_at(one.time) if one.quotes else ""
        texts = [subject, one.wording, one.owner, one.due, *(quote.text for quote in one.quotes)]
        known = " ".join(filter(None, texts)).casefold()
        return all(word in known for word in self.words.casefold().split())


def results(indexed: IndexedStore, recaps: Recaps) -> Iterator[Outcome]:
    for entry, recap in recaps:
        yield from recap_results.outcomes(entry, indexed.speakers(entry), recap)


def as_csv(catalogue: Catalogue, outcomes: Iterable[Outcome]) -> str:
    """Its headings are none that a reader would take for a transcript's."""
    rows = (
        [
            one.kind,
            one.state,
            one.text,
            one.owner or "",
            one.due or "",
            one.title,
            str(local_time(one.date).date()),
            clock_text(one.start) if one.quotes else "",
            _public_address(catalogue, one) or "",
            one.id,
        ]
        for one in outcomes
    )
    headings = "kind", "state", "outcome", "owner", "due", "meeting", "held on", "said at"
    return sheet([*headings, "listen", "id"], rows)


def as_markdown(catalogue: Catalogue, agenda: Agenda) -> str:
    def item(one: Outcome) -> str:
        box = {State.OPEN: "[ ] ", State.DONE: "[x] "}.get(State(one.state), "")
        at = f" at {moment(one.start, _public_address(catalogue, one))}" if one.quotes else ""
        due = f"{escaped(one.due)}; " if one.due else ""
        return f"- {box}{escaped(one.text)} ({due}{date_text(one.date)}{at})"

    def by_owner(actions: Iterable[Outcome]) -> list[str]:
        ordered = sorted(actions, key=lambda one: (not one.owner, (one.owner or "").casefold()))
        return [
            f"**{escaped(owner or 'No owner')}**\n\n" + "\n".join(map(item, own))
            for owner, own in groupby(ordered, lambda one: one.owner)
        ]

    last = agenda.last
    sections = {
        "Decided last time": ["\n".join(map(item, agenda.decided)) or "No decision was found."],
        "Open from last time": by_owner(one for one in agenda.open if one.meeting == last.id),
        "Done since": by_owner(agenda.done),
        "Still open from earlier": by_owner(one for one in agenda.open if one.meeting != last.id),
    }
    blocks = [
        f"# {escaped(agenda.series)}: the next meeting",
        f"The last was {escaped(last.title)}, on {date_text(last.date)}.",
        *("\n\n".join([f"## {name}", *parts]) for name, parts in sections.items() if parts),
    ]
    return "\n\n".join(blocks) + "\n"


def _public_address(catalogue: Catalogue, outcome: Outcome) -> str | None:
    link = public_link(catalogue.find(outcome.meeting))
    return link.at(outcome.start) if link and outcome.quotes else None
