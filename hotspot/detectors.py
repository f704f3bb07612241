"""The model that an archive scores with: the shipped one, or one from `meetscope train --use`."""

import zlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from meetscope.assets import WEIGHTS
from meetscope.errors import BadFileError, needing_extra
from meetscope.hotspot.inputs import Inputs, Signals
from meetscope.hotspot.model import Model
from meetscope.hotspot.moments import HotSpots
from meetscope.hotspot.windows import Windows
from meetscope.language.encoder import Vectors
from meetscope.meeting.prosody import measure_prosody
from meetscope.meeting.record import Meeting

if TYPE_CHECKING:
    from meetscope.hotspot.paper.fusion import PaperModel

DEFAULT_WEIGHTS, PAPER_WEIGHTS = "hot_spots.json", "hot_spots.safetensors"


class Detector:
    def __init__(self, own_models: Path | None = None) -> None:
        own = {path.name: path for path in own_models.glob("hot_spots.*")} if own_models else {}
        self._default = own.get(DEFAULT_WEIGHTS, WEIGHTS / DEFAULT_WEIGHTS).read_bytes()
        self._paper_file = own.get(PAPER_WEIGHTS)
        self.stamp = str(
            zlib.crc32(self._default + (self._paper_file.read_bytes() if self._paper_file else b""))
        )

    @cached_property
    def model(self) -> Model:
        return msgspec.json.decode(self._default, type=Model)

    def hot_spots(
        self, meeting: Meeting, vectors: Vectors | None = None, recording: Path | None = None
    ) -> HotSpots:
        """`vectors` are the excerpts', if the meeting has been encoded."""
        try:
            return self._hot_spots(meeting, vectors, recording)
        except BadFileError:  # the recording is damaged, and the transcript is still good
            return self._hot_spots(meeting, vectors, None)

    def _hot_spots(
        self, meeting: Meeting, vectors: Vectors | None, recording: Path | None
    ) -> HotSpots:
        signals = Signals.of(
            meeting, has_vectors=vectors is not None, has_sound=recording is not None
        )
        if signals.name not in self.model.variants:
            signals = Signals.of(meeting, has_vectors=vectors is not None)
        prosody = measure_prosody(meeting, recording) if recording and signals.voice else None
        inputs = Inputs(meeting, Windows.over(meeting), vectors, prosody)
        if not (self._paper_file and signals.wording):
            return self.model.score(inputs, signals)
        with needing_extra("emobase"):
            theirs = self._paper.score(
                meeting,
                inputs.windows,
                [recording] if recording else [],
                has_laughter=signals.laughter,
            )
        return self.model.score(inputs, signals, instead=(theirs, 0.5))

    @cached_property
    def _paper(self) -> "PaperModel":
        from meetscope.hotspot.paper.fusion import PaperModel

        assert self._paper_file
        return PaperModel.load(self._paper_file)
