"""The peer's names on offer, as model/vision/naming chooses them."""

import json
import math
import re
from pathlib import Path
from typing import NamedTuple

import torch
from peer_model import Tensors
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

SHARPNESS = 112.67
UNKNOWN = 1
PERSON = 1
PLURALS = (
    (r"person$", "people"),
    (r"(kni|lea|loa|scar|shel|cal|wol|hoo)fe?$", r"\1ves"),
    (r"(bison|cattle|craft|deer|fish|moose|salmon|sheep|trout)$", r"\1"),
    (r"(ss|us|x|z|ch|sh|potato|tomato)$", r"\1es"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"s?$", "s"),
)


class Offers(NamedTuple):
    forms: list[str]  # Each slot's singular and plural, or "" for a form that is not on offer.
    worths: list[float]
    tensors: Tensors


def plural_of(name: str) -> str:
    return next(re.sub(end, plural, name, count=1) for end, plural in PLURALS if re.search(end, name))


class Lexicon:
    def __init__(self, file: Path, labels: dict[int, str], vocabulary: list[str]) -> None:
        with safe_open(file, "pt") as stored:
            self.lines: list[str] = json.loads(stored.metadata()["names"])
            self.names = [re.sub("^(the|some) ", "", line) for line in self.lines]
            offsets = stored.get_tensor("offsets") * stored.get_tensor("offsets.scale")
            self.vectors = functional.normalize(offsets + stored.get_tensor("centre"))
        self.meanings = functional.normalize(self.vectors - self.vectors.mean(0)) * math.sqrt(self.vectors.size(1))
        self.of_class = {number: self.names.index(label) for number, label in labels.items() if label in self.names}
        self.ids = {word: at for at, word in enumerate(vocabulary) if word}

    def drop_disputed_labels(self, classes: Tensor, logs: Tensor) -> None:
        for region, label in enumerate(classes.tolist()):
            best, name = logs[region].max(0)
            if label != PERSON and label in self.of_class and best.exp() >= 0.4:
                own = self.of_class[label]
                if best - logs[region, own] > 7 and not self.names[name].endswith(self.names[own]):
                    classes[region] = 0

    def offer(self, batch: Tensors, slots: int) -> Offers:
        logs = (functional.normalize(batch["features"][0]) * SHARPNESS @ self.vectors.T).log_softmax(1)
        self.drop_disputed_labels(batch["classes"][0], logs)
        chosen = dict.fromkeys(logs[0].topk((slots + 1) // 2).indices.tolist(), 0)
        bests, best_names = logs.max(1)
        for region in bests.argsort(descending=True).tolist():
            if bests[region].exp() >= 0.2 and len(chosen) < slots:
                chosen.setdefault(int(best_names[region]), region)
        names, regions = list(chosen), list(chosen.values())
        shares = logs[:, names].exp()
        novelty = logs[regions, names] - logs[regions][:, list(self.of_class.values())].amax(1)
        worths = torch.zeros(len(names))
        worths[0] = (2 * shares[0, 0]).clamp_max(1) * (novelty[0] - 4).sigmoid()
        singulars = [self.names[name] for name in names]
        plurals = [plural_of(self.names[name]) if self.names[name] == self.lines[name] else "" for name in names]
        forms = [
            form for one, more in zip(singulars, plurals, strict=True) for form in (one, more * (more not in singulars))
        ]
        tensors = {
            "meanings": self.meanings[names],
            "numbers": torch.tensor(
                [form or 2 * self.lines[name].startswith("some ") for name in names for form in (0, 1)]
            ),
            "shares": shares,
            "is_open": torch.tensor([float(form != "") for form in forms]),
            "replaced": torch.tensor([self.ids.get(form.lower(), UNKNOWN) for form in forms]),
            "heads": torch.tensor([self.ids.get(form.lower().split(" ")[-1], UNKNOWN) for form in forms]),
        }
        return Offers(forms, worths.tolist(), tensors)
