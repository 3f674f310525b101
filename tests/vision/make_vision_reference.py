"""Writes tests/data/vision/reference.safetensors: what transformers computes for the test picture.

Needs torch, transformers, timm and pillow. The tests only read the result.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save_file
from transformers import DetrForObjectDetection, Dinov2Model

FOLDER = Path(__file__).resolve().parent.parent / "data" / "vision"
TOKEN_STRIDE = 8


def normalised(pixels: np.ndarray) -> torch.Tensor:
    mean = torch.tensor([0.485, 0.456, 0.406])
    deviation = torch.tensor([0.229, 0.224, 0.225])
    return ((torch.tensor(pixels) / 255 - mean) / deviation).permute(2, 0, 1)[None]


def main() -> None:
    # Cropping and doubling pixels give the same input in any language; resizing would not.
    pixels = np.array(Image.open(FOLDER / "picture.png").convert("RGB"))
    backbone = Dinov2Model.from_pretrained("facebook/dinov2-small")
    detector = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50")
    with torch.inference_mode():
        tokens = backbone(normalised(pixels[:224, :224])).last_hidden_state
        detections = detector(normalised(pixels.repeat(2, 0).repeat(2, 1)))
    save_file(
        {
            "dinov2.tokens": tokens[0, ::TOKEN_STRIDE].contiguous(),
            "detr.logits": detections.logits[0],
            "detr.boxes": detections.pred_boxes[0],
        },
        FOLDER / "reference.safetensors",
    )


if __name__ == "__main__":
    main()
