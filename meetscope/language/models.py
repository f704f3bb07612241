"""Pretrained models: downloaded once, and after that never looked up on the network."""

import os
from pathlib import Path
from typing import Any

from meetscope.errors import MeetscopeError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


class ModelUnavailableError(MeetscopeError):
    pass


def cached_file(repository: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(repository, name)
    return Path(path) if isinstance(path, str) else None


def model_file(repository: str, name: str) -> Path:
    """A file of a model on the Hugging Face hub, or in the folder that `repository` names."""
    if (local := Path(repository) / name).is_file():
        return local
    if path := cached_file(repository, name):
        return path
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name))
    # The hub's client raises its own errors, its HTTP library's and the system's.
    except Exception as error:
        raise ModelUnavailableError(
            f"{repository} could not be downloaded from huggingface.co ({type(error).__name__})"
        ) from error


def onnx_session(path: Path, threads: int = 0) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Spinning threads would starve the server while it waits for the next query.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
