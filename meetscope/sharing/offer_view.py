"""What the home page says about a query itself: what nobody says, who is meant, what else to try."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import urlencode

from rapidfuzz import fuzz, process, utils

from meetscope.indexing.queries.query import Clause, Query, StandIn, as_typed
from meetscope.indexing.queries.rewriting import SHORT
from meetscope.indexing.search import Search
from meetscope.sharing import View

Address = Mapping[str, str]


def offers(search: Search, text: str, query: Query, address: Address) -> list[View]:
    found = [_which_person(search, query, address)] if query.unclear_name else []
    if query.passed_over:
        label = f"Your filter keeps to what {query.speakers[0]} said. Change it to"
        links = [_link(one, address, speaker=one) for one in query.passed_over]
        found.append({"label": label, "links": links})
    if len(query.content) > SHORT:
        return found
    rewriter = search.rewriter
    if unsaid := [
        as_typed(clause.words, text) for clause in rewriter.unsaid(query) if not clause.stand_ins
    ]:
        found.append(
            offer(f"Nobody says {' or '.join(f'“{one}”' for one in unsaid)}.", {}, address)
        )
    corrected = [_swapped(text, *pair) for pair in rewriter.spelling(query).items()]
    found += (offer("Did you mean", {one: one}, address) for one in corrected)
    is_alone = len(query.clauses) <= 2 and not query.intent.is_question
    for clause in query.content:
        for one in clause.parts:
            may_offer = is_alone and not clause.is_required
            found += _hearings(search, one, text, address, may_offer=may_offer)
    return found


def offer(label: str, queries: Mapping[str, str], address: Address) -> View:
    """`queries` holds each link's query by its text. The rest of the address is kept."""
    return {"label": label, "links": [_link(text, address, q=q) for text, q in queries.items()]}


def _which_person(search: Search, query: Query, address: Address) -> View:
    name, people = query.unclear_name, list(query.speakers)
    label = f"Which {name} do you mean?"
    if not people:
        near = process.extract(
            name,
            search.catalogue.people,
            scorer=fuzz.WRatio,
            processor=utils.default_process,
            score_cutoff=72,
        )
        people = [person for person, _, _ in near]
        label = f"Nobody called “{name}” speaks, so it is searched for as a word."
        label += " Do you mean" if people else ""
    return {"label": label, "links": [_link(one, address, speaker=one) for one in people]}


def _hearings(
    search: Search, clause: Clause, text: str, address: Address, *, may_offer: bool
) -> Iterator[View]:
    def chip(one: StandIn) -> View:
        heard, name = " ".join(one.heard), "-".join(one.typed)
        is_open = one.reason in ("learnt", "sound", "confirmed")
        query = _swapped(text, as_typed(one.typed, text), f'"{heard}"')
        return _link(heard, address, q=query) | {"pair": is_open and [name, heard]}

    typed = as_typed(clause.words, text)
    if taken := list(dict.fromkeys(one for _, one in clause.stand_ins)):
        if search.rewriter.is_said(clause):
            label = f"“{typed}” is also heard as"
        elif all(one.reason == "sound" for one in taken):
            label = f"No transcript has “{typed}”. It sounds like"
        else:
            label = f"No transcript has “{typed}”. It is heard as"
        yield {"label": label, "links": list(map(chip, taken))}
    elif may_offer and (alikes := search.rewriter.offers(clause)):
        links = [chip(StandIn(clause.words, heard, "sound")) for heard in alikes]
        yield {"label": f"Not counted, but sounds like “{typed}”:", "links": links}


def _link(text: str, address: Address, **changes: str) -> View:
    return {"text": text, "href": "/?" + urlencode({**address, **changes})}


def _swapped(text: str, old: str, new: str) -> str:
    changed, count = re.subn(rf"(?<!\w){re.escape(old)}(?!\w)", new, text, flags=re.IGNORECASE)
    return changed if count else new
