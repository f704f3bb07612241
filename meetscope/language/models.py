"""Pretrained models: downloaded once, at a known revision, and after that never looked up."""

from pathlib import Path
from typing import Any

from meetscope.errors import MeetscopeError

_REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "onnx-community/pyannote-segmentation-3.0": "733a93b6473d019a773298e08cefa686894b1854",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}


class ModelUnavailableError(MeetscopeError):
    pass


def revision_of(repository: str) -> str | None:
    """None, which means the latest, for a model that the user chose."""
    return _REVISIONS.get(repository)


def cached_file(repository: str, name: str) -> Path | None:
    import huggingface_hub as hub
    from huggingface_hub.constants import HF_HUB_CACHE

    if revision := revision_of(repository):
        # The hub's own lookup imports its HTTP client, which takes longer than loading the encoder.
        folder = "--".join(["models", *repository.split("/")])
        pinned = Path(HF_HUB_CACHE, folder, "snapshots", revision, name)
        return pinned if pinned.is_file() else None
    path = hub.try_to_load_from_cache(repository, name)
    return Path(path) if isinstance(path, str) else None


def model_file(repository: str, name: str) -> Path:
    """A file of a model on the Hugging Face hub, or in the folder that `repository` names."""
    if (local := Path(repository) / name).is_file():
        return local
    if path := cached_file(repository, name):
        return path
    import huggingface_hub as hub

    revision = revision_of(repository)
    try:
        # One try first: on a silent network, the download itself would retry for minutes.
        address = hub.hf_hub_url(repository, name, revision=revision)
        hub.get_hf_file_metadata(address, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        return Path(hub.hf_hub_download(repository, name, revision=revision))
    # The hub's client raises its own errors, its HTTP library's and the system's.
    except Exception as error:
        raise ModelUnavailableError(
            f"{repository} could not be downloaded from huggingface.co ({type(error).__name__})"
        ) from error


def onnx_session(model: Path | bytes, threads: int = 0, *, exact_sums: bool = False) -> Any:
    """Without `exact_sums`, older x86 processors clip the sums of weights that use all eight bits."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Spinning threads would starve the server while it waits for the next query.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.x64quantprecision", str(int(exact_sums)))
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it joins
    )
