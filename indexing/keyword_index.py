"""Okapi BM25 over excerpts, on tantivy. It is given our own terms, and splits only on spaces."""

import errno
import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec
import numpy as np
import tantivy
from tantivy import Occur
from tantivy import Query as Node

from meetscope.indexing.documents import SCHEMA, voice_of
from meetscope.indexing.parts import Documents, Parts
from meetscope.indexing.queries.query import Clause, Form, Query, Words, forms_of
from meetscope.language.tokens import STOP_WORDS, plain
from meetscope.meeting.record import Ints
from meetscope.meeting.responses import is_reaction
from meetscope.storage.asides import Aside
from meetscope.storage.cache import DamagedCacheError
from meetscope.storage.catalogue import Entry

P = ParamSpec("P")
T = TypeVar("T")
_MOST_REACTIONS = 50
"""That may have to be passed over, since they only repeat what someone else typed."""


def _translating_errors(
    method: Callable[Concatenate["KeywordIndex", P], T],
) -> Callable[Concatenate["KeywordIndex", P], T]:
    """tantivy raises ValueError for everything, and panics on some damaged files."""

    @wraps(method)
    def translated(self: "KeywordIndex", /, *arguments: P.args, **options: P.kwargs) -> T:
        try:
            return method(self, *arguments, **options)
        except BaseException as error:
            if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
                raise
            match = re.search(r"os error (\d+)|Os \{ code: (\d+)", str(error))
            if match and (code := int(match[1] or match[2])) != errno.ENOENT:
                raise OSError(code, os.strerror(code)) from error
            discard = partial(shutil.rmtree, self.folder, ignore_errors=True)
            raise DamagedCacheError(self.folder, discard) from error

    return translated


class KeywordIndex:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self.parts = folder, Parts(folder, SCHEMA)
        self.revisions: dict[int, int] = {}
        """Of the meetings that a search sees."""
        self._loaded: bytes | None = None
        self.reload()

    @_translating_errors
    def reload(self) -> None:
        listing = self.parts.listing
        while (seen := listing.read_bytes() if listing.exists() else b"") != self._loaded:
            try:
                index = tantivy.Index(SCHEMA, str(self.folder))
                index.config_reader("manual")
                self._searcher, self.revisions = index.searcher(), self.parts.revisions()
                self._loaded = seen
            except ValueError:
                # It is no damage if a writer replaced a part while it was being opened.
                if not listing.exists() or listing.read_bytes() == seen:
                    raise

    @_translating_errors
    def rewrite(self, entries: Mapping[int, Entry], documents: Documents) -> None:
        self.parts.rewrite(entries, documents)
        self.reload()

    def excerpt_count(self, clause: Clause) -> int:
        return max(map(self.form_count, clause.every_form), default=0)

    @_translating_errors
    def form_count(self, form: Form) -> int:
        rarest = min(self._searcher.doc_freq("talk", term) for term in form)
        if len(form) == 1 or not rarest:
            return rarest
        return int(self._searcher.search(_form(form, "talk"), 1).count)  # type: ignore[attr-defined]

    @_translating_errors
    def excerpts(
        self, query: Query, meetings: Collection[int] | None, limit: int
    ) -> dict[int, float]:
        """The best excerpts' scores by key, best first."""
        searcher = self._searcher
        found = searcher.search(_talk(query, meetings), limit, count=False).hits
        return dict(
            zip(_values(searcher, "key", found), (score for score, _ in found), strict=True)
        )

    @_translating_errors
    def verbatim(
        self, phrase: Clause, query: Query, meetings: Collection[int] | None, most: int
    ) -> list[int]:
        """The keys of the excerpts that say exactly these words, unless more than `most` do."""
        spelled = [(Occur.Must, _tag(f"={plain(w)}")) for w in phrase.words if w not in STOP_WORDS]
        node = _talk(replace(query, clauses=()), meetings, required=[phrase])
        searcher = self._searcher
        found = searcher.search(
            Node.boolean_query([(Occur.Must, node), *spelled]), most + 1, count=False
        ).hits
        return _values(searcher, "key", found) if len(found) <= most else []

    @_translating_errors
    def meetings_saying(self, clause: Clause, meetings: Collection[int] | None) -> set[int]:
        """And perhaps a few more: a long phrase may fit no excerpt, so only its start is looked up."""
        node = _any_of({form[:2] for form in clause.every_form}, "talk")
        by_meeting = {"by": {"terms": {"field": "meeting", "size": 60_000}}}
        counts = self._searcher.aggregate(
            Node.boolean_query([(Occur.Must, node), *_within(meetings)]), by_meeting
        )
        return {int(bucket["key"]) for bucket in counts["by"]["buckets"]}

    def keys_saying(self, words: Words, languages: Sequence[str], most: int) -> Ints:
        """One word exactly, or several by their stems."""
        if len(words) > 1:
            return self._keys(_any_of(forms_of(words, languages), "talk"), most)
        return self._keys(_tag(f"={plain(words[0])}"), most)

    def keys_capitalising(self, word: str, most: int) -> Ints:
        return self._keys(_tag(f"^{plain(word)}"), most)

    def keys_spoken_by(self, speakers: Sequence[str], most: int) -> Ints:
        return self._keys(_filter("said", list(map(voice_of, speakers)))[1], most)

    def keys_typing(self, forms: Iterable[Form], most: int) -> Ints:
        return self._keys(_any_of(forms, "aside"), most)

    @_translating_errors
    def _keys(self, node: Node, most: int) -> Ints:
        """In order."""
        searcher = self._searcher
        found = searcher.search(node, most, count=False).hits
        return np.unique(np.array(_values(searcher, "key", found), np.int64))

    @_translating_errors
    def asides(
        self, query: Query, meetings: Collection[int] | None, limit: int, *, whole: bool = True
    ) -> list[tuple[int, Aside]]:
        """With their meetings' numbers, best first. If `whole`, they hold all the content words."""
        # What people type is not misheard.
        typed = [
            [*c.forms, *(form for form, one in c.stand_ins if one.reason in ("glossary", "number"))]
            for c in query.content
        ]
        words = [
            (Occur.Must if whole or c.is_required else Occur.Should, _any_of(forms, "aside"))
            for c, forms in zip(query.content, typed, strict=True)
        ]
        parts = [(Occur.Must, Node.boolean_query(words))]
        parts += [(Occur.MustNot, _clause(clause, "aside")) for clause in query.excluded]
        if query.speakers:
            parts.append(_filter("author", list(map(voice_of, query.speakers))))
        searcher = self._searcher
        found = searcher.search(
            Node.boolean_query(parts + _within(meetings)), limit + _MOST_REACTIONS, count=False
        ).hits
        originals = (searcher.doc(address)["original"][0] for _, address in found)
        asides = (msgspec.json.decode(original, type=Aside) for original in originals)
        numbered = zip(_values(searcher, "meeting", found), asides, strict=True)
        own = ((n, one) for n, one in numbered if one.kind != "chat" or not is_reaction(one.text))
        return list(islice(own, limit))


def _values(
    searcher: tantivy.Searcher, field: str, found: list[tuple[float, tantivy.DocAddress]]
) -> list[int]:
    return searcher.fast_field_values(field, [address for _, address in found]) if found else []  # type: ignore[return-value]


def _talk(query: Query, meetings: Collection[int] | None, required: Sequence[Clause] = ()) -> Node:
    parts = [
        (Occur.Must if c.is_required else Occur.Should, _clause(c, "talk"))
        for c in query.clauses
        if c.is_content
    ]
    parts += [(Occur.Must, _clause(clause, "talk")) for clause in required]
    # Function words add to the score, as in the paper, but make no hit on their own.
    filters = [(Occur.Should, _clause(c, "talk")) for c in query.clauses if not c.is_content]
    filters += [(Occur.MustNot, _clause(clause, "talk")) for clause in query.excluded]
    filters += _within(meetings)
    if query.speakers:
        filters.append(_filter("said", _said(query.speakers, [*query.content, *required])))
    # Beside a Must, tantivy would treat the words as optional; nested, one of them must match.
    words = Node.boolean_query(parts)
    return Node.boolean_query([(Occur.Must, words), *filters]) if filters else words


def _said(speakers: Sequence[str], clauses: Sequence[Clause]) -> list[str]:
    """Only content words are indexed by speaker. For other words, the speaker's presence must do."""
    voices = list(map(voice_of, speakers))
    if any(STOP_WORDS.issuperset(clause.words) for clause in clauses):
        return voices
    terms = {term for clause in clauses for form in clause.every_form for term in form}
    return [voice + term for voice in voices for term in terms]


def _any_of(forms: Iterable[Form], field: str) -> Node:
    return Node.boolean_query([(Occur.Should, _form(form, field)) for form in forms])


def _tag(term: str) -> Node:
    return Node.term_query(SCHEMA, "said", term, index_option="basic")


def _within(meetings: Collection[int] | None) -> list[tuple[Occur, Node]]:
    return [] if meetings is None else [_filter("meeting", list(meetings))]


def _filter(field: str, values: Sequence[int | str]) -> tuple[Occur, Node]:
    return Occur.Must, Node.const_score_query(Node.term_set_query(SCHEMA, field, values), 0.0)


def _clause(clause: Clause, field: str) -> Node:
    forms = [_form(form, field) for form in clause.every_form]
    return forms[0] if len(forms) == 1 else Node.disjunction_max_query(forms)


def _form(form: Form, field: str) -> Node:
    if len(form) == 1:
        return Node.term_query(SCHEMA, field, form[0], index_option="freq")
    return Node.phrase_query(SCHEMA, field, list(form))
