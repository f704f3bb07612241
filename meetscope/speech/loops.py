"""Whisper can repeat a syllable or a phrase until its time is up. What came before that is good."""

import re
import zlib

# People stop at about three repeats of a phrase, and at a few more of a short word.
_LOOP = re.compile(r"(.{1,3}?)\1{9,}|(.{4,9}?)\2{4,}|(.{10,150}?)\3{2,}", re.DOTALL)
_MOST_COMPRESSION = 2.4


def sound_pieces(pieces: list[str], *, is_cut_off: bool) -> int:
    """How many of a text's words and marks to keep. The speech after those is then heard again."""
    # Text that was cut off may end within a word, or within a letter.
    kept = pieces[:-2] if is_cut_off else pieces[:]
    if loop := _LOOP.search("".join(kept)):
        said_once = loop.end(loop.lastindex or 0)
        while sum(map(len, kept)) > said_once:
            kept.pop()
    # A loop with variations. One byte a letter, since in UTF-8 any Tamil would pack that well.
    letters = bytes(ord(letter) % 256 for letter in "".join(kept))
    return 0 if len(letters) > _MOST_COMPRESSION * len(zlib.compress(letters)) else len(kept)
