"""The shipped CNM in plain PyTorch, timed on the batches that cnm-bench-training saved.

It first checks that its losses are ours. It drops finished captions from the batch, as a careful user would, and its
batches are ready in memory. Usage: training_peer.py FILE
"""

import json
import sys
import time
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

Tensors = dict[str, Tensor]
MODULES = ("object", "attribute", "relation")


def bias_of(allowed: Tensor) -> Tensor:
    return (allowed - 1) * 1e9


def lstm(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    forget, enter, candidate, leave = gates.chunk(4, 1)
    cell = forget.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
    return leave.sigmoid() * cell.tanh(), cell


class Cnm:
    def __init__(self, weights: Tensors, recipe: dict[str, Any]) -> None:
        self.weights = weights
        self.shape = recipe["model"]["architecture"]
        self.settings = recipe["training"]
        self.training = False

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def drop(self, inputs: Tensor, rate: str = "dropout") -> Tensor:
        return functional.dropout(inputs, self.settings[rate], self.training)

    def regions(self, batch: Tensors) -> Tensor:
        def project(features: Tensor, row: int, name: str) -> Tensor:
            mean = self.weights["statistics.mean"].view(2, -1)[row]
            scale = self.weights["statistics.inverse_deviation"].view(2, -1)[row]
            known = features.abs().amax(2, keepdim=True) > 0
            return self.dense(name, self.drop((features - mean) * scale * known, "feature_dropout"))

        features, classes = batch["features"], batch["classes"]
        whole = project(features[:, :1], 0, "regions.whole_features")
        boxes = project(features[:, 1:], 1, "regions.box_features")
        corner, sides = batch["boxes"].split(2, 2)
        geometry = torch.cat([corner, corner + sides, sides, sides.prod(2, keepdim=True).sqrt()], 2) - 0.5
        alike = ((classes[:, :, None] == classes[:, None]) * batch["visible"][:, None]).sum(2) * (classes > 0)
        return (
            torch.cat([whole, boxes], 1)
            + self.dense("regions.geometry", geometry)
            + functional.embedding(classes, self.weights["regions.classes"])
            + functional.embedding(batch["kinds"], self.weights["regions.kinds"])
            + functional.embedding(alike.clamp_max(6).long(), self.weights["regions.class_counts"])
            + batch["stand_in"][:, None, None] * self.weights["regions.stand_in"]
        )

    def modules(self, batch: Tensors) -> Tensor:
        regions = self.regions(batch)
        heads = self.dense("relation.query_key_value", regions).unflatten(2, (3, self.shape["relation_heads"], -1))
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        related = functional.scaled_dot_product_attention(query, key, value, batch["visible"][:, None, None] > 0)
        context = regions + self.dense("relation.join_heads", related.transpose(1, 2).flatten(2))
        colours = self.dense("attribute.colours", (batch["colours"] * batch["colours"].size(2)).sqrt())
        relation = self.dense("relation.output", self.dense("relation.hidden", context).relu())
        vectors = [self.dense("object", regions), self.dense("attribute", regions) + colours, relation]
        return functional.leaky_relu(torch.stack(vectors, 1), 0.1)

    def surprisal(self, states: Tensor, words: Tensor) -> Tensor:
        frequent = self.weights["output.frequent"].size(0) - 1
        logits = functional.linear(states, self.weights["output.frequent"], self.weights["output.frequent_bias"])
        rare = words >= frequent
        rare_logits = functional.linear(states[rare], self.weights["output.rare"], self.weights["output.rare_bias"])
        first = functional.cross_entropy(logits, words.clamp_max(frequent), reduction="sum")
        return first + functional.cross_entropy(rare_logits, words[rare] - frequent, reduction="sum")

    def losses(self, batch: Tensors) -> Tensor:
        """Language, linguistic and grounding, each summed over the words."""
        photo, visible, unmuted = batch["photo_of_row"], batch["visible"], batch["unmuted"]
        by_photo = self.modules(batch)
        keys = [self.dense(f"decoder.0.attention.keys.{name}", by_photo[:, at]) for at, name in enumerate(MODULES)]
        share = self.shape["whole_picture_share"]
        pooling = visible / visible.sum(1, keepdim=True) * (1 - share)
        pooling[:, 0] += visible[:, 0] * share
        means = ((pooling / pooling.sum(1, keepdim=True))[:, None, None] @ by_photo)[photo, :, 0]
        pooled = self.dense("decoder.0.lstm1.pooled", self.drop((means * unmuted[:, :3, None]).flatten(1)))
        fixed = [by_photo[photo], torch.stack(keys, 1)[photo], bias_of(visible)[photo, None], pooled, unmuted]
        hidden = torch.zeros(len(photo), self.shape["hidden_width"])
        small = torch.zeros(len(photo), self.shape["controller_width"])
        state = [hidden, hidden, small, small, hidden, hidden]

        counts = batch["rows_at_position"].tolist()
        embedded = self.drop(functional.embedding(batch["previous_words"], self.weights["words"]))
        outputs, all_logits, on_objects = [], [], []
        for word, imposed in zip(embedded.split(counts), batch["imposed"].split(counts), strict=True):
            if len(word) < len(state[0]):
                fixed = [tensor[: len(word)] for tensor in fixed]
                state = [tensor[: len(word)] for tensor in state]
            vectors, row_keys, region_bias, pooled, unmuted = fixed
            first, first_cell, control, control_cell, second, second_cell = state
            gates = self.dense("decoder.0.lstm1", torch.cat([word, second, first], 1)) + pooled
            first, first_cell = lstm(gates, first_cell)
            queries = self.dense("decoder.0.attention.queries", first).view(len(word), 3, 1, -1)
            scores = (row_keys + queries).tanh() @ self.weights["decoder.0.attention.scorer"][:, :, None]
            attention = (scores[..., 0] + region_bias).softmax(2)
            attended = (attention[:, :, None] @ vectors)[:, :, 0] * unmuted[:, :3, None]
            clues = torch.cat([attended.flatten(1), second, control, first], 1)
            control, control_cell = lstm(self.dense("decoder.0.controller.lstm", clues), control_cell)
            logits = self.dense("decoder.0.controller.logits", control) + bias_of(unmuted)
            weights = imposed + logits.softmax(1) * (1 - imposed.sum(1, keepdim=True))
            function = functional.leaky_relu(self.dense("decoder.0.function", second), 0.1)
            fused = self.drop((torch.cat([attended, function[:, None]], 1) * weights[:, :, None]).flatten(1))
            second, second_cell = lstm(self.dense("decoder.0.lstm2", torch.cat([fused, first, second], 1)), second_cell)
            state = [first, first_cell, control, control_cell, second, second_cell]
            outputs.append(word + second)
            all_logits.append(logits)
            on_objects.append(attention[:, 0])

        named = batch["named_regions"]
        language = self.surprisal(self.drop(torch.cat(outputs)), batch["words"])
        linguistic = functional.cross_entropy(torch.cat(all_logits), batch["modules"], reduction="sum")
        grounding = -(((torch.cat(on_objects) * named).sum(1) + 1e-4).log() * named.amax(1)).sum()
        return torch.stack([language, linguistic, grounding])


class Muon:
    """Our optimiser for the matrices: orthogonalised momentum, in blocks of 128 rows."""

    def __init__(self, matrices: list[Tensor]) -> None:
        self.momenta = [(matrix, torch.zeros_like(matrix)) for matrix in matrices]

    @staticmethod
    def orthogonalised(block: Tensor) -> Tensor:
        block = block / block.norm()
        gram = block @ block.T
        transform = identity = torch.eye(len(block))
        for step in range(5):
            factor = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
            transform = factor @ transform if step > 0 else factor
            gram = factor @ gram @ factor if step < 4 else gram
        return transform @ block

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for matrix, momentum in self.momenta:
            assert matrix.grad is not None
            blocks = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95).chunk(-(-len(matrix) // 128))
            update = torch.cat([self.orthogonalised(block) for block in blocks])
            matrix.mul_(1 - 0.1 * rate).sub_(update, alpha=0.2 * rate * max(blocks[0].shape) ** 0.5)
            matrix.grad = None


def words_a_second(model: Cnm, batches: list[Tensors], warm_up: int, with_muon: bool) -> float:
    learned = {name: one.requires_grad_() for name, one in model.weights.items() if not name.startswith("statistics")}
    matrices = [name for name in learned if with_muon and name.endswith(".weight") and min(learned[name].shape) >= 32]
    muon = Muon([learned.pop(name) for name in matrices])
    adam = torch.optim.AdamW(learned.values(), lr=1e-3, fused=True)
    mix = torch.tensor([1, model.settings["linguistic_weight"], model.settings["grounding_weight"]])
    start = 0.0
    for step, batch in enumerate(batches):
        if step == warm_up:
            start = time.perf_counter()
        (model.losses(batch) @ mix / len(batch["words"])).backward()
        muon.step(1e-3)
        adam.step()
        adam.zero_grad()
    return sum(len(batch["words"]) for batch in batches[warm_up:]) / (time.perf_counter() - start)


def main(path: str) -> None:
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
        tensors = {name: file.get_tensor(name).clone() for name in file.offset_keys()}
    warm_up = int(metadata["warm_up_steps"])
    batches = [
        {name.split(".")[2]: tensors.pop(name) for name in list(tensors) if name.startswith(f"batch.{step}.")}
        for step in range(warm_up + int(metadata["timed_steps"]))
    ]
    expected = tensors.pop("first_losses")
    model = Cnm(tensors, json.loads(metadata["recipe"]))
    torch.testing.assert_close(model.losses(batches[0]), expected, rtol=1e-4, atol=0)

    model.training = True
    for name, with_muon in (("our optimiser", True), ("AdamW alone", False)):
        rate = words_a_second(model, batches, warm_up, with_muon)
        print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads, {name}: {rate:.0f} words a second")


if __name__ == "__main__":
    main(sys.argv[1])
