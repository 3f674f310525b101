"""Prints as JSON the multiplications and additions of one photo, and this machine's best matrix rates.

Usage: arithmetic_limit.py PHOTO TYPE...   where a type is float32, bfloat16 or int8
"""

import json
import sys
import timeit
from collections import Counter
from collections.abc import Callable

import torch
from peer import Peer
from torch.utils.flop_counter import FlopCounterMode

KINDS = {"aten.convolution": "convolutions", "aten.bmm": "attention"}


def operations(photo: str) -> Counter[str]:
    """In the pretrained networks' convolutions, linear layers and attention, and in the rest."""
    peer = Peer("eager")  # The counter cannot see into the fused attention.
    peer.detector.requires_grad_(False)
    peer.backbone.requires_grad_(False)
    with FlopCounterMode(display=False) as counter:
        peer(photo)
    counts: Counter[str] = Counter(captioner=counter.get_total_flops())
    for network in (peer.detector, peer.backbone):
        for operation, count in counter.get_flop_counts()[type(network).__name__].items():
            counts[KINDS.get(str(operation), "linear layers")] += count
            counts["captioner"] -= count
    return counts


def products(name: str, rows: int, width: int) -> list[Callable[[], object]]:
    if name == "int8":
        weight = torch.randint(-63, 64, (width, width), dtype=torch.int8)
        bytes_in = torch.randint(0, 256, (rows, width), dtype=torch.uint8)
        operands = (bytes_in, 1.0, 0, torch.ops.onednn.qlinear_prepack(weight, [rows, width]), torch.ones(width))
        rest: tuple[object, ...] = (torch.zeros(width, dtype=torch.long), None, 1.0, 0, None, "none", [], "")
        return [lambda: torch.ops.onednn.qlinear_pointwise(*operands, *rest)]
    inputs, weight = (torch.randn(size, width, dtype=getattr(torch, name)) for size in (rows, width))
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, rows)
    return [lambda: inputs @ weight, lambda: torch.ops.mkldnn._linear_pointwise(inputs, packed, None, "none", [], "")]


def best_rate(name: str) -> float:
    return max(
        2 * rows * width**2 / min(timeit.repeat(product, number=1, repeat=20))
        for rows, width in ((1024, 512), (1024, 1024), (4096, 1024), (2048, 2048))
        for product in products(name, rows, width)
    )


if __name__ == "__main__":
    print(
        json.dumps({"operations": operations(sys.argv[1]), "rates": {name: best_rate(name) for name in sys.argv[2:]}})
    )
