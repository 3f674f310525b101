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
    std::string photos;     ///< Their folder, or empty.
    int heldOutPercent = 5; ///< That of a plan which has none recorded.
    std::string attention;  ///< Empty for the recipe's own, as 0 is for the next three.
    int epochs = 0;
    double learningRate = 0;
    int seed = 0;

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
        visit("photos", photos);
        visit("held_out_percent", heldOutPercent, 0, 100);
        visit("attention", attention);
        visit("epochs", epochs, 0, 10'000);
        visit("learning_rate", learningRate, 0, 1);
        visit("seed", seed, 0, 1'000'000'000);
    }
};

void writeRunPlan(const Path& folder, RunPlan plan);

/// Nothing for a run that began on the command line.
std::optional<RunPlan> readRunPlan(const Path& folder);

/// The arguments of some `cnm` commands, in order.
using Commands = std::vector<std::vector<std::string>>;

/// Those that the run still needs.
Commands commandsOf(const RunPlan& plan, const Path& folder);

/// Where the window keeps the features of the plan's data. Runs on the same photos and backbone share them.
Path usualFeatureCache(const RunPlan& plan, const std::string& backbone);

/// A plan that holds out every captioned photo of `data`, or its validation split if it marks one.
RunPlan planOfOtherPhotos(const Path& data, const Path& model);

/// Those that compare two models on the plan's held-out photos, and save the comparison as `file`.
Commands commandsToCompare(const RunPlan& plan, const Path& model, const Path& rival, const Path& file);

} // namespace cnm::inline experiment
