"""Okapi BM25 over excerpts, on tantivy. It is given our own terms, and splits only on spaces."""

import errno
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec
import numpy as np
import tantivy
from tantivy import Occur
from tantivy import Query as Node

from meetscope.indexing.concordance import SLOTS_PER_MEETING, Concordance, code_of
from meetscope.indexing.parts import Documents, Parts
from meetscope.indexing.query import Clause, Form, Query
from meetscope.language.tokens import STOP_WORDS, stem, terms_of, tokens
from meetscope.storage.asides import Aside
from meetscope.storage.cache import DamagedCacheError
from meetscope.storage.catalogue import Entry


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("key", fast=True)
    builder.add_unsigned_field("meeting", indexed=True, fast=True)
    builder.add_text_field("talk", tokenizer_name="whitespace")
    # `speaker:term` answers "who said it", and `=word` keeps each content word unstemmed.
    builder.add_text_field("said", tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("aside", tokenizer_name="whitespace")
    builder.add_bytes_field("original", stored=True)
    return builder.build()


_SCHEMA = _schema()
P = ParamSpec("P")
T = TypeVar("T")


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
            raise DamagedCacheError(self.folder) from error

    return translated


class KeywordIndex:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self.parts = folder, Parts(folder, _SCHEMA)
        self.revisions: dict[int, int] = {}
        """Of the meetings that a search sees."""
        self._loaded: bytes | None = None
        self.reload()

    @_translating_errors
    def reload(self) -> None:
        listing = self.parts.listing
        while (seen := listing.read_bytes() if listing.exists() else b"") != self._loaded:
            try:
                index = tantivy.Index(_SCHEMA, str(self.folder))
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
        return max(map(self.form_count, clause.forms), default=0)

    @_translating_errors
    def form_count(self, form: Form) -> int:
        if len(form) == 1:
            return self._searcher.doc_freq("talk", form[0])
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
        spelled = [
            (Occur.Must, Node.term_query(_SCHEMA, "said", f"={word}", index_option="basic"))
            for word in phrase.words
            if word not in STOP_WORDS
        ]
        node = _talk(replace(query, clauses=()), meetings, required=[phrase])
        searcher = self._searcher
        found = searcher.search(
            Node.boolean_query([(Occur.Must, node), *spelled]), most + 1, count=False
        ).hits
        return _values(searcher, "key", found) if len(found) <= most else []

    @_translating_errors
    def excerpts_by_meeting(self, query: Query, meetings: Collection[int] | None) -> dict[int, int]:
        """In how many of each meeting's excerpts the query's content words are all said."""
        complete = _talk(replace(query, clauses=()), meetings, required=query.content)
        counts = self._searcher.aggregate(
            complete, {"by": {"terms": {"field": "meeting", "size": 60_000}}}
        )
        return {int(bucket["key"]): bucket["doc_count"] for bucket in counts["by"]["buckets"]}

    @_translating_errors
    def asides(
        self, query: Query, meetings: Collection[int] | None, limit: int
    ) -> list[tuple[int, Aside]]:
        """Those that hold every content word of the query, with their meetings' numbers."""
        parts = [(Occur.Must, _clause(clause, "aside")) for clause in query.content]
        parts += [(Occur.MustNot, _clause(clause, "aside")) for clause in query.excluded]
        searcher = self._searcher
        found = searcher.search(
            Node.boolean_query(parts + _within(meetings)), limit, count=False
        ).hits
        originals = (searcher.doc(address)["original"][0] for _, address in found)
        asides = [msgspec.json.decode(original, type=Aside) for original in originals]
        return list(zip(_values(searcher, "meeting", found), asides, strict=True))


def documents_of(
    entry: Entry, concordance: Concordance, asides: Iterable[Aside]
) -> Iterator[tantivy.Document]:
    words = [token for word in concordance.text.split() for token in tokens(word)]
    stems = {word: stem(word, entry.language) for word in set(words)}
    voices = [f"{code_of(name):x}:" for name in (*concordance.speakers, "")]
    talk = np.array([stems[word] for word in words], object)
    said = np.array(
        [
            voices[speaker]
            if word in STOP_WORDS
            else f"{voices[speaker]} {voices[speaker]}{stems[word]} ={word}"
            for word, speaker in zip(words, concordance.rows["speaker"].tolist(), strict=True)
        ],
        object,
    )
    for excerpt, rows in concordance.excerpts():
        document = _document(entry.number, excerpt)
        document.add_text("talk", " ".join(talk[rows]))
        document.add_text("said", " ".join(set(said[rows])))
        yield document
    for aside in asides:
        document = _document(entry.number, 0)
        document.add_text("aside", " ".join(terms_of(aside.text.split(), entry.language)))
        document.add_bytes("original", msgspec.json.encode(aside))
        yield document


def _document(number: int, excerpt: int) -> tantivy.Document:
    document = tantivy.Document()
    document.add_unsigned("key", number * SLOTS_PER_MEETING + excerpt)
    document.add_unsigned("meeting", number)
    return document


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
    if query.speaker:
        filters.append(_filter("said", _said(query.speaker, [*query.content, *required])))
    # Beside a Must, tantivy would treat the words as optional; nested, one of them must match.
    words = Node.boolean_query(parts)
    return Node.boolean_query([(Occur.Must, words), *filters]) if filters else words


def _said(speaker: str, clauses: Sequence[Clause]) -> list[str]:
    """Only content words are indexed by speaker. For other words, the speaker's presence must do."""
    voice = f"{code_of(speaker):x}:"
    if any(STOP_WORDS.issuperset(clause.words) for clause in clauses):
        return [voice]
    return [voice + term for clause in clauses for form in clause.forms for term in form]


def _within(meetings: Collection[int] | None) -> list[tuple[Occur, Node]]:
    return [] if meetings is None else [_filter("meeting", list(meetings))]


def _filter(field: str, values: Sequence[int | str]) -> tuple[Occur, Node]:
    return Occur.Must, Node.const_score_query(Node.term_set_query(_SCHEMA, field, values), 0.0)


def _clause(clause: Clause, field: str) -> Node:
    forms = [_form(form, field) for form in clause.forms]
    return forms[0] if len(forms) == 1 else Node.disjunction_max_query(forms)


def _form(form: Form, field: str) -> Node:
    if len(form) == 1:
        return Node.term_query(_SCHEMA, field, form[0], index_option="freq")
    return Node.phrase_query(_SCHEMA, field, list(form))
