"""Photo to caption as a user would write it: transformers and plain PyTorch, in float32 and inference mode.
With cuda, the detector and the backbone run on the GPU in float16.

Usage: peer.py cpu|cuda SINGLES PHOTO...   times the first SINGLES photos by stage, then all, and prints JSON
       peer.py PHOTO                       prints its caption
"""

import copy
import json
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import torch
from peer_model import Cnm
from peer_names import Lexicon
from peer_regions import DETECTED, Region, region_batch
from peer_search import Search
from safetensors import safe_open
from torch import Tensor
from transformers import DetrForObjectDetection, SiglipVisionModel

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
MODEL = RESOURCES / "models" / "cnm" / "model.safetensors"
UNTRAINED_CLASSES = {0, 12, 26, 29, 30, 45, 66, 68, 69, 71, 83}


def decoded(file: str) -> cv2.typing.MatLike:
    photo = cv2.imread(file, cv2.IMREAD_COLOR_RGB)
    if photo is None:
        sys.exit(f"{file}: OpenCV cannot read it")
    return photo


def squashed(photo: cv2.typing.MatLike, side: int) -> Tensor:
    shrunk = cv2.resize(photo, (min(photo.shape[1], side), min(photo.shape[0], side)), interpolation=cv2.INTER_AREA)
    return torch.from_numpy(cv2.resize(shrunk, (side, side), interpolation=cv2.INTER_CUBIC))


def normalised(pixels: Tensor) -> Tensor:
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], device=pixels.device)
    return ((pixels / 255 - mean) / deviation).movedim(-1, -3)


def networks() -> tuple[Any, Any]:
    return (
        DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50"),
        SiglipVisionModel.from_pretrained("google/siglip2-base-patch16-224"),
    )


class Peer:
    def __init__(self, device: str = "cpu") -> None:
        self.detector, self.backbone = networks()
        self.head = copy.deepcopy(getattr(self.backbone, "vision_model", self.backbone).head)
        self.device, self.type = device, torch.float if device == "cpu" else torch.half
        for network in (self.detector, self.backbone):
            network.to(device, self.type)
        with safe_open(MODEL, "pt") as file:
            header = json.loads(file.metadata()["model"])
            stored = {name: file.get_tensor(name) for name in file.offset_keys()}
        weights = {name: tensor.float() * stored.get(f"{name}.scale", 1) for name, tensor in stored.items()}
        self.settings = header["settings"]
        self.vocabulary = ["", "", *header["vocabulary"]]
        model = Cnm(weights, {"model": self.settings, "training": {"dropout": 0, "feature_dropout": 0}})
        self.search = Search(model, self.vocabulary, self.settings["search"])
        self.lexicon = Lexicon(
            RESOURCES / "names" / "siglip2_base.safetensors", self.detector.config.id2label, self.vocabulary
        )

    def pooled(self, tokens: Tensor, shares: Tensor) -> Tensor:
        """The published pooling head, confined to each box."""
        head = self.head
        probes = head.probe.expand(1, len(shares), -1)
        vectors = head.attention(probes, tokens, tokens, attn_mask=shares.log())[0][0]
        return vectors + head.mlp(head.layernorm(vectors))

    def detect(self, photo: cv2.typing.MatLike) -> list[Region]:
        output = self.detector(pixel_values=normalised(squashed(photo, 384).to(self.device))[None].to(self.type))
        scores, labels = output.logits[0].float().cpu().softmax(1)[:, :-1].max(1)
        centres, sides = output.pred_boxes[0].float().cpu().split(2, 1)
        corners = (centres - sides / 2).clamp(0, 1)
        boxes = torch.cat([corners, (centres + sides / 2).clamp(0, 1) - corners], 1)
        return [
            Region(box, DETECTED, label, score)
            for box, label, score in zip(boxes.tolist(), labels.tolist(), scores.tolist(), strict=True)
            if score >= 0.5 and label not in UNTRAINED_CLASSES
        ]

    def encode(self, photo: cv2.typing.MatLike) -> Tensor:
        image = (squashed(photo, 224).to(self.device) / 127.5 - 1).permute(2, 0, 1)[None]
        return self.backbone(pixel_values=image.to(self.type)).last_hidden_state.float().cpu()

    @torch.inference_mode()
    def __call__(self, file: str, stage_done: Callable[[str], None] = lambda _: None) -> dict[str, Any]:
        photo = decoded(file)
        stage_done("decode")
        objects = self.detect(photo)
        stage_done("detector")
        tokens = self.encode(photo)
        stage_done("backbone")
        cells, pool = tokens.view(14, 14, -1), partial(self.pooled, tokens)
        batch = region_batch(objects, cells, pool, squashed(photo, 112), self.settings["regions"])
        stage_done("regions")
        batch["labels"] = batch["classes"][0].clone()  # The names may dispute some.
        offers = self.lexicon.offer(batch, self.settings["architecture"]["name_slots"])
        best = self.search(batch, offers)
        words = [
            {
                "text": [*self.vocabulary, *offers.forms][word],
                "probability": float(step["log"].exp()),
                "modules": step["logits"].softmax(0).tolist(),
                "attention": step["attention"].tolist(),
            }
            for word, step in zip(best.words, best.steps, strict=True)
        ]
        stage_done("captioner")
        self.regions = {name: batch[name].squeeze(0) for name in ("features", "colours", "boxes", "labels", "kinds")}
        return {"words": words, "boxes": batch["boxes"][0].tolist()}


def measure(peer: Peer, singles: int, photos: list[str]) -> dict[str, Any]:
    times = defaultdict(list)
    marks = []

    def stage_done(stage: str) -> None:
        marks.append(time.perf_counter())
        times[stage].append(marks[-1] - marks[-2])

    peer(photos[0])
    captions = []
    for photo in photos[:singles]:
        marks[:] = [time.perf_counter()]
        captions.append(peer(photo, stage_done))
        times["whole photo"].append(marks[-1] - marks[0])
    start = time.perf_counter()
    for photo in photos:
        peer(photo)
    times["a photo of the folder"] = [(time.perf_counter() - start) / len(photos)]
    return {"ms": {stage: 1000 * statistics.median(each) for stage, each in times.items()}, "captions": captions}


if __name__ == "__main__":
    if len(sys.argv) == 2:
        print(" ".join(word["text"] for word in Peer()(sys.argv[1])["words"]))
    else:
        print(json.dumps(measure(Peer(device=sys.argv[1]), int(sys.argv[2]), sys.argv[3:])))
