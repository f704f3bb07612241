"""The slow pass over a recording, a few minutes at a time, each part saved as soon as it is done."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from meetscope.meeting.audio import Samples, Track
from meetscope.meeting.record import Flags
from meetscope.speech.listening import Part, Settings, listen
from meetscope.speech.segmentation import RATE
from meetscope.speech.tracks import STEP
from meetscope.workers import Workers, finished

PART_SECONDS = 240
OnHeard = Callable[[float, str], object]
"""Is told a finished part's seconds, and what problem there was, if any."""


@dataclass
class Listener:
    settings: Settings
    workers: Workers
    saved: Path
    on_heard: OnHeard

    def parts(self, track: Track, name: str, is_own: Flags | None = None) -> list[Part]:
        """With `is_own`, the rest of the track is muted."""
        parts: list[Part] = []
        under_way: deque[tuple[float, Future[Part]]] = deque()

        def collect() -> None:
            seconds, future = under_way.popleft()
            parts.append(part := future.result())
            self.on_heard(seconds, part.problem)
            if self._lacks_language and len(part.words) > 20:
                request = replace(self.settings.request, language=part.language)
                self.settings = replace(self.settings, request=request)

        for number, (start, samples) in enumerate(_cut_at_pauses(track)):
            if is_own is not None:
                steps = is_own[round(start / STEP) :][: len(samples) // round(STEP * RATE) + 1]
                gate = np.repeat(steps, round(STEP * RATE))[: len(samples)]
                samples = samples * np.pad(gate, (0, len(samples) - len(gate)))
            begun = self._start(samples, start, self.saved / f"{name}-{number}")
            under_way.append((len(samples) / RATE, begun))
            # The first talk tells the language of all that follows, which must wait for it.
            while under_way and (under_way[0][1].done() or self._lacks_language):
                collect()
        while under_way:
            collect()
        return parts

    @property
    def _lacks_language(self) -> bool:
        return bool(self.settings.model) and not self.settings.request.language

    def _start(self, samples: Samples, start: float, file: Path) -> Future[Part]:
        if file.exists():
            return finished(msgspec.msgpack.decode(file.read_bytes(), type=Part))

        def keep(part: Part) -> Part:
            lasting = msgspec.structs.replace(part, problem="")
            file.with_suffix(".part").write_bytes(msgspec.msgpack.encode(lasting))
            file.with_suffix(".part").replace(file)
            return part

        sound = (samples * 2**15).clip(-(2**15), 2**15 - 1).round().astype(np.int16)
        return self.workers.start(partial(listen, sound, start, self.settings), keep)


def _cut_at_pauses(track: Track) -> Iterator[tuple[float, Samples]]:
    """Each part's start and sound. A part ends at the quietest moment of its last ten seconds."""
    offset, held = 0, np.zeros(0, np.float32)
    for block in track.blocks(RATE):
        held = np.concatenate([held, block])
        if len(held) > (PART_SECONDS + 10) * RATE:
            last = (
                np.abs(held[(PART_SECONDS - 10) * RATE : PART_SECONDS * RATE])
                .reshape(50, -1)
                .mean(axis=1)
            )
            cut = (PART_SECONDS - 10) * RATE + int(last.argmin()) * RATE // 5 + RATE // 10
            yield offset / RATE, held[:cut]
            offset, held = offset + cut, held[cut:]
    if len(held):
        yield offset / RATE, held
