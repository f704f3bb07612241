"""The model that an archive scores with: the shipped one, or one from `meetscope train --use`."""

import zlib
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from meetscope.assets import WEIGHTS
from meetscope.errors import BadFileError, needing_extra
from meetscope.hotspot.debate import DEBATE_WEIGHTS, debate_features, debate_model
from meetscope.hotspot.inputs import Inputs, Signals
from meetscope.hotspot.model import Involvement, Model
from meetscope.hotspot.moments import Scores, hot_spots_of
from meetscope.hotspot.spots import HotSpots
from meetscope.hotspot.windows import Windows
from meetscope.language.encoder import Vectors
from meetscope.learning.reading import Reading
from meetscope.meeting.prosody import measure_prosody

if TYPE_CHECKING:
    from meetscope.hotspot.paper.fusion import PaperModel

DEFAULT_WEIGHTS, PAPER_WEIGHTS = "hot_spots.json", "hot_spots.safetensors"


class Detector:
    def __init__(self, own_models: Path | None = None) -> None:
        own = {path.name: path for path in own_models.glob("hot_spots.*")} if own_models else {}
        self._default = own.get(DEFAULT_WEIGHTS, WEIGHTS / DEFAULT_WEIGHTS).read_bytes()
        self._paper_file = own.get(PAPER_WEIGHTS)
        paper = self._paper_file.read_bytes() if self._paper_file else b""
        self.stamp = f"4 {zlib.crc32(self._default + DEBATE_WEIGHTS.read_bytes() + paper)}"
        """Changes with the weights. Raise the number when the code changes what it gives."""

    @cached_property
    def model(self) -> Model:
        return msgspec.json.decode(self._default, type=Model)

    def hot_spots(
        self, reading: Reading, vectors: Vectors | None = None, recording: Path | None = None
    ) -> HotSpots:
        """`vectors` are the excerpts', if the meeting has been encoded."""
        windows = Windows.over(reading.meeting)
        inputs = Inputs(reading, windows, vectors)
        try:
            involvement = self._involvement(inputs, recording)
        except BadFileError:  # the recording is damaged, and the transcript is still good
            involvement = self._involvement(inputs, None)
        debate = debate_model().scorer.probabilities(debate_features(reading, windows))
        return hot_spots_of(Scores(reading, windows, involvement, debate))

    def _involvement(self, inputs: Inputs, recording: Path | None) -> Involvement:
        meeting, has_vectors = inputs.meeting, inputs.vectors is not None
        signals = Signals.of(meeting, has_vectors=has_vectors, has_sound=recording is not None)
        if signals.name not in self.model.variants:
            signals = Signals.of(meeting, has_vectors=has_vectors)
        if recording and signals.voice:
            inputs = replace(inputs, prosody=measure_prosody(meeting, recording))
        ours = self.model.involvement(inputs, signals)
        if not (self._paper_file and signals.wording):
            return ours
        with needing_extra("emobase"):
            channels = [recording] if recording else []
            theirs = self._paper.score(
                meeting, inputs.windows, channels, has_laughter=signals.laughter
            )
        return replace(ours, probabilities=theirs, threshold=0.5)

    @cached_property
    def _paper(self) -> "PaperModel":
        from meetscope.hotspot.paper.fusion import PaperModel

        assert self._paper_file
        return PaperModel.load(self._paper_file)
