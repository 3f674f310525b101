"""The peer's output layer, which reads each word from the regions as model/captioner/output/word_reader.cpp does."""

import torch
from peer_model import Cnm, Tensors, bias_of, lstm
from peer_names import Offers
from torch import Tensor
from torch.nn import functional

UNKNOWN = 1
NOUN, COLOUR = 1, 3
COMMON_WORDS = 600


class Reader:
    """For one photo. Each table has a row for every known word, and then for every form of a name."""

    def __init__(self, model: Cnm, batch: Tensors, offers: Offers, vectors: Tensor) -> None:
        self.model, self.vectors, names = model, vectors, offers.tensors
        weights, heads, replaced = model.weights, names["heads"], names["replaced"]
        axes, deviations = weights["statistics.axes"], weights["statistics.axis_deviations"]
        centred = functional.normalize(batch["features"][0]) - weights["statistics.mean_region"]
        self.regions = centred @ axes.T / deviations
        known = weights["statistics.word_directions"]
        of_names = functional.normalize(names["meanings"] @ axes.T * deviations).repeat_interleave(2, 0)
        self.directions = torch.cat([known, of_names])
        self.matches = self.regions @ self.directions.T

        has_head = heads != UNKNOWN
        kinds = names["numbers"] + 3 * has_head + 3 * (has_head & (replaced == heads))

        def with_names(table: str, of_kinds: str) -> Tensor:
            return torch.cat([weights[table], weights[of_kinds][kinds] + weights[table][heads] * has_head[:, None]])

        self.inputs = with_names("words", "reader.name_inputs")
        self.keys = torch.cat([with_names("reader.keys", "reader.name_keys"), self.directions], 1)
        bias = weights["reader.bias"]
        self.biases = torch.cat(
            [bias, bias[heads] + 4 * weights["reader.name_biases"][kinds] + bias_of(names["is_open"])]
        )
        self.biases[replaced[replaced != UNKNOWN]] = -1e9
        self.modules = torch.cat([weights["statistics.word_modules"], weights["statistics.word_modules"][replaced]])
        self.fits = (names["shares"].sqrt() * (4 * weights["reader.sure_gain"] + 1)).repeat_interleave(2, 1)

        word_kinds = weights["statistics.word_kinds"]
        things = torch.where(word_kinds == COLOUR, torch.arange(len(known)), weights["statistics.word_things"])
        self.texts = functional.normalize(self.directions / deviations)
        takes_no_article = (names["numbers"] == 1) | ((names["numbers"] == 2) & (replaced == UNKNOWN))
        self.takes_no_article = functional.pad(takes_no_article, (len(known), 0))
        self.needs_article = functional.pad(names["numbers"] == 0, (len(known), 0))
        large = batch["labels"][batch["boxes"][0, :, 2:].prod(1) > 0.03]
        self.has_second_thing = len(set(large.tolist()) - {0}) > 1
        self.most_alike = int(batch["labels"].bincount(minlength=2)[1:].max())
        self.worths = functional.pad(torch.tensor(offers.worths).repeat_interleave(2), (len(known), 0))
        self.kinds = torch.cat([word_kinds, torch.where(replaced == UNKNOWN, NOUN, word_kinds[replaced])])
        common = self.texts[:COMMON_WORDS] * (word_kinds[:COMMON_WORDS, None] == NOUN)
        likeness, nearest = (self.texts[len(known) :] @ common.T).max(1)
        alike = things[nearest] * (likeness > 0.58)
        self.things = torch.cat([things, torch.where(things[heads] > 0, things[heads], alike)])

    def inputs_of(self, words: list[int]) -> Tensor:
        return self.inputs[words] + self.model.dense("reader.meaning", 3 * self.directions[words])

    def step(self, word: Tensor, habit: list[Tensor], weights: Tensor, attention: Tensor) -> Tensor:
        """Advances the habit in place, and returns the log-probabilities."""
        dense = self.model.dense
        habit[:] = lstm(dense("reader.habit", torch.cat([word, habit[0]], 1)), habit[1])
        controls = dense("reader.gates", habit[0]).sigmoid()
        looks = attention * weights[:, :3, None]
        seen = torch.einsum("bmr,mrw->bmw", looks, self.vectors).flatten(1) * controls[:, :-3]
        queries = dense("reader.query", torch.cat([habit[0], seen], 1))
        queries[:, -self.regions.size(1) :] += (looks * 3 * controls[:, -3:, None]).sum(1) @ self.regions
        scores = queries @ self.keys.T + self.biases + (weights @ self.modules.T + 1e-4).log()
        scores[:, -self.fits.size(1) :] += looks[:, 0] @ self.fits
        return scores.log_softmax(1)
