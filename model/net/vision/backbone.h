#pragma once

#include "base/error.h"
#include "base/pixels.h"
#include "net/device.h"

#include <memory>

namespace cnm {

/// What a backbone saw, in float32 on the CPU.
struct FeatureGrid {
    Tensor whole; ///< [channels]
    Tensor cells; ///< [rows, columns, channels]
};

class Backbone {
public:
    virtual ~Backbone() = default;
    [[nodiscard]] virtual FeatureGrid see(const PixelSource& photo) const = 0;
};

std::vector<std::string> backboneNames();

/// `name` is one of backboneNames().
std::unique_ptr<Backbone> loadBackbone(const std::string& name, const Path& weights, const Compute& compute);

} // namespace cnm
