#pragma once

#include "base/json.h"
#include "net/caption/architecture.h"
#include "net/caption/attention/types.h"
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
        if (findAttentionType(attention) == nullptr) {
            throw FileError(file,
                            "the attention type \"" + attention + "\" is not known, only " + toText(attentionNames()));
        }
        const int attended = architecture.isClassical() ? architecture.hiddenWidth : architecture.moduleWidth;
        if (attention == "aoa" && attended % architecture.attentionHeads != 0) {
            throw FileError(file,
                            "AoA cannot share a width of " + std::to_string(attended) + " among its attention_heads");
        }
        if (architecture.isClassical() && architecture.dictionary) {
            throw FileError(file, "a classical decoder has no dictionary");
        }
        if (architecture.isClassical() && (architecture.nameSlots > 0 || architecture.describes)) {
            throw FileError(file, "a classical decoder has no regions, so it can neither copy names nor describe one");
        }
        if (architecture.describes && architecture.rawRegions) {
            throw FileError(file, "raw_regions leave no way to mark the region that describes needs");
        }
        if (architecture.regionWidth % architecture.relationHeads != 0) {
            throw FileError(file, "region_width must be a multiple of relation_heads");
        }
    }
};

} // namespace cnm
