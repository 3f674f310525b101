"""The peer's beam search, under the same rules as ours."""

from typing import Any, NamedTuple

import torch
from peer_model import Cnm, Tensors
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
        self.max_words = settings["max_words"]
        self.dangling = [at for at, word in enumerate(vocabulary) if word in [*DANGLING.split(), "it", "them"]]

    def log_probabilities(self, states: Tensor) -> Tensor:
        weights = self.model.weights
        first = functional.linear(states, weights["output.frequent"], weights["output.frequent_bias"]).log_softmax(1)
        rare = functional.linear(states, weights["output.rare"], weights["output.rare_bias"]).log_softmax(1)
        return torch.cat([first[:, :-1], first[:, -1:] + rare], 1)

    def forbidden(self, words: list[int]) -> list[int]:
        third = [words[at] for at in range(2, len(words)) if words[at - 2 : at] == words[-2:]]
        may_end = words and words[-1] not in self.dangling and words.count(words[-1]) == 1 and not third
        last = self.dangling if len(words) + 1 == self.max_words else []
        return [UNKNOWN, *words[-1:], *third, *last, *([] if may_end else [END])]

    def __call__(self, batch: Tensors, width: int = 5) -> Hypothesis:
        fixed, state = self.model.begin(batch)
        live, best = [Hypothesis(0, [], [])], Hypothesis(-torch.inf, [], [])
        while live and live[0].score > best.score:
            previous = self.model.weights["words"][[one.words[-1] if one.words else END for one in live]]
            rows = [tensor.expand(len(live), *tensor.shape[1:]) for tensor in fixed]
            output, logits, attention = self.model.step(previous, torch.zeros(len(live), 4), rows, state)
            logs = self.log_probabilities(output)
            scores = logs + torch.tensor([[one.score] for one in live])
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
