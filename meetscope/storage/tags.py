"""The tagger's scores, kept so that a new name, chat log or recording does not have talk read again."""

import hashlib
import zlib
from contextlib import suppress
from functools import cache

import numpy as np

from meetscope.errors import UnwritableError
from meetscope.learning.sentences import Sentences
from meetscope.learning.tagger import SENTENCE_TAGS, WEIGHTS_FILE, WORD_TAGS, Tags, tagged
from meetscope.storage.cache import Cache


def kept_tags(results: Cache, number: int, sentences: Sentences) -> Tags:
    stamp = f"{_tagger_stamp()} {_digest(sentences)}"
    if not (data := results.result(number, "tags", stamp)):
        data = _packed(tagged(sentences))
        with suppress(UnwritableError):
            results.put(number, stamp, {"tags": data})
    return _unpacked(data, len(sentences))


@cache
def _tagger_stamp() -> str:
    """Changes with the weights. Raise the number when the code changes what they are given."""
    return f"1 {zlib.crc32(WEIGHTS_FILE.read_bytes())}"


def _digest(sentences: Sentences) -> str:
    """Of all that the tagger sees, which is no names."""
    digest = hashlib.sha256("\n".join(sentences.texts).encode())
    for column in (sentences.takes_floor, sentences.is_by_chair, sentences.elapsed):
        digest.update(column.tobytes())
    return digest.hexdigest()


def _packed(tags: Tags) -> bytes:
    columns = [tags.of_sentences[tag] for tag in SENTENCE_TAGS]
    columns += [tags.of_words[tag] for tag in WORD_TAGS]
    return np.concatenate(columns, dtype=np.float32).tobytes()


def _unpacked(data: bytes, count: int) -> Tags:
    scores = np.frombuffer(data, np.float32).astype(np.float64)
    of_sentences, of_words = np.split(scores, [count * len(SENTENCE_TAGS)])
    return Tags(
        dict(zip(SENTENCE_TAGS, np.split(of_sentences, len(SENTENCE_TAGS)), strict=True)),
        dict(zip(WORD_TAGS, np.split(of_words, len(WORD_TAGS)), strict=True)),
    )
