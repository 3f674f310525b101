"""Runs CNM Studio and its peers in turn on the same photos, and prints each stage and the ratios.

It fails if our float32 captions and their weights are not the peer's.
"""

import argparse
import itertools
import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAMS = ROOT / "build" / "bin"
SINGLES = 15
PLAIN_PEERS_PHOTOS = 40  # It takes them one by one, so more would only make the run longer.
ROUNDS = 3  # Other work on the computer only ever slows a round, so the best one counts.
PARITY = 0.02
SAME_REGIONS = 0.8
Command = list[str | Path]


class Run(NamedTuple):
    output: str
    milliseconds: float
    mebibytes: float


def run(command: Command) -> Run:
    # Without its cached bytecode the peer would start unfairly slowly.
    settings = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | settings) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} {command[1]} failed")
    return Run(output, 1000 * (time.perf_counter() - start), usage.ru_maxrss / 1024)


def lower(best: dict[str, float], figures: dict[str, float]) -> None:
    for row, figure in figures.items():
        best[row] = min(figure, best.get(row, math.inf))


def print_table(title: str, ours: dict[str, float], theirs: dict[str, float]) -> None:
    print(f"\n{title}\n{'Median, ms':24}{'ours':>9}{'peer':>9}{'ratio':>8}")
    for stage in filter(theirs.__contains__, ours):
        print(f"{stage:24}{ours[stage]:9.1f}{theirs[stage]:9.1f}{theirs[stage] / ours[stage]:8.2f}")


def measure(cold: Command, warm: Command, best: dict[str, float]) -> dict[str, Any]:
    """Lowers the figures of `best` to those of this round, and returns its report."""
    start = run(cold).milliseconds
    timed = run(warm)
    report: dict[str, Any] = json.loads(timed.output)
    memory = report.get("mebibytes", timed.mebibytes)
    lower(best, report["ms"] | {"cold start": start, "peak memory, MiB": memory})
    return report


def largest_difference(ours: dict[str, Any], theirs: dict[str, Any]) -> float:
    layer = ours["layers"][0]
    pairs = [(ours["probability"], theirs["probability"])]
    pairs += zip(layer["modules"].values(), theirs["modules"], strict=True)
    # Two backgrounds of one size may come in either order.
    for own, other in zip(layer["attention"].values(), theirs["attention"], strict=True):
        pairs += itertools.zip_longest(sorted(own, reverse=True), sorted(other, reverse=True), fillvalue=0)
    return float(max(abs(one - other) for one, other in pairs))


def same_regions(trace: dict[str, Any], boxes: list[list[float]]) -> bool:
    sides = [trace["width"], trace["height"]] * 2
    ours = [[value / side for value, side in zip(region["box"], sides, strict=True)] for region in trace["regions"]]
    return len(ours) == len(boxes) and all(any(math.dist(own, box) < 0.01 for box in boxes) for own in ours)


def texts_of(words: list[dict[str, Any]]) -> list[str]:
    """The peer leaves a name's article as "a"."""
    return ["a" if word["text"] == "an" else word["text"] for word in words]


def agrees(photos: list[str], captions: list[dict[str, Any]]) -> bool:
    lines = run([PROGRAMS / "cnm", "caption", "--json", "--device", "cpu", "--precision", "float32", *photos]).output
    # OpenCV's versions round a resized pixel differently, which can tip an object over the detector's threshold.
    pairs = [
        (trace["words"], peer["words"])
        for trace, peer in zip(map(json.loads, lines.splitlines()), captions, strict=True)
        if same_regions(trace, peer["boxes"])
    ]
    differences = [
        max(map(largest_difference, ours, theirs)) for ours, theirs in pairs if texts_of(ours) == texts_of(theirs)
    ]
    worst = max(differences, default=1)
    print(
        f"In float32, {len(pairs)} of {len(photos)} photos have the peer's regions, "
        f"and {len(differences)} of those its caption, with weights within {worst:.1g}."
    )
    return len(differences) == len(pairs) >= SAME_REGIONS * len(photos) and worst < PARITY


def main() -> None:
    parser = argparse.ArgumentParser(prog="./build.sh compare", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "resources" / "examples", help="of .jpg photos")
    parser.add_argument("--photos", type=int, default=40, help="how many; a smaller folder is repeated")
    parser.add_argument("--precision", default="auto", choices=["auto", "float32", "bfloat16", "int8"], help="ours")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    arguments = parser.parse_args()
    on_gpu = arguments.device == "cuda"
    files = sorted(map(str, arguments.folder.glob("*.jpg")))
    if not files or arguments.photos < 1:
        parser.error(f"{arguments.folder}: there are no .jpg photos to take")
    photos = list(itertools.islice(itertools.cycle(files), arguments.photos))
    singles = min(SINGLES, len(files), len(photos))

    caption: Command = [PROGRAMS / "cnm", "caption", "--device", arguments.device, "--precision", arguments.precision]
    peer: Command = [sys.executable, HERE / "peer.py"]
    for command in (caption, peer):  # Downloads what is missing.
        run([*command, photos[0]])
    os.environ["HF_HUB_OFFLINE"] = "1"
    bench: Command = [PROGRAMS / "cnm-bench-photos", "cuda" if on_gpu else arguments.precision]
    fastest: Command = [sys.executable, HERE / "fast_peers.py"]
    fastest += ["cuda"] if on_gpu else ["openvino", ROOT / "build" / "openvino"]
    networks_alone: dict[str, float] = {}
    ours: dict[str, float] = {}
    theirs: dict[str, float] = {}
    for _ in range(ROUNDS):
        report = measure([*caption, photos[0]], [*bench, str(singles), *photos], ours)
        peer_report = measure(
            [*peer, photos[0]], [*peer, arguments.device, str(singles), *photos[:PLAIN_PEERS_PHOTOS]], theirs
        )
        # Calibration reports its progress first.
        lower(networks_alone, json.loads(run([*fastest, str(singles), *photos]).output.splitlines()[-1])["ms"])

    print(f"{report['device']}, {len(photos)} photos. A live frame takes us {ours['a live frame']:.1f} ms.")
    name = "PyTorch in float16" if on_gpu else "OpenVINO in int8"
    print_table(f"All our work, beside only the two networks of {name}", ours, networks_alone)
    print_table("Beside the same work in plain PyTorch", ours, theirs)
    sys.exit(0 if on_gpu or agrees(photos[:singles], peer_report["captions"]) else 1)


if __name__ == "__main__":
    main()
