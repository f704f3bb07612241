"""How usual a word is in its language at large, by wordfreq's lists."""

import gzip
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import msgspec


def commonness(word: str, languages: Iterable[str]) -> float:
    """Zero for a word that is rarer than one in a million, and one more for each tenfold."""
    return max((_listed(language).get(word, 0.0) for language in languages), default=0.0)


@cache
def _listed(language: str) -> dict[str, float]:
    """From wordfreq's file, as its module takes ten times as long to import as this to read."""
    lists = Path(str(distribution("wordfreq").locate_file("wordfreq/data")))
    if not (path := lists / f"small_{language}.msgpack.gz").is_file():
        return {}
    # After a header, the words of each frequency, which falls by a centibel from one to the next.
    _, *buckets = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
    return {word: 6 - n / 100 for n, words in enumerate(buckets[:600]) for word in words}
