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
    return toText(settingsToJson(recipe));
}

} // namespace cnm
