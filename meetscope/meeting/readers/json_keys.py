"""What JSON's keys go by, whatever their spelling and nesting."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

Path = tuple[str, ...]

TALK = """
    punctuatedword display text sentence transcript transcription utterance content body speech
    caption dialogue phrase word words value line message snippet said utf8
    """.split()
STARTS = "start begin from starts offset onset timestamp ts time timecode seconds at t t0 s".split()
ENDS = "end stop to ends finish until endts te t1 e".split()
LENGTHS = "duration dur length d".split()
SPEAKERS = "speaker spk participant talker who person user username author voice".split()
SPEAKERS_IF_THEY_VARY = "name channel source role".split()
NEVER_SPEAKERS = "type kind language lang sentiment emotion status level topic category".split()
LEVELS = "level severity logger".split()
TITLES = "title headline gist summary".split()
_FILLERS = frozenset(
    """
    in of ms msec millis milliseconds millisecond sec secs s seconds ticks time timestamp timecode
    offset at relative absolute id label tag index number name display full raw original
    """.split()
)


def going_by(paths: Sequence[Path], names: Sequence[str]) -> list[Path]:
    """The paths that go by one of these names, in the names' order."""
    ranks = {
        path: found
        for path in paths
        if (found := min((names.index(n) + 1 for n in _spellings(path) if n in names), default=0))
    }
    return sorted(ranks, key=ranks.__getitem__)


@lru_cache(maxsize=2**12)
def _spellings(path: Path) -> tuple[str, ...]:
    """`startTimeMs` and `{"start_offset": {"seconds": …}}` both come to "start"."""
    words = [word for key in path for word in _words(key)]
    last = _words(path[-1]) if path else ()
    telling = [word for word in words if word not in _FILLERS]
    if not telling:
        return ("".join(last), *words[:1])
    return "".join(last) if set(last) - _FILLERS else "", telling[-1], "".join(telling)


def _words(key: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*", key[:60]))


def has_key(keys: Iterable[str], names: Sequence[str]) -> bool:
    return bool(going_by([(key,) for key in keys], names))


def names_first(paths: Sequence[Path]) -> list[Path]:
    endings = {"name": 0, "id": 2, "index": 2}
    return sorted(paths, key=lambda path: endings.get("".join(_words(path[-1])[-1:]), 1))
