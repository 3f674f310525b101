"""The peer's beam search, under the same rules as ours."""

from typing import Any, NamedTuple

import torch
from peer_model import Cnm, Tensors, bias_of
from peer_names import Offers
from torch import Tensor
from torch.nn import functional

END, UNKNOWN = 0, 1
PENALTY = 1e4
DANGLING = "a an the in for at of with before after on upon near to is are am and or its his their from into that"


class Hypothesis(NamedTuple):
    score: float
    words: list[int]
    steps: list[dict[str, Tensor]]  # For each word, what a trace holds.


class Search:
    def __init__(self, model: Cnm, vocabulary: list[str], settings: dict[str, Any]) -> None:
        assert settings["strict_endings"] and settings["word_bonus"] == 0
        self.model = model
        self.settings = settings
        self.max_words = settings["max_words"]
        self.known = len(vocabulary)
        self.dangling = [at for at, word in enumerate(vocabulary) if word in [*DANGLING.split(), "it", "them"]]

    def name_vectors(self, names: Tensors) -> Tensor:
        dense, weights = self.model.dense, self.model.weights
        of_slot = (dense("names.meaning", names["meanings"]) + dense("names.confidence", names["confidences"])) / 10
        heads = weights["words"][names["heads"]] * (names["heads"] != UNKNOWN)[:, None]
        return of_slot.repeat_interleave(2, 0) + weights["names.forms"][: len(heads)] + heads

    def name_logits(self, names: Tensors, vectors: Tensor, step: list[Tensor]) -> Tensor:
        dense, (output, module_logits, attention) = self.model.dense, step
        keys = dense("names.key", vectors)
        fit = (attention[:, 0] @ names["shares"] + 1e-3).log() * (self.model.weights["names.extra_gain"] + 0.5)
        return (
            dense("names.query", output) @ keys.T / (0.2 * keys.size(1)) ** 0.5
            + dense("names.bias", vectors).T
            + bias_of(names["is_open"])
            + fit.repeat_interleave(2, 1)
            + (module_logits.softmax(1)[:, :1] + 0.01).log()
        )

    def log_probabilities(self, states: Tensor, of_names: Tensor, replaced: Tensor) -> Tensor:
        weights = self.model.weights
        first = functional.linear(states, weights["output.frequent"], weights["output.frequent_bias"])
        rare = functional.linear(states, weights["output.rare"], weights["output.rare_bias"])
        frequent = first.size(1) - 1
        first[:, replaced[(replaced != UNKNOWN) & (replaced < frequent)]] = -1e9
        rare[:, replaced[replaced >= frequent] - frequent] = -1e9
        words, any_rare, names = torch.cat([first, of_names], 1).log_softmax(1).split([frequent, 1, len(replaced)], 1)
        return torch.cat([words, any_rare + rare.log_softmax(1), names], 1)

    def forbidden(self, words: list[int]) -> list[int]:
        third = [words[at] for at in range(2, len(words)) if words[at - 2 : at] == words[-2:]]
        may_end = words and words[-1] not in self.dangling and words.count(words[-1]) == 1 and not third
        last = self.dangling if len(words) + 1 == self.max_words else []
        used = [self.known + ((word - self.known) ^ form) for word in words if word >= self.known for form in (0, 1)]
        return [UNKNOWN, *words[-1:], *third, *used, *last, *([] if may_end else [END])]

    def __call__(self, batch: Tensors, offers: Offers, width: int = 5) -> Hypothesis:
        fixed, state = self.model.begin(batch)
        live, best = [Hypothesis(0, [], [])], Hypothesis(-torch.inf, [], [])
        vectors = self.name_vectors(offers.tensors)
        inputs = torch.cat([self.model.weights["words"], vectors])
        bonuses = self.settings["name_bonus"] * torch.tensor(offers.worths).repeat_interleave(2)
        while live and live[0].score + bonuses.max() > best.score:
            previous = inputs[[one.words[-1] if one.words else END for one in live]]
            rows = [tensor.expand(len(live), *tensor.shape[1:]) for tensor in fixed]
            output, logits, attention = self.model.step(previous, torch.zeros(len(live), 4), rows, state)
            of_names = self.name_logits(offers.tensors, vectors, [output, logits, attention])
            logs = self.log_probabilities(output, of_names, offers.tensors["replaced"])
            scores = logs + torch.tensor([[one.score] for one in live])
            scores[:, self.known :] += bonuses
            for row, one in enumerate(live):
                scores[row, self.forbidden(one.words)] -= PENALTY
            if len(live[0].words) == self.max_words:
                scores[:, END + 1 :] = -torch.inf
            parents, extended = [], []
            for score, place in zip(*(part.tolist() for part in scores.flatten().topk(width)), strict=True):
                row, word = divmod(place, scores.size(1))
                if word != END:
                    step = {"log": logs[row, word], "logits": logits[row], "attention": attention[row]}
                    extended.append(Hypothesis(score, [*live[row].words, word], [*live[row].steps, step]))
                    parents.append(row)
                elif score > best.score:
                    best = live[row]._replace(score=score)
            live, state = extended, [tensor[parents] for tensor in state]
        return best
