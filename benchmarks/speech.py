"""Transcription of AMI's clips and of a long recording, beside faster-whisper's default.

Both run in this process on the same weights, taking turns by recording, and are loaded beforehand.
The voice model is MEETSCOPE_SPEAKER_MODEL. `--senko PYTHON` also runs senko, in that environment.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from benchmarks.corpora import print_table
from benchmarks.speakers import LONG, clips, reference, sound_of
from benchmarks.speech_scoring import speaker_errors, word_errors
from meetscope import Archive
from meetscope.assets import SAMPLE
from meetscope.importing.discovery import Found
from meetscope.importing.filing import file_transcription
from meetscope.meeting.audio import Samples, Track
from meetscope.meeting.record import Spans
from meetscope.speech.conversion import converted
from meetscope.speech.pipeline import DEFAULT_MODEL, Heard, Transcriber
from meetscope.speech.segmentation import RATE
from tests.helpers import hot_spots_of, inside

# Model-written, about the long sample meeting.
QUERIES = (
    "coin cell",
    "goat",
    "why won't the bikes unlock?",
    "how much should we charge?",
    "insurance quotes",
    "apprentice",
    "parking bays",
    "who answers the phone at night",
    "brake pads",
    "leaflets",
    "Northgate",
    "low income discount",
)
_SENKO = """import json, sys, senko, soundfile, tempfile
diarizer = senko.Diarizer(device="cpu", warmup=False, quiet=True)
for clip in sys.argv[1:]:
    with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
        soundfile.write(wav.name, *soundfile.read(clip, dtype="int16"))
        found = diarizer.diarize(wav.name) or {"merged_segments": []}
    turns = [(s["start"], s["end"], int(s["speaker"][-2:])) for s in found["merged_segments"]]
    print("turns", json.dumps(turns))
"""


def write_wav(path: Path, blocks: list[Samples]) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for block in blocks:
            file.writeframes((block.clip(-1, 1) * 32_767).astype("<i2").tobytes())
    return path


def transcribed(recording: Path, model: str) -> Heard:
    with tempfile.TemporaryDirectory() as saved:
        return Transcriber(model=model).transcribe([Track(recording)], Path(saved), lambda *_: None)


def opening(recording: Path, minutes: float, folder: Path) -> tuple[Path, Spans, str]:
    """The recording, its turns and its words, up to the last line that begins in time."""
    meeting = reference(recording)
    count = int(np.searchsorted(meeting.utterances.start, 60 * minutes))
    turns = meeting.utterances[np.arange(count)]
    if count < len(meeting.texts):
        sound = sound_of(recording)[: int(turns.end.max() * RATE)]
        recording = write_wav(folder / "opening.wav", [sound])
    return recording, turns, " ".join(meeting.texts[:count])


def compare(name: str, cases: list[tuple[Path, Spans, str]], model: str) -> list[Heard]:
    whisper = WhisperModel(str(converted(model)), compute_type="int8", cpu_threads=os.cpu_count())
    heard: list[Heard] = []

    def ours(recording: Path) -> str:
        heard.append(transcribed(recording, model))
        return " ".join(heard[-1].meeting.texts)

    def default(recording: Path) -> str:
        segments, _ = whisper.transcribe(sound_of(recording), word_timestamps=True)
        return " ".join(segment.text for segment in segments)

    rivals: dict[str, Callable[[Path], str]] = {
        "Meetscope, words and speakers": ours,
        "faster-whisper's default, words alone": default,
    }
    totals = {rival: np.zeros(4) for rival in rivals}
    for recording, _, words in cases:
        for rival, transcribe in rivals.items():
            wall, processor = time.perf_counter(), time.process_time()
            text = transcribe(recording)
            taken = time.perf_counter() - wall, time.process_time() - processor
            totals[rival] += [*taken, *word_errors(words, text)]
    seconds = sum(len(sound_of(recording)) for recording, *_ in cases) / RATE
    rows = [
        [rival, f"{seconds / wall:.1f}", f"{processor:.0f}", f"{wrong / words:.1%}", ""]
        for rival, (wall, processor, wrong, words) in totals.items()
    ]
    rows[0][-1] = diarization_errors(cases, [one.speakers.turns for one in heard])
    columns = ["Times real time", "Processor seconds", "Word errors", "Diarization errors"]
    print_table([f"{name}, {seconds / 60:.0f} minutes, {model}", *columns], rows)
    return heard


def diarization_errors(cases: list[tuple[Path, Spans, str]], found: list[Spans]) -> str:
    errors = [speaker_errors(turns, own) for (_, turns, _), own in zip(cases, found, strict=True)]
    return f"{np.divide(*np.sum(errors, axis=0)):.1%}"


def senko(cases: list[tuple[Path, Spans, str]], python: str) -> None:
    command = [python, "-c", _SENKO, *(recording for recording, *_ in cases)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    turns = [Spans.of(json.loads(line[6:])) for line in lines if line.startswith("turns ")]
    print("senko, speakers alone:", diarization_errors(cases, turns))


def drift(recognised: Heard) -> None:
    """How far search and hot spots move in the sample archive when the long meeting's script goes."""
    tops, hot = [], []
    for uses_script in (True, False):
        with tempfile.TemporaryDirectory() as folder:
            archive = Archive(Path(folder))
            scripts = [
                path for path in SAMPLE.glob("*.vtt") if uses_script or path.stem != LONG.stem
            ]
            archive.add(*scripts, analyse=False)
            if not uses_script:
                file_transcription(inside(archive).store, Found(LONG, LONG), "heard", recognised)
            archive.analyse()
            tops.append([archive.search(text)[:1] for text in QUERIES])
            hot.append(hot_spots_of(archive, "Launch planning"))
    same = sum(
        bool(b) and a[0].title == b[0].title and abs(a[0].start - b[0].start) < 15
        for a, b in zip(*tops, strict=True)
    )
    kept = sum(
        any(m.start < n.end and n.start < m.end for n in hot[1].moments[:3])
        for m in hot[0].moments[:3]
    )
    length = min(len(found.probabilities) for found in hot)
    correlation = np.corrcoef([found.probabilities[:length] for found in hot])[0, 1]
    print(
        f"Same top hit: {same} of {len(QUERIES)}. Top three hot moments kept: {kept}. "
        f"Windows correlate at {correlation:.2f}."
    )


def four_hours(model: str, folder: Path) -> None:
    """The long recording twelve times over. Run this part alone, for its memory."""
    heard = transcribed(write_wav(folder / "long.wav", [sound_of(LONG)] * 12), model).meeting
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{heard.duration / 3600:.1f} hours, {len(heard.speakers)} speakers, {peak:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["clips", "long"], help="or four-hours")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--minutes", type=float, default=60, help="of the long recording")
    parser.add_argument("--senko", metavar="PYTHON")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, model = Path(name), arguments.model
        transcribed(opening(LONG, 0.1, folder)[0], model)
        for part in arguments.parts:
            if part == "four-hours":
                four_hours(model, folder)
                continue
            paths = clips() if part == "clips" else [LONG]
            cases = [opening(path, arguments.minutes, folder) for path in paths]
            heard = compare(part, cases, model)
            if arguments.senko:
                senko(cases, arguments.senko)
            if cases[0][0] == LONG:
                drift(heard[0])


if __name__ == "__main__":
    main()
