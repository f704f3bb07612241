"""Voice prints: a speaker-embedding model on Kaldi's filter banks, as WeSpeaker's models expect."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from meetscope.errors import MeetscopeError
from meetscope.language.encoder import Vectors
from meetscope.language.models import ModelUnavailableError, model_file, onnx_session
from meetscope.meeting.audio import Samples

MODEL_VARIABLE = "MEETSCOPE_SPEAKER_MODEL"
DEFAULT_MODEL = "Wespeaker/wespeaker-voxceleb-campplus-LM/voxceleb_CAM++_LM.onnx"


class VoicePrinter:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._session = onnx_session(path, threads=1)

    def prints(self, utterances: list[Samples]) -> list[Vectors]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(self._print, utterances))

    def _print(self, samples: Samples) -> Vectors:
        vector = self._session.run(
            None, {self._session.get_inputs()[0].name: filter_banks(samples)[None]}
        )[-1][0]
        return np.asarray(vector / np.linalg.norm(vector))


def filter_banks(samples: Samples) -> Samples:
    """80 bands every 10 ms, from 16-bit amplitudes and a Hamming window, less their mean."""
    import kaldi_native_fbank as kaldi

    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.frame_opts.window_type, options.mel_opts.num_bins = (
        0,
        "hamming",
        80,
    )
    banks = kaldi.OnlineFbank(options)
    banks.accept_waveform(16_000, (samples * 2**15).tolist())
    frames = np.array([banks.get_frame(n) for n in range(banks.num_frames_ready)], np.float32)
    return np.asarray(frames - frames.mean(axis=0))


def load_printer() -> VoicePrinter | None:
    """None if the default cannot be downloaded. A model that the user chose must be there."""
    chosen = os.environ.get(MODEL_VARIABLE)
    path = Path(chosen or DEFAULT_MODEL).expanduser()
    if chosen == "none":
        return None
    if path.exists():
        files = [path] if path.is_file() else sorted(path.rglob("*.onnx"))
        if not files:
            raise MeetscopeError(f"{MODEL_VARIABLE} names {path}, which holds no .onnx file.")
        return VoicePrinter(files[0])
    owner, _, rest = (chosen or DEFAULT_MODEL).partition("/")
    name, _, file = rest.partition("/")
    try:
        return VoicePrinter(model_file(f"{owner}/{name}", file or "onnx/model.onnx"))
    except ModelUnavailableError:
        if chosen:
            raise
        return None
