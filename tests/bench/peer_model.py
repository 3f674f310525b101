"""CNM in plain PyTorch, which both peers use."""

from typing import Any

import torch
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


def pair_geometry(boxes: Tensor) -> Tensor:
    (start, sides), (other_start, other_sides) = boxes[:, :, None].chunk(2, 3), boxes[:, None].chunk(2, 3)
    offset = other_start + other_sides / 2 - start - sides / 2
    overlap = (start + sides).minimum(other_start + other_sides) - start.maximum(other_start)
    shared = overlap.relu().prod(3, keepdim=True)
    area, other = (each.prod(3, keepdim=True).clamp_min(1e-4).expand_as(shared) for each in (sides, other_sides))
    nearness = (overlap.clamp_max(0).sum(3, keepdim=True) * 10).exp()
    covers = [shared / area, shared / other, shared / (area + other - shared)]
    return torch.cat([offset * 2, offset.abs() * 2, nearness, *covers, (other / area).log() / 4, other.sqrt()], 3)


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
        bias = bias_of(batch["visible"])[:, None, None]
        if self.shape["pair_geometry"]:
            pairs = self.dense("relation.pair_hidden", pair_geometry(batch["boxes"])).relu()
            bias = bias + self.dense("relation.pair_logits", pairs).permute(0, 3, 1, 2)
        related = functional.scaled_dot_product_attention(query, key, value, bias)
        context = regions + self.dense("relation.join_heads", related.transpose(1, 2).flatten(2))
        colours = self.dense("attribute.colours", (batch["colours"] * batch["colours"].size(2)).sqrt())
        relation = self.dense("relation.output", self.dense("relation.hidden", context).relu())
        vectors = [self.dense("object", regions), self.dense("attribute", regions) + colours, relation]
        return functional.leaky_relu(torch.stack(vectors, 1), 0.1)

    def begin(self, batch: Tensors) -> tuple[list[Tensor], list[Tensor]]:
        """What stays the same for each row, and its first state."""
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
        return fixed, [hidden, hidden, small, small, hidden, hidden]

    def step(self, word: Tensor, imposed: Tensor, fixed: list[Tensor], state: list[Tensor]) -> list[Tensor]:
        """Advances the state in place. Returns the output, the controller's logits and the attention."""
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
        state[:] = [first, first_cell, control, control_cell, second, second_cell]
        return [word + second, logits, attention]
