#pragma once

#include "base/error.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cnm::inline spec {

inline constexpr const char* weightsFileName = "model.safetensors";

/// Tensors that lie together in a published file, and are fetched without the rest.
struct WeightsPart {
    std::string file; ///< Our name for the safetensors file that holds only them.
    std::string tensorPrefix;
    int64_t firstByte = 0;   ///< Of the first tensor, in the published file.
    int64_t headerBytes = 0; ///< Before the tensors, in both files.
    int64_t wholeBytes = 0;
    std::string wholeSha256;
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

/// The backbone whose vectors can be compared with words, and what turns words into such vectors.
inline constexpr const char* namingBackbone = "siglip_base";
inline constexpr const char* textTowerName = "siglip_base_text";
inline constexpr const char* wordPiecesName = "siglip_base_pieces";
inline constexpr const char* defaultBackbone = namingBackbone;

/// Maps a pretrained network's name to its file.
using WeightsFinder = std::function<Path(const std::string& network)>;

const std::vector<PublishedWeights>& catalogue();

/// The default one first.
std::vector<std::string> backboneNames();
bool isBackbone(const std::string& name);

/// Throws Error for a name that is not in the catalogue.
const PublishedWeights& publishedWeights(const std::string& name);

} // namespace cnm::inline spec
