#pragma once

#include "text/tokeniser.h"

#include <array>
#include <cstdint>
#include <unordered_map>

namespace cnm::inline metrics {

/// CIDEr-D as coco-caption computes it, on its raw scale. Papers print it times 100.
class CiderD {
public:
    /// Document frequencies come from `corpus`: the references of each image of a set.
    explicit CiderD(const std::vector<std::vector<Words>>& corpus);

    /// It weighs a phrase by how few of the images have it. Where all have every phrase, as one image does, each score
    /// is 0 divided by 0, which score() gives as 0.
    [[nodiscard]] bool isDefined() const;

    [[nodiscard]] double score(const Words& candidate, const std::vector<Words>& references) const;

    /// The same for several candidates of one image.
    [[nodiscard]] std::vector<double> scores(const std::vector<Words>& candidates,
                                             const std::vector<Words>& references) const;

    /// Each caption's score against the others of its image.
    [[nodiscard]] std::vector<double> consensus(const std::vector<Words>& captions) const;

private:
    static constexpr size_t maxOrder = 4;

    struct Vector {
        std::array<std::vector<std::pair<uint64_t, double>>, maxOrder> weights; ///< Sorted by n-gram hash.
        std::array<double, maxOrder> norms{};
        double length = 0;
    };

    [[nodiscard]] Vector vectorOf(const Words& words) const;
    [[nodiscard]] std::vector<Vector> vectorsOf(const std::vector<Words>& captions) const;
    static double similarity(const Vector& candidate, const Vector& reference);

    std::unordered_map<uint64_t, int> m_documentFrequency;
    size_t m_imageCount;
    double m_logImageCount;
};

} // namespace cnm::inline metrics
