#pragma once

#include "base/error.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cnm::inline spec {

inline constexpr const char* weightsFileName = "model.safetensors";

/// Tensors that lie together in a published file, and are fetched without the rest. One without a header is bare bytes.
struct WeightsPart {
    std::string file; ///< Our name for the safetensors file that holds only them.
    std::string tensorPrefix;
    int64_t firstByte = 0;   ///< Of the first tensor, in the published file.
    int64_t headerBytes = 0; ///< Before the tensors, in both files.
    int64_t wholeBytes = 0;
    std::string wholeSha256;
    std::string skippedPrefix; ///< Of tensors that have the other prefix too, and lie elsewhere.
};

/// One published file on huggingface.co.
struct PublishedWeights {
    std::string name; ///< Ours, as models record it.
    std::string repository;
    std::string commit; ///< Empty like the checksum for a file that we could not fetch to pin it; the hub gives both.
    std::string sha256;
    int64_t bytes = 0; ///< An estimate unless it is pinned.
    std::string licence;
    std::string title;
    std::string family; ///< For a backbone: its row in vision/backbones/backbone.cpp.
    int64_t channels = 0;
    double parameterMillions = 0; ///< Without the classifier.
    std::string file = weightsFileName;
    std::optional<WeightsPart> part; ///< If it is set, the checksum and the size above are of our file.

    [[nodiscard]] const std::string& localFile() const { return part ? part->file : file; }
    /// The published file as a whole, which serves in place of a part of it.
    [[nodiscard]] PublishedWeights whole() const;

    [[nodiscard]] bool isPinned() const { return !sha256.empty(); }
    /// Such as "88 MB, Apache-2.0".
    [[nodiscard]] std::string sizeAndLicence() const;
};

inline constexpr const char* defaultBackbone = "siglip2_base";

/// What turns words into vectors that can be compared with a backbone's. The first three are names in the catalogue.
struct TextMatching {
    std::string backbone;
    std::string tower;
    std::string wordPieces;
    double sharpness = 0; ///< The learned factor from a cosine to a logit.
    /// SigLIP 2 keeps punctuation, pads with zeros, and has a table of tokens so large that it is fetched in blocks.
    bool isSiglip2 = false;
};

/// Null for a backbone without a text tower.
const TextMatching* textMatchingOf(const std::string& backbone);

/// SigLIP 2's table has the rows of the 64 positions, and then those of the tokens.
inline constexpr int64_t rowsPerTokenBlock = 512;
/// A name for publishedWeights().
std::string tokenBlockName(int64_t block);

/// Maps a pretrained network's name to its file.
using WeightsFinder = std::function<Path(const std::string& network)>;

const std::vector<PublishedWeights>& catalogue();

/// The default one first.
std::vector<std::string> backboneNames();
bool isBackbone(const std::string& name);

/// Throws Error for a name that is not in the catalogue.
const PublishedWeights& publishedWeights(const std::string& name);

} // namespace cnm::inline spec
