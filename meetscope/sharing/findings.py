"""From what search and answering find to the results that programs are given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from meetscope.indexing.answers.answering import Reply
from meetscope.indexing.answers.quoting import Quotation
from meetscope.indexing.hits import Hit
from meetscope.indexing.mentions import Mention
from meetscope.indexing.queries.query import Query
from meetscope.meeting.record import Meeting
from meetscope.results import Answer, Citation, Mentions, SearchHit, Snippet, UnclearName
from meetscope.sharing.links import timed_link
from meetscope.storage.catalogue import Entry


def hit(found: Hit) -> SearchHit:
    link, snippets = timed_link(found.entry), found.snippets
    return SearchHit(
        meeting=found.entry.id,
        title=found.entry.title,
        date=found.entry.date,
        start=found.start,
        end=found.end,
        score=round(found.score, 4),
        text=found.text,
        speaker=next((one.speaker for one in snippets if one.marks), snippets[0].speaker),
        kind=found.kind,
        by_meaning=not found.coverage,
        heard_as=found.heard_as,
        url=link.at(found.start) if link else None,
        snippets=tuple(snippets),
    )


def in_context(found: SearchHit, said: Meeting, seconds: float) -> SearchHit:
    """With whole lines in place of its snippets. Chat and notes are whole already."""
    if found.kind != "talk":
        return found
    lines = said.utterances
    is_heard = (lines.end > found.start - seconds) & (lines.start < found.end + seconds)
    turns = groupby(is_heard.nonzero()[0].tolist(), lambda n: said.name(int(lines.speaker[n])))
    snippets = tuple(Snippet(who, " ".join(said.texts[n] for n in own), ()) for who, own in turns)
    return replace(found, text=" ".join(one.text for one in snippets), snippets=snippets)


def mentions(entry: Entry, found: Sequence[Mention]) -> Mentions:
    misheard = sum(one.stand_in is not None for one in found)
    forms = Counter(one.form for one in found if one.form and not one.stand_in).most_common()
    return Mentions(entry.id, entry.title, entry.date, len(found) - misheard, misheard, (*forms,))


def unclear_name(query: Query) -> UnclearName | None:
    return UnclearName(query.unclear_name, query.speakers) if query.unclear_name else None


def answer(reply: Reply) -> Answer:
    citations = tuple(map(citation, reply.quotations))
    lines = (
        ("Earlier, " if one.is_earlier else "")
        + (f"{one.speaker}: " if one.speaker else "")
        + f"“{one.text}”"
        for one in citations
    )
    return Answer(reply.question, "\n".join(lines) or None, citations, unclear_name(reply.query))


def citation(quotation: Quotation) -> Citation:
    entry, link = quotation.entry, timed_link(quotation.entry)
    return Citation(
        meeting=entry.id,
        title=entry.title,
        date=entry.date,
        start=quotation.start,
        end=quotation.end,
        speaker=quotation.speaker,
        text=quotation.text,
        kind=quotation.kind,
        is_earlier=quotation.is_earlier,
        url=link.at(quotation.start) if link else None,
        sentences=quotation.sentences,
    )
