"""Whisper's weights in the form that CTranslate2 runs, converted with NumPy alone."""

import json
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open

from meetscope.language.models import ModelUnavailableError, model_file
from meetscope.language.tokens import tokens
from meetscope.meeting.record import Floats
from meetscope.speech.encoder_graph import encoder_graph

ENCODER = "encoder.onnx"
_WEIGHTS = "model.safetensors"
_SIZES = {"turbo": "large-v3-turbo", "large": "large-v3", "large-v1": "large"}
_COPIED = ("tokenizer.json", "preprocessor_config.json")


def full_name(model: str) -> str:
    """`small` and `turbo` stand for their makers' own weights."""
    from faster_whisper import available_models

    if model not in available_models() or Path(model, "config.json").exists():
        return str(Path(model).expanduser()) if model.startswith("~") else model
    if model.startswith("distil-"):
        return f"distil-whisper/{model}"
    return f"openai/whisper-{_SIZES.get(model, model)}"


def converted(model: str) -> Path:
    """A CTranslate2 folder for a size, a hub name or a folder. Others are converted to int8, once."""
    model = full_name(model)
    if (Path(model) / "model.bin").exists():
        return Path(model)
    name = tokens(model)
    if (weights := Path(model, _WEIGHTS)).exists():
        # Many folders are called `model`, and one may be trained again.
        name += (str(weights.stat().st_mtime_ns),)
    target = user_cache_path("meetscope", appauthor=False) / "speech" / "-".join(name)
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        (made := Path(scratch, "model")).mkdir()
        try:
            _fill(made, model)
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise ModelUnavailableError(
                f"the speech model {model} could not be downloaded or converted"
            ) from error
        # Another process may have been quicker.
        with suppress(OSError):
            made.rename(target)
    return target


def _fill(folder: Path, model: str) -> None:
    def settings(name: str) -> Any:
        return json.loads(model_file(model, name).read_bytes())

    if "model_type" not in (shape := settings("config.json")):
        from faster_whisper import download_model

        download_model(model, output_dir=str(folder))  # ready-made
        return
    with safe_open(model_file(model, _WEIGHTS), "numpy") as weights:

        def tensor(name: str) -> Floats:
            return np.asarray(weights.get_tensor(f"model.{name}"), np.float32)

        layers, heads = shape["encoder_layers"], shape["encoder_attention_heads"]
        (folder / ENCODER).write_bytes(encoder_graph(tensor, layers=layers, heads=heads))
        spec = _network(shape, tensor)
    for name in _COPIED:
        shutil.copyfile(model_file(model, name), folder / name)

    tokenizer, generation = settings("tokenizer.json"), settings("generation_config.json")
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    times = [f"<|{0.02 * step:.2f}|>" for step in range(shape["vocab_size"] - len(ids))]
    spec.register_vocabulary([*sorted(ids, key=ids.get), *times])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    layers, heads = shape["decoder_layers"], shape["decoder_attention_heads"]
    spec.config.alignment_heads = generation.get("alignment_heads") or [
        (layer, head) for layer in range(layers // 2, layers) for head in range(heads)
    ]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _network(shape: dict[str, int], tensor: Callable[[str], Floats]) -> Any:
    from ctranslate2.specs import WhisperSpec

    def linear(spec: Any, *names: str) -> None:
        """Several projections of one input become one matrix. Keys have no bias."""
        weights = [tensor(f"{name}.weight") for name in names]
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate([
            np.zeros_like(weight[:, 0]) if name.endswith("k_proj") else tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ])  # fmt: skip

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = tensor(f"{name}.weight"), tensor(f"{name}.bias")

    def attention(spec: Any, name: str, *inputs: str) -> None:
        for own, projections in zip(spec.linear, (*inputs, "out"), strict=True):
            linear(own, *(f"{name}.{projection}_proj" for projection in projections.split()))
        norm(spec.layer_norm, f"{name}_layer_norm")

    spec = WhisperSpec(
        num_encoder_layers=shape["encoder_layers"],
        num_encoder_heads=shape["encoder_attention_heads"],
        num_decoder_layers=shape["decoder_layers"],
        num_decoder_heads=shape["decoder_attention_heads"],
    )
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = tensor("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = tensor(f"{side}.embed_positions.weight")
        norm(half.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(half.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    return spec
