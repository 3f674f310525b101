#pragma once

#include "train/adapters/ridge.h"
#include "vision/adapters/adapter.h"

#include <mutex>
#include <set>

namespace cnm::inline train {

/// A regression for each of an adapter's maps, over numbered photos. Any thread may call any method.
class Regressions {
public:
    /// Both are [regions, channels], with the whole picture first.
    void add(int64_t photo, const Tensor& inputs, const Tensor& targets);

    [[nodiscard]] bool has(int64_t photo) const;
    [[nodiscard]] size_t photos() const;

    void solveInto(const Adapter& adapter);

    /// It must have a photo.
    [[nodiscard]] NamedTensors state();
    void restore(const TensorFile& file);

private:
    mutable std::mutex m_mutex;
    std::array<Ridge, Adapter::mapNames.size()> m_ridges;
    std::set<int64_t> m_photos;
};

} // namespace cnm::inline train
