#include "studio/common/model_names.h"

#include "base/resources.h"
#include "experiment/recipe_files.h"
#include "spec/catalogue.h"

#include <QDir>

namespace cnm::inline studio_common {

std::vector<std::string> shippedModelsInOrder()
{
    const auto variants = variantNames();
    auto models = shippedModels();
    for (const std::string& model : shippedModels()) {
        for (const AttentionType& type : attentionTypes) {
            std::erase(models, model + "-" + type.name);
        }
    }
    std::ranges::stable_sort(models, {}, [&](const std::string& model) {
        return std::tuple(model != defaultModelName,
                          std::ranges::find(variants, model, folderNameOf) - variants.begin());
    });
    return models;
}

QString titleOfModel(const std::string& nameOrFolder)
{
    if (nameOrFolder == defaultModelName) {
        return QObject::tr("CNM (default)");
    }
    if (nameOrFolder == classicalRecipeName) {
        return QObject::tr("Classical decoder");
    }
    const auto variants = variantNames();
    const auto variant = std::ranges::find(variants, folderNameOf(nameOrFolder), folderNameOf);
    return variant != variants.end() ? QString::fromStdString(*variant)
                                     : QDir(QString::fromStdString(nameOrFolder)).dirName();
}

QString titleOfPairing(const std::string& backbone, const std::string& attention)
{
    const AttentionType* type = findAttentionType(attention);
    return QString::fromStdString((isBackbone(backbone) ? publishedWeights(backbone).title : backbone) + " + " +
                                  (type != nullptr ? type->title : attention));
}

} // namespace cnm::inline studio_common
