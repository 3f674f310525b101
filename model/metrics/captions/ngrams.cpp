#include "metrics/captions/ngrams.h"

#include "base/hash.h"

#include <algorithm>
#include <span>

namespace cnm::inline metrics {

std::vector<std::pair<uint64_t, int>> countNgrams(const Words& words, size_t order)
{
    std::vector<uint64_t> hashes;
    hashes.reserve(words.size());
    for (const std::string& word : words) {
        hashes.push_back(checksum(word));
    }
    for (size_t start = 0; start + order <= words.size(); ++start) {
        uint64_t hash = 0;
        for (const uint64_t ofWord : std::span(hashes).subspan(start, order)) {
            hash = mixBits(hash + ofWord);
        }
        hashes[start] = hash;
    }
    hashes.resize(std::max(words.size() + 1, order) - order);
    std::ranges::sort(hashes);
    std::vector<std::pair<uint64_t, int>> counts;
    counts.reserve(hashes.size());
    for (const uint64_t hash : hashes) {
        if (counts.empty() || counts.back().first != hash) {
            counts.emplace_back(hash, 0);
        }
        ++counts.back().second;
    }
    return counts;
}

} // namespace cnm::inline metrics
