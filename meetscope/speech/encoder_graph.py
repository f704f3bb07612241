"""Whisper's encoder as an int8 ONNX graph.

On a processor, onnxruntime's fused attention and packed weights take two thirds of CTranslate2's time.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from meetscope.meeting.record import Floats

_CONTRIBUTED = ("DynamicQuantizeMatMul", "MultiHeadAttention")


class _Graph:
    def __init__(self, tensor: Callable[[str], Floats]) -> None:
        self.tensor = tensor
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: str | ArrayLike, **settings: Any) -> str:
        """The name of the result. An input is such a name, or else a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"{operator} {len(self.nodes)}"
        domain = "com.microsoft" if operator in _CONTRIBUTED else ""
        self.nodes.append(helper.make_node(operator, names, [result], domain=domain, **settings))
        return result

    def weights(self, name: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def linear(self, x: str, name: str) -> str:
        weight = self.tensor(f"{name}.weight")
        steps = np.abs(weight).max(axis=1).clip(1e-9) / 127
        # A few frames are far larger than the rest, so each is quantised on a scale of its own.
        scale = self("Max", self("ReduceMax", self("Abs", x), [-1]), np.float32(1e-9))
        quantised = np.rint(weight.T / steps).astype(np.int8)
        y = self(
            "Mul", self("DynamicQuantizeMatMul", self("Div", x, scale), quantised, steps), scale
        )
        return y if name.endswith("k_proj") else self("Add", y, self.tensor(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        return self("LayerNormalization", x, *self.weights(name))

    def _constant(self, values: ArrayLike) -> str:
        name = f"constant {len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name


def encoder_graph(tensor: Callable[[str], Floats], *, layers: int, heads: int) -> bytes:
    """From `mel`, 1 × bands × up to 3,000 frames, to what the decoder attends to."""
    graph, x = _Graph(lambda name: tensor(f"encoder.{name}")), "mel"
    for name, stride in (("conv1", 1), ("conv2", 2)):
        x = graph("Gelu", graph("Conv", x, *graph.weights(name), pads=[1, 1], strides=[stride]))
    positions = graph(
        "Slice", graph.tensor("embed_positions.weight"), [0], graph("Shape", x, start=2)
    )
    x = graph("Add", graph("Transpose", x, perm=[0, 2, 1]), positions)
    for name in (f"layers.{number}" for number in range(layers)):
        normed = graph.norm(x, f"{name}.self_attn_layer_norm")
        projections = (graph.linear(normed, f"{name}.self_attn.{role}_proj") for role in "qkv")
        attended = graph("MultiHeadAttention", *projections, num_heads=heads)
        x = graph("Add", x, graph.linear(attended, f"{name}.self_attn.out_proj"))
        hidden = graph.linear(graph.norm(x, f"{name}.final_layer_norm"), f"{name}.fc1")
        x = graph("Add", x, graph.linear(graph("Gelu", hidden), f"{name}.fc2"))
    given, made = (
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, None, None])]
        for name in ("mel", graph.norm(x, "layer_norm"))
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", given, made, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())
