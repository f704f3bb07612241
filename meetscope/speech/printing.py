"""Voice prints: a speaker-embedding model on Kaldi's filter banks, as WeSpeaker's models expect."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from meetscope.errors import MeetscopeError
from meetscope.language.encoder import Vectors
from meetscope.language.models import ModelUnavailableError, model_file, onnx_session
from meetscope.meeting.audio import Samples
from meetscope.speech.segmentation import RATE

MODEL_VARIABLE, NO_MODEL = "MEETSCOPE_SPEAKER_MODEL", "none"
DEFAULT_MODEL = "Wespeaker/wespeaker-voxceleb-campplus-LM/voxceleb_CAM++_LM.onnx"


def chosen_model() -> str:
    """`NO_MODEL` if the default cannot be downloaded. A model that the user chose must be there."""
    chosen = os.environ.get(MODEL_VARIABLE)
    try:
        if chosen != NO_MODEL:
            _file_of(chosen or DEFAULT_MODEL)
    except ModelUnavailableError:
        if chosen:
            raise
        return NO_MODEL
    return chosen or DEFAULT_MODEL


@lru_cache(maxsize=1)
class Printer:
    def __init__(self, model: str) -> None:
        self._session = onnx_session(_file_of(model), threads=1)

    def __call__(self, samples: Samples) -> Vectors:
        banks = filter_banks(np.resize(samples, max(len(samples), RATE)))
        given = {self._session.get_inputs()[0].name: (banks - banks.mean(axis=0))[None]}
        vector = self._session.run(None, given)[-1][0]
        return np.asarray(vector / np.linalg.norm(vector))


def filter_banks(samples: Samples) -> Samples:
    """80 bands every 10 ms, from 16-bit amplitudes and a Hamming window."""
    import kaldi_native_fbank as kaldi

    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.frame_opts.window_type = 0, "hamming"
    options.mel_opts.num_bins = 80
    banks = kaldi.OnlineFbank(options)
    banks.accept_waveform(RATE, (samples * 2**15).tolist())
    return np.array([banks.get_frame(n) for n in range(banks.num_frames_ready)], np.float32)


def _file_of(model: str) -> Path:
    if (path := Path(model).expanduser()).exists():
        files = [path] if path.is_file() else sorted(path.rglob("*.onnx"))
        if not files:
            raise MeetscopeError(f"{MODEL_VARIABLE} names {path}, which holds no .onnx file.")
        return files[0]
    owner, _, rest = model.partition("/")
    name, _, file = rest.partition("/")
    return model_file(f"{owner}/{name}", file or "onnx/model.onnx")
