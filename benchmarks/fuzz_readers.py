"""Fuzz the readers with atheris, for crashes and for time that is not linear.

    pip install atheris
    python -m benchmarks.fuzz_readers CORPUS_FOLDER -max_total_time=600 -max_len=1500

An input's first byte picks the file's name. One input in twenty is also read with a stretch of it
repeated 500 and 4,000 times: eight times the text must not take twenty-five times as long.
"""

import contextlib
import random
import sys
import time
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["meetscope"]):
    from meetscope.errors import MeetscopeError
    from meetscope.meeting import codec, readers
    from meetscope.meeting.readers import chat
    from meetscope.meeting.readers.glossary import read_glossary
    from meetscope.meeting.readers.source import Source

NAMES = ("a.txt", "chat.txt", "a.json", "a.csv")


def seconds_to_read(name: str, data: bytes) -> float:
    source, began = Source(Path(name), data), time.process_time()
    with contextlib.suppress(MeetscopeError):
        read_glossary(source)
    try:
        content = readers.read([source])
    except MeetscopeError as error:
        # `read` gives any slip of a reader's as a message, but only libraries may need that.
        slip = error.__cause__
        is_ours = b"ooText" not in data and b"<ANNO" not in data
        if is_ours and isinstance(slip, IndexError | TypeError | AttributeError):
            raise
    else:
        chat.public_part(source)
        for meeting in content if isinstance(content, list) else ():
            said = codec.from_bytes(codec.to_bytes(meeting)).utterances
            assert ((said.start >= 0) & (said.start <= said.end)).all()
    return time.process_time() - began


def check(data: bytes) -> None:
    if len(data) < 2:
        return
    name, data, chance = NAMES[data[0] % len(NAMES)], data[1:], random.Random(data)
    seconds_to_read(name, data)
    if chance.random() < 0.05:
        begin = chance.randrange(len(data))
        end = begin + chance.choice([1, 2, 5, 12, 40])
        short, long = (
            seconds_to_read(name, data[:begin] + data[begin:end] * times + data[end:])
            for times in (500, 4000)
        )
        assert long < 25 * max(short, 0.1), f"repeating {data[begin:end]!r} takes {long:.1f} s"


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
