"""Diarization alone: with the voice model, with its similarities shifted and scaled, and with none.

The voice model is MEETSCOPE_SPEAKER_MODEL. The settings were chosen on the recordings marked "tuning".
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.corpora import CORPORA, print_table
from benchmarks.speech_scoring import speaker_errors
from meetscope.assets import SAMPLE
from meetscope.meeting.audio import Samples, sound_blocks
from meetscope.meeting.readers import read_meeting
from meetscope.meeting.record import Meeting, Spans
from meetscope.speech.parts import PART_SECONDS
from meetscope.speech.printing import NO_MODEL, chosen_model
from meetscope.speech.segmentation import RATE, local_activity
from meetscope.speech.speakers import speakers_among
from meetscope.speech.voices import Voice, voices_in

LONG = SAMPLE / "2026-02-10 Launch planning.opus"
Turns = list[tuple[float, float, str]]
Recording = tuple[Samples, Turns]


def clips() -> list[Path]:
    return sorted((CORPORA / "ami-audio").glob("*.flac"))


def reference(recording: Path) -> Meeting:
    return read_meeting(recording.with_suffix(".stm" if recording.suffix == ".flac" else ".vtt"))


def sound_of(recording: Path) -> Samples:
    return np.concatenate(list(sound_blocks(recording, RATE)), axis=1)[0]


def shifted(voices: list[Voice], scale: float) -> list[Voice]:
    """Every cosine c between two prints becomes scale × c + 1 - scale, as another network's might."""

    def moved(print_: bytes) -> bytes:
        vector = np.r_[np.sqrt(scale) * np.frombuffer(print_, np.float32), np.sqrt(1 - scale)]
        return vector.astype(np.float32).tobytes() if print_ else b""

    return [
        msgspec.structs.replace(
            v, measures=list(map(moved, v.measures)), disguised=moved(v.disguised)
        )
        for v in voices
    ]


def loaded(path: Path) -> Recording:
    """In AMI, a letter is one person through the meetings of a series."""
    meeting = reference(path)
    rows = meeting.utterances.rows()
    return sound_of(path), [(a, b, path.name[:6] + meeting.speakers[who]) for a, b, who in rows]


def shuffled(paths: list[Path], seed: int) -> Recording:
    """An invented meeting of real voices: clips cut at their pauses, and dealt out at random."""
    pieces = [piece for path in paths for piece in _pieces(*loaded(path))]
    sounds, turns, offset = [], [], 0.0
    for sound, own in (pieces[n] for n in np.random.default_rng(seed).permutation(len(pieces))):
        sounds.append(sound)
        turns += [(offset + a, offset + b, who) for a, b, who in own]
        offset += len(sound) / RATE
    return np.concatenate(sounds), turns


def _pieces(sound: Samples, turns: Turns) -> Iterator[Recording]:
    length, cuts = len(sound) / RATE, [0.0]
    for time in np.arange(0, length - 3, 0.1):
        is_pause = not any(a < time < b for a, b, _ in turns)
        if time - cuts[-1] > (4 if is_pause else 11):
            cuts.append(time)
    for start, end in zip(cuts, [*cuts[1:], length], strict=True):
        own = [(max(a, start) - start, min(b, end) - start, who) for a, b, who in turns]
        yield (
            sound[int(start * RATE) : int(end * RATE)],
            [(a, b, who) for a, b, who in own if a < b],
        )


def errors(recording: Recording, model: str) -> list[tuple[float, float]]:
    sound, turns = recording
    numbers = {who: n for n, who in enumerate(dict.fromkeys(who for *_, who in turns))}
    truth = Spans.of([(a, b, numbers[who]) for a, b, who in turns])
    voices: dict[str, list[Voice]] = {model: [], NO_MODEL: []}
    for start in range(0, len(sound), PART_SECONDS * RATE):
        activity = local_activity(part := sound[start : start + PART_SECONDS * RATE])
        for name, own in voices.items():
            own += voices_in(part, activity, start / RATE, name)
    found = [speakers_among(voices[NO_MODEL], None, are_prints=False)]
    for scale in (1, 0.5, 0.1) if model != NO_MODEL else ():
        found.append(speakers_among(shifted(voices[model], scale), None, are_prints=True))
    return [speaker_errors(truth, speakers.turns) for speakers in found]


def main() -> None:
    first, last, model = clips()[:5], clips()[5:], chosen_model()
    short = [path for path in sorted(SAMPLE.glob("*.opus")) if path != LONG]
    sets: dict[str, Callable[[], list[Recording]]] = {
        "The 20-minute sample": lambda: [loaded(LONG)],
        "Five AMI clips": lambda: list(map(loaded, last)),
        "Three mixes of those": lambda: [shuffled(last, seed) for seed in range(3)],
        "Tuning: the five short samples": lambda: list(map(loaded, short)),
        "Tuning: five other clips": lambda: list(map(loaded, first)),
        "Tuning: three mixes of those": lambda: [shuffled(first, seed) for seed in range(3)],
    }
    rows = []
    for name, recordings in sets.items():
        totals = np.sum([errors(recording, model) for recording in recordings()], axis=0)
        rows.append([name, *(f"{wrong / seconds:.1%}" for wrong, seconds in totals)])
    columns = ["No voice model", "Voice model", "Cosines × 0.5 + 0.5", "× 0.1 + 0.9"]
    print_table(["Diarization errors", *columns[: len(rows[0]) - 1]], rows)


if __name__ == "__main__":
    main()
