"""CNM with the laptop recipe in plain PyTorch, timed on the batches that cnm-bench-training saved.

It first checks that its losses are ours. It drops finished captions from the batch, as a careful user would, and its
batches are ready in memory. Usage: training_peer.py FILE
"""

import json
import sys
import time

import torch
from peer_model import Cnm, Tensors
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional


class TrainableCnm(Cnm):
    def surprisal(self, states: Tensor, words: Tensor) -> Tensor:
        frequent = self.weights["output.frequent"].size(0) - 1
        logits = functional.linear(states, self.weights["output.frequent"], self.weights["output.frequent_bias"])
        rare = words >= frequent
        rare_logits = functional.linear(states[rare], self.weights["output.rare"], self.weights["output.rare_bias"])
        first = functional.cross_entropy(logits, words.clamp_max(frequent), reduction="sum")
        return first + functional.cross_entropy(rare_logits, words[rare] - frequent, reduction="sum")

    def losses(self, batch: Tensors) -> Tensor:
        """Language, linguistic and grounding, each summed over the words."""
        fixed, state = self.begin(batch)
        counts = batch["rows_at_position"].tolist()
        embedded = self.drop(functional.embedding(batch["previous_words"], self.weights["words"]))
        outputs, all_logits, on_objects = [], [], []
        for word, imposed in zip(embedded.split(counts), batch["imposed"].split(counts), strict=True):
            if len(word) < len(state[0]):
                fixed = [tensor[: len(word)] for tensor in fixed]
                state = [tensor[: len(word)] for tensor in state]
            output, logits, attention = self.step(word, imposed, fixed, state)
            outputs.append(output)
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


def words_a_second(model: TrainableCnm, batches: list[Tensors], warm_up: int, with_muon: bool) -> float:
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
    model = TrainableCnm(tensors, json.loads(metadata["recipe"]))
    torch.testing.assert_close(model.losses(batches[0]), expected, rtol=1e-4, atol=0)

    model.training = True
    for name, with_muon in (("our optimiser", True), ("AdamW alone", False)):
        rate = words_a_second(model, batches, warm_up, with_muon)
        print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads, {name}: {rate:.0f} words a second")


if __name__ == "__main__":
    main(sys.argv[1])
