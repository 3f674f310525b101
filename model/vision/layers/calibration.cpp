#include "vision/layers/calibration.h"

#include "base/resources.h"

#include <limits>

namespace cnm::inline vision {

std::unique_ptr<Calibration> Calibration::shipped(const std::string& network, const Compute& compute)
{
    const Path file = resourceFolder() / "int8" / fileName(network);
    return compute.int8 != Int8Layers::None && std::filesystem::exists(file) ? std::make_unique<Calibration>(file)
                                                                             : nullptr;
}

Tensor Calibration::range(const std::string& name, int64_t channels)
{
    if (m_file) {
        return m_file->tensor(name, {2, channels}).to(at::kFloat);
    }
    constexpr float infinity = std::numeric_limits<float>::infinity();
    return m_recorded[name] = toTensor<float>({infinity, -infinity}, {2, 1}).repeat({1, channels});
}

void Calibration::save(const Path& file) const
{
    NamedTensors halves;
    for (const auto& [name, range] : m_recorded) {
        halves[name] = range.to(at::kHalf);
    }
    writeTensorFile(file, halves, {{"format", "1"}});
}

void widenRange(const Tensor& range, const Tensor& values)
{
    if (range.defined()) {
        range.copy_(at::stack({range[0].minimum(values.min()), range[1].maximum(values.max())}));
    }
}

} // namespace cnm::inline vision
