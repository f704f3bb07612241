"""Whisper's weights in the form that CTranslate2 runs."""

import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from meetscope.language.models import ModelUnavailableError, model_file, revision_of
from meetscope.language.tokens import tokens


def converted(model: str) -> Path:
    """A CTranslate2 folder for a hub name or a folder. Others are converted to int8, once."""
    if (Path(model).expanduser() / "model.bin").exists():
        return Path(model).expanduser()
    target = user_cache_path("meetscope", appauthor=False) / "models" / "-".join(tokens(model))
    if target.exists():
        return target
    from ctranslate2.converters import TransformersConverter
    from huggingface_hub import snapshot_download

    model_file(model, "config.json")  # fails within seconds if the hub is out of reach
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        if "faster-" in model or model.endswith("ct2"):
            return Path(snapshot_download(model, local_dir=target.with_suffix(".part"))).rename(
                target
            )
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            converter = TransformersConverter(
                model,
                copy_files=["tokenizer.json", "preprocessor_config.json"],
                revision=revision_of(model),
            )
            Path(converter.convert(f"{scratch}/model", quantization="int8")).rename(target)
    except (OSError, ValueError) as error:
        raise ModelUnavailableError(
            f"the speech model {model} could not be downloaded or converted"
        ) from error
    return target
