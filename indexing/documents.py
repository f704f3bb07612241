"""What the keyword index is given: a document for each excerpt of talk, and one for each aside."""

from collections.abc import Iterable, Iterator

import msgspec
import numpy as np
import tantivy

from meetscope.indexing.concordance import SLOTS_PER_MEETING, Concordance, code_of
from meetscope.language.tokens import STOP_WORDS, plain, search_words, term_of, terms_of
from meetscope.meeting.excerpts import SLOT
from meetscope.storage.asides import Aside
from meetscope.storage.catalogue import Entry

_UNTIMED = SLOTS_PER_MEETING - 100
"""The slot of a title or a note: within its meeting, and near no talk."""


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("key", fast=True)
    builder.add_unsigned_field("meeting", indexed=True, fast=True)
    builder.add_text_field("talk", tokenizer_name="whitespace")
    # `speaker:term` answers "who said it", `=word` keeps each content word unstemmed, and `^word`
    # tells that it has a capital within a sentence.
    builder.add_text_field("said", tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("aside", tokenizer_name="whitespace")
    builder.add_text_field("author", tokenizer_name="whitespace", index_option="basic")
    builder.add_bytes_field("original", stored=True)
    return builder.build()


SCHEMA = _schema()


def voice_of(speaker: str) -> str:
    return f"{code_of(speaker):x}:"


def documents_of(
    entry: Entry, concordance: Concordance, asides: Iterable[Aside]
) -> Iterator[tantivy.Document]:
    text = concordance.text
    words = [word for written in text.split() for word in search_words(written)]
    stems = {word: term_of(word, entry.language) for word in set(words)}
    voices = list(map(voice_of, (*concordance.speakers, "")))

    def marks(word: str, speaker: int, at: int, opens: int) -> str:
        voice = voices[speaker]
        if word in STOP_WORDS:
            return voice
        capital = f" ^{plain(word)}" if not opens and text[at : at + 1].isupper() else ""
        return f"{voice} {voice}{stems[word]} ={plain(word)}{capital}"

    columns = (concordance.rows[name].tolist() for name in ("speaker", "at", "opens"))
    talk = np.array([stems[word] for word in words], object)
    said = np.array(list(map(marks, words, *columns)), object)
    for excerpt, rows in concordance.excerpts():
        document = _document(entry.number, excerpt)
        document.add_text("talk", " ".join(talk[rows]))
        document.add_text("said", " ".join(set(said[rows])))
        yield document
    for aside in asides:
        slot = _UNTIMED if aside.time is None else min(int(aside.time // SLOT), _UNTIMED)
        document = _document(entry.number, slot)
        document.add_text("aside", " ".join(terms_of(aside.text.split(), entry.language)))
        if aside.kind == "chat":
            document.add_text("author", voice_of(aside.author or ""))
        document.add_bytes("original", msgspec.json.encode(aside))
        yield document


def _document(number: int, excerpt: int) -> tantivy.Document:
    document = tantivy.Document()
    document.add_unsigned("key", number * SLOTS_PER_MEETING + excerpt)
    document.add_unsigned("meeting", number)
    return document
