"""Voice the sample scripts. README.md beside this file describes their format."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from piper import PiperVoice, SynthesisConfig

from meetscope.assets import SAMPLE
from meetscope.language.models import model_file
from meetscope.meeting.assemble import spread_words
from meetscope.meeting.writers.captions import stamp

RATE = 22_050
CAST = {
    "Maya": ("Maya Okafor", "en_GB-cori-high"),
    "Daniel": ("Daniel Reyes", "en_US-john-medium"),
    "Priya": ("Priya Nair", "en_US-kristin-medium"),
    "Tom": ("Tom Lindqvist", "en_US-norman-medium"),
    "Elena": ("Elena Rossi", "en_US-ljspeech-medium"),
}
LAUGHS = "[laughs]"
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Line:
    name: str
    text: str
    start: float
    sound: Samples
    word_starts: list[float]

    @property
    def end(self) -> float:
        return self.start + len(self.sound) / RATE


@cache
def load_voice(name: str) -> PiperVoice:
    locale, speaker, quality = name.split("-")
    stem = f"en/{locale}/{speaker}/{quality}/{name}.onnx"
    model, config = (model_file("rhasspy/piper-voices", f) for f in (stem, f"{stem}.json"))
    return PiperVoice.load(model, config, include_alignments=True)


def speak(voice: PiperVoice, text: str) -> tuple[Samples, list[float]]:
    """The sound of a line, and when each of its words starts."""
    heated = "!" in text or text == LAUGHS
    style = SynthesisConfig(length_scale=0.9 if heated else 1.06, volume=0.7 if heated else 0.5)
    sounds: list[Samples] = []
    starts: list[float] = []
    for sentence in re.split(r"(?<=[.?!])(?<!Mrs\.) ", text.replace(LAUGHS, "Ha ha ha ha!")):
        chunks = list(voice.synthesize(sentence, style, include_alignments=True))
        sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
        phonemes = [phoneme for chunk in chunks for phoneme in chunk.phoneme_alignments or ()]
        ends = np.cumsum([phoneme.num_samples for phoneme in phonemes]) / RATE
        own = [0.0, *(end for p, end in zip(phonemes, ends, strict=True) if p.phoneme == " ")]
        # The phonemiser runs some words together ("in the"), and then the count is off.
        if len(own) != len(sentence.split()):
            own = [start for start, _ in spread_words(sentence, 0, len(sound) / RATE - 0.2)]
        elapsed = sum(map(len, sounds)) / RATE
        starts += [elapsed + start for start in own]
        sounds += [sound, np.zeros(int(RATE * (0.08 if heated else 0.3)), np.float32)]
    return np.concatenate(sounds[:-1]), starts


def perform(script: str) -> list[Line]:
    random = np.random.default_rng(0)
    lines: list[Line] = []
    floor_free = last_spoken_end = 2.0
    for row in script.splitlines():
        if row == "--":
            floor_free += 2.5
            continue
        label, text = row.split(": ", 1)
        name, voice = CAST[label.rstrip("^+")]
        if label.endswith("+"):
            start = last_spoken_end + random.uniform(-0.2, 0.4)
        elif label.endswith("^"):
            start = max(floor_free - random.uniform(0.4, 0.8), lines[-1].start + 0.4)
        else:
            start = floor_free + (0.1 if "!" in text else random.uniform(0.5, 1.1))
        lines.append(Line(name, text, start, *speak(load_voice(voice), text)))
        floor_free = max(floor_free, lines[-1].end)
        if text != LAUGHS:
            last_spoken_end = lines[-1].end
    return sorted(lines, key=lambda line: line.start)


def write_transcript(lines: list[Line], path: Path) -> None:
    blocks = ["WEBVTT", "NOTE An invented meeting, voiced by text-to-speech."]
    for line in lines:
        first, *rest = line.text.split()
        timed = zip(rest, line.word_starts[1:], strict=False)
        text = " ".join([first, *(f"<{stamp(line.start + at)}>{word}" for word, at in timed)])
        blocks.append(f"{stamp(line.start)} --> {stamp(line.end)}\n<v {line.name}>{text}")
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


def write_recording(lines: list[Line], path: Path) -> None:
    mix = np.zeros(int((max(line.end for line in lines) + 1) * RATE), np.float32)
    for line in lines:
        first = int(line.start * RATE)
        mix[first : first + len(line.sound)] += line.sound
    frame = av.AudioFrame.from_ndarray(mix.clip(-1, 1)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(path, "w") as container:
        stream = container.add_stream("libopus", rate=24_000, layout="mono")
        stream.codec_context.bit_rate = 24_000
        container.mux([*stream.encode(frame), *stream.encode(None)])


def main() -> None:
    SAMPLE.mkdir(exist_ok=True)
    for script in sorted((Path(__file__).parent / "scripts").glob("*.txt")):
        lines = perform(script.read_text(encoding="utf-8"))
        write_transcript(lines, SAMPLE / f"{script.stem}.vtt")
        write_recording(lines, SAMPLE / f"{script.stem}.opus")
        print(f"{script.stem}: {lines[-1].end / 60:.1f} minutes")


if __name__ == "__main__":
    main()
