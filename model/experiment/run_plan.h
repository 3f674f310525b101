#pragma once

#include "base/error.h"

#include <optional>
#include <vector>

namespace cnm::inline experiment {

/// What the Train page was asked for. It is kept in the run's folder, so that the run can go on another day.
struct RunPlan {
    std::string name;
    std::string data;
    std::string features;
    bool makesFeatures = true; ///< Otherwise the cache is the user's own, and is only read.
    int photoLimit = 0;        ///< For the training features; 0 for all.
    std::string base;          ///< The model to fine-tune, or empty.
    std::string variant;
    std::string recipe;
    int captionsPerImage = 0;
    bool withModelCaptions = false;

    void fields(const auto& visit)
    {
        visit("name", name);
        visit("data", data);
        visit("features", features);
        visit("makes_features", makesFeatures);
        visit("photo_limit", photoLimit, 0, 100'000'000);
        visit("base", base);
        visit("variant", variant);
        visit("recipe", recipe);
        visit("captions_per_image", captionsPerImage, 0, 100);
        visit("model_captions", withModelCaptions);
    }
};

void writeRunPlan(const Path& folder, RunPlan plan);

/// Nothing for a run that began on the command line.
std::optional<RunPlan> readRunPlan(const Path& folder);

/// The arguments of each `cnm` command that is still needed, in order.
std::vector<std::vector<std::string>> commandsOf(const RunPlan& plan, const Path& folder);

} // namespace cnm::inline experiment
