#include "train/starting_model.h"

#include "net/vision/detr.h"

namespace cnm {

Model newModel(const Recipe& recipe, const TrainingSet& set, at::Device device)
{
    const FeatureOrigin& origin = set.features.origin();
    Model model(recipe.model,
                {origin.boxes == importedName ? importedName : Detr::name, origin.backbone, set.features.shape()},
                set.vocabulary, Parameters(recipe.training.seed, device));
    for (const auto& [name, values] : featureStatistics(set)) {
        model.captioner.parameters().at(name).copy_(values);
    }
    return model;
}

Model grownModel(const Model& base, const Recipe& recipe, const TrainingSet& set, at::Device device)
{
    Model model(recipe.model, base.input, set.vocabulary, Parameters(recipe.training.seed, device));
    for (const auto& [name, known] : base.captioner.parameters()) {
        // Only the tables of words grow. A new word starts as the average one.
        const Tensor& grown = model.captioner.parameters().at(name);
        grown.slice(0, 0, known.size(0)).copy_(known);
        grown.slice(0, known.size(0)).add_(known.mean(0).to(device));
    }
    // A new word is sure to occur, and a few steps cannot lift it over thousands of rare ones. It starts as likely as
    // all of those together.
    const Tensor& known = base.captioner.parameters().at(WordOutput::rareBiasName);
    model.captioner.parameters().at(WordOutput::rareBiasName).slice(0, known.size(0)).fill_(known.logsumexp(0).item());
    return model;
}

ModelSettings settingsForFineTuning(const Model& base, const std::string& name)
{
    ModelSettings settings = base.settings;
    settings.name = name;
    int& frequentWords = settings.architecture.frequentWords;
    frequentWords = static_cast<int>(std::min<int64_t>(frequentWords, base.vocabulary.size() - 1));
    return settings;
}

void requireReadable(const Model& model, const FeatureCache& features)
{
    const auto describe = [](const std::string& backbone, FeatureShape shape) {
        return c10::str(backbone, " features of width ", shape.width,
                        shape.hasAttributeSet ? " with an attribute set" : "");
    };
    if (features.origin().backbone != model.input.backbone || features.shape() != model.input.features) {
        throw FileError(features.folder(), "it holds " + describe(features.origin().backbone, features.shape()) +
                                               ", but the model reads " +
                                               describe(model.input.backbone, model.input.features));
    }
}

} // namespace cnm
