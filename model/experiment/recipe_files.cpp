#include "experiment/recipe_files.h"

#include "base/json/settings.h"
#include "base/resources.h"
#include "experiment/paper_tables.h"

namespace cnm::inline experiment {
namespace {

Path variantsFile()
{
    return resourceFolder() / "paper" / "variants.json";
}

Path findRecipe(const std::string& nameOrFile)
{
    std::error_code ignored;
    const Path shipped = resourceFolder() / "recipes" / (nameOrFile + ".json");
    const bool isName = nameOrFile.find('/') == std::string::npos && std::filesystem::exists(shipped, ignored);
    return isName ? shipped : Path(nameOrFile);
}

/// The variant's name as the paper writes it, and its entry.
std::pair<std::string, Json> findVariant(const std::string& name)
{
    const Json variants = readJsonFile(variantsFile());
    // The paper's first stacked model is its Col/S+L.
    const std::string wanted = folderNameOf(folderNameOf(name) == "cnm-1" ? "Col/S+L" : name);
    for (const auto& variant : variants.items()) {
        if (folderNameOf(variant.key()) == wanted) {
            return {variant.key(), variant.value()};
        }
    }
    throw Error("there is no variant named " + name + ", only " + toText(variantNames()));
}

void applyVariant(const std::string& name, Recipe& recipe)
{
    const auto [title, variant] = findVariant(name);
    Architecture& architecture = recipe.model.architecture;
    architecture.modules = ModuleChoice::All;
    architecture.fusion = Fusion::Soft;
    architecture.dictionary = false;
    architecture.layers = 1;
    architecture.habitWidth = 0;
    readSettings(variant.at("recipe"), variantsFile(), recipe);
    recipe.model.name = title;
}

} // namespace

std::vector<std::string> variantNames()
{
    const Json variants = readJsonFile(variantsFile());
    std::vector<std::string> names;
    for (const auto& variant : variants.items()) {
        names.push_back(variant.key());
    }
    return names;
}

std::string variantInWords(const std::string& name)
{
    return findVariant(name).second.at("in_words");
}

std::string describeVariant(const std::string& name)
{
    return findVariant(name).second.at("about");
}

void RecipeChanges::applyTo(TrainingSettings& settings) const
{
    if (epochs) {
        settings.epochs = *epochs;
        settings.fewestSteps = 0;
    }
    settings.learningRate = learningRate.value_or(settings.learningRate);
    settings.seed = seed.value_or(settings.seed);
}

const char* usualRecipeName(bool isFineTuning, bool isVariant)
{
    if (isFineTuning) {
        return fineTuningRecipeName;
    }
    return isVariant ? laptopRecipeName : defaultRecipeName;
}

Recipe chooseRecipe(const RecipeChoice& choice)
{
    Recipe recipe = readRecipe(findRecipe(choice.recipe));
    if (!choice.variant.empty()) {
        applyVariant(choice.variant, recipe);
    }
    if (choice.captionsPerImage > 0) {
        recipe.data.captionsPerImage = choice.captionsPerImage;
        recipe.model.name = PaperJob{recipe.model.name, choice.captionsPerImage}.name();
    }
    if (!choice.attention.empty()) {
        recipe.model.attention = choice.attention;
        recipe.model.requireUsable(findRecipe(choice.recipe));
    }
    choice.changes.applyTo(recipe.training);
    return recipe;
}

Recipe readRecipe(const Path& file)
{
    Recipe recipe{.file = file};
    readSettings(readJsonFile(file), file, recipe);
    recipe.model.requireUsable(file);
    if (recipe.selfCritical.epochs > 0 && recipe.backboneTuning.epochs > 0) {
        throw FileError(file,
                        "self_critical reads cached features, which backbone_tuning outdates, so choose one of them");
    }
    if (recipe.training.keepBest &&
        (recipe.selfCritical.epochs > 0 || recipe.backboneTuning.epochs > 0 || recipe.training.stopAfter > 0)) {
        throw FileError(file, "keep_best goes by the loss on cached features, so it cannot be combined with "
                              "self_critical, backbone_tuning or stop_after");
    }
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

} // namespace cnm::inline experiment
