"""Writes tests/data/vision/siglip*.safetensors: what transformers computes for the test picture and some texts.

Needs torch, transformers, sentencepiece and pillow. The tests only read the result.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save_file
from transformers import AutoTokenizer, SiglipModel

FOLDER = Path(__file__).resolve().parent.parent / "data" / "vision"
TOKEN_STRIDE = 16
NAMES = ["coffee cup", "Dog's  Bowl (blue)", "crème brûlée"]
SOURCES = {"siglip_base": "google/siglip-base-patch16-224", "siglip2_base": "google/siglip2-base-patch16-224"}


def write(backbone: str, source: str) -> None:
    pixels = np.array(Image.open(FOLDER / "picture.png").convert("RGB"))[:224, :224]
    model = SiglipModel.from_pretrained(source)
    texts = [f"a photo of a {name}.".lower() for name in NAMES]
    tokeniser = AutoTokenizer.from_pretrained(source)
    pieces = tokeniser(texts, padding="max_length", max_length=64, return_tensors="pt").input_ids
    with torch.inference_mode():
        seen = model.vision_model((torch.tensor(pixels) / 127.5 - 1).permute(2, 0, 1)[None])
        cells = seen.last_hidden_state.unflatten(1, (14, 14))
        save_file(
            {
                "tokens": seen.last_hidden_state[0, ::TOKEN_STRIDE].contiguous(),
                "whole": seen.pooler_output[0].clone(),
                "top_right": model.vision_model.head(cells[:, :7, 7:].flatten(1, 2))[0].clone(),
                "texts": model.text_model(pieces).pooler_output.clone(),
                "sharpness": model.logit_scale.exp().clone(),
            },
            FOLDER / f"{backbone}.safetensors",
        )


if __name__ == "__main__":
    for entry in SOURCES.items():
        write(*entry)
