#include "studio/model_names.h"

#include "base/resources.h"
#include "run/recipe.h"

#include <QDir>

namespace cnm {

std::vector<std::string> shippedModelsInOrder()
{
    const auto variants = variantNames();
    auto models = shippedModels();
    std::ranges::stable_sort(models, {}, [&](const std::string& model) {
        return model == defaultModelName ? -1 : std::ranges::find(variants, model, folderNameOf) - variants.begin();
    });
    return models;
}

QString titleOfModel(const std::string& nameOrFolder)
{
    if (nameOrFolder == defaultModelName) {
        return QObject::tr("CNM (default)");
    }
    const auto variants = variantNames();
    const auto variant = std::ranges::find(variants, folderNameOf(nameOrFolder), folderNameOf);
    return variant != variants.end() ? QString::fromStdString(*variant)
                                     : QDir(QString::fromStdString(nameOrFolder)).dirName();
}

} // namespace cnm
