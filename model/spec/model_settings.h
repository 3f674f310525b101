#pragma once

#include "base/error.h"
#include "spec/architecture.h"
#include "spec/attention_types.h"
#include "spec/region_policy.h"

namespace cnm::inline spec {

/// The part of a model that a recipe chooses.
struct ModelSettings {
    std::string name = "cnm";
    std::string attention = "spatial";
    Architecture architecture;
    RegionPolicy regions;
    SearchSettings search;

    void fields(const auto& visit)
    {
        visit("name", name);
        visit("attention", attention);
        visit("architecture", architecture);
        visit("regions", regions);
        visit("search", search);
    }

    /// Checks what the ranges alone cannot, and blames `file`.
    void requireUsable(const Path& file) const;
};

} // namespace cnm::inline spec
