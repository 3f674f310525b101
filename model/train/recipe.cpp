#include "train/recipe.h"

#include "base/settings.h"

namespace cnm {

Recipe readRecipe(const Path& file)
{
    Recipe recipe;
    readSettings(readJsonFile(file), file, recipe);
    recipe.model.requireUsable(file);
    return recipe;
}

std::string trainingIdentity(Recipe recipe)
{
    recipe.model.name.clear();
    recipe.model.search = {};
    Json identity = settingsToJson(recipe);
    if (recipe.selfCritical.epochs == 0) {
        identity.erase("self_critical"); // So that the stage can be added to a finished run.
    }
    return toText(identity);
}

} // namespace cnm
