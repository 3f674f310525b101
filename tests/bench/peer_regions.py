"""The peer's way from detections and a feature grid to the captioner's regions."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from peer_model import Tensors
from torch import Tensor
from torch.nn import functional

WHOLE, DETECTED, BACKGROUND = range(3)
HUE_ENDS = torch.tensor([14.0, 28, 44, 70, 105, 165, 200, 255, 300, 342])
Cells = tuple[int, int, int, int]  # Top, left, bottom, right.


class Region(NamedTuple):
    box: list[float]
    kind: int
    label: int = 0
    score: float = 1

    def area(self) -> float:
        return self.box[2] * self.box[3]


def colour_grid(pixels: Tensor) -> Tensor:
    rgb = pixels / 255
    red, green, blue = rgb.unbind(2)
    value, strongest = rgb.max(2)
    chroma = value - rgb.amin(2)
    sixths = torch.stack([green - blue, blue - red, red - green], 2) / chroma.clamp_min(1e-6)[..., None]
    degrees = 60 * ((sixths.gather(2, strongest[..., None])[..., 0] + 2 * strongest) % 6)
    hue = torch.bucketize(degrees, HUE_ENDS, right=True) % len(HUE_ENDS)
    colourful = ((chroma - 0.03) / 0.3).clamp(0, 1)[..., None]
    greys = functional.one_hot((value * 4).long().clamp_max(3), 4) * (1 - colourful)
    histograms = torch.cat([greys, functional.one_hot(2 * hue + (value > 0.62), 20) * colourful], 2)
    return functional.avg_pool2d(histograms.permute(2, 0, 1), 2).permute(1, 2, 0)


def cell_shares(side: int, boxes: Tensor) -> Tensor:
    begin = (boxes[:, :2, None] * side).clamp(0, side - 1e-3)
    end = ((boxes[:, :2, None] + boxes[:, 2:, None]) * side).maximum(begin + 1e-3)
    edges = torch.arange(side)
    overlap = (end.minimum(edges + 1) - begin.maximum(edges)).relu()
    across, down = (overlap / overlap.sum(2, keepdim=True)).unbind(1)
    return (down[:, :, None] * across[:, None]).flatten(1)


def best_cut(cells: Tensor, area: Cells) -> tuple[float, list[Cells]]:
    top, left, bottom, right = area
    inside = cells[top:bottom, left:right]
    inside = inside - inside.mean((0, 1))
    narrowest = (len(cells) + 5) // 6
    cuts: list[tuple[float, list[Cells]]] = [(-1, [area])]
    for axis in range(2):
        length, breadth = inside.size(axis), inside.size(1 - axis)
        sums = inside.sum(1 - axis).cumsum(0).square().sum(1).tolist()
        for at in range(narrowest, length - narrowest + 1):
            stacked = [(top, left, top + at, right), (top + at, left, bottom, right)]
            beside = [(top, left, bottom, left + at), (top, left + at, bottom, right)]
            cuts.append((sums[at - 1] * length / (breadth * at * (length - at)), beside if axis else stacked))
    return max(cuts, key=lambda cut: cut[0])


def uniform_areas(cells: Tensor) -> list[Region]:
    side = len(cells)
    areas = {(0, 0, side, side): best_cut(cells, (0, 0, side, side))}
    for _ in range(5):
        _, halves = areas.pop(max(areas, key=lambda area: areas[area][0]))
        areas |= {half: best_cut(cells, half) for half in halves}
    boxes = [(left, top, right - left, bottom - top) for top, left, bottom, right in areas]
    return [Region([value / side for value in box], BACKGROUND) for box in boxes]


def covered_share(area: Region, objects: list[Region]) -> float:
    box, others = torch.tensor(area.box), torch.tensor([one.box for one in objects]).view(-1, 4, 1)
    points = box[:2, None] + box[2:, None] * (torch.arange(8) + 0.5) / 8
    across, down = ((points >= others[:, :2]) & (points < others[:, :2] + others[:, 2:])).unbind(1)
    return float((down[:, :, None] & across[:, None]).any(0).float().mean())


def repeats_surer_box(one: Region, objects: list[Region]) -> bool:
    def overlap(other: Region) -> float:
        ends = [min(one.box[at] + one.box[at + 2], other.box[at] + other.box[at + 2]) for at in (0, 1)]
        width, height = (max(0, ends[at] - max(one.box[at], other.box[at])) for at in (0, 1))
        return width * height / (one.area() + other.area() - width * height)

    return any(
        other.score > one.score and overlap(other) > (0.5 if other.label == one.label else 0.9) for other in objects
    )


def chosen_regions(objects: list[Region], cells: Tensor, policy: dict[str, Any]) -> list[Region]:
    seen: Counter[int] = Counter()
    ranked = []
    for one in sorted((one for one in objects if one.area() >= 0.0005), key=Region.area, reverse=True):
        seen[one.label] += 1
        ranked.append((seen[one.label], one))
    objects = [one for _, one in sorted(ranked, key=lambda pair: pair[0])[:20]]
    objects = [one for one in objects if one.score >= policy["min_score"] and not repeats_surer_box(one, objects)]
    objects = objects[: policy["max_objects"]]
    covers = [(covered_share(area, objects), area) for area in uniform_areas(cells)]
    covers.sort(key=lambda pair: pair[1].area() * (pair[0] - 1))
    backgrounds = [area for cover, area in covers if cover < 0.6][: policy["max_backgrounds"]]
    return [Region([0, 0, 1, 1], WHOLE), *objects, *backgrounds]


def region_batch(
    objects: list[Region], cells: Tensor, pool: Callable[[Tensor], Tensor], pixels: Tensor, policy: dict[str, Any]
) -> Tensors:
    """`pool` makes each region's vector from its share of each cell."""
    regions = chosen_regions(objects, cells, policy)
    boxes = torch.tensor([region.box for region in regions])
    colours = colour_grid(pixels)
    return {
        "features": pool(cell_shares(len(cells), boxes)).half().float()[None],
        "colours": (cell_shares(len(colours), boxes) @ colours.flatten(0, 1)).half().float()[None],
        "boxes": boxes[None],
        "classes": torch.tensor([[region.label for region in regions]]),
        "kinds": torch.tensor([[region.kind for region in regions]]),
        "visible": torch.ones(1, len(regions)),
        "stand_in": torch.zeros(1),
        "photo_of_row": torch.zeros(1, dtype=torch.long),
        "unmuted": torch.ones(1, 4),
    }
