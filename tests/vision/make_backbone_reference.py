"""Writes tests/data/vision/timm/NAME.safetensors: what timm computes for the test picture with each CNN.

Needs torch, timm and pillow. ResNet-18 and ResNet-50 use their published weights. The others get seeded ones in timm's
own layout; those are too large to store, so each file lists what the test needs to draw the same ones again. The same
lists for the detector and the transformers, in tests/data/vision/seeded, let the device check run without downloads.
NAME-published.safetensors is from the published weights of a network that has seeded ones too.
"""

from pathlib import Path

import numpy as np
import timm
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file, save_file

FOLDER = Path(__file__).resolve().parent.parent / "data" / "vision"
CHANNEL_STRIDE = 16
SEED = 5
PUBLISHED = {"resnet18": "resnet18.a1_in1k", "resnet50": "resnet50.a1_in1k"}
SEEDED = {
    "resnet101": "resnet101.tv_in1k",
    "resnet152": "resnet152.tv_in1k",
    "densenet121": "densenet121.tv_in1k",
    "densenet161": "densenet161.tv_in1k",
    "densenet201": "densenet201.tv_in1k",
    "inception_v3": "inception_v3.tv_in1k",
    "regnety_16gf": "regnety_160.tv2_in1k",
}
ALSO_PUBLISHED = ["densenet121", "densenet201", "inception_v3"]
LAYOUTS = {
    "detr_resnet50": ("facebook/detr-resnet-50", ""),
    "dinov2_small": ("facebook/dinov2-small", ""),
    "siglip2_base": ("google/siglip2-base-patch16-224", "vision_model."),
}


def range_of(name: str, tensor: torch.Tensor) -> tuple[float, float]:
    """Centre and half width, chosen so that a signal neither dies nor explodes on its way through."""
    if tensor.dim() > 1:
        return 0, float(f"{(6 / tensor[0].numel()) ** 0.5:.3g}")
    if name.endswith(("bn3.weight", "conv3.bn.weight")):
        return 0.15, 0.05
    return (1, 0.3) if name.endswith(("weight", "running_var")) else (0, 0.1)


def seed_weights(tensors: dict[str, torch.Tensor]) -> str:
    generator = torch.Generator().manual_seed(SEED)
    lines = []
    for name, tensor in tensors.items():
        if tensor.is_floating_point():
            centre, reach = range_of(name, tensor)
            tensor.uniform_(centre - reach, centre + reach, generator=generator)
            lines.append(" ".join(map(str, [name, centre, reach, *tensor.shape])))
    return "\n".join(lines)


def write_layouts() -> None:
    (FOLDER / "seeded").mkdir(exist_ok=True)
    for name, (repository, prefix) in LAYOUTS.items():
        tensors = load_file(hf_hub_download(repository, "model.safetensors"))
        recipe = seed_weights({key: tensor for key, tensor in tensors.items() if key.startswith(prefix)})
        (FOLDER / "seeded" / f"{name}.txt").write_text(recipe + "\n")


def main() -> None:
    write_layouts()
    # Doubling pixels and cropping give the same input in any language; resizing would not.
    pixels = np.array(Image.open(FOLDER / "picture.png").convert("RGB"))
    (FOLDER / "timm").mkdir(exist_ok=True)
    for name, timm_name in (PUBLISHED | SEEDED | {f"{one}-published": SEEDED[one] for one in ALSO_PUBLISHED}).items():
        model = timm.create_model(timm_name, pretrained=name not in SEEDED).eval()
        recipe = seed_weights(model.state_dict()) if name in SEEDED else ""
        config = model.pretrained_cfg
        side = config["input_size"][1]
        source = pixels if side <= len(pixels) else pixels.repeat(2, 0).repeat(2, 1)
        image = (torch.tensor(source[:side, :side]) / 255 - torch.tensor(config["mean"])) / torch.tensor(config["std"])
        with torch.inference_mode():
            features = model.forward_features(image.permute(2, 0, 1)[None])
            scores = model.forward_head(features)[0]
        cells = features[0, ::CHANNEL_STRIDE].permute(1, 2, 0).contiguous()
        print(f"{name}: deviation over the cells {cells.std((0, 1)).mean():.3f}, largest {cells.max():.1f}")
        save_file({"cells": cells, "scores": scores}, FOLDER / "timm" / f"{name}.safetensors", {"seeded": recipe})


if __name__ == "__main__":
    main()
