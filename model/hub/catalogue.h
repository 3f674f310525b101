#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cnm {

/// One published model.safetensors on huggingface.co, pinned by commit and checksum.
struct PublishedWeights {
    std::string name; ///< Ours, as models record it.
    std::string repository;
    std::string commit;
    std::string sha256;
    int64_t bytes = 0;
    std::string licence;
};

inline constexpr const char* weightsFileName = "model.safetensors";

const std::vector<PublishedWeights>& catalogue();

/// Throws Error for a name that is not in the catalogue.
const PublishedWeights& publishedWeights(const std::string& name);

} // namespace cnm
