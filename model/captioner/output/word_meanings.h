#pragma once

#include "tensor/layers/layers.h"

namespace cnm::inline captioner {

/// What a word is to the search. The numbers are stored in models.
enum class WordKind : uint8_t { Other = 0, Noun = 1, Adjective = 2, Colour = 3 };

/// What a model knows of its words before it learns: how each looks, and which module speaks it. A region's direction
/// times a word's is their match, in standard deviations over the training regions.
struct WordMeanings {
    Tensor meanRegion; ///< [channels]
    Tensor axes; ///< [width, channels]: where the text vectors differ most. Regions vary independently along them.
    Tensor deviations; ///< [width]: of the regions, along the axes.
    Tensor directions; ///< [words, width]: of length 1, or zeros for a word without a text vector.
    Tensor modules;    ///< [words, modules]: how often each module should speak the word. A row sums to 1.
    Tensor kinds;      ///< [words]: a WordKind.
    Tensor things;     ///< [words]: one word's id for all nouns that name the same thing, and 0 for the rest.

    WordMeanings(Parameters& parameters, int64_t channels, int64_t wordCount, int64_t moduleCount);

    [[nodiscard]] int64_t width() const { return axes.size(0); }
    /// For [..., channels] features. A vector of zeros is unknown, and matches nothing.
    [[nodiscard]] Tensor ofRegions(const Tensor& features) const;
    /// For what Lexicon::meaningsOf() gives.
    [[nodiscard]] Tensor ofTexts(const Tensor& meanings) const;

    /// For each of these directions, the thing of the common noun that means nearly the same, or 0.
    [[nodiscard]] Tensor thingsLike(const Tensor& nouns) const;
    /// So many of a vocabulary's first words count as common.
    static constexpr int64_t commonWords = 600;
};

} // namespace cnm::inline captioner
