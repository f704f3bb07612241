"""The words that a hit shows, with those of the query marked."""

import re
from collections.abc import Collection
from itertools import pairwise

from meetscope.indexing.concordance import Concordance
from meetscope.indexing.queries.query import Query
from meetscope.language.tokens import is_unspaced, terms_of, tokens
from meetscope.results import Snippet
from meetscope.storage.asides import Aside

_ASIDE_CHARACTERS = 220


def of_talk(concordance: Concordance, shown: range, marked: Collection[int]) -> list[Snippet]:
    """These rows as text, a piece for each speaker's run."""
    shown = concordance.whole_words(shown)
    rows, text = concordance.rows[shown.start : shown.stop + 1], concordance.text
    ats, sizes, speakers = rows["at"].tolist(), rows["size"].tolist(), rows["speaker"].tolist()
    count = len(shown)
    cuts = [0, *(n for n in range(1, count) if speakers[n] != speakers[n - 1]), count]
    ats.append(len(text))
    snippets = []
    for first, last in pairwise(cuts):
        lead = "… " if first == 0 and not rows["opens"][0] else ""
        tail = " …" if last == count < len(rows) and not rows["opens"][count] else ""
        shift = len(lead) - ats[first]
        own = sorted({row - shown.start for row in marked if first <= row - shown.start < last})
        marks = tuple((ats[n] + shift, ats[n] + shift + sizes[n]) for n in own)
        name = concordance.speakers[speakers[first]] if speakers[first] >= 0 else None
        snippets.append(Snippet(name, lead + text[ats[first] : ats[last]].rstrip() + tail, marks))
    return snippets


def marks_in(text: str, query: Query, language: str) -> list[tuple[int, int]]:
    """Where the query's words stand in something that was typed."""
    wanted = {term for clause in query.content for form in clause.every_form for term in form}
    marks = []
    for word in re.finditer(r"[^\s/]+", text):
        if any(map(is_unspaced, tokens(word[0]))):
            letters = enumerate(word[0], word.start())
            marks += [(at, at + 1) for at, letter in letters if letter in wanted]
        elif wanted.intersection(terms_of([word[0]], language)):
            marks.append(word.span())
    return marks


def of_aside(aside: Aside, query: Query, language: str) -> Snippet:
    marks = marks_in(aside.text, query, language)
    is_long = len(aside.text) > _ASIDE_CHARACTERS
    first = max(marks[0][0] - _ASIDE_CHARACTERS // 3, 0) if marks and is_long else 0
    text = aside.text[first : first + _ASIDE_CHARACTERS]
    shown = tuple((begin - first, end - first) for begin, end in marks if end - first <= len(text))
    return Snippet(aside.author if aside.kind == "chat" else None, text, shown)
