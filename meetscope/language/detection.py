"""Which language a meeting is in."""

from collections.abc import Sequence

ENGLISH = "en"
_UNMISTAKABLY_ENGLISH = frozenset(
    "the and that you it this with have what but they yeah about would there then".split()
)


def detect_language(texts: Sequence[str]) -> str:
    """An ISO 639-1 code."""
    sample = " ".join(texts[:: len(texts) // 200 + 1])[:20_000]
    words = sample.lower().split()
    # The classifier takes most of a second to load, and guesses wildly on a few words.
    plainly_english = sum(word in _UNMISTAKABLY_ENGLISH for word in words) > 0.08 * len(words)
    if plainly_english or (len(words) < 20 and sample.isascii()):
        return ENGLISH
    import py3langid

    return str(py3langid.classify(sample)[0])
