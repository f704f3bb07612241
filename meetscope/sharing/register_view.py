"""Decisions and actions as the pages list them: under their meetings, the latest first."""

from collections import Counter
from collections.abc import Collection

import msgspec

from meetscope.choices import State
from meetscope.indexing.indexed_store import IndexedStore
from meetscope.sharing import View, recap_results
from meetscope.sharing.links import meeting_href, timed_link
from meetscope.sharing.list_view import TALK_WORTH_WAITING_FOR, listed
from meetscope.sharing.register import Recaps, Wanted
from meetscope.storage.catalogue import Entry, is_anonymous
from meetscope.structure.recap import Recap


class RegisterView:
    """Of the archive as it is now. It opens only the meetings whose rows are shown."""

    def __init__(self, indexed: IndexedStore) -> None:
        self._indexed, analyses = indexed, indexed.analyses
        known = [(entry, analyses.known_recap(entry)) for entry in indexed.catalogue.entries[::-1]]
        if sum(entry.duration for entry, recap in known if not recap) <= TALK_WORTH_WAITING_FOR:
            known = [(entry, recap or analyses.recap(entry)) for entry, recap in known]
        self._recaps: Recaps = [(entry, recap) for entry, recap in known if recap]

    def owners(self) -> list[str]:
        """Those with the most actions first, and then everyone else."""
        owners = Counter(one.owner for _, recap in self._recaps for one in recap.outcomes)
        named = (name for name, _ in owners.most_common() if name and not is_anonymous(name))
        return list(dict.fromkeys([*named, *self._indexed.catalogue.people]))

    def listing(self, ids: Collection[str], wanted: Wanted, shown: int) -> View:
        """Whole meetings, until there are `shown` rows."""
        chosen = [(entry, recap) for entry, recap in self._recaps if entry.id in ids]
        passing = wanted.among(chosen)
        states = Counter(one.state for _, recap in passing for one in recap.outcomes)
        groups, rows = [], 0
        for entry, recap in passing:
            if rows < shown:
                groups.append(meeting_rows(self._indexed, entry, recap))
                rows += len(recap.outcomes)
        return {
            "meetings": groups,
            "counts": {state.value: states[state] for state in State},
            "shown": rows,
            "left": states.total() - rows,
            "waiting": len(ids) - len(chosen),
            "openIds": [
                recap_results.outcome_id(entry, one)
                for entry, recap in (passing if wanted.state is State.OPEN else [])
                for one in recap.outcomes
            ],
        }


def meeting_rows(indexed: IndexedStore, entry: Entry, recap: Recap) -> View:
    catalogue, link = indexed.catalogue, timed_link(entry)
    rows = [
        {
            "outcome": msgspec.to_builtins(one),
            "owner": one.owner and catalogue.badges([one.owner])[0],
            "start": one.start,
            "isTimed": bool(one.quotes),
            "href": meeting_href(entry, one.start if one.quotes else None),
            "elsewhere": link.at(one.start) if link and one.quotes else None,
        }
        for one in recap_results.outcomes(entry, indexed.speakers(entry), recap)
    ]
    return listed(indexed, entry) | {"rows": rows}
