#pragma once

#include "base/error.h"
#include "net/caption/architecture.h"
#include "net/vision/region_policy.h"

namespace cnm {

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
    void requireUsable(const Path& file) const
    {
        if (attention != "spatial") {
            throw FileError(file, "the attention type \"" + attention + "\" is not known, only \"spatial\"");
        }
        if (architecture.regionWidth % architecture.relationHeads != 0) {
            throw FileError(file, "region_width must be a multiple of relation_heads");
        }
    }
};

} // namespace cnm
