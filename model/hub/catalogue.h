#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cnm {

/// One published model.safetensors on huggingface.co.
struct PublishedWeights {
    std::string name; ///< Ours, as models record it.
    std::string repository;
    std::string commit; ///< Empty like the checksum for a file that we could not fetch to pin it; the hub gives both.
    std::string sha256;
    int64_t bytes = 0; ///< An estimate unless it is pinned.
    std::string licence;
    std::string title;
    std::string family; ///< For a backbone: its row in net/vision/backbone.cpp.
    int64_t channels = 0;
    double parameterMillions = 0; ///< Without the classifier.

    [[nodiscard]] bool isPinned() const { return !sha256.empty(); }
    /// Such as "88 MB, Apache-2.0".
    [[nodiscard]] std::string sizeAndLicence() const;
};

inline constexpr const char* weightsFileName = "model.safetensors";
inline constexpr const char* defaultBackbone = "dinov2_small";

const std::vector<PublishedWeights>& catalogue();

/// The default one first.
std::vector<std::string> backboneNames();
bool isBackbone(const std::string& name);

/// Throws Error for a name that is not in the catalogue.
const PublishedWeights& publishedWeights(const std::string& name);

} // namespace cnm
