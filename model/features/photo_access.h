#pragma once

#include "base/pixels.h"
#include "spec/catalogue.h"

namespace cnm::inline features {

/// How pixels and pretrained weights reach code that has no Qt. It is empty in the server build.
struct PhotoAccess {
    std::function<PixelSource(const Path&)> open;
    WeightsFinder findWeights;

    void require() const
    {
        if (!open) {
            throw Error("this needs photos or pretrained weights, which the server build cannot read, so use the full "
                        "build; features can also be imported with --import, or copied from another machine");
        }
    }
};

} // namespace cnm::inline features
