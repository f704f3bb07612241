"""Whether reading takes linear time, on shapes of file that invite the square.

Each is read at two sizes, the second eight times the first. Exits with 1 if any takes over twenty
times as long.
"""

import contextlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from meetscope.errors import MeetscopeError
from meetscope.meeting import readers
from meetscope.meeting.readers.source import Source
from meetscope.times import clock_text


def _words(count: int) -> list[dict[str, object]]:
    return [{"start": n, "end": n + 1, "word": "Hi"} for n in range(count)]


SHAPES: dict[str, Callable[[int], str]] = {
    "a name for each turn": lambda n: "".join(
        f"Al{i}  {clock_text(i)}\nWe go.\nand so\n" for i in range(n)
    ),
    "times in one line": lambda n: "Al: " + "".join(f"[{clock_text(i)}] so we " for i in range(n)),
    "times that restart": lambda n: "[0:04] Al: Yes.\n[9:04] Bo: No.\n" * n,
    "a word for 'to' in each message": lambda n: "".join(
        f"10:00:01 From Al w{i} Everyone:\n\tHi\n" for i in range(n)
    ),
    "unclosed voice tags": lambda n: "00:01.000 --> 00:02.000\n" + "<v " * 9 * n,
    "a list for each record": lambda n: json.dumps({f"k{i}x": _words(1) for i in range(n)}),
    "a parent of many keys": lambda n: json.dumps(
        [{**{f"k{i}": i for i in range(n)}, "words": _words(n)}]
    ),
}


def seconds_to_read(text: str) -> float:
    began = time.process_time()
    with contextlib.suppress(MeetscopeError):
        readers.read([Source(Path("a.txt"), text.encode())])
    return time.process_time() - began


def main() -> int:
    ratios = []
    for name, shape in SHAPES.items():
        short = min(seconds_to_read(shape(3000)) for _ in range(2))
        ratios.append(seconds_to_read(shape(24_000)) / short)
        print(f"{name}: {ratios[-1]:.0f} times as long")
    return int(max(ratios) > 20)


if __name__ == "__main__":
    sys.exit(main())
