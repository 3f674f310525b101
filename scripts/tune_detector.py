"""Tunes DETR for small, squashed photos and half its decoder, and saves only the changes. It needs a GPU.

The published weights stay as they are. Each vector gets a NAME.change, and each matrix the product of NAME.up and
NAME.down (Hu et al. 2022). The loss is DETR's own (Carion et al. 2020), on the true boxes of a COCO folder.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import torch
from safetensors.torch import load_file, save_file
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional
from torchvision.ops import box_convert

Weights = dict[str, Tensor]
TRUNK = "model.backbone.conv_encoder.model."
DECODER_LAYERS = 3
RANK = 8
NO_OBJECT = 91
MOST_BOXES = 40
LEAST_AREA = 0.0005  # The captioner is given nothing smaller.
HELD_OUT = 1000


def read_data(coco: Path, side: int, device: str) -> tuple[Tensor, Tensor]:
    """The photos as bytes, and for each its largest objects as corners and a class, which is 0 for none."""
    data = json.loads((coco / "annotations" / "instances_train.json").read_text())
    objects = defaultdict(list)
    for one in data["annotations"]:
        if not one.get("iscrowd"):
            objects[one["image_id"]].append([*one["bbox"], one["category_id"]])
    images = [image for image in data["images"] if (coco / "images" / image["file_name"]).exists()]
    images = [images[index] for index in torch.randperm(len(images))]
    truths = torch.zeros(len(images), MOST_BOXES, 5)
    for truth, image in zip(truths, images, strict=True):
        largest = sorted(objects[image["id"]], key=lambda box: -box[2] * box[3])[:MOST_BOXES]
        sizes = torch.tensor([image["width"], image["height"]] * 2 + [1])
        truth[: len(largest)] = torch.tensor(largest).view(-1, 5) / sizes
    truths[..., :4] = box_convert(truths[..., :4], "xywh", "xyxy")
    photos = torch.empty(len(images), side, side, 3, dtype=torch.uint8, device=device)

    def read(index: int) -> None:
        photo = cv2.imread(str(coco / "images" / images[index]["file_name"]), cv2.IMREAD_COLOR_RGB)
        shrunk = cv2.resize(photo, (min(photo.shape[1], side), min(photo.shape[0], side)), interpolation=cv2.INTER_AREA)
        photos[index] = torch.from_numpy(cv2.resize(shrunk, (side, side), interpolation=cv2.INTER_CUBIC))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(read, range(len(images))))
    return photos.permute(0, 3, 1, 2), truths.to(device)


def area_of(corners: Tensor) -> Tensor:
    return (corners[..., 2:] - corners[..., :2]).clamp_min(0).prod(-1)


def varied(photos: Tensor, truths: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """Mirrored, brightened and cropped at random. Crops stand for close-ups, of which COCO has few."""

    def uniform(width: int) -> Tensor:
        return torch.rand(len(photos), width, device=photos.device)

    zoom = 1 - (uniform(1) < 0.4) * (0.3 * uniform(1) + 0.2 * uniform(2))
    shift = (1 - zoom) * (2 * uniform(2) - 1)
    zoom[:, :1] *= torch.where(uniform(1) < 0.5, -1, 1)
    grid = functional.affine_grid(
        torch.cat([zoom.diag_embed(), shift[..., None]], 2), [len(photos), 3, side, side], False
    )
    pixels = functional.grid_sample(photos.float(), grid, "bicubic", "border", False)
    pixels = (pixels * (0.75 + 0.45 * uniform(1) + 0.06 * uniform(3))[..., None, None]).clamp(0, 255)
    ends = ((2 * truths[..., :4].unflatten(2, (2, 2)) - 1 - shift[:, None, None]) / zoom[:, None, None] + 1) / 2
    whole = ends.sort(2).values.flatten(2)
    inside = whole.clamp(0, 1)
    is_left = area_of(inside) > (0.15 * area_of(whole)).clamp_min(LEAST_AREA)
    return pixels, torch.cat([inside, truths[..., 4:] * is_left[..., None]], 2)


def trunk(weights: Weights, images: Tensor) -> Tensor:
    def convolve(values: Tensor, kernel: str, norm: str, stride: int = 1) -> Tensor:
        scale = weights[f"{TRUNK}{norm}.weight"] * (weights[f"{TRUNK}{norm}.running_var"] + 1e-5).rsqrt()
        bias = weights[f"{TRUNK}{norm}.bias"] - scale * weights[f"{TRUNK}{norm}.running_mean"]
        folded = weights[f"{TRUNK}{kernel}.weight"] * scale.view(-1, 1, 1, 1)
        return functional.conv2d(values, folded, bias, stride, folded.shape[2] // 2)

    values = functional.max_pool2d(convolve(images, "conv1", "bn1", 2).relu_(), 3, 2, 1)
    for stage, blocks in enumerate([3, 4, 6, 3], 1):
        for block in range(blocks):
            place, stride = f"layer{stage}.{block}.", 2 if stage > 1 and block == 0 else 1
            inner = convolve(values, place + "conv1", place + "bn1").relu_()
            inner = convolve(inner, place + "conv2", place + "bn2", stride).relu_()
            if block == 0:
                values = convolve(values, place + "downsample.0", place + "downsample.1", stride)
            values = (convolve(inner, place + "conv3", place + "bn3") + values).relu_()
    return values


def predict(weights: Weights, pixels: Tensor, decoder_layers: int) -> tuple[Tensor, Tensor]:
    """The logits and the corners after each decoder layer."""

    def linear(name: str, values: Tensor) -> Tensor:
        return functional.linear(values, weights[name + ".weight"].flatten(1), weights[name + ".bias"])

    def norm(name: str, values: Tensor) -> Tensor:
        return functional.layer_norm(values, [256], weights[name + ".weight"], weights[name + ".bias"])

    def attend(name: str, states: Tensor, own: Tensor, memory: Tensor, other: Tensor) -> Tensor:
        inputs = {"q": states + own, "k": memory + other, "v": memory}
        heads = [linear(f"{name}.{part}_proj", inputs[part]).unflatten(2, (8, -1)).transpose(1, 2) for part in "qkv"]
        attended = functional.scaled_dot_product_attention(heads[0], heads[1], heads[2]).transpose(1, 2).flatten(2)
        return norm(name + "_layer_norm", states + linear(name + ".out_proj", attended))

    def feed(place: str, states: Tensor) -> Tensor:
        return norm(place + "final_layer_norm", states + linear(place + "fc2", linear(place + "fc1", states).relu()))

    mean, deviation = pixels.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    images = ((pixels / 255 - mean) / deviation).contiguous(memory_format=torch.channels_last)
    side = images.shape[2] // 32
    angles = torch.arange(1, side + 1, device=images.device)[:, None] * 2 * math.pi / side
    phases = angles / 1e4 ** (torch.arange(64, device=images.device) / 64)
    code = torch.stack([phases.sin(), phases.cos()], 2).flatten(1)
    cells = torch.cat([code.repeat_interleave(side, 0), code.repeat(side, 1)], 1)
    queries = weights["model.query_position_embeddings.weight"]
    with torch.autocast(images.device.type, torch.bfloat16):
        memory = linear("model.input_projection", trunk(weights, images).flatten(2).mT).float()
        for layer in range(6):
            place = f"model.encoder.layers.{layer}."
            memory = feed(place, attend(place + "self_attn", memory, cells, memory, cells))
        states = [memory.new_zeros(len(images), *queries.shape)]
        for layer in range(decoder_layers):
            place = f"model.decoder.layers.{layer}."
            among = attend(place + "self_attn", states[-1], queries, states[-1], queries)
            states.append(feed(place, attend(place + "encoder_attn", among, queries, memory, cells)))
    hidden = closed = norm("model.decoder.layernorm", torch.stack(states[1:]))
    for layer in range(2):
        hidden = linear(f"bbox_predictor.layers.{layer}", hidden).relu()
    centred = linear("bbox_predictor.layers.2", hidden).sigmoid()
    return linear("class_labels_classifier", closed), box_convert(centred, "cxcywh", "xyxy")


def overlaps(one: Tensor, other: Tensor) -> tuple[Tensor, Tensor]:
    """The intersection over the union, and the union's share of the box round both."""
    low, high = one.minimum(other), one.maximum(other)
    shared = area_of(torch.cat([high[..., :2], low[..., 2:]], -1))
    union = area_of(one) + area_of(other) - shared + 1e-9
    return shared / union, union / (area_of(torch.cat([low[..., :2], high[..., 2:]], -1)) + 1e-9)


def loss_of(logits: Tensor, corners: Tensor, truths: Tensor) -> Tensor:
    """Each object is learnt by the one query that suits it best. All three begin with the same dimension."""
    classes, found, true = truths[..., 4].long(), corners[:, :, None], truths[:, None, :, :4]
    distances = (box_convert(found, "xyxy", "cxcywh") - box_convert(true, "xyxy", "cxcywh")).abs().sum(3)
    of_boxes = 5 * distances + 2 * (2 - torch.stack(overlaps(found, true)).sum(0))
    of_classes = logits.softmax(2).gather(2, classes[:, None].expand_as(distances))
    costs = (of_boxes - of_classes).detach().cpu().numpy()
    matches = []
    for photo, is_object in enumerate(classes.bool().cpu().numpy()):
        (objects,) = is_object.nonzero()
        queries, places = linear_sum_assignment(costs[photo][:, objects])
        matches += [(photo, query, one) for query, one in zip(queries.tolist(), objects[places].tolist(), strict=True)]
    photos, queries, objects = torch.tensor(matches, device=logits.device).T
    wanted = classes.new_full(logits.shape[:2], NO_OBJECT).index_put((photos, queries), classes[photos, objects])
    class_weights = torch.cat([logits.new_ones(NO_OBJECT), logits.new_tensor([0.1])])
    return functional.cross_entropy(logits.mT, wanted, class_weights) + of_boxes[photos, queries, objects].mean()


@torch.no_grad()
def report(weights: Weights, photos: Tensor, truths: Tensor, decoder_layers: int) -> str:
    """For the boxes that the captioner would get, and the objects that cover a hundredth of their photo."""
    outputs = [predict(weights, some.float(), decoder_layers) for some in photos.split(100)]
    logits, corners = (torch.cat([layers[-1] for layers in part]) for part in zip(*outputs, strict=True))
    scores, classes = logits.softmax(2)[..., :-1].max(2)
    is_alike = (classes[..., None] == truths[:, None, :, 4]) & (scores[..., None] >= 0.7)
    shared = overlaps(corners[:, :, None], truths[:, None, :, :4])[0] * is_alike
    of_objects, of_boxes = shared.amax(1)[area_of(truths[..., :4]) > 0.01], shared.amax(2)[scores >= 0.7]
    found, right = ((values > 0.5).float().mean() for values in (of_objects, of_boxes))
    return f"{found:.1%} of the objects found, overlap {of_objects[of_objects > 0.5].mean():.3f}, {right:.1%} right"


def no_changes(published: Weights) -> Weights:
    changes = {}
    unused = tuple(f"model.decoder.layers.{layer}." for layer in range(DECODER_LAYERS, 6))
    for name, weight in published.items():
        if name.startswith(unused) or not name.endswith((".weight", ".bias")):
            continue
        if weight.dim() == 1 or not name.startswith("model.") or "query_position" in name:
            changes[name + ".change"] = torch.zeros_like(weight)
        else:
            changes[name + ".up"] = weight.new_zeros(len(weight), RANK)
            changes[name + ".down"] = weight.new_empty(RANK, weight[0].numel()).normal_(0, RANK**-0.5)
    return {name: change.requires_grad_() for name, change in changes.items()}


def changed(published: Weights, changes: Weights) -> Weights:
    weights = dict(published)
    for name, weight in published.items():
        if name + ".change" in changes:
            weights[name] = weight + changes[name + ".change"]
        elif name + ".up" in changes:
            weights[name] = weight + (changes[name + ".up"] @ changes[name + ".down"]).view_as(weight)
    return weights


@torch.no_grad()
def save(changes: Weights, file: Path) -> None:
    """The long rows are stored as bytes with a scale, as a model's are."""
    stored = {name: change.half() for name, change in changes.items()}
    for name, change in changes.items():
        if change.dim() > 1 and change[0].numel() > RANK:
            stored[name + ".scale"] = change.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
            stored[name] = (change / stored[name + ".scale"]).round().char()
    save_file(stored, file, {"format": "1"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coco", type=Path)
    parser.add_argument("weights", type=Path, help="the model.safetensors of facebook/detr-resnet-50")
    parser.add_argument("output", type=Path)
    parser.add_argument("--side", type=int, default=320)
    parser.add_argument("--steps", type=int, default=3600)
    parser.add_argument("--batch", type=int, default=128)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    photos, truths = read_data(arguments.coco, arguments.side, arguments.device)
    published = load_file(arguments.weights, arguments.device)
    print("Published:", report(published, photos[:HELD_OUT], truths[:HELD_OUT], 6), flush=True)

    # Photos with a rare class come more often, since most of ours show people and vehicles.
    classes = [set(row) for row in truths[..., 4].tolist()]
    counts = Counter(one for row in classes for one in row)
    chances = torch.tensor([min(counts[one] for one in row) ** -0.5 for row in classes])
    chances[:HELD_OUT] = 0
    changes = no_changes(published)
    # Each tensor learns in proportion to its own size.
    rates = [
        arguments.rate * (1 if name.endswith(".down") else float(published[name.rpartition(".")[0]].std()))
        for name in changes
    ]
    groups = [{"params": [change], "lr": rate} for change, rate in zip(changes.values(), rates, strict=True)]
    optimiser = torch.optim.Adam(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(step / 100, 1 - step / arguments.steps))
    for step in range(1, arguments.steps + 1):
        chosen = chances.multinomial(arguments.batch).to(arguments.device)
        pixels, wanted = varied(photos[chosen], truths[chosen], arguments.side - 32 * (step % 3))
        logits, corners = predict(changed(published, changes), pixels, DECODER_LAYERS)
        loss_of(logits.flatten(0, 1), corners.flatten(0, 1), wanted.repeat(DECODER_LAYERS, 1, 1)).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 200 == 0 or step == arguments.steps:
            weights = changed(published, changes)
            print(f"Step {step}:", report(weights, photos[:HELD_OUT], truths[:HELD_OUT], DECODER_LAYERS), flush=True)
            save(changes, arguments.output)


if __name__ == "__main__":
    main()
