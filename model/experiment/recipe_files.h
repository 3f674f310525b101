#pragma once

#include "spec/recipe.h"

#include <optional>

namespace cnm::inline experiment {

/// Settings that the file leaves out keep their defaults.
Recipe readRecipe(const Path& file);

/// Each replaces the recipe's own, if it is given.
struct RecipeChanges {
    std::optional<int> epochs;
    std::optional<double> learningRate;
    std::optional<int> seed;

    void applyTo(TrainingSettings& settings) const;
};

struct RecipeChoice {
    std::string recipe;       ///< A shipped recipe's name, or a file.
    std::string variant;      ///< One of variantNames(), laid over the recipe; may be empty.
    int captionsPerImage = 0; ///< Replaces the recipe's unless it is 0.
    std::string attention;    ///< Replaces the recipe's unless it is empty.
    RecipeChanges changes;
};

/// The recipe of a run for which none is named.
const char* usualRecipeName(bool isFineTuning, bool isVariant);

Recipe chooseRecipe(const RecipeChoice& choice);

/// The paper's variants as it writes them, in the order of its Table 1.
std::vector<std::string> variantNames();

/// In one sentence.
std::string describeVariant(const std::string& name);

/// In a few words, such as "OBJECT alone".
std::string variantInWords(const std::string& name);

/// Every setting that affects the weights, as text. A run can resume only under the same one.
std::string trainingIdentity(Recipe recipe);

} // namespace cnm::inline experiment
