"""Recognition and diarization on AMI's clips and on a long recording, beside faster-whisper's default.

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
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from benchmarks.corpora import CORPORA, print_table
from benchmarks.speech_scoring import speaker_errors, word_errors
from meetscope import Archive
from meetscope.assets import SAMPLE
from meetscope.importing.discovery import Found
from meetscope.importing.filing import file_transcription
from meetscope.meeting.audio import Track, sound_blocks
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Meeting, Spans
from meetscope.meeting.recording import probe
from meetscope.speech.conversion import converted
from meetscope.speech.pipeline import DEFAULT_MODEL, Heard, Transcriber
from meetscope.speech.voices import MODEL_VARIABLE
from tests.helpers import hot_spots_of, inside

LONG = SAMPLE / "2026-02-10 Launch planning.opus"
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


def reference(recording: Path) -> Meeting:
    return read_meeting(recording.with_suffix(".stm" if recording.suffix == ".flac" else ".vtt"))


def error_rates(
    recordings: list[Path], texts: list[str] | None, turns: list[Spans] | None
) -> list[str]:
    truth = list(map(reference, recordings))
    words = texts and [
        word_errors(" ".join(m.texts), text) for m, text in zip(truth, texts, strict=True)
    ]
    speakers = turns and [
        speaker_errors(m.utterances, own) for m, own in zip(truth, turns, strict=True)
    ]
    return [
        f"{np.divide(*np.sum(counts, axis=0)):.1%}" if counts else ""
        for counts in (words, speakers)
    ]


def ours(recordings: list[Path], model: str) -> tuple[list[object], list[Heard]]:
    transcriber, start = Transcriber(model), time.perf_counter()
    with tempfile.TemporaryDirectory() as saved:
        heard = [
            transcriber.transcribe([Track(path)], Path(saved, path.name), lambda _: None)
            for path in recordings
        ]
    speed = sum(probe(path).duration for path in recordings) / (time.perf_counter() - start)
    rates = error_rates(
        recordings, [" ".join(h.meeting.texts) for h in heard], [h.speakers.turns for h in heard]
    )
    return ["Meetscope, words and speakers", f"{speed:.1f}", *rates], heard


def without_a_voice_model(recordings: list[Path]) -> list[object]:
    chosen, os.environ[MODEL_VARIABLE] = os.environ.get(MODEL_VARIABLE, ""), "none"
    with tempfile.TemporaryDirectory() as saved:
        turns = [
            Transcriber().find_speakers(path, Path(saved, path.name)).turns for path in recordings
        ]
    os.environ[MODEL_VARIABLE] = chosen
    return ["Meetscope's speakers, no voice model", "", *error_rates(recordings, None, turns)]


def default_whisper(recordings: list[Path], model: str) -> list[object]:
    start = time.perf_counter()
    whisper = WhisperModel(str(converted(model)), compute_type="int8", cpu_threads=os.cpu_count())
    sounds = (np.concatenate(list(sound_blocks(path, 16_000)), axis=1)[0] for path in recordings)
    texts = [
        " ".join(segment.text for segment in whisper.transcribe(sound, word_timestamps=True)[0])
        for sound in sounds
    ]
    speed = sum(probe(path).duration for path in recordings) / (time.perf_counter() - start)
    return [
        "faster-whisper's default, words alone",
        f"{speed:.1f}",
        *error_rates(recordings, texts, None),
    ]


def senko(recordings: list[Path], python: str) -> list[object]:
    lines = subprocess.run(
        [python, "-c", _SENKO, *recordings], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    turns = [Spans.of(json.loads(line[6:])) for line in lines if line.startswith("turns ")]
    return ["senko, speakers alone", "", *error_rates(recordings, None, turns)]


def drift(recognised: Meeting) -> None:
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
                file_transcription(
                    inside(archive).store, Found(LONG, LONG), "heard", recognised, {}
                )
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


def peak_memory() -> str:
    return f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"


def four_hours(model: str) -> None:
    """The long recording twelve times over. Run this part alone, for its memory."""
    with tempfile.TemporaryDirectory() as folder:
        with wave.open(f"{folder}/long.wav", "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            for block in (block for _ in range(12) for block in sound_blocks(LONG, 16_000)):
                file.writeframes((block.clip(-1, 1) * 32_767).astype("<i2").tobytes())
        track = Track(Path(folder, "long.wav"))
        heard = Transcriber(model).transcribe([track], Path(folder), lambda _: None).meeting
    print(f"{heard.duration / 3600:.1f} hours, {len(heard.speakers)} speakers. {peak_memory()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["clips", "long"], help="or four-hours")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--senko", metavar="PYTHON")
    arguments = parser.parse_args()
    converted(arguments.model)
    for part in arguments.parts:
        if part == "four-hours":
            four_hours(arguments.model)
            continue
        recordings = sorted((CORPORA / "ami-audio").glob("*.flac")) if part == "clips" else [LONG]
        row, heard = ours(recordings, arguments.model)
        print(peak_memory(), flush=True)
        print_table(
            [f"{part}, {arguments.model}", "Times real time", "Word errors", "Diarization errors"],
            [row, without_a_voice_model(recordings), default_whisper(recordings, arguments.model)],
        )
        if arguments.senko and part == "clips":
            print(*senko(recordings, arguments.senko))
        if part == "long":
            drift(heard[0].meeting)


if __name__ == "__main__":
    main()
