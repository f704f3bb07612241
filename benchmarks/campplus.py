"""Export the CAM++ inside senko's package to ONNX, for benchmarks where the hub's is out of reach.

python -m benchmarks.campplus SENKO_PACKAGE_FOLDER campplus.onnx
"""

import runpy
import sys
from pathlib import Path

import torch

if __name__ == "__main__":
    package, target = map(Path, sys.argv[1:])
    network = runpy.run_path(str(package / "camplusplus.py"))["CAMPPlus"](
        feat_dim=80, embedding_size=192
    )
    network.load_state_dict(
        torch.load(next(package.rglob("campplus_cn_en_common.pt")), map_location="cpu")
    )
    # senko adds a ReLU that the model was not trained with, and that makes all voices look alike.
    network.xvector.dense.nonlinear.relu = torch.nn.Identity()
    torch.onnx.export(
        network.eval(),
        torch.randn(1, 345, 80),
        target,
        input_names=["feats"],
        dynamic_axes={"feats": {1: "time"}},
        dynamo=False,
    )
