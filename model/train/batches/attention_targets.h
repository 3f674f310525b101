#pragma once

#include "train/batches/training_set.h"

#include <span>

namespace cnm::inline train {

/// Where the module of a word should look.
struct AttentionTarget {
    std::vector<int64_t> regions;
    bool isLink = false; ///< There are two, and RELATION should link them.
};

/// Finds the boxes of one photo that a word is about.
class AttentionTargets {
public:
    /// Both have an entry for each region, and must outlive this. A hidden region has class 0.
    AttentionTargets(std::span<const Region> regions, std::span<const int64_t> classes)
        : m_regions(regions), m_classes(classes)
    {
    }

    /// `subject` is the one region that stands for its class, or -1.
    [[nodiscard]] AttentionTarget of(const Token& token, int64_t subject) const;

private:
    [[nodiscard]] std::vector<int64_t> boxesOf(int64_t objectClass, int64_t subject) const;

    std::span<const Region> m_regions;
    std::span<const int64_t> m_classes;
};

} // namespace cnm::inline train
